"""Decides when a move is sure enough to act on. The scoresheet can be revised; an answer or a sent move cannot."""

from __future__ import annotations

from typing import NamedTuple

import chess

from boardctl.game import commands, endings
from boardctl.game.game import Game
from boardctl.game.touch import KNOCK_MS
from boardctl.inference import costs
from boardctl.inference.position import Step
from boardctl.inference.search import REST_MS
from boardctl.inference.sensors import squares
from boardctl.inference.story import Ply, Sight

HALF_CASTLING_DELAYS = 3
"""A move that may be the first half of castling waits so many times as long."""
SIGNAL_STANDS_MS = 3000
_TAP_MS = 100
_SURE = 5.0
"""The margin, about 150 to 1, by which a capture must beat the same piece's others."""
_LONG_GAP_MS = 3000


class Question(NamedTuple):
    """Which of these steps was ply `ply`?"""

    ply: Ply
    steps: tuple[Step, ...]
    ms: int
    promotion: bool
    off_centre: bool
    """There is one move, whose piece landed and then was not sensed. It may also be in the hand again."""


class Settler:
    def __init__(self, game: Game) -> None:
        self.game = game
        self.line: Ply | None = None
        """The latest line that was settled, even if the board has since left it."""
        self.question: Question | None = None
        self.due_ms: int | None = None
        self._signalled = game.tracker.search.stop is not None  # one from before a restart has been acted on

    def follow(self, ms: int, *, asking: bool) -> commands.GameCommand | None:
        """Gives what the player has said with the pieces, if anything."""
        tracker, self.due_ms = self.game.tracker, None
        line, search = tracker.line, tracker.search
        if self.question and (line is self.line or self.question.ply.before.key != line.before.key or not line.step):
            self.question = None
        if search.stop:
            return self._read_signal(ms)
        self._signalled = False
        if line is self.line:
            return None
        answered = line.before
        if (
            self.game.partner.side is None
            and line.sight is Sight.SEEN
            and answered is not self.line
            and not self._rivals(answered)
        ):
            self.line = answered  # two people need not wait for each other's moves to settle
        if search.leader.line is not line:
            return None
        if ms < (due_ms := self._still_enough_at(line)):
            self.due_ms = due_ms
            return None
        if not (steps := self._possible_steps(line)):
            self.line, self.question = line, None
            return None
        if not asking:
            self.question = None
            return None
        asked_ms = self.question.ms if self.question else ms
        promotion = all((step.origin, step.target) == (steps[0].origin, steps[0].target) for step in steps[1:])
        unsensed = line.sight is Sight.SEEN and not search.sensors.occupied >> steps[0].target & 1
        self.question = Question(line, steps, asked_ms, promotion and len(steps) > 1, unsensed and len(steps) == 1)
        return self._read_answer(self.question, ms)

    def _still_enough_at(self, line: Ply) -> int:
        search = self.game.tracker.search
        sensors, step = search.sensors, line.step
        delay_ms = round(1000 * self.game.settings.settle_seconds)
        touched = step.touched if step else 0
        unfinished = (line.position.occupied ^ sensors.occupied) & (step.trailing if step else 0)
        elsewhere = sensors.changed_since(line.before.done_ms, search.leader.disagreement(sensors.occupied) & ~touched)
        if elsewhere or unfinished:
            delay_ms = max(delay_ms, REST_MS)  # a hand is still at work, unless a sensor has failed
        elif step and any(self._begins(step, castling) for castling in line.before.position.castlings()):
            delay_ms *= HALF_CASTLING_DELAYS
        return max([line.done_ms, *(sensors.changed_ms[at] for at in squares(touched | elsewhere))]) + delay_ms

    @staticmethod
    def _begins(step: Step, castling: Step) -> bool:
        return step.move != castling.move and not step.touched & ~castling.touched

    def _possible_steps(self, line: Ply) -> tuple[Step, ...]:
        """Empty if the last move is beyond doubt."""
        step, partner = line.step, self.game.partner
        if not step or line.sight is Sight.TOLD or line.before.key in partner.expected or partner.astray(line):
            return ()
        rivals = self._rivals(line) or self._other_captures(line, step)
        if rivals or not self._was_seen(line, step):
            return (step, *(rival for rival in rivals if rival and rival.legal))
        if step.move.promotion and partner.binding:
            return tuple(line.before.position.steps(step.origin, step.target))
        return ()

    def _rivals(self, ply: Ply) -> list[Step | None]:
        doubts = self.game.tracker.search.doubts() if ply.step else frozenset()
        rivals = {doubt.rival and doubt.rival.move: doubt.rival for doubt in doubts if doubt[:2] == ply.before.key}
        return [rivals[move] for move in sorted(rivals, key=str) if move != ply.move]

    def _other_captures(self, line: Ply, step: Step) -> list[Step | None]:
        """The victim may only have been knocked, or off-centre, while the piece took another without a trace."""
        search = self.game.tracker.search
        gap_ms = search.sensors.filled_ms[step.target] - search.sensors.emptied_ms[step.target]
        close_to = search.score + (costs.BEAM if gap_ms > _LONG_GAP_MS else _SURE)
        lines = (story.line for story in search.stories if step.replaced and story.score < close_to)
        others = (other.step for other in lines if other.step and other.before.key == line.before.key)
        captures = {
            other.target: other for other in others if other.legal and other.replaced and other.origin == step.origin
        }
        return [other for target, other in captures.items() if target != step.target]

    def _was_seen(self, line: Ply, step: Step) -> bool:
        """A piece that left no trace may still be in the hand, and one that fell with another was not moved."""
        sensors = self.game.tracker.search.sensors
        if line.sight is not Sight.SEEN or (line.position.occupied ^ sensors.occupied) & step.touched:
            return False
        took_ms = [sensors.emptied_ms[square] for square in (step.origin, *step.replaced)]
        fallen = [
            spell
            for spell in self.game.handling.since(min(took_ms) - KNOCK_MS)
            if spell.lifted
            and line.before.position.occupied >> spell.square & 1
            and spell.length(sensors.last_ms) > 2 * KNOCK_MS
        ]
        under_the_last_hand = took_ms[0] < line.before.done_ms + 2 * KNOCK_MS
        return not any(
            abs(spell.start_ms - ms) < KNOCK_MS
            and spell.start_ms != ms
            and (under_the_last_hand or not step.touched >> spell.square & 1)
            for spell in fallen
            for ms in took_ms
        )

    def _read_answer(self, question: Question, ms: int) -> commands.Correct | None:
        """Tapping the piece where it stands names a move. Where that cannot be sensed, two taps on a king mean yes."""
        if question.promotion:
            return None  # swapping the pawn for any piece looks like a tap, so the game's own menu answers
        spells = self.game.handling.since(question.ms)
        taps = [spell.square for spell in spells if spell.lifted and spell.end_ms and spell.length(ms) >= _TAP_MS]
        position = question.ply.position
        named = [step for step in question.steps if taps[-1:] == [step.target]]
        if len(named) != 1 and len(taps) > 1 and taps[-1] == taps[-2]:
            named = list(question.steps[:1]) if position.mask(position.board.kings) >> taps[-1] & 1 else []
        if len(named) != 1 or (named[0].move.promotion and self.game.partner.binding):
            return None
        self.question = None
        return commands.Correct(question.ply.depth, named[0].move.uci())

    def _read_signal(self, ms: int) -> commands.GameCommand | None:
        """Online, the kings' signal resigns or offers a draw, once it has stood long enough to be meant."""
        game, search = self.game, self.game.tracker.search
        side, result = game.partner.side, search.stop and search.stop.result
        if not game.partner.binding or side is None or not result or self._signalled:
            return None
        if ms < search.sensors.last_ms + SIGNAL_STANDS_MS:
            self.due_ms = search.sensors.last_ms + SIGNAL_STANDS_MS
            return None
        self._signalled = True
        if result == endings.DRAW:
            return commands.OfferDraw()
        return commands.Resign("black" if side == chess.WHITE else "white") if result == endings.win(side) else None
