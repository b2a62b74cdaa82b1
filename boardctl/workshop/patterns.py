"""Guesses a whole pin map or LED map from a few of its places. Pure."""

from __future__ import annotations

from collections.abc import Iterator

import chess
from chess import Square

DIRECT_SAMPLE = [chess.A1, chess.B1, chess.C1, chess.E1, chess.A2, chess.A3, chess.A5]
MATRIX_SAMPLE = [chess.A1, chess.B1, *range(chess.B2, 64, 9)]
SPOT_CHECKS = [chess.H7, chess.D6, chess.F4, chess.G8]

Place = tuple[int, int]
"""A row and a column, from a1."""


def guess_direct(known: dict[Square, int], pins: list[int]) -> dict[Square, int] | None:
    """Wiring along ranks or files, either way, snaking or not, and in any order of ports, is linear over XOR.

    `pins` are those that the maker is supposed to have used, in order.
    """
    if not all(known.get(square) in pins for square in DIRECT_SAMPLE):
        return None
    places = [pins.index(known[chess.A1])]
    for bit in range(6):
        places += [place ^ places[0] ^ pins.index(known[1 << bit]) for place in places]
    if len(set(places)) < 64 or max(places) >= len(pins):
        return None
    return {square: pins[place] for square, place in enumerate(places)}


def guess_matrix(known: dict[Square, int], senses: int) -> dict[Square, int] | None:
    """Each rank is one line and each file another, on any pins. A crossing is `drive * senses + sense`."""
    if not all(square in known for square in MATRIX_SAMPLE):
        return None
    drives, sensed = zip(*(divmod(known[9 * line], senses) for line in range(8)), strict=True)
    ranks_are_driven = known[chess.B1] // senses == drives[0]
    guess = {}
    for square in chess.SQUARES:
        rank, file = divmod(square, 8)
        guess[square] = (
            drives[rank] * senses + sensed[file] if ranks_are_driven else drives[file] * senses + sensed[rank]
        )
    return guess if len(set(guess.values())) == 64 else None


def guess_leds(known: dict[int, Place], side: int) -> dict[int, Place] | None:
    """Rows of evenly spaced LEDs from any corner, once the first two and one of the next row are known."""
    if len(known) < 3:
        return None
    first, second, *later = sorted(known)
    step = second - first
    next_row = next((led for led in later if led > first + (side - 1) * step), None)
    for path in _paths(side) if next_row else ():
        pitch = (next_row or 0) - first
        guess = {first + index // side * pitch + index % side * step: place for index, place in enumerate(path)}
        if known.items() <= guess.items():
            return guess
    return None


def _paths(side: int) -> Iterator[list[Place]]:
    last = side - 1
    for snaking in (False, True):
        path = [(row, last - at if snaking and row % 2 else at) for row in range(side) for at in range(side)]
        for _ in range(4):
            path = [(column, last - row) for row, column in path]
            yield path
            yield [(column, row) for row, column in path]
