"""A game as the page's scoresheet wants it, live or from the library. docs/api.md describes the JSON."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Any, NamedTuple

import chess

from boardctl.game import endings
from boardctl.game.record import Record
from boardctl.game.scoresheet import CACHED_ENTRIES, Entry, segments
from boardctl.game.settings import Settings
from boardctl.inference.story import Ply
from boardctl.notation import Game, events, words
from boardctl.notation.model import DRAW_OFFER, WORTH
from boardctl.notation.writer import write_move

Json = dict[str, Any]


class Wording(NamedTuple):
    """How one viewer's moves are written, and how much may be said about them."""

    style: str
    lang: str | None
    settings: Settings

    def stage(self, board: chess.Board) -> str | None:
        return None if self.settings.competition else events.stage(board)

    def describe(self, board: chess.Board, move: chess.Move, san: str) -> Json:
        settings = self.settings
        hints = settings.hints_for(chess.WHITE) and settings.hints_for(chess.BLACK)
        said = (
            None if settings.competition else words.write(board, move, san, leave_out=() if hints else events.TACTICS)
        )
        text = (said or san) if self.style == "words" else write_move(board, move, san, self.style, self.lang)
        return _move(board, move, san) | {"text": text, "words": said}


def live_view(record: Record, number: int | None, wording: Wording) -> Json:
    entries = [entry for part in segments(record) for entry in part]
    moves = [_entry_view(entry, wording) for entry in entries[1:]]
    board = record.line.position.board
    return {
        "number": number,
        "tags": record.tags,
        "start": entries[0].ply.position.board.fen(),
        "notes": entries[0].notes,
        "moves": moves,
        "fen": board.fen(),
        "turn": chess.COLOR_NAMES[board.turn],
        "check": board.is_check(),
        "stage": wording.stage(board),
        "captured": "".join(move["captured"] for move in moves),
        "material": sum(WORTH[piece.piece_type] * (1 if piece.color else -1) for piece in board.piece_map().values()),
        "result": record.ending.result if record.ending else "*",
        "reason": record.ending.reason if record.ending else None,
        "closed": record.closed,
        "draw_offered": DRAW_OFFER in entries[-1].notes,
        "draw_claimable": endings.claimable_draw(record.line) is not None,
    }


def stored_view(games: list[Game], wording: Wording) -> Json:
    """In the same shape as a live game, as far as its file goes."""
    moves: list[Json] = []
    for game in games:
        board = game.start.copy()
        if game is not games[0]:
            side = not board.turn
            gap = {
                "number": board.fullmove_number - board.turn,
                "side": chess.COLOR_NAMES[side],
                "san": "…",
                "text": "…",
            }
            moves.append(gap | {"uci": "", "fen": board.fen(), "irregular": True, "uncertain": False, "notes": []})
        for move in game.moves:
            view, comment = wording.describe(board, move.move, move.san), " ".join(move.comments)
            board.push(move.move)
            marks = {"uncertain": "[%uncertain" in comment, "notes": _readable(comment), "stage": wording.stage(board)}
            moves.append(view | marks | {"fen": board.fen()})
    return {"tags": games[-1].tags, "start": games[0].start.fen(), "moves": moves, "result": games[-1].result}


def _readable(comment: str) -> list[str]:
    text = re.sub(r"\[%uncertain next ([^\]]{0,200})\]", r"A further move may be missing (\1).", comment)
    text = re.sub(r"\[%uncertain ([^\]]{0,200})\]", r"Uncertain; it may have been \1.", text)
    text = re.sub(r"\[%[^\]]{0,200}\]", "", text.replace("[%assumed", "The promotion piece is assumed.[%")).strip()
    return [text] if text else []


def _move(board: chess.Board, move: chess.Move, san: str) -> Json:
    side = board.color_at(move.from_square) if move else board.turn
    return {"number": board.fullmove_number, "side": chess.COLOR_NAMES[bool(side)], "san": san, "uci": move.uci()}


@lru_cache(2 * CACHED_ENTRIES)
def _entry_view(entry: Entry, wording: Wording) -> Json:
    return _ply_view(entry.ply, wording) | {
        "seconds": entry.seconds,
        "clock": entry.clock_ms and entry.clock_ms / 1000,
        "assumed": entry.assumed,
        "uncertain": entry.uncertain,
        "rivals": entry.rivals,
        "missed": entry.missed,
        "notes": entry.notes,
    }


def _ply_view(ply: Ply, wording: Wording) -> Json:
    board, move = ply.before.position.board.copy(), ply.move
    victim = board.piece_at(move.to_square)
    if ply.irregular:
        view = _move(board, move, ply.san) | {"text": ply.san, "words": None}
    else:
        view = wording.describe(board, move, ply.san)
        victim = chess.Piece(chess.PAWN, not board.turn) if board.is_en_passant(move) else victim
    taken = victim.symbol() if victim and victim.color != board.color_at(move.from_square) else ""
    return view | {"fen": ply.position.board.fen(), "irregular": ply.irregular, "captured": taken}
