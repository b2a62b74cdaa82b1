"""Finds the sensors that stay wrong from move to move."""

from collections import Counter

from chess import Bitboard, Square, scan_forward

FAULTY_AFTER_PLIES = 4


class SensorHealth:
    def __init__(self) -> None:
        self._wrong_plies: Counter[Square] = Counter()
        self._watched: Bitboard = 0
        self.faulty: Bitboard = 0

    def note_move(self, wrong: Bitboard) -> None:
        self._watched |= wrong
        for square in scan_forward(wrong):
            self._wrong_plies[square] += 1
            if self._wrong_plies[square] >= FAULTY_AFTER_PLIES:
                self.faulty |= 1 << square

    def note_change(self, changed: Bitboard) -> None:
        """A sensor that changes is neither dead nor stuck."""
        if changed & self._watched:
            for square in scan_forward(changed):
                del self._wrong_plies[square]
            self._watched &= ~changed
            self.faulty &= ~changed
