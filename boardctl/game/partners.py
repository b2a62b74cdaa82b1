"""Whoever supplies moves that the people at the board then make: nobody, an engine, a studied game or a server.

A partner only says which move should follow which ply. The tracker still reads what is really played.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

import chess
from msgspec.structs import replace as changed

from boardctl.errors import RefusedError
from boardctl.game import commands
from boardctl.game.clock import Face
from boardctl.game.endings import Ending, automatic_ending
from boardctl.game.record import Record
from boardctl.game.settings import Aids, Settings
from boardctl.inference.setup import both_ways
from boardctl.inference.story import Expected, Ply, PlyKey

_NO_AIDS = Aids(hints=False, touch_move="off")


class Partner:
    """Nobody: two people play."""

    name = ""
    fixed = False
    """Its start and its time are its own, not the board's."""
    binding = False
    """A move that it has been given cannot be taken back."""
    offers_draw = False

    def __init__(self) -> None:
        self.side: chess.Color | None = None
        """The side whose moves it chooses."""
        self.tags: dict[str, str] = {}
        self.expected: Expected = {}
        self._promotions: frozenset[PlyKey] = frozenset()

    def adapt(self, settings: Settings) -> Settings:
        """A move that is only being carried out needs no hints, and is not bound by touch-move."""
        if self.side is None:
            return settings
        return changed(settings, white=_NO_AIDS) if self.side else changed(settings, black=_NO_AIDS)

    def astray(self, line: Ply) -> Ply | None:
        """The first ply on the board that should not have been played."""
        if self.side is None and not self.expected:
            return None
        for ply in line.since():
            if ply.irregular or self.expected.get(ply.before.key, ply.move) != ply.move:
                return ply
        too_soon = line.parent and line.position.board.turn != self.side and line.before.key not in self.expected
        return line if too_soon and self.side is not None else None

    def is_awaited(self, line: Ply) -> bool:
        return line.position.board.turn == self.side and line.key not in self.expected and not self.astray(line)

    def main_line(self, on_board: Ply) -> Ply | None:
        """The game, if it is not for the board to say what that is."""
        return None

    def ending(self, line: Ply, on_board: Ending | None) -> Ending | None:
        return on_board

    def face(self, ms: int) -> Face | None:
        return None

    def note(self, news: commands.Served, ms: int) -> None:
        """Only a server has news."""

    def takes_over(self, command: commands.GameCommand, ms: int) -> bool:
        """True if the command is not the game's to carry out."""
        return False

    def amend(self, record: Record) -> Record:
        if not (self.tags or self.expected):
            return record
        doubts = frozenset(doubt for doubt in record.doubts if doubt[:2] not in self.expected)
        return replace(record, doubts=doubts, named=self._promotions, tags=self.tags | record.tags)

    def _expect(self, board: chess.Board, depth: int, moves: Iterable[str]) -> list[chess.Move]:
        """`board` has `depth` plies behind it, and moves on. Nothing is changed if a move is not legal."""
        learned: Expected = {}
        played: list[chess.Move] = []
        for text in moves:
            try:
                move = board.parse_uci(text)
            except ValueError:
                move = chess.Move.null()
            if not move:
                raise RefusedError(f"{text[:12]} is not a legal move at ply {depth + len(played) + 1}.")
            learned |= {(depth + len(played), position.key): move for position in both_ways(board)}
            board.push(move)
            played.append(move)
        self.expected |= learned
        self._promotions |= {key for key, move in learned.items() if move.promotion}
        return played


class Engine(Partner):
    name = "The engine"

    def __init__(self, choice: commands.SetEngine) -> None:
        super().__init__()
        self.side, self.level = choice.side == "white", choice.level
        self._tag = choice.side.title()
        self.tags = {self._tag: f"Engine, level {self.level}"}

    def note_reply(self, ply: Ply, reply: commands.Reply) -> None:
        """Only the first answer to a position counts."""
        if ply.position.board.turn == self.side and ply.key not in self.expected:
            self._expect(ply.position.board.copy(), ply.depth, [reply.move])
            self.tags = {self._tag: f"{reply.engine or 'Engine'}, level {self.level}"}

    def leave(self) -> None:
        self.side = None
        self.expected.clear()

    def amend(self, record: Record) -> Record:
        """A slip in making the engine's move is no variation."""
        meant = tuple(tip for tip in record.side_lines if not self._is_slip(tip, record.line))
        return replace(super().amend(record), side_lines=meant)

    def _is_slip(self, tip: Ply, line: Ply) -> bool:
        fork = tip.back_to(line.shared_depth(tip) + 1)
        return fork.before.position.board.turn == self.side and self.expected.get(fork.before.key) != fork.move


class Study(Partner):
    name, fixed = "The game", True

    def __init__(self, choice: commands.SetStudy) -> None:
        super().__init__()
        self.tags, self._result = choice.tags, choice.result
        board = chess.Board(choice.start.fen, chess960=choice.start.chess960)
        self.plies = len(self._expect(board, 0, choice.moves.split()))

    def adapt(self, settings: Settings) -> Settings:
        return changed(settings, white=Aids(touch_move="off"), black=Aids(touch_move="off"))

    def ending(self, line: Ply, on_board: Ending | None) -> Ending | None:
        if on_board is None and line.depth == self.plies and self._result != "*" and not self.astray(line):
            return Ending(self._result, "the studied game's result")
        return on_board

    def amend(self, record: Record) -> Record:
        """Once closed, the main line is the studied game as far as it was reached, wherever the pieces were left."""
        record = replace(super().amend(record), tags=record.tags | self.tags)
        if not record.closed:
            return record
        lines = (record.line, *record.side_lines)
        line = max((stray.before if (stray := self.astray(tip)) else tip for tip in lines), key=lambda ply: ply.depth)
        ending = record.ending if line is record.line else self.ending(line, automatic_ending(line))
        return replace(record, line=line, side_lines=lines, ending=ending, sighting=None)
