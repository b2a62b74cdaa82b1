"""Proposes what may have happened next in a story: a move, a takeback or, in trouble, a guess."""

from __future__ import annotations

from collections.abc import Iterator
from math import inf

import chess
from chess import BB_ALL, BB_BACKRANKS, Bitboard, Square

from boardctl.inference import costs
from boardctl.inference.evidence import follow
from boardctl.inference.position import Position, Step
from boardctl.inference.sensors import Sensors, squares
from boardctl.inference.story import Expected, Story

MAX_DEPTH = 3
MAX_STEPS = 120
"""Steps tried for one reading, which bounds the time that any reading can take."""
MAX_DISAGREEMENT = 10
"""A board further than this from a story is not being played on."""
_LEADING_STORIES = 3
_STRAY_PLIES = 8
_CACHE_SIZE = 400


class Extender:
    def __init__(self, sensors: Sensors, expected: Expected) -> None:
        self._sensors, self._expected = sensors, expected
        self._steps: dict[tuple[Position, Square, Square], list[Step]] = {}
        self._found: list[Story] = []
        self._budget, self._ceiling = 0, inf

    def sequels(self, stories: list[Story], changed: Bitboard) -> list[Story]:
        """Continuations that the squares just `changed` have shown. Earlier ones were proposed at their time."""
        self._found, self._budget, self._ceiling = [], MAX_STEPS, inf
        for story in stories:
            self._extend(story, changed, MAX_DEPTH)
        return self._found

    def guesses(self, stories: list[Story]) -> list[Story]:
        """Continuations that need a failed sensor or a broken rule, for when nothing plainer fits."""
        self._found, self._budget, self._ceiling = [], MAX_STEPS, stories[0].score + costs.BEAM
        for rank, story in enumerate(stories):
            wrong = story.disagreement(self._sensors.occupied)
            if self._budget > 0 and wrong.bit_count() <= MAX_DISAGREEMENT:
                # The dearest guesses could not stay in the beam from further down.
                leading = rank < _LEADING_STORIES or story.score < stories[0].score + costs.DOUBT
                irregular = self._irregular_steps(story, wrong) if leading else ()
                for step in (*irregular, *self._half_seen_steps(story, wrong, stuck_too=leading)):
                    self._try(story, step, MAX_DEPTH, guessing=True)
                self._fade(story, wrong)
                self._stick(story, wrong)
                if story.rewinding:
                    self._change_mind(story)
        return self._found

    def _extend(self, story: Story, changed: Bitboard, depth: int) -> None:
        line, occupied, excused = story.line, self._sensors.occupied, story.excused
        position = line.position
        wrong = (position.occupied ^ occupied) & ~excused
        board = position.board
        if self._budget < 0 or not (wrong or excused or board.chess960) or wrong.bit_count() > MAX_DISAGREEMENT:
            return
        lifted = position.movers & (~occupied | excused)
        if lifted:
            for origin in squares(lifted):
                targets = position.reach(origin) & (occupied | excused)
                if not changed >> origin & 1 and not (board.ep_square and changed & wrong & ~occupied):
                    targets &= changed
                for target in squares(targets):
                    for step in self._legal_steps(position, origin, target):
                        self._try(story, step, depth)
        may_castle = board.castling_rights and changed & BB_BACKRANKS
        if may_castle and (board.chess960 or position.mask(lifted) & board.kings):
            for step in position.castlings():
                if changed & step.touched:
                    self._try(story, step, depth)
        last = line.step
        if last and changed & last.touched and wrong & last.touched and (occupied | excused) >> last.origin & 1:
            self._take_back(story, last, depth)

    def _try(self, story: Story, step: Step, depth: int, *, guessing: bool = False) -> None:
        self._budget -= 1
        if self._budget >= 0 and (sequel := follow(story, step, self._sensors, guessing=guessing)):
            if self._expected and (move := self._expected.get(story.line.key)):
                sequel.cost += costs.AS_ASKED - step.cost if move == step.move else costs.NOT_AS_ASKED
            self._keep(sequel, depth)

    def _keep(self, story: Story, depth: int) -> None:
        if story.cost > self._ceiling:
            return
        self._found.append(story)
        if depth > 1:
            self._extend(story, BB_ALL, depth - 1)

    def _take_back(self, story: Story, last: Step, depth: int) -> None:
        base = story.line.before
        cost = costs.FURTHER_TAKEBACK if story.rewinding else costs.TAKEBACK
        recent = story.line.since(story.line.depth - _STRAY_PLIES) if self._expected else ()
        if any(self._expected.get(ply.before.key, ply.move) != ply.move for ply in recent):
            cost = costs.AS_ASKED  # the lights show the way back
        step = last.undone(base.position, cost)
        if sequel := follow(story, step, self._sensors, guessing=False):
            sequel.line, sequel.rewinds = base, story.rewinds_to(base, sequel.done_ms)
            sequel.captures, sequel.unseen = story.captures, story.unseen
            self._keep(sequel, depth)

    def _fade(self, story: Story, wrong: Bitboard) -> None:
        """The piece just moved is where it landed, but off-centre."""
        last, sensors = story.line.step, self._sensors
        for square in (*last.filled, *last.replaced) if last else ():
            landed = wrong >> square & 1 and sensors.filled_ms[square] >= story.lifted_ms
            if landed and sensors.faded(square) and not sensors.slid_off(square):
                self._excuse(story, square, costs.FADED)

    def _stick(self, story: Story, wrong: Bitboard) -> None:
        """A square that has read occupied all through a move, with no piece on it, has stuck."""
        surplus = wrong & self._sensors.occupied
        for square in squares(surplus & ~self._sensors.changed_since(story.lifted_ms, surplus)):
            self._excuse(story, square, costs.NEWLY_STUCK)

    def _excuse(self, story: Story, square: Square, cost: float) -> None:
        excusing = story.fork(story.line, story.cost + cost, story.lifted_ms, story.done_ms)
        excusing.excused |= 1 << square
        self._keep(excusing, MAX_DEPTH)

    def _change_mind(self, story: Story) -> None:
        """The last piece of a rewind goes straight to its new square."""
        last, base = story.line.step, story.line.before
        if last and self._sensors.changed_ms[last.target] > story.done_ms:
            cost = story.cost + costs.FURTHER_TAKEBACK + costs.CHANGED_MIND
            rewound = story.fork(base, cost, story.lifted_ms, story.done_ms)
            rewound.rewinds = story.rewinds_to(base, story.done_ms)
            rewound.excused |= 1 << last.origin
            first = len(self._found)
            self._extend(rewound, BB_ALL, 1)
            for sequel in self._found[first:]:
                sequel.excused = story.excused

    def _half_seen_steps(self, story: Story, wrong: Bitboard, stuck_too: bool) -> Iterator[Step]:
        """Legal moves of which the lift, the landing or both did not show."""
        position, occupied = story.line.position, self._sensors.occupied
        landings = self._sensors.changed_since(story.done_ms, occupied & ~position.movers) if stuck_too else 0
        for origin in squares(position.movers):
            if wrong >> origin & 1:
                targets = ~occupied
            elif story.excused >> origin & 1:
                targets = position.occupied
            elif landings:
                targets = landings
            else:
                continue
            for target in squares(position.reach(origin) & targets):
                yield from self._legal_steps(position, origin, target)
        if wrong & BB_BACKRANKS:
            yield from (step for step in position.castlings() if (step.touched & wrong).bit_count() > 1)

    def _irregular_steps(self, story: Story, wrong: Bitboard) -> Iterator[Step]:
        """A missing piece is on the first square that was filled after it left, against the rules."""
        position, sensors = story.line.position, self._sensors
        for origin in squares(sensors.changed_since(story.lifted_ms, wrong & position.occupied)):
            left_ms = sensors.changed_ms[origin] - costs.SIMULTANEOUS_MS
            white = position.mask(position.board.occupied_co[chess.WHITE])
            friends = white if white >> origin & 1 else position.occupied & ~white
            filled = sensors.changed_since(left_ms, sensors.occupied & ~friends)
            for target in sorted(squares(filled), key=sensors.changed_ms.__getitem__)[:2]:
                if not self._legal_steps(position, origin, target) and (
                    step := position.irregular_step(origin, target)
                ):
                    yield step

    def _legal_steps(self, position: Position, origin: Square, target: Square) -> list[Step]:
        key = (position, origin, target)
        steps = self._steps.get(key)
        if steps is None:
            if len(self._steps) > _CACHE_SIZE:
                self._steps.clear()
            steps = self._steps[key] = position.steps(origin, target)
        return steps
