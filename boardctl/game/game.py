"""One game, from the set-up to its close."""

from __future__ import annotations

from typing import NamedTuple

import chess
from chess import Bitboard

from boardctl.errors import RefusedError
from boardctl.game import commands, endings
from boardctl.game.endings import Ending
from boardctl.game.health import SensorHealth
from boardctl.game.record import NoteKey, Record, note_key
from boardctl.game.settings import Settings
from boardctl.game.touch import RELEASE_MS, TouchJudge
from boardctl.inference.gestures import Handling
from boardctl.inference.position import Position
from boardctl.inference.search import WAIT_MS
from boardctl.inference.sensors import NEVER, Reading
from boardctl.inference.story import Doubt, Ply
from boardctl.inference.tracker import Learned, Tracker
from boardctl.notation.model import DRAW_OFFER

TAKEBACK_PLIES = 2
"""Under `competition`, a longer rewind is analysis."""


class _Signal(NamedTuple):
    line: Ply
    result: str
    occupied: Bitboard


class Game:
    def __init__(self, starts: list[Position], first: Reading, opening: commands.Begin) -> None:
        self.starts, self.first, self.opening = starts, first, opening
        self.settings: Settings = opening.settings
        self.tags = opening.tags
        self.tracker = Tracker(starts, first, opening.learned)
        self.handling = Handling()
        self.touch = TouchJudge(self.handling)
        self.health = SensorHealth()
        self.closed = False
        self.accepted_ms = NEVER
        """When a command or gesture was last taken."""
        self.signal: _Signal | None = None
        self.going_back_to: int | None = None
        """The number of plies that a requested takeback should leave."""
        self._shown = self.tracker.line
        self._dismissed: set[NoteKey] = set()
        self._promotion = (0, 0), NEVER
        """The ply and square of the latest promotion, and when a piece first stood there."""
        self._declared: Ending | None = None
        self._false_starts: tuple[Ply, ...] = ()
        self._notes: dict[tuple[NoteKey, str], None] = {}
        self._doubts: frozenset[Doubt] = frozenset()
        self._doubted_line: Ply | None = None

    @property
    def started(self) -> bool:
        return bool(self.tracker.line.depth or self.tracker.search.leader.rewinds or self._false_starts)

    @property
    def line(self) -> Ply:
        """The scoresheet's main line. It is the line on the board, unless that is analysis after the game."""
        line = self.tracker.line
        rewinds = self.tracker.search.leader.rewinds
        if self.settings.competition:
            for tip, base, _ in rewinds:
                if tip.depth - base.depth > TAKEBACK_PLIES and line.shared_depth(tip) < tip.depth:
                    return tip
        if self.closed and rewinds and not self._declared and not self._signalled(line):
            tip, base, _ = rewinds[-1]
            if base is line and (tip.depth - base.depth > 1 or not base.depth):
                return tip  # moving the pieces back was the start of tidying up
        return line

    @property
    def ending(self) -> Ending | None:
        """Provisional until the game is closed."""
        line = self.line
        automatic = endings.automatic_ending(line) if line.depth else None
        result = self._signalled(line)
        if self._declared or not result or (automatic and automatic.result == result):
            return self._declared or automatic
        claimed = endings.claimable_draw(line) if result == endings.DRAW else None
        return claimed or Ending(result, "the kings' signal")

    @property
    def draw_offered(self) -> bool:
        return (note_key(self.line), DRAW_OFFER) in self._notes

    def draw_command(self) -> commands.GameCommand:
        """What a single draw button means: a claim if there is one, else an offer, or agreeing to it."""
        if endings.claimable_draw(self.line):
            return commands.ClaimDraw()
        return commands.AgreeDraw() if self.draw_offered else commands.OfferDraw()

    def read(self, reading: Reading) -> None:
        ms, line, sensors = reading.ms, self.tracker.line, self.tracker.search.sensors
        changed = sensors.occupied ^ reading.occupied
        mover = not line.position.board.turn
        if sensors.last_ms == line.done_ms <= ms - RELEASE_MS and self.settings.touch_move_for(mover) != "off":
            self.touch.note_release(line)
        if not reading.after_gap:
            self.handling.note(ms, changed, reading.occupied)
        self.health.note_change(changed)
        self.tracker.read(reading)
        self._follow_tracker()
        if placed := changed & reading.occupied & self.tracker.line.position.occupied:
            self._read_gesture(placed.bit_length() - 1, ms)

    def wake(self) -> None:
        self.tracker.wake()
        self._follow_tracker()
        search = self.tracker.search
        if search.stop and search.stop.result and self._signalled(self.tracker.line) != search.stop.result:
            self.signal = _Signal(self.tracker.line, search.stop.result, search.sensors.occupied)

    def start_again(self, reading: Reading, tip: Ply) -> None:
        """The first few moves were taken back. They stay as a variation, and either end may now be White's."""
        self._false_starts += (*(rewind.tip for rewind in self.tracker.search.leader.rewinds), tip)
        self.tracker = Tracker(self.starts, reading, self.opening.learned)
        self.going_back_to, self.touch.forgiven_ms = None, reading.ms
        self._shown = self.tracker.line

    def learned(self) -> Learned:
        return self.tracker.learned() if self.started else self.opening.learned

    def obey(self, command: commands.GameCommand, ms: int) -> None:
        line = self.line
        if not line.depth and not isinstance(command, commands.Adjust | commands.Correct):
            raise RefusedError("No move has been played yet.")
        match command:
            case commands.Adjust():
                self.touch.announce_adjustment(ms)
            case commands.OfferDraw():
                self._notes[note_key(line), DRAW_OFFER] = None
            case commands.Resign(side):
                self._declare(endings.resignation(line.position.board, side == "white"))
            case commands.AgreeDraw():
                self._declare(Ending(endings.DRAW, "agreement"))
            case commands.ClaimDraw():
                self._declare(endings.claimable_draw(line), "Neither threefold repetition nor fifty moves is reached.")
            case commands.Confirm():
                self._declare(self.ending, "The game has no result to confirm.")
            case commands.Promote(piece):
                promotion = next((ply for ply in reversed(line.since()) if ply.move.promotion), None)
                if promotion is None:
                    raise RefusedError("No pawn has been promoted.")
                self._correct(promotion.depth, promotion.move.uci()[:4] + piece, ms)
            case commands.TakeBack(plies):
                self.going_back_to = max(0, self.tracker.line.depth - plies) if plies else None
                return  # its own lights confirm it
            case commands.Correct(ply, move):
                self._correct(ply, move, ms)
        self.accepted_ms = ms

    def record(self) -> Record:
        search, line = self.tracker.search, self.line
        # A piece in the hand is not a doubt, so marks change only with the moves and at rest.
        if search.due_ms is None or self.closed or (search.leader.line is self.tracker.line is not self._doubted_line):
            self._doubts = frozenset(doubt for doubt in search.doubts() if doubt[:2] not in self._dismissed)
            self._doubted_line = self.tracker.line
        on_board = line is self.tracker.line
        return Record(
            line=line,
            side_lines=(*self._false_starts, *(rewind.tip for rewind in search.leader.rewinds), self.tracker.line),
            analysed=not on_board,
            doubts=self._doubts,
            sighting=self._sighting() if on_board else None,
            notes=tuple(self._notes),
            faulty=self.health.faulty,
            mysteries=self.health.mysteries,
            ending=self.ending,
            closed=self.closed,
            tags=self.tags,
        )

    def _sighting(self) -> Bitboard | None:
        search = self.tracker.search
        if search.stop:
            return search.stop.sighting
        occupied, leader = search.sensors.occupied, search.leader
        out_of_place = search.sensors.changed_since(leader.lifted_ms, leader.disagreement(occupied) & occupied)
        return occupied if out_of_place and search.still_ms >= WAIT_MS else None

    def _signalled(self, line: Ply) -> str | None:
        """Putting the kings back withdraws their signal, unless it was to analyse."""
        if not self.signal or note_key(self.signal.line) != note_key(line):
            return None
        stop = self.tracker.search.stop
        return self.signal.result if (stop and stop.result) or line is not self.tracker.line else None

    def _declare(self, ending: Ending | None, otherwise: str = "") -> None:
        if ending is None:
            raise RefusedError(otherwise)
        self._declared, self.closed = ending, True

    def _correct(self, number: int, text: str, ms: int) -> None:
        line = self.tracker.line
        if number > line.depth + 1 or line.shared_depth(self.line) < min(number, self.line.depth):
            raise RefusedError(f"Ply {number} is not in the game on the board.")
        board = line.back_to(number - 1).position.board
        try:
            move = board.parse_san(text)  # it reads UCI too
        except ValueError:
            move = chess.Move.null()
        if not move:
            raise RefusedError(f"{text} is not one legal move at ply {number}.")
        was = line.back_to(number) if number <= line.depth else None
        self.tracker.correct(number - 1, move, ms)
        self._follow_tracker()
        now = self.tracker.line.back_to(number)
        self.health.mysteries = tuple(mystery for mystery in self.health.mysteries if mystery[0] != number)
        if was is line and was.move == move and any(doubt.depth == number for doubt in self._doubts):
            self._dismissed.add(note_key(now))  # the scoresheet is right as it stands: no move is missing
        if self.settings.competition and (was is None or was.move != move):
            self._notes[note_key(now), f"Corrected from {now.before.position.name(was.step if was else None)}."] = None

    def _read_gesture(self, square: chess.Square, ms: int) -> None:
        line = self.tracker.line
        position = line.position
        if line.step and line.move.promotion and line.step.target == square and not line.irregular:
            if self._promotion[0] != (line.depth, square):
                self._promotion = (line.depth, square), ms
            elif piece := self.handling.promotion_choice(position, square, self._promotion[1]):
                self.obey(commands.Correct(line.depth, line.move.uci()[:4] + chess.piece_symbol(piece)), ms)
        elif position.board.king(position.board.turn) == position.square(square):
            began_ms = self.handling.double_tap(square, ms)
            if began_ms is not None:
                self.touch.announce_adjustment(began_ms)
                self.accepted_ms = ms

    def _follow_tracker(self) -> None:
        line, shown = self.tracker.line, self._shown
        if line is shown:
            return
        self._shown = line
        search = self.tracker.search
        if self.going_back_to is not None and not self.going_back_to < line.depth <= shown.depth:
            self.going_back_to, self.touch.forgiven_ms = None, search.sensors.last_ms
        if search.leader.rewinds:
            tip, base, ms = search.leader.rewinds[-1]
            if tip.depth - base.depth > 1:
                self.touch.forgiven_ms = max(self.touch.forgiven_ms, ms)
        if line.depth > shown.depth and line.step:
            wrong = (line.position.occupied ^ search.sensors.occupied) & ~line.step.trailing
            self.health.note_move(line.depth, wrong, search.leader.excused)
            answered = line.before
            strict = self.settings.touch_move_for(not answered.position.board.turn) == "strict"
            if strict and (duty := self.touch.breach(answered)):
                self._notes[note_key(answered), f"Touch-move: {duty.demand}."] = None
