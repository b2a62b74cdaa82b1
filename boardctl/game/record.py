"""A game at one moment. It is cheap to take and never changes, so another thread may write it out."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass

from chess import Bitboard, Square

from boardctl.game.endings import Ending
from boardctl.inference.story import Doubt, Ply

NoteKey = tuple[int, Hashable]


@dataclass(frozen=True, slots=True)
class Record:
    line: Ply
    side_lines: tuple[Ply, ...]
    """Played, but not part of the main line."""
    analysed: bool
    """The main line was rewound after the game, and the side lines from there are analysis."""
    doubts: frozenset[Doubt]
    sighting: Bitboard | None
    """A board seen after the last move that no move explains."""
    notes: tuple[tuple[NoteKey, str], ...]
    faulty: Bitboard
    mysteries: tuple[tuple[int, Square], ...]
    ending: Ending | None
    closed: bool
    tags: dict[str, str]


def note_key(ply: Ply) -> NoteKey:
    """Holds through a re-reading, which makes new plies of the same moves."""
    return ply.depth, ply.position.key
