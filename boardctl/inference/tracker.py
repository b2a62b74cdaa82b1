"""Follows one game from its set-up: what to show now, and re-reading it when told better."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass
from itertools import islice

import chess
from chess import BB_KING_ATTACKS, Bitboard

from boardctl.errors import RefusedError
from boardctl.inference import costs
from boardctl.inference.position import Position
from boardctl.inference.search import GLANCE_MS, PAUSE_MS, WAIT_MS, Search
from boardctl.inference.sensors import Reading, Sensors
from boardctl.inference.setup import odd_setups
from boardctl.inference.story import Expected, Ply, Sight, Story

MAX_READINGS = 20_000
"""Kept for re-reading; a long, untidy game has 3,000."""
_SLIDE_MS = 250
_ROYAL_SQUARES = chess.BB_D1 | chess.BB_E1 | chess.BB_D8 | chess.BB_E8
_CAPTURES_REMEMBERED = 12


@dataclass(frozen=True, slots=True)
class Learned:
    """What earlier games have shown about this board."""

    captures: int = 0
    unseen: int = 0
    distrusted: Bitboard = 0


class Tracker:
    def __init__(
        self, starts: list[tuple[Position, float]], first: Reading, learned: Learned, expected: Expected
    ) -> None:
        """Each start comes with its cost. The caller may change `expected` as the game goes on."""
        self._learned, self._expected = learned, expected
        self._oldest = Sensors(first)
        self._readings: deque[Reading] = deque()
        self._search = self._search_from(starts)
        self._answers: dict[int, chess.Move] = {}
        self._sliding = False
        self._last_changed: Bitboard = 0
        # Odd set-ups are searched only once the usual one has led to an irregular move.
        self._may_be_odd = starts[0][0].board.fen() == chess.STARTING_FEN
        self._other_search: tuple[Search, int] | None = None
        self.line = self._search.leader.line
        """The game as it should be shown now."""

    @property
    def search(self) -> Search:
        return self._search

    @property
    def captures_mostly_unseen(self) -> bool:
        leader = self._search.leader
        return costs.unseen_share(leader.captures, leader.unseen) > 0.5

    def learned(self) -> Learned:
        leader = self._search.leader
        weight = min(1.0, _CAPTURES_REMEMBERED / max(1, leader.captures))  # the next game may have other hands
        distrusted = leader.excused & ~self._search.sensors.changed_since(leader.done_ms, leader.excused)
        return Learned(round(leader.captures * weight), round(leader.unseen * weight), distrusted)

    def read(self, reading: Reading) -> None:
        sensors = self._search.sensors
        changed = sensors.occupied ^ reading.occupied
        near = BB_KING_ATTACKS[changed.bit_length() - 1]
        self._sliding = bool(near & changed or (near & self._last_changed and reading.ms - sensors.last_ms < _SLIDE_MS))
        self._last_changed = changed
        self._readings.append(reading)
        if len(self._readings) > MAX_READINGS:
            self._oldest.apply(self._readings.popleft())
            self._may_be_odd = False
        self._search.read(reading)
        self._show(reading.ms)

    def wake(self) -> None:
        """To be called at `search.due_ms`."""
        self._search.wake()
        self._show(self._search.sensors.last_ms + self._search.still_ms)

    def conclude(self) -> None:
        self._search.conclude()
        self.line = self._search.leader.line

    def correct(self, depth: int, move: chess.Move, ms: int) -> None:
        """Takes it that `move` followed the first `depth` plies, and reads again what came after."""
        later = {ply: answer for ply, answer in sorted(self._answers.items()) if ply > depth}
        self._reread(depth, move, ms)
        self._answers = {ply: answer for ply, answer in self._answers.items() if ply < depth} | {depth: move}
        for ply, answer in later.items():
            line = self._search.leader.line
            if ply < line.depth and line.back_to(ply).position.board.is_legal(answer):
                self.line = line
                self._reread(ply, answer, ms)
                self._answers[ply] = answer
        self._may_be_odd = False
        self.line = self._search.leader.line

    def _reread(self, depth: int, move: chess.Move, now_ms: int) -> None:
        before, replaced = self.line.back_to(depth), self.line.back_to(depth + 1)
        ms = replaced.done_ms if replaced is not before else self._search.sensors.last_ms
        if ms < self._oldest.last_ms:
            raise RefusedError("That move is too far back to be read again; edit the PGN file after the game.")
        sensors = self._oldest.copy()
        for reading in self._readings:
            if reading.ms <= ms:
                sensors.apply(reading)

        leader, after_gap = self._search.leader, replaced.sight is Sight.RECOVERED
        doubts = frozenset(doubt for doubt in self._search.doubts() if doubt.depth < depth)
        rewinds = tuple(rewind for rewind in leader.rewinds if rewind.ms <= ms)
        # A promotion piece can be chosen by a slip of the hand, so later play may still overrule it.
        steps = [before.position.step(move)]
        if move.promotion:
            steps = before.position.steps(steps[0].origin, steps[0].target)
        seeds = []
        for step in steps:
            told = step.move == move
            excused = leader.excused | (0 if after_gap else (step.after.occupied ^ sensors.occupied) & step.touched)
            line = before.then(step, ms, Sight.TOLD if told else Sight.SEEN)
            cost = 0.0 if told else costs.NOT_AS_SAID + step.cost - costs.MOVE
            seeds.append(Story(line, cost, excused, ms, ms, leader.captures, leader.unseen, rewinds, doubts))

        self._search = Search(seeds, sensors, self._expected)
        self._search.start_over(after_gap=after_gap)
        for reading in self._readings:
            if reading.ms > ms:
                self._search.read(reading)
        self._search.advance(now_ms)

    def _show(self, ms: int) -> None:
        line = self._search.leader.line
        if line is self.line:
            return
        if self._may_be_odd and not self._expected and self._looks_odd(line):
            self._try_other_setups(ms)
            line = self._search.leader.line
        shared = self.line.shared_depth(line)
        if (
            shared == line.depth == self.line.depth
            or self._search.stop
            or self._search.still_ms >= self._hold_ms(shared)
        ):
            self.line = line
        elif shared == self.line.depth < line.depth - 1:
            self.line = line.before

    def _hold_ms(self, shared: int) -> int:
        """How long the board must be still before the leader is shown: not at all, unless it may yet change."""
        leader, sensors = self._search.leader, self._search.sensors
        ply, wrong = leader.line, leader.disagreement(sensors.occupied)
        if wrong and shared < self.line.depth and sensors.changed_since(self.line.back_to(shared).done_ms, wrong):
            # Withdrawing a move while a hand is at work would make the scoresheet flicker.
            shown = next((story for story in self._search.stories if story.line is self.line), None)
            if shown and shown.score < leader.score + costs.DOUBT:
                return WAIT_MS
        if shared == ply.depth or ply.step is None:
            return 0
        if wrong & ply.step.touched:
            return WAIT_MS
        if ply.sight is Sight.NO_LANDING:
            return PAUSE_MS if self.captures_mostly_unseen else WAIT_MS
        return GLANCE_MS if self._sliding and not ply.step.replaced else 0

    def _looks_odd(self, line: Ply) -> bool:
        """Signs that a king is a queen: an irregular move, a rook that never castles, a king gone but not moved."""
        leader, sensors, answered = self._search.leader, self._search.sensors, line.before
        if answered.step and answered.step.trailing & leader.excused & sensors.proven:
            return True
        gone = leader.disagreement(sensors.occupied) & _ROYAL_SQUARES
        if sensors.changed_since(answered.done_ms, gone) != gone:
            return True
        return any(ply.irregular for ply in line.since(self.line.shared_depth(line)))

    def _try_other_setups(self, ms: int) -> None:
        other, done = self._other_search or (self._search_from(odd_setups()), 0)
        for reading in islice(self._readings, done, None):
            other.read(reading)
        other.advance(ms)
        if other.score < self._search.score:
            self._search, other = other, self._search
        self._other_search = other, len(self._readings)
        self._may_be_odd = other.score < self._search.score + 2 * costs.BEAM

    def _search_from(self, starts: list[tuple[Position, float]]) -> Search:
        sensors, learned = self._oldest.copy(), self._learned
        ms, stories = sensors.last_ms, []
        for start, cost in starts:
            excused = start.occupied ^ sensors.occupied | learned.distrusted
            stories.append(
                Story(Ply(None, None, start, 0, ms), cost, excused, ms, ms, learned.captures, learned.unseen)
            )
        return Search(stories, sensors, self._expected)
