"""Names what a move does, for learners. docs/terms.md gives each definition."""

from __future__ import annotations

from typing import Literal

import chess
from chess import BB_SQUARES, Bitboard, Square, scan_forward

from boardctl.notation.model import WORTH

Stage = Literal["opening", "middlegame", "endgame"]

TACTICS = ("pin", "fork")
"""These would tell a player what they may not have seen."""
NAMES = ("double check", "discovered check", "checkmate", "check", "stalemate", "fianchetto", *TACTICS)

_FIANCHETTOS = {chess.C1: chess.B2, chess.F1: chess.G2, chess.C8: chess.B7, chess.F8: chess.G7}


def stage(board: chess.Board) -> Stage:
    pieces = (board.occupied & ~board.pawns & ~board.kings).bit_count()
    return "endgame" if pieces <= 6 else "middlegame" if pieces <= 10 or board.fullmove_number > 12 else "opening"


def events(board: chess.Board, move: chess.Move) -> list[str]:
    """`board` is the position before the move, and is left so."""
    side, pinned, own = board.turn, _pinned(board, board.turn), board.occupied_co[board.turn]
    ahead = BB_SQUARES[move.to_square] << 8 if side else BB_SQUARES[move.to_square] >> 8
    fianchetto = _FIANCHETTOS.get(move.from_square) == move.to_square and board.bishops >> move.from_square & 1
    found = ["fianchetto"] if fianchetto and ahead & board.pawns & own and (move.from_square < 8) == side else []
    board.push(move)
    try:
        checkers, moved = board.checkers_mask(), board.occupied_co[side] & ~own | BB_SQUARES[move.to_square]
        if not any(board.generate_legal_moves()):
            return [*found, "checkmate" if checkers else "stalemate"]
        if checkers:
            found.append(
                "double check" if checkers.bit_count() > 1 else "check" if checkers & moved else "discovered check"
            )
        found += ["pin"] * bool(_pinned(board, side) & ~pinned) + ["fork"] * _forks(board, move.to_square)
        return found
    finally:
        board.pop()


def _pinned(board: chess.Board, side: chess.Color) -> Bitboard:
    """The enemy men that stand alone between a piece of `side` and their king, or a lesser piece and their queen."""
    own, theirs, pinned = board.occupied_co[side], board.occupied_co[not side], 0
    for target in scan_forward((board.kings | board.queens) & theirs):
        queens = board.queens if board.kings >> target & 1 else 0
        straight = (chess.BB_RANK_ATTACKS[target][0] | chess.BB_FILE_ATTACKS[target][0]) & (board.rooks | queens)
        diagonal = chess.BB_DIAG_ATTACKS[target][0] & (board.bishops | queens)
        for attacker in scan_forward((straight | diagonal) & own):
            between = chess.between(attacker, target) & board.occupied
            if between.bit_count() == 1:
                pinned |= between & theirs & ~board.kings & ~(0 if queens else board.queens)
    return pinned


def _forks(board: chess.Board, square: Square) -> bool:
    attacked = board.attacks_mask(square) & board.occupied_co[board.turn] & ~board.pawns
    if attacked.bit_count() < 2 or board.color_at(square) == board.turn:
        return False

    def worth(at: Square) -> int:
        return WORTH[board.piece_type_at(at) or 0] or 100

    threatened = [
        at for at in scan_forward(attacked) if worth(at) > worth(square) or not board.is_attacked_by(board.turn, at)
    ]
    defended = board.is_attacked_by(not board.turn, square)
    takers = [move.from_square for move in board.generate_legal_moves(to_mask=BB_SQUARES[square])]
    return len(threatened) > 1 and not any(not defended or worth(taker) <= worth(square) for taker in takers)
