"""Games for simulated hands to play."""

from __future__ import annotations

import io
import random

import chess
import chess.pgn

from boardctl.notation.model import WORTH

OPERA_GAME = """
[Event "Opera game"]
[Site "Paris"]
[Date "1858.??.??"]
[White "Morphy, Paul"]
[Black "Duke Karl and Count Isouard"]
[Result "1-0"]

1. e4 e5 2. Nf3 d6 3. d4 Bg4 4. dxe5 Bxf3 5. Qxf3 dxe5 6. Bc4 Nf6 7. Qb3 Qe7 8. Nc3 c6 9. Bg5 b5 10. Nxb5 cxb5
11. Bxb5+ Nbd7 12. O-O-O Rd8 13. Rxd7 Rxd7 14. Rd1 Qe6 15. Bxd7+ Nxd7 16. Qb8+ Nxb8 17. Rd8# 1-0
"""


def famous_game() -> chess.pgn.Game:
    game = chess.pgn.read_game(io.StringIO(OPERA_GAME))
    assert game
    return game


def made_up_game(rng: random.Random, plies: int, start: chess.Board | None = None) -> chess.pgn.Game:
    """Random play with a little sense: it takes what hangs, castles, and avoids giving pieces away."""
    board = start.copy() if start else chess.Board()
    while len(board.move_stack) < plies and not board.is_game_over():
        moves = list(board.legal_moves)
        board.push(rng.choices(moves, [_appeal(board, move) for move in moves])[0])
    game = chess.pgn.Game.from_board(board)
    if not board.is_game_over():
        game.headers["Result"] = rng.choice(("1-0", "0-1", "1/2-1/2"))
    return game


def _appeal(board: chess.Board, move: chess.Move) -> float:
    piece = board.piece_type_at(move.from_square) or chess.PAWN
    if board.is_castling(move) or board.is_en_passant(move):
        return 25.0
    if move.promotion:
        return 20.0 if move.promotion == chess.QUEEN else 1.0
    gain = WORTH[board.piece_type_at(move.to_square) or 0]
    gain -= WORTH[piece] * board.is_attacked_by(not board.turn, move.to_square)
    if gain < 0 or (piece == chess.KING and board.has_castling_rights(board.turn)):
        return 0.1
    return 40.0 if gain else 8.0 if board.is_capture(move) else 1.0
