"""All that can be said to a game. As JSON, these are also the journal's command lines."""

from typing import Annotated, Literal, NamedTuple

import chess
from msgspec import Meta, Struct

from boardctl.errors import RefusedError
from boardctl.game.settings import Settings
from boardctl.inference.sensors import Reading
from boardctl.inference.tracker import Learned

JOURNAL_FORMAT = 2
MAX_LEVEL = 8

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
    """Makes a provisional ending final. While a position is being set up, says that it is right as it stands."""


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


class Hint(_Command, frozen=True, tag="hint"):
    """Lights the best piece to move and, said again, its square."""


class PressClock(_Command, frozen=True, tag="press_clock"):
    """`side` has moved, or starts the other's clock."""

    side: Side


class PauseClock(_Command, frozen=True, tag="pause_clock"):
    paused: bool = True


class AddTime(_Command, frozen=True, tag="add_time"):
    side: Side
    seconds: Annotated[int, Meta(ge=-36_000, le=36_000)]


class NewGame(_Command, frozen=True, tag="new_game"):
    """Closes the game as it stands."""


class SetStart(_Command, frozen=True, tag="set_start"):
    """The position that the next games start from."""

    fen: Annotated[str, Meta(max_length=100)] = chess.STARTING_FEN
    chess960: bool = False


class SetClock(_Command, frozen=True, tag="set_clock"):
    """The time control of the next games, as people write it; none if empty."""

    control: Annotated[str, Meta(max_length=100)] = ""
    buttons: bool = False


class TwoPlayers(_Command, frozen=True, tag="two_players"):
    pass


class SetEngine(_Command, frozen=True, tag="set_engine"):
    """The engine plays `side`."""

    side: Side = "black"
    level: Annotated[int, Meta(ge=1, le=MAX_LEVEL)] = 3


class SetStudy(_Command, frozen=True, tag="set_study"):
    """The lights walk through these moves, in UCI."""

    moves: str
    start: SetStart = SetStart()
    result: str = "*"
    tags: Tags = {}


class SetTags(_Command, frozen=True, tag="set_tags"):
    """Adds PGN tags to this game; an empty value removes one."""

    tags: Tags


class Configure(_Command, frozen=True, tag="configure"):
    settings: Settings


class Reply(_Command, frozen=True, tag="reply"):
    """The engine's move, or its hint, after so many plies and in that position."""

    plies: int
    fen: str
    move: str
    engine: str = ""
    hint: bool = False


class Served(_Command, frozen=True, tag="served"):
    """An online game as its server has it: the first `kept` moves stand, and `moves` follow, in UCI."""

    kept: int = 0
    moves: tuple[str, ...] = ()
    white_ms: int | None = None
    black_ms: int | None = None
    draw_offered: bool = False
    result: str = ""
    """Empty while the game goes on."""
    reason: str = ""


class Meet(_Command, frozen=True, tag="meet"):
    """An online game has begun, in which the opponent plays `side`."""

    id: str
    side: Side
    start: SetStart = SetStart()
    tags: Tags = {}
    state: Served = Served()


class Unwatched(_Command, frozen=True, tag="unwatched"):
    """The board was not read from `since_ms` until now, so that time is nobody's."""

    since_ms: int


PartnerChoice = TwoPlayers | SetEngine | SetStudy


class Begin(_Command, frozen=True, tag="begin"):
    """A journal's first line: all that the game takes over from before it."""

    format: int
    start: SetStart = SetStart()
    settings: Settings = Settings()
    tags: Tags = {}
    learned: Learned = Learned()
    clock: SetClock = SetClock()
    partner: PartnerChoice = TwoPlayers()
    online: Meet | None = None


ClockCommand = PressClock | PauseClock | AddTime
GameCommand = (
    Resign | OfferDraw | AgreeDraw | ClaimDraw | Confirm | Adjust | Promote | Correct | TakeBack | Hint | ClockCommand
)
Choice = SetStart | SetClock | PartnerChoice
Command = GameCommand | Choice | NewGame | SetTags | Configure
"""What people may say."""
GameNews = Reply | Served | Unwatched
Entry = Command | GameNews | Meet | Begin
"""With what only the program says."""


class Said(NamedTuple):
    ms: int
    command: Entry


Event = Reading | Said
