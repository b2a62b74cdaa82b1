"""The commands that can be given with the pieces during play."""

from __future__ import annotations

from typing import NamedTuple

import chess

from boardctl.game import commands
from boardctl.inference.gestures import Handling
from boardctl.inference.sensors import NEVER
from boardctl.inference.story import Ply


class Sign(NamedTuple):
    command: commands.GameCommand
    ms: int
    """From when it counts."""


class Signs:
    def __init__(self, handling: Handling) -> None:
        self._handling = handling
        self._promotion = (0, 0), NEVER
        """The ply and square of the latest promotion, and when a piece first stood there."""
        self._hint_ms = NEVER

    def read(self, line: Ply, square: chess.Square, ms: int, *, hints: bool) -> Sign | None:
        """A piece has been set down on `square`, where the game has one."""
        position, board = line.position, line.position.board
        if line.step and line.move.promotion and line.step.target == square and not line.irregular:
            if self._promotion[0] != (line.depth, square):
                self._promotion = (line.depth, square), ms
            elif piece := self._handling.promotion_choice(position, square, self._promotion[1]):
                return Sign(commands.Correct(line.depth, line.move.uci()[:4] + chess.piece_symbol(piece)), ms)
        elif board.kings >> position.square(square) & 1:
            began_ms = self._handling.double_tap(square, ms)
            if began_ms is not None and board.king(board.turn) == position.square(square):
                return Sign(commands.Adjust(), began_ms)
            if began_ms is not None and hints and began_ms > max(line.done_ms, self._hint_ms):
                self._hint_ms = ms
                return Sign(commands.Hint(), ms)
        return None
