"""The position that games start from: knowing it on the sensors, and setting it up piece by piece."""

from __future__ import annotations

from dataclasses import dataclass

import chess
from chess import Bitboard

from boardctl.errors import RefusedError
from boardctl.game import commands
from boardctl.game.game import Game
from boardctl.inference.position import Position
from boardctl.inference.sensors import squares
from boardctl.inference.setup import both_ways, is_set_up

_USUAL = both_ways(chess.Board())
_ORDER = [chess.Piece.from_symbol(symbol) for symbol in "KQRBNPkqrbnp"]


def board_of(start: commands.SetStart) -> chess.Board:
    try:
        board = chess.Board(start.fen, chess960=start.chess960)
    except ValueError as error:
        raise RefusedError(f"That is not a FEN: {error}.") from None
    if not board.is_valid():
        faults = (board.status().name or "").lower().replace("_", " ").replace("|", ", ")
        raise RefusedError(f"Chess cannot be played from that position: {faults}.")
    return board


@dataclass
class Placing:
    """A position on its way to being set up. A piece put on one of its squares is trusted to be the right one."""

    target: Position
    stale: Bitboard
    """Squares of the target that still hold some other piece, from before."""

    def next_pieces(self, occupied: Bitboard) -> tuple[chess.Piece, Bitboard] | None:
        """The order never changes, so the lights alone say which piece is meant."""
        for piece in _ORDER:
            if wanted := self.target.mask(self.target.board.pieces_mask(piece.piece_type, piece.color)) & ~occupied:
                return piece, wanted
        return None


class Starts:
    def __init__(self, start: commands.SetStart) -> None:
        self.board = board = board_of(start)
        self.usual = board.board_fen() == chess.STARTING_BOARD_FEN
        # The usual set-up always starts a usual game, unless it looks the same as the chosen one.
        self._setups = [both_ways(board)] + [_USUAL] * (board.occupied != _USUAL[0].occupied)

    def nearest(self, occupied: Bitboard) -> Position:
        return min(self._setups[0], key=lambda start: (start.occupied ^ occupied).bit_count())

    def set_up_as(self, occupied: Bitboard, distrusted: Bitboard) -> list[Position]:
        for starts in self._setups:
            if is_set_up(starts[0], occupied, distrusted) or is_set_up(starts[1], occupied, distrusted):
                return [start for start in starts if is_set_up(start, occupied, distrusted)]
        return []

    def placing(self, occupied: Bitboard, after: Game | None) -> Placing | None:
        """What is left to do after that game, or with nothing known of the pieces. The usual start needs no guide."""
        if self.usual:
            return None
        before = after.tracker.line.position if after else None
        target = self.nearest(occupied)
        if target.occupied != occupied or occupied == chess.rotate_180(occupied):
            target = self._setups[0][bool(before and before.turned)]
        handled = after.tracker.search.sensors.changed_since(after.tracker.line.done_ms, occupied) if after else 0
        if occupied == _USUAL[0].occupied and (before is None or target.occupied != occupied):
            before, handled = _USUAL[target.turned], 0
        standing = before.pieces() if before else target.pieces() if target.occupied == occupied else {}
        stale = sum(1 << square for square, piece in target.pieces().items() if standing.get(square) != piece)
        handled |= ~before.occupied if before and after and after.started else 0
        stale &= occupied & ~handled
        if after and handled and occupied == _USUAL[0].occupied:
            stale |= _put_back_by_habit(target, handled, after.tracker.search.sensors.changed_ms)
        return Placing(target, stale)


def _put_back_by_habit(target: Position, handled: Bitboard, changed_ms: list[int]) -> Bitboard:
    """Pieces that came back in another order than the lights' were probably set up as usual."""
    wanted, usual = target.pieces(), _USUAL[target.turned].pieces()
    unusual = sorted((at for at in squares(handled) if wanted.get(at) != usual[at]), key=changed_ms.__getitem__)
    order = [_ORDER.index(wanted[at]) for at in unusual if at in wanted]
    return 0 if order == sorted(order) else sum(1 << at for at in unusual)
