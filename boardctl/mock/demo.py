"""The demo: a mock board whose virtual time follows the real clock, handled by people or by simulated hands."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from math import inf

import chess
from chess import Square

from boardctl.errors import RefusedError
from boardctl.game import commands
from boardctl.inference.position import Position
from boardctl.inference.sensors import Reading, squares
from boardctl.inference.story import Ply
from boardctl.live import Loop
from boardctl.mock.board import MockBoard
from boardctl.mock.guest import Guest
from boardctl.mock.habits import Habits
from boardctl.mock.hands import Hands
from boardctl.notation import Game

Action = tuple[int, Callable[[], object]]

_THINK = (600, 3000)
"""Nobody wants to watch a simulation think."""
_PUSH_ASIDE_MS = 60
_SET_UP_SPEED = 30.0
_HOLD_S = 0.001
_MADE_UP_PLIES = 60
_COPIED_TAGS = ("Event", "Site", "Date", "Round", "White", "Black")


def _pieces_on(magnets: int, position: Position) -> dict[Square, chess.Piece]:
    """After the kings' signal, they and what was in their way stand elsewhere."""
    pieces = position.pieces()
    moved = sorted(
        (pieces.pop(square) for square in squares(position.occupied & ~magnets)), key=lambda piece: -piece.piece_type
    )
    filled = sorted(squares(magnets & ~position.occupied), key=lambda square: not chess.BB_CENTER >> square & 1)
    return pieces | dict(zip(filled, moved, strict=False))


