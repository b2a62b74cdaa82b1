"""Errors that a user can act on."""


class BoardctlError(Exception):
    """Its text names the cause and the cure, and is shown without a traceback."""


class RefusedError(BoardctlError):
    """A command that makes no sense in the game as it stands. Nothing was changed."""
