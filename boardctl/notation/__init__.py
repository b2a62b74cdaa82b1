"""Reads and writes chess notations. Pure; docs/notation.md has the API."""

from boardctl.notation.model import Game, Move, NotationError
from boardctl.notation.reader import read_each, read_games
from boardctl.notation.styles import LANGUAGES, STYLES
from boardctl.notation.writer import convert, write_game, write_moves

__all__ = [
    "LANGUAGES", "STYLES", "Game", "Move", "NotationError", "convert", "read_each", "read_games", "write_game",
    "write_moves",
]  # fmt: skip
