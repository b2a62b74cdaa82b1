"""One game, from the set-up to its close."""

from __future__ import annotations

from contextlib import suppress
from typing import NamedTuple

import chess
from chess import Bitboard

from boardctl.errors import RefusedError
from boardctl.game import commands, endings
from boardctl.game.clock import Face
from boardctl.game.endings import Ending
from boardctl.game.health import SensorHealth
from boardctl.game.hints import Advice, Hints
from boardctl.game.marks import Marks, sighting
from boardctl.game.partners import Engine, Partner, Study
from boardctl.game.record import Record
from boardctl.game.settings import Settings
from boardctl.game.signs import Signs
from boardctl.game.timing import Timing
from boardctl.game.touch import RELEASE_MS, TouchJudge
from boardctl.inference.gestures import Handling
from boardctl.inference.position import Position
from boardctl.inference.sensors import NEVER, Reading
from boardctl.inference.setup import usual_instead
from boardctl.inference.story import Ply
from boardctl.inference.tracker import Learned, Tracker
from boardctl.notation.model import DRAW_OFFER

TAKEBACK_PLIES = 2
"""Under `competition`, a longer rewind is analysis."""


class _Signal(NamedTuple):
    line: Ply
    result: str
    occupied: Bitboard


class Game:
    def __init__(self, starts: list[Position], first: Reading, opening: commands.Begin, partner: Partner) -> None:
        self.starts, self.first, self.opening, self.partner = starts, first, opening, partner
        self.settings: Settings = opening.settings
        self.tags = opening.tags
        self.tracker = self._track_from(first)
        self.timing = Timing(opening.clock, partner)
        self.handling = Handling()
        self.touch = TouchJudge(self.handling)
        self.health = SensorHealth()
        self.closed = False
        self.accepted_ms = NEVER
        """When a command or gesture was last taken."""
        self.signal: _Signal | None = None
        self.going_back_to: int | None = None
        """The number of plies that a requested takeback should leave."""
        self._hints = Hints()
        self._void = False
        self._shown = self.tracker.line
        self._signs = Signs(self.handling)
        self._declared: Ending | None = None
        self._false_starts: tuple[Ply, ...] = ()
        self._marks = Marks()

    @property
    def started(self) -> bool:
        played = self.tracker.line.depth or self.tracker.search.leader.rewinds or self._false_starts
        return bool(played) and not self._void

    @property
    def set_up_again(self) -> bool:
        return bool(self._false_starts) and not self.tracker.line.depth

    @property
    def due_ms(self) -> int | None:
        """When `wake` should next be called."""
        still_ms, flag_ms = self.tracker.search.due_ms, self.timing.clock and self.timing.clock.due_ms
        return still_ms if not flag_ms or (still_ms is not None and still_ms <= flag_ms) else flag_ms

    @property
    def advice(self) -> Advice | None:
        return None if self.settings.competition else self._hints.for_ply(self.tracker.line)

    @property
    def line(self) -> Ply:
        """The scoresheet's main line. It is the line on the board, unless that is analysis after the game."""
        line = self.tracker.line
        if served := self.partner.main_line(line):
            return served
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
        ending = self.timing.ending or (endings.automatic_ending(line) if line.depth else None)
        result = self._signalled(line)
        if result and not (ending and ending.result == result):
            claimed = endings.claimable_draw(line) if result == endings.DRAW else None
            ending = claimed or Ending(result, "the kings' signal")
        return self.partner.ending(line, self._declared or ending)

    @property
    def draw_offered(self) -> bool:
        return (self.line.key, DRAW_OFFER) in self._marks.notes

    def clock_face(self, ms: int) -> Face | None:
        return self.timing.clock.face(ms) if self.timing.clock else self.partner.face(ms)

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
            self._read_sign(placed.bit_length() - 1, ms)
        self._keep_time(ms)

    def wake(self, ms: int) -> None:
        if self.tracker.search.due_ms == ms:
            self.tracker.wake()
            self._follow_tracker()
        self._keep_time(ms)
        search = self.tracker.search
        if search.stop and search.stop.result and self._signalled(self.tracker.line) != search.stop.result:
            self.signal = _Signal(self.tracker.line, search.stop.result, search.sensors.occupied)

    def start_again(self, reading: Reading, tip: Ply) -> None:
        """The first few moves were taken back. They stay as a variation, and either end may now be White's."""
        self._false_starts += (*(rewind.tip for rewind in self.tracker.search.leader.rewinds), tip)
        self.tracker = self._track_from(reading)
        self.going_back_to, self.touch.forgiven_ms = None, reading.ms
        self._shown = self.tracker.line
        self.timing = Timing(self.opening.clock, self.partner, self.timing.unwatched)

    def use(self, settings: Settings, tags: dict[str, str]) -> None:
        self.settings, self.tags = self.partner.adapt(settings), tags

    def makes_way_for(self, choice: commands.Choice) -> bool:
        """A study gives way to another partner. An engine, in play, takes a new level or leaves."""
        if isinstance(self.partner, Engine) and not self.ending:
            if isinstance(choice, commands.SetEngine):
                self.partner.level = choice.level
            elif isinstance(choice, commands.TwoPlayers):
                self.partner.leave()
        return isinstance(self.partner, Study) and isinstance(choice, commands.PartnerChoice)

    def note_unwatched(self, start_ms: int, end_ms: int) -> None:
        self.timing.unwatched = tuple(sorted({*self.timing.unwatched, (start_ms, end_ms)}))
        self._keep_time(end_ms)

    def close(self, ms: int, *, void: bool) -> None:
        self.closed, self._void = True, void
        self._keep_time(ms)

    def learned(self) -> Learned:
        return self.tracker.learned() if self.started else self.opening.learned

    def obey(self, command: commands.GameCommand | commands.GameNews, ms: int) -> None:
        match command:
            case commands.Unwatched(since_ms):
                self.note_unwatched(since_ms, ms)
            case commands.Served():
                self.partner.note(command, ms)
            case commands.Reply():
                self._note_reply(command)
            case _ if self.partner.takes_over(command, ms):
                self.accepted_ms = ms
            case commands.PressClock() | commands.PauseClock() | commands.AddTime():
                self.timing.obey(command, ms)
            case commands.Hint():
                self._ask_for_hint()
            case _:
                self._carry_out(command, ms)
        self._keep_time(ms)

    def _carry_out(self, command: commands.GameCommand, ms: int) -> None:
        line = self.line
        if not line.depth and not isinstance(command, commands.Adjust | commands.Correct):
            raise RefusedError("No move has been played yet.")
        match command:
            case commands.Adjust():
                self.touch.announce_adjustment(ms)
            case commands.OfferDraw():
                self._marks.note(line, DRAW_OFFER)
            case commands.Resign(side):
                self._declare(endings.forfeit(line.position.board, side == "white", "resignation"))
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
        on_board = line is self.tracker.line
        notes, flagged = tuple(self._marks.notes), self.timing.flagged_after
        record = Record(
            line=line,
            side_lines=(*self._false_starts, *(rewind.tip for rewind in search.leader.rewinds), self.tracker.line),
            analysed=not on_board,
            doubts=self._marks.doubts(self.tracker, closed=self.closed),
            sighting=sighting(search) if on_board else None,
            notes=(*notes, (flagged.key, "The flag fell here.")) if flagged and flagged is not line else notes,
            faulty=self.health.faulty,
            mysteries=self.health.mysteries,
            ending=self.ending,
            closed=self.closed,
            tags=self.tags | self.timing.tags,
            unwatched=self.timing.unwatched,
            clocks=self.timing.times(line),
        )
        return self.partner.amend(record)

    def _track_from(self, reading: Reading) -> Tracker:
        others = [] if self.partner.fixed else usual_instead(self.starts)
        starts = [(start, 0.0) for start in self.starts] + others
        return Tracker(starts, reading, self.opening.learned, self.partner.expected)

    def _keep_time(self, ms: int) -> None:
        if self.timing.clock:
            self.timing.follow(self.line, self.tracker, ms, closed=self.closed)

    def _ask_for_hint(self) -> None:
        line = self.tracker.line
        if self.settings.competition:
            raise RefusedError("There are no hints in a competition.")
        if self.ending or line.position.board.turn == self.partner.side or line.key in self.partner.expected:
            raise RefusedError("There is no move of yours to choose just now.")
        self._hints.ask(line)

    def _note_reply(self, reply: commands.Reply) -> None:
        ply = self.tracker.line.back_to(reply.plies)
        if ply.depth != reply.plies or ply.position.board.fen() != reply.fen:
            raise RefusedError("The position has changed.")
        if not reply.hint and isinstance(self.partner, Engine):
            self.partner.note_reply(ply, reply)
        elif reply.hint:
            self._hints.answer(ply, reply.move)

    def _signalled(self, line: Ply) -> str | None:
        """Putting the kings back withdraws their signal, unless it was to analyse."""
        if not self.signal or self.signal.line.key != line.key:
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
        doubted = was is line and any(doubt.depth == number for doubt in self.tracker.search.doubts())
        self.tracker.correct(number - 1, move, ms)
        self._follow_tracker()
        now = self.tracker.line.back_to(number)
        self.health.mysteries = tuple(mystery for mystery in self.health.mysteries if mystery[0] != number)
        if doubted and line.move == move:
            self._marks.dismiss(now)
        if self.settings.competition and (was is None or was.move != move):
            self._marks.note(now, f"Corrected from {now.before.position.name(was.step if was else None)}.")

    def _read_sign(self, square: chess.Square, ms: int) -> None:
        line = self.tracker.line
        sign = self._signs.read(line, square, ms, hints=self.settings.hints_for(line.position.board.turn))
        if sign:
            with suppress(RefusedError):
                self.obey(sign.command, sign.ms)
                self.accepted_ms = self.accepted_ms if isinstance(sign.command, commands.Hint) else ms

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
                self._marks.note(answered, f"Touch-move: {duty.demand}.")
