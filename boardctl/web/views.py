"""The JSON that the page and other programs read. docs/api.md describes it."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Any

import chess
import chess.pgn

from boardctl.controller import Controller
from boardctl.game import endings
from boardctl.game.record import DRAW_OFFER, Record
from boardctl.game.scoresheet import Entry, segments
from boardctl.inference.story import Ply

Json = dict[str, Any]

_WORTH = (0, 1, 3, 3, 5, 9, 0)


def board_view(controller: Controller) -> Json:
    """What changes with every lift. Call it on the controller's thread."""
    session, scene = controller.session, controller.scene
    game = session.game or session.last_game
    position = game.tracker.line.position if game else session.next_start
    lights = {
        chess.square_name(position.square(square)): {"cue": cue.name.lower(), "rhythm": cue.rhythm.name.lower()}
        for square, cue in scene.cues.items()
    }
    return {
        "prompt": scene.prompt,
        "notices": controller.notices,
        "lights": lights,
        "turned": position.turned,
        "going_back": session.game is not None and session.game.going_back_to is not None,
        "tags": session.tags,
        "settings": controller.preferences.settings,
        "brightness": controller.preferences.brightness,
    }


def game_view(record: Record, number: int | None) -> Json:
    parts, line = segments(record), record.line
    entries = [entry for part in parts for entry in part]
    moves = [_entry_view(entry) for entry in entries[1:]]
    board = line.position.board
    return {
        "number": number,
        "tags": record.tags,
        "start": _fen(entries[0].ply),
        "notes": entries[0].notes,
        "moves": moves,
        "fen": _fen(line),
        "turn": chess.COLOR_NAMES[board.turn],
        "check": board.is_check(),
        "captured": "".join(_move_view(entry.ply)["captured"] for entry in entries[1:]),
        "material": sum(_WORTH[piece.piece_type] * (1 if piece.color else -1) for piece in board.piece_map().values()),
        "result": record.ending.result if record.ending else "*",
        "reason": record.ending.reason if record.ending else None,
        "closed": record.closed,
        "draw_offered": DRAW_OFFER in entries[-1].notes,
        "draw_claimable": endings.claimable_draw(line) is not None,
    }


def stored_view(games: list[chess.pgn.Game]) -> Json:
    """A game read from its PGN file, in the same shape as far as that goes."""
    moves: list[Json] = []
    for game in games:
        board = game.board()
        if game is not games[0]:
            moves.append(
                {"number": board.fullmove_number - board.turn, "side": chess.COLOR_NAMES[not board.turn], "san": "…"}
            )
            moves[-1] |= {"uci": "", "fen": board.fen(), "irregular": True, "uncertain": False, "notes": []}
        for node in game.mainline():
            view = _played(board, node.move, board.san(node.move))
            board.push(node.move)
            comment = " ".join(node.comments)
            moves.append(
                view | {"fen": board.fen(), "uncertain": "[%uncertain" in comment, "notes": _readable(comment)}
            )
    tags = dict(games[-1].headers)
    return {"tags": tags, "start": games[0].board().fen(), "moves": moves, "result": tags.get("Result", "*")}


def _readable(comment: str) -> list[str]:
    text = re.sub(r"\[%uncertain next ([^\]]*)\]", r"A further move may be missing (\1).", comment)
    text = re.sub(r"\[%uncertain ([^\]]*)\]", r"Uncertain; it may have been \1.", text)
    text = re.sub(r"\[%[^\]]*\]", "", text.replace("[%assumed", "The promotion piece is assumed.[%")).strip()
    return [text] if text else []


def _played(board: chess.Board, move: chess.Move, san: str) -> Json:
    side = chess.COLOR_NAMES[bool(board.color_at(move.from_square))]
    return {"number": board.fullmove_number, "side": side, "san": san, "uci": move.uci()}


def _entry_view(entry: Entry) -> Json:
    return _move_view(entry.ply) | {
        "seconds": entry.seconds,
        "assumed": entry.assumed,
        "uncertain": entry.uncertain,
        "rivals": entry.rivals,
        "missed": entry.missed,
        "notes": entry.notes,
    }


@lru_cache(maxsize=2048)
def _move_view(ply: Ply) -> Json:
    before = ply.before.position
    board, move = before.board, ply.move
    victim = board.piece_at(move.to_square)
    if not ply.irregular and board.is_en_passant(move):
        victim = chess.Piece(chess.PAWN, not board.turn)
    taken = victim and victim.color != board.color_at(move.from_square)
    return _played(board, move, before.name(ply.step)) | {
        "fen": _fen(ply),
        "irregular": ply.irregular,
        "captured": victim.symbol() if victim and taken else "",
    }


def _fen(ply: Ply) -> str:
    return ply.position.board.fen()
