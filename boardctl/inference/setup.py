"""Recognises the pieces set up for a game, and the ways in which children get that wrong."""

from __future__ import annotations

import chess
from chess import Bitboard

from boardctl.inference import costs
from boardctl.inference.position import Position

_ODD_SETUPS = {
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBKQBNR w kq - 0 1": "White's king and queen were swapped.",
    "rnbkqbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQ - 0 1": "Black's king and queen were swapped.",
    "rnbkqbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBKQBNR w - - 0 1": (
        "Both kings and queens were swapped, or Black started from this end: the sensors cannot tell."
    ),
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR b KQkq - 0 1": (
        "Black started, or White did from that end with both kings and queens swapped: the sensors cannot tell."
    ),
}


def both_ways(board: chess.Board) -> list[Position]:
    """The position with White at either end."""
    return [Position(board, turned) for turned in (False, True)]


def is_set_up(start: Position, occupied: Bitboard, distrusted: Bitboard = 0) -> bool:
    """Allows for a dead or a stuck sensor in sixteen, but not for a piece on the wrong square."""
    wrong = (start.occupied ^ occupied) & ~distrusted
    return wrong.bit_count() <= start.occupied.bit_count() // 16 and not (wrong & occupied and wrong & ~occupied)


def usual_instead(starts: list[Position]) -> list[tuple[Position, float]]:
    usual = chess.Board()
    alike = starts[0].board.occupied == usual.occupied and starts[0].board.board_fen() != usual.board_fen()
    return [(position, costs.USUAL_INSTEAD) for position in both_ways(usual) if alike]


def odd_setups() -> list[tuple[Position, float]]:
    """What may really stand on a board that reads as the usual start, each with its cost."""
    return [
        (position, costs.ODD_SETUP + position.turned * costs.TURNED_ODD_SETUP)
        for fen in _ODD_SETUPS
        for position in both_ways(chess.Board(fen))
    ]


def describe_odd_setup(board: chess.Board) -> str | None:
    return _ODD_SETUPS.get(board.fen())
