"""The recent lifts and set-downs, and the signs that a player can give with them."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass

import chess
from chess import Bitboard, Square

from boardctl.inference.position import Position
from boardctl.inference.sensors import squares

TAP_MS = range(40, 700)
DOUBLE_TAP_MS = 2000
CHOICE_MS = 400
_REMEMBERED = 256
_MENU_ORDER = [square for rank in (3, 4, 2, 5, 1) for square in range(8 * rank, 8 * rank + 8)]


@dataclass(slots=True)
class Spell:
    """A stretch of time for which a square was empty (a lift) or occupied (a rest)."""

    square: Square
    lifted: bool
    start_ms: int
    end_ms: int | None = None

    def length(self, now_ms: int) -> int:
        return (now_ms if self.end_ms is None else self.end_ms) - self.start_ms


class Handling:
    def __init__(self) -> None:
        self.spells: deque[Spell] = deque(maxlen=_REMEMBERED)
        self._open: dict[Square, Spell] = {}

    def note(self, ms: int, changed: Bitboard, occupied: Bitboard) -> None:
        for square in squares(changed):
            if previous := self._open.get(square):
                previous.end_ms = ms
            self._open[square] = spell = Spell(square, not occupied >> square & 1, ms)
            self.spells.append(spell)

    def since(self, ms: int) -> list[Spell]:
        recent = []
        for spell in reversed(self.spells):
            if spell.start_ms <= ms:
                break
            recent.append(spell)
        return recent[::-1]

    def double_tap(self, square: Square, now_ms: int) -> int | None:
        """When it began, if the piece just set down has been tapped twice."""
        lifts = [spell for spell in self.since(now_ms - DOUBLE_TAP_MS) if spell.lifted and spell.square == square]
        if len(lifts) >= 2 and all(lift.length(now_ms) in TAP_MS for lift in lifts[-2:]):
            return lifts[-2].start_ms
        return None

    def promotion_choice(self, position: Position, square: Square, promoted_ms: int) -> chess.PieceType | None:
        """The piece chosen, if the new one, just put back on `square`, has meanwhile rested on a menu square."""
        lifts = [spell for spell in self.since(promoted_ms) if spell.lifted and spell.square == square]
        menu = promotion_menu(position)
        for spell in reversed(self.since(lifts[-1].start_ms) if lifts else []):
            if (
                not spell.lifted
                and spell.end_ms
                and spell.square in menu
                and spell.end_ms - spell.start_ms >= CHOICE_MS
            ):
                return menu[spell.square]
        return None


def promotion_menu(position: Position) -> dict[Square, chess.PieceType]:
    """The first four empty squares from a4 along the rank, and then from a5."""
    empty = (position.square(square) for square in _MENU_ORDER if not position.board.occupied >> square & 1)
    return dict(zip(empty, (chess.QUEEN, chess.ROOK, chess.BISHOP, chess.KNIGHT), strict=False))
