"""What a game's scoresheet says beside its moves: doubts, notes, and a board that no move explains."""

from __future__ import annotations

from chess import Bitboard

from boardctl.inference.search import WAIT_MS, Search
from boardctl.inference.story import Doubt, Ply, PlyKey
from boardctl.inference.tracker import Tracker


class Marks:
    def __init__(self) -> None:
        self.notes: dict[tuple[PlyKey, str], None] = {}
        self._dismissed: set[PlyKey] = set()
        self._doubts: frozenset[Doubt] = frozenset()
        self._doubted_line: Ply | None = None

    def note(self, ply: Ply, text: str) -> None:
        self.notes[ply.key, text] = None

    def dismiss(self, ply: Ply) -> None:
        """The players say that no move is missing after it."""
        self._dismissed.add(ply.key)

    def doubts(self, tracker: Tracker, *, closed: bool) -> frozenset[Doubt]:
        """A piece in the hand is not a doubt, so they change only with the moves and at rest."""
        search = tracker.search
        if search.due_ms is None or closed or (search.leader.line is tracker.line is not self._doubted_line):
            self._doubts = frozenset(doubt for doubt in search.doubts() if doubt[:2] not in self._dismissed)
            self._doubted_line = tracker.line
        return self._doubts


def sighting(search: Search) -> Bitboard | None:
    if search.stop:
        return search.stop.sighting
    occupied, leader = search.sensors.occupied, search.leader
    out_of_place = search.sensors.changed_since(leader.lifted_ms, leader.disagreement(occupied) & occupied)
    return occupied if out_of_place and search.still_ms >= WAIT_MS else None
