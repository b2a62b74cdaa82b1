"""Finds the squares that stay wrong from move to move."""

from collections import Counter

from chess import Bitboard, Square

from boardctl.inference.sensors import squares

FAULTY_AFTER_PLIES = 4
MYSTERY_AFTER_PLIES = 8


class SensorHealth:
    def __init__(self) -> None:
        self.faulty: Bitboard = 0
        self.mysteries: tuple[tuple[int, Square], ...] = ()
        """Each ply from which a square disagreed with the game for long, with no reason found."""
        self._wrong_plies: Counter[Square] = Counter()
        self._watched: Bitboard = 0
        self._unexplained_since: dict[Square, int] = {}

    def note_move(self, depth: int, wrong: Bitboard, excused: Bitboard) -> None:
        self._watched |= wrong
        for square in squares(wrong):
            self._wrong_plies[square] += 1
            if self._wrong_plies[square] >= FAULTY_AFTER_PLIES:
                self.faulty |= 1 << square
        since = self._unexplained_since = {
            square: self._unexplained_since.get(square, depth) for square in squares(wrong & ~excused)
        }
        for square, began in since.items():
            if depth - began >= MYSTERY_AFTER_PLIES and (began, square) not in self.mysteries:
                self.mysteries += ((began, square),)

    def note_change(self, changed: Bitboard) -> None:
        """A sensor that changes is neither dead nor stuck."""
        if changed & self._watched:
            for square in squares(changed):
                del self._wrong_plies[square]
            self._watched &= ~changed
            self.faulty &= ~changed
