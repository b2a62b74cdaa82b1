"""All that can be said to a game. As JSON, these are also the journal's command lines."""

from typing import Annotated, Literal, NamedTuple

import chess
from msgspec import Meta, Struct

from boardctl.game.settings import Settings
from boardctl.inference.sensors import Reading
from boardctl.inference.tracker import Learned

JOURNAL_FORMAT = 1

Side = Literal["white", "black"]
TagName = Annotated[str, Meta(pattern=r"^[A-Za-z][A-Za-z0-9_]{0,39}\Z")]
Tags = Annotated[dict[TagName, Annotated[str, Meta(max_length=255)]], Meta(max_length=40)]


class _Command(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True, tag_field="do"):
    pass


class Resign(_Command, tag="resign"):
    side: Side


class OfferDraw(_Command, tag="offer_draw"):
    """Offered by the side that has just moved. If an offer already stands, it is recorded once."""


class AgreeDraw(_Command, tag="agree_draw"):
    pass


class ClaimDraw(_Command, tag="claim_draw"):
    """By threefold repetition or fifty moves."""


class Confirm(_Command, tag="confirm"):
    """Makes a provisional ending final."""


class Adjust(_Command, tag="adjust"):
    pass


class Promote(_Command, tag="promote"):
    """Names the piece of the latest promotion."""

    piece: Literal["q", "r", "b", "n"]


class Correct(_Command, tag="correct"):
    """Ply number `ply`, counted from 1, was `move`, in SAN or UCI. One past the last adds a missed move."""

    ply: Annotated[int, Meta(ge=1)]
    move: Annotated[str, Meta(max_length=12)]


class NewGame(_Command, tag="new_game"):
    """Closes the game as it stands."""


class SetStart(_Command, tag="set_start"):
    """The position that the next games start from."""

    fen: Annotated[str, Meta(max_length=100)] = chess.STARTING_FEN
    chess960: bool = False


class SetTags(_Command, tag="set_tags"):
    """Adds PGN tags to this game; an empty value removes one."""

    tags: Tags


class Configure(_Command, tag="configure"):
    settings: Settings


class Begin(_Command, tag="begin"):
    """A journal's first line: all that the game takes over from before it."""

    format: int
    start: SetStart = SetStart()
    settings: Settings = Settings()
    tags: Tags = {}  # noqa: RUF012  (msgspec copies it)
    learned: Learned = Learned()


GameCommand = Resign | OfferDraw | AgreeDraw | ClaimDraw | Confirm | Adjust | Promote | Correct
Command = GameCommand | NewGame | SetStart | SetTags | Configure


class Said(NamedTuple):
    ms: int
    command: Command | Begin


Event = Reading | Said
