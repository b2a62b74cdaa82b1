"""A game whose moves, clocks and result are a server's."""

from __future__ import annotations

from dataclasses import replace
from typing import Literal, NamedTuple

import chess
from msgspec.structs import replace as changed

from boardctl.errors import RefusedError
from boardctl.game import commands
from boardctl.game.clock import Face
from boardctl.game.endings import Ending
from boardctl.game.partners import Partner
from boardctl.game.record import Record
from boardctl.game.settings import Settings
from boardctl.inference.story import Ply, Sight

OPENING_PLIES = 2
"""Until both have moved, no clock runs, and the game can only be aborted."""


class Wish(NamedTuple):
    """Something to ask of the server."""

    kind: Literal["resign", "draw"]
    ms: int


def without_help(settings: Settings) -> Settings:
    """The lights stay on, since they show the opponent's moves."""
    return Settings(hints=False, touch_move="off", settle_seconds=settings.settle_seconds)


def updated(meeting: commands.Meet, news: commands.Served) -> commands.Meet:
    return changed(meeting, state=changed(news, kept=0, moves=meeting.state.moves[: news.kept] + news.moves))


class Online(Partner):
    name, fixed, binding = "Your opponent", True, True

    def __init__(self, meeting: commands.Meet, ms: int) -> None:
        super().__init__()
        self.side, self.tags = meeting.side == "white", meeting.tags
        self.wishes: tuple[Wish, ...] = ()
        self._board = chess.Board(meeting.start.fen, chess960=meeting.start.chess960)
        self._clocks: tuple[int | None, ...] = ()
        self._taken_back_ms = -1
        self._main_line: tuple[Ply, Ply] | None = None
        self.note(meeting.state, ms)

    def note(self, news: commands.Served, ms: int) -> None:
        board = self._board.copy()
        while len(board.move_stack) > news.kept:
            board.pop()
        kept = len(board.move_stack)
        self._expect(board, kept, news.moves)
        if len(board.move_stack) < len(self._board.move_stack):
            self._taken_back_ms = ms
            for key in [key for key in self.expected if key[0] >= len(board.move_stack)]:
                del self.expected[key]
        self._board, self.state, self._served_ms, self._main_line = board, news, ms, None
        self._clocks, self.offers_draw = self._clocks[:kept], news.draw_offered
        if news.moves:
            self._clocks += (*[None] * (len(news.moves) - 1), news.black_ms if board.turn else news.white_ms)

    def astray(self, line: Ply) -> Ply | None:
        """Beyond the server's moves there may be only the player's next one, made since any takeback."""
        plies = len(self._board.move_stack)
        if (ply := super().astray(line)) or line.depth <= plies:
            return ply
        ply = line.back_to(plies + 1)
        if self._board.turn == self.side or ply.done_ms <= self._taken_back_ms:
            return ply
        return line.back_to(plies + 2) if ply is not line else None

    def unsent(self, line: Ply) -> bool:
        return line.depth == len(self._board.move_stack) + 1 and not self.state.result and self.is_awaited(line)

    def main_line(self, on_board: Ply) -> Ply:
        if self._main_line is None or self._main_line[0] is not on_board:
            stray, moves = self.astray(on_board), self._board.move_stack
            line = stray.before if stray else on_board
            line = line.back_to(len(moves)) if self.state.result else line
            for move in moves[line.depth :]:
                line = line.then(line.position.step(move), self._served_ms, Sight.TOLD)
            self._main_line = on_board, line
        return self._main_line[1]

    def ending(self, line: Ply, on_board: Ending | None) -> Ending | None:
        return Ending(self.state.result, self.state.reason) if self.state.result not in ("", "*") else None

    def face(self, ms: int) -> Face | None:
        state, turn = self.state, self._board.turn
        if state.white_ms is None or state.black_ms is None:
            return None
        running = not state.result and len(self._board.move_stack) >= OPENING_PLIES
        left_ms = [state.black_ms, state.white_ms]
        left_ms[turn] = max(0, left_ms[turn] - (ms - self._served_ms) * running)
        return Face((left_ms[0], left_ms[1]), turn if running else None)

    def takes_over(self, command: commands.GameCommand, ms: int) -> bool:
        match command:
            case commands.TakeBack(plies) if plies and not self.state.result:
                raise RefusedError("A move that has been sent cannot be taken back.")
            case commands.Correct(ply) if ply <= len(self._board.move_stack):
                raise RefusedError("The server already has that move.")
            case commands.Resign(side) if (side == "white") == self.side:
                raise RefusedError("You cannot resign for your opponent.")
            case commands.Resign() | commands.OfferDraw() | commands.AgreeDraw() | commands.ClaimDraw():
                if self.state.result:
                    raise RefusedError("The game is over.")
                self.wishes += (Wish("resign" if isinstance(command, commands.Resign) else "draw", ms),)
                return True
        return False

    def amend(self, record: Record) -> Record:
        return replace(
            super().amend(record), side_lines=(), analysed=False, doubts=frozenset(), sighting=None, mysteries=(),
            clocks=self._clocks, tags=record.tags | self.tags,
        )  # fmt: skip
