"""The demo: a mock board whose virtual time follows the real clock, handled by people or by simulated hands."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from math import inf

import chess
from chess import Square

from boardctl.errors import RefusedError
from boardctl.game import commands
from boardctl.inference.sensors import Reading
from boardctl.live import Loop
from boardctl.mock.board import MockBoard
from boardctl.mock.habits import Habits
from boardctl.mock.hands import Hands
from boardctl.notation import Game

Action = tuple[int, Callable[[], object]]

_THINK = (600, 3000)
"""Nobody wants to watch a simulation think."""
_PUSH_ASIDE_MS = 60
_SET_UP_SPEED = 30.0
_COPIED_TAGS = ("Event", "Site", "Date", "Round", "White", "Black")


class DemoLoop(Loop):
    def __init__(self, board: MockBoard) -> None:
        super().__init__(board.controller)
        self.board = board
        self.pieces = board.first_position.pieces()
        """What really stands on each sensor, which the controller never sees."""
        self.held: chess.Piece | None = None
        self.on_finished: Callable[[], None] = lambda: None
        self._script: Iterator[Action] | None = None
        self._next: Action | None = None
        self._seed = 0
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

    def play(self, games: list[Game], habits: Habits, speed: float, *, tidy_up: bool = False) -> None:
        self._check_free()
        for number, game in enumerate(games, 1):
            if not game.start.is_valid() or not all(move.move for move in game.moves):
                raise RefusedError(f"Game {number} cannot be played on a board: it has an impossible start, or a pass.")
        self._start(self._games(self._hands(habits), games, tidy_up), speed)

    def set_up(self) -> None:
        self.stop_hands()
        self._start(self._games(self._hands(Habits()), [], tidy_up=True), _SET_UP_SPEED)

    def stop_hands(self) -> None:
        self.board.scan(self.now_ms())
        self._script = self._next = None
        self._set_speed(1.0)
        self._sense()

    def _hands(self, habits: Habits) -> Hands:
        self.held, self._seed = None, self._seed + 1
        brisk = replace(habits, think=min(habits.think, _THINK, key=lambda span: span[1]))
        return Hands(brisk, self._seed, ms=self.now_ms(), pieces=self.pieces)

    def _games(self, hands: Hands, games: list[Game], tidy_up: bool) -> Iterator[Action]:
        for game in games:
            yield from self._set_up(hands, game.start)
            tags = {name: game.tags.get(name, "")[:255] for name in _COPIED_TAGS}
            tags = {name: value if value.strip("?.") else "" for name, value in tags.items()}
            yield hands.ms, partial(self.board.say, commands.SetTags(tags))
            hands.play(moves := [move.move for move in game.moves])
            # An ending that hangs on an underpromotion may not be one that the sensors can see.
            plain = all(move.promotion in (None, chess.QUEEN) for move in moves)
            if not plain or game.result != game.board().result():
                hands.signal(game.result)
            yield from self._actions(hands)
        if tidy_up:
            yield from self._set_up(hands, chess.Board())
        yield hands.ms + 1000, lambda: None

    def _set_up(self, hands: Hands, start: chess.Board) -> Iterator[Action]:
        yield hands.ms, partial(self.board.say, commands.SetStart(start.fen(), start.chess960))
        hands.set_up(start)
        yield from self._actions(hands)
        # A game can end with the pieces where the next begins, and then no sensor shows a new one.
        yield hands.ms + 100, self._close_leftover

    def _close_leftover(self) -> None:
        game = self.controller.session.game
        if game and game.started:
            self.board.say(commands.NewGame())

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
