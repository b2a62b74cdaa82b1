"""All that can be said to a game. As JSON, these are also the journal's command lines."""

from typing import Annotated, Literal, NamedTuple

import chess
from msgspec import Meta, Struct

from boardctl.errors import RefusedError
from boardctl.game.settings import Settings
from boardctl.inference.sensors import Reading
from boardctl.inference.tracker import Learned

JOURNAL_FORMAT = 1

Side = Literal["white", "black"]
TagName = Annotated[str, Meta(pattern=r"^[A-Za-z][A-Za-z0-9_]{0,39}\Z")]
Tags = Annotated[dict[TagName, Annotated[str, Meta(max_length=255)]], Meta(max_length=40)]


def check_tags(tags: dict[str, str]) -> None:
    if reserved := [name for name in tags if name in ("Result", "FEN", "SetUp", "Variant", "Segment")]:
        raise RefusedError(f"The {reserved[0]} tag comes from the game, and cannot be set.")


class _Command(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True, tag_field="do"):
    pass


class Resign(_Command, frozen=True, tag="resign"):
    side: Side


class OfferDraw(_Command, frozen=True, tag="offer_draw"):
    """Offered by the side that has just moved. If an offer already stands, it is recorded once."""


class AgreeDraw(_Command, frozen=True, tag="agree_draw"):
    pass


class ClaimDraw(_Command, frozen=True, tag="claim_draw"):
    """By threefold repetition or fifty moves."""


class Confirm(_Command, frozen=True, tag="confirm"):
    """Makes a provisional ending final."""


class Adjust(_Command, frozen=True, tag="adjust"):
    pass


class Promote(_Command, frozen=True, tag="promote"):
    """Names the piece of the latest promotion."""

    piece: Literal["q", "r", "b", "n"]


class Correct(_Command, frozen=True, tag="correct"):
    """Ply number `ply`, counted from 1, was `move`, in SAN or UCI. One past the last adds a missed move."""

    ply: Annotated[int, Meta(ge=1)]
    move: Annotated[str, Meta(max_length=12)]


class TakeBack(_Command, frozen=True, tag="take_back"):
    """Lights the way back by so many plies; 0 calls it off. The record changes only as the pieces move."""

    plies: Annotated[int, Meta(ge=0)] = 1


class NewGame(_Command, frozen=True, tag="new_game"):
    """Closes the game as it stands."""


class SetStart(_Command, frozen=True, tag="set_start"):
    """The position that the next games start from."""

    fen: Annotated[str, Meta(max_length=100)] = chess.STARTING_FEN
    chess960: bool = False


class SetTags(_Command, frozen=True, tag="set_tags"):
    """Adds PGN tags to this game; an empty value removes one."""

    tags: Tags


class Configure(_Command, frozen=True, tag="configure"):
    settings: Settings


class Begin(_Command, frozen=True, tag="begin"):
    """A journal's first line: all that the game takes over from before it."""

    format: int
    start: SetStart = SetStart()
    settings: Settings = Settings()
    tags: Tags = {}
    learned: Learned = Learned()


GameCommand = Resign | OfferDraw | AgreeDraw | ClaimDraw | Confirm | Adjust | Promote | Correct | TakeBack
Command = GameCommand | NewGame | SetStart | SetTags | Configure


class Said(NamedTuple):
    ms: int
    command: Command | Begin


Event = Reading | Said
