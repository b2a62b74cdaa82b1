"""Time controls, as people write them and as PGN does."""

from __future__ import annotations

import re
from typing import NamedTuple

from boardctl.errors import RefusedError

MAX_MINUTES = 600
_PERIOD = re.compile(
    r"(?:(?P<moves>[1-9]\d{0,2})/|g/?)?(?P<minutes>\d+(?:\.\d+)?)(?:min|m|')?"
    r"(?:(?P<kind>[+|d])(?P<seconds>\d{1,3})(?:sec|s|\")?)?"
)


class Period(NamedTuple):
    moves: int
    """0 is the rest of the game."""
    ms: int
    increment_ms: int
    delay_ms: int


def parse_control(text: str) -> tuple[Period, ...]:
    """Minutes, then `+` an increment or `d` a delay in seconds. A last period with a number of moves repeats."""
    periods: list[Period] = []
    for part in re.split(r"[,;]|then", "".join(text.lower().split())):
        found = _PERIOD.fullmatch(part)
        if not found or (periods and not periods[-1].moves):
            raise RefusedError(f"{text!r} is not a time control; write it like 15, 5+3, 25d5 or 40/90+30,30+30.")
        if not 0 < float(found["minutes"]) <= MAX_MINUTES:
            raise RefusedError(f"A time control's periods are in minutes, above 0 and up to {MAX_MINUTES}: {text!r}.")
        extra_ms, delayed = 1000 * int(found["seconds"] or 0), found["kind"] == "d"
        ms = 1000 * max(1, round(60 * float(found["minutes"])))
        periods.append(Period(int(found["moves"] or 0), ms, 0 if delayed else extra_ms, extra_ms if delayed else 0))
    return tuple(periods)


def pgn_tag(periods: tuple[Period, ...]) -> str:
    """PGN has no sign for a delay, so `d` is kept."""
    return ":".join(
        f"{moves}/" * bool(moves) + f"{ms // 1000}" + f"+{increment // 1000}" * bool(increment)
        + f"d{delay // 1000}" * bool(delay)
        for moves, ms, increment, delay in periods
    )  # fmt: skip


def period_of(periods: tuple[Period, ...], moves_made: int) -> tuple[Period, bool]:
    """The period of a player's next move, and whether that move is its first."""
    for period in periods[:-1]:
        if moves_made < period.moves:
            return period, not moves_made
        moves_made -= period.moves
    last = periods[-1]
    return last, not (moves_made % last.moves if last.moves else moves_made)