class DemoLoop(Loop):
    def __init__(self, board: MockBoard, seed: int = 0) -> None:
        super().__init__(board.controller)
        self.board = board
        self.pieces = _pieces_on(board.electronics.magnets, board.first_position)
        """What really stands on each sensor, which the controller never sees."""
        self.held: chess.Piece | None = None
        self.on_finished: Callable[[], None] = lambda: None
        self.guest: Guest | None = None
        self.gave_up = ""
        """Why the hands could not go on."""
        self._script: Iterator[Action] | None = None
        self._next: Action | None = None
        self._seed = seed
        self._set_speed(1.0)

    @property
    def playing(self) -> bool:
        return self._script is not None

    def now_ms(self) -> int:
        """Never past the hands' next action, so that they lose nothing however slow the machine is."""
        if self._next and self._speed == inf:
            return self._next[0]
        ms = self._origin_ms + int((time.monotonic() - self._origin_s) * 1000 * self._speed)
        return max(self.board.ms, min(ms, self._next[0]) if self._next else ms)

    # A person's hand

    def lift(self, source: Square | chess.Piece) -> None:
        """From a square, or from the tray."""
        self._check_free()
        if self.held:
            raise RefusedError("Put down the piece in your hand first.")
        if not isinstance(source, chess.Piece) and source not in self.pieces:
            raise RefusedError("There is no piece there.")
        self.held = source if isinstance(source, chess.Piece) else self.pieces.pop(source)
        self._sense()

    def hover(self, square: Square | None) -> None:
        """The piece in the hand slides over a square's centre, or off it."""
        if self.held:
            self._sense(0 if square is None else 1 << square)

    def drop(self, square: Square | None) -> None:
        """On a square, pushing off whatever stands there, or in the tray."""
        if not self.held:
            raise RefusedError("There is no piece in your hand.")
        if square is not None:
            if self.pieces.pop(square, None):
                self._sense()
                self.board.scan(self.board.ms + _PUSH_ASIDE_MS)
                self._set_speed(1.0)
            self.pieces[square] = self.held
        self.held = None
        self._sense()

    # Simulated hands

    def play(self, games: list[Game], habits: Habits, speed: float, *, tidy_up: bool = False, alone: bool) -> None:
        """Unless they play `alone`, the hands keep the chosen engine or study, and make its moves."""
        self._check_free()
        for number, game in enumerate(games, 1):
            if not game.start.is_valid() or not all(move.move for move in game.moves):
                raise RefusedError(f"Game {number} cannot be played on a board: it has an impossible start, or a pass.")
        if self.controller.session.ways.online:
            raise RefusedError("An online game is being played.")
        if alone and self.controller.session.ways.partner != commands.TwoPlayers():
            self.board.say(commands.TwoPlayers())
        self._start(self._games(self._hands(habits), games, tidy_up), speed)

    def play_on(self, habits: Habits, speed: float, moves: list[chess.Move] | None = None) -> None:
        """Sets up the game that is chosen, and plays it, with `moves` where they fit and made-up ones otherwise."""
        self._check_free()
        self._start(self._chosen_game(self._hands(habits), moves or [chess.Move.null()] * _MADE_UP_PLIES), speed)

    def set_up(self) -> None:
        self.stop_hands()
        self._start(self._set_up(self._hands(Habits())), _SET_UP_SPEED)

    def stop_hands(self) -> None:
        self.board.scan(self.now_ms())
        self._script = self._next = None
        self._set_speed(1.0)
        self._sense()

    def _hands(self, habits: Habits) -> Hands:
        self.held, self._seed = None, self._seed + 1
        self._sense()
        brisk = replace(habits, think=min(habits.think, _THINK, key=lambda span: span[1]))
        return Hands(brisk, self._seed, ms=self.now_ms(), pieces=self.pieces)

    def _games(self, hands: Hands, games: list[Game], tidy_up: bool) -> Iterator[Action]:
        first, done = self._broken_off_at(games)
        for game in games[first:]:
            moves = [move.move for move in game.moves]
            if done:
                hands.sit_down_at(self.board.game.tracker.line.position)
                if done.position is not hands.position:
                    hands.go_back_to(done.position)
            else:
                yield hands.ms, partial(self.board.say, commands.SetStart(game.start.fen(), game.start.chess960))
                yield from self._set_up(hands)
            plies, done = done.depth if done else 0, None
            if self.controller.session.ways.partner != commands.TwoPlayers():
                yield from self._with_partner(hands, moves)
                continue
            tags = {name: value[:255] for name in _COPIED_TAGS if (value := game.tags.get(name, "")).strip("?.")}
            if not (plies or self.controller.agenda.pairings):
                yield hands.ms, partial(self.board.say, commands.SetTags(dict.fromkeys(_COPIED_TAGS, "") | tags))
            hands.play(moves[plies:])
            # An ending that hangs on an underpromotion may not be one that the sensors can see.
            plain = all(move.promotion in (None, chess.QUEEN) for move in moves)
            if not plain or game.result != game.board().result():
                hands.signal(game.result)
            yield from self._actions(hands)
        if tidy_up:
            yield hands.ms, partial(self.board.say, commands.SetStart())
            yield from self._set_up(hands)
        yield hands.ms + 1000, lambda: None

    def _broken_off_at(self, games: list[Game]) -> tuple[int, Ply | None]:
        """Which of the games is unfinished on the board, and its last right ply: a kill can come in mid-move."""
        session = self.controller.session
        if (
            not session.playing
            or self.board.game.ending
            or self.pieces != self.board.game.tracker.line.position.pieces()
        ):
            return 0, None
        line = self.board.game.tracker.line
        for ply in (line, line.before):
            played = [earlier.move for earlier in ply.since()]
            for index, game in enumerate(games):
                same_start = game.start == line.back_to(0).position.board
                named = game.tags.get("White", "?") == session.tags.get("White", "?") or len(games) == 1
                unfinished = len(played) < len(game.moves) or game.result != "*"
                if (
                    played
                    and same_start
                    and named
                    and unfinished
                    and played == [move.move for move in game.moves[: ply.depth]]
                ):
                    return index, ply
        return 0, None

    def _chosen_game(self, hands: Hands, moves: list[chess.Move]) -> Iterator[Action]:
        yield from self._set_up(hands)
        if (game := self.controller.session.game) and game.partner.name:
            yield from self._with_partner(hands, moves)
        else:
            hands.play(moves)
            yield from self._actions(hands)
        yield hands.ms + 1000, lambda: None

    def _set_up(self, hands: Hands) -> Iterator[Action]:
        yield hands.ms, lambda: None
        hands.set_up(self.controller.session.ways.starts.board)
        yield from self._actions(hands)
        yield hands.ms + 100, self._finish_setting_up

    def _finish_setting_up(self) -> None:
        """No sensor shows that a game has ended where the next begins, or that pieces were swapped in place."""
        session = self.controller.session
        self.controller.tick(self.now_ms())
        if session.playing:
            self.board.say(commands.NewGame())
        if session.placing:
            with suppress(RefusedError):
                self.board.say(commands.Confirm())

    def _with_partner(self, hands: Hands, moves: list[chess.Move]) -> Iterator[Action]:
        self.guest = guest = Guest(self.controller, hands, moves)
        while guest.act() and not self.gave_up:
            for ms, action in [*self._actions(hands), (hands.ms, lambda: None)]:
                # Time is let pass in steps, so that the partner sees each move that settles on the way.
                while (settler := self.controller.settler) and settler.due_ms and settler.due_ms < ms:
                    yield settler.due_ms, partial(self.controller.tick, settler.due_ms)
                    yield from self._hold_for(guest)
                yield ms, partial(self.controller.tick, ms)
                yield from self._hold_for(guest)
                action()

    def _hold_for(self, guest: Guest) -> Iterator[Action]:
        """At full speed, time stands still while the partner thinks."""
        while self._speed == inf and guest.kept_waiting and not self.gave_up:
            if not self.controller.session.ways.online:
                self.gave_up = self.controller.troubles.get("partner", "")
            yield self.board.ms, partial(time.sleep, _HOLD_S)

    def _actions(self, hands: Hands) -> list[Action]:
        actions: list[Action] = [(ms, partial(self._stand, square, piece)) for ms, square, piece in hands.placements()]
        actions += [(reading.ms, partial(self._perform, reading)) for reading in hands.readings()]
        return sorted(actions, key=lambda action: action[0])

    def _perform(self, reading: Reading) -> None:
        self.board.perform([reading])

    def _stand(self, square: Square, piece: chess.Piece | None) -> None:
        self.pieces.pop(square, None)
        if piece:
            self.pieces[square] = piece

    def _start(self, script: Iterator[Action], speed: float) -> None:
        self.board.scan(self.now_ms())
        self._script, self._next = script, next(script)
        self._set_speed(speed)

    def _check_free(self) -> None:
        if self.playing:
            raise RefusedError("The simulated hands are at the board; stop them first.")

    def _sense(self, passing: int = 0) -> None:
        self.board.electronics.magnets = sum(1 << square for square in self.pieces) | passing
        self.board.scan(self.now_ms())

    def _set_speed(self, speed: float) -> None:
        self._origin_ms, self._origin_s, self._speed = self.board.ms, time.monotonic(), speed

    def _seconds_to_wait(self) -> float:
        due_ms = min(self.controller.due_ms, self._next[0]) if self._next else self.controller.due_ms
        return (due_ms - self._origin_ms) / 1000 / self._speed - (time.monotonic() - self._origin_s)

    def _tick(self) -> None:
        ms = self.now_ms()
        if not (self._script and self._next and self._next[0] <= ms):
            self.controller.tick(ms)
            return
        self._next[1]()
        self._next = next(self._script, None)
        if self._next is None:
            self._script = None
            self.controller.tick(ms)
            self._set_speed(1.0)
            self.on_finished()
