"""A record as PGN text: one PGN game a segment."""

from __future__ import annotations

import io
import re

import chess
import chess.pgn

from boardctl.errors import BoardctlError
from boardctl.game.record import Record
from boardctl.game.scoresheet import Entry, segments

_NOT_MOVETEXT = re.compile(r'^\s*\[\w+\s+".*"\s*\]\s*$|^%.*|\{[^}]*\}|;.*', re.MULTILINE)
_KNOWN = re.compile(
    r"[KQRBN]?[a-h]?[1-8]?[-x]?[a-h][1-8](?:=?[QRBNqrbn])?|[O0]-[O0](?:-[O0])?|1-0|0-1|1/2-1/2|e\.p\.|[\d.…+#*!?$()]"
)


def render(record: Record) -> str:
    parts = segments(record)
    texts = []
    for number, entries in enumerate(parts, 1):
        game = _game(entries)
        set_tags(game, record.tags)
        if len(parts) > 1:
            game.headers["Segment"] = str(number)
        if record.ending and number == len(parts):
            game.headers["Result"] = record.ending.result
        texts.append(export(game))
    return "".join(texts)


def export(game: chess.pgn.Game) -> str:
    return game.accept(chess.pgn.StringExporter(columns=80)) + "\n\n"


def set_tags(game: chess.pgn.Game, tags: dict[str, str]) -> None:
    """An empty value removes a tag, or makes one of the seven unknown."""
    unknown = chess.pgn.Headers()
    for name, value in tags.items():
        if text := one_line(value) or unknown.get(name):
            game.headers[name] = text
        else:
            game.headers.pop(name, None)


class _StrictBuilder(chess.pgn.GameBuilder[chess.pgn.Game]):
    def handle_error(self, error: Exception) -> None:
        raise error


def read_games(text: str, name: str) -> list[chess.pgn.Game]:
    """Refuses a game that python-chess would cut short or guess at."""
    stream = io.StringIO(text, newline=None)
    games: list[chess.pgn.Game] = []
    try:
        while True:
            start = stream.tell()
            game = chess.pgn.read_game(stream, Visitor=_StrictBuilder)
            if game is None:
                break
            length = stream.tell() - start
            stream.seek(start)
            # python-chess skips what it does not know, and so would read the German Sf3 as the pawn move f3.
            movetext = _NOT_MOVETEXT.sub(" ", stream.read(length))
            if skipped := _KNOWN.sub(" ", movetext).split():
                raise ValueError(f"cannot read {skipped[0][:20]!r} as PGN with English piece letters")
            if type(game.board()) is not chess.Board or not all(game.mainline_moves()):
                raise ValueError("it is a variant of chess, or has a null move")
            games.append(game)
    except ValueError as error:
        raise BoardctlError(f"{name}, game {len(games) + 1}: {error}.") from None
    if not games:
        raise BoardctlError(f"{name} holds no game in PGN.")
    return games


def one_line(text: str) -> str:
    """PGN allows only printing characters in a tag."""
    return " ".join("".join(char if char.isprintable() else " " for char in text).split())


def _game(entries: list[Entry]) -> chess.pgn.Game:
    game = chess.pgn.Game()
    game.setup(entries[0].ply.position.board)
    nodes: list[chess.pgn.GameNode] = [game]
    for entry in entries[1:]:
        nodes.append(nodes[-1].add_variation(entry.ply.move))
    for node, entry in zip(nodes, entries, strict=True):
        notes = entry.notes
        for moves in entry.variations:
            if node.variations:
                _add_line(node, moves)
            elif node.parent and node.move:
                # PGN has no variation without a move to vary, so the last move is repeated.
                repeats = node.parent.variations[1:]
                repeat = next((other for other in repeats if other.move == node.move), None)
                _add_line(repeat or node.parent.add_variation(node.move), moves)
            else:
                notes = [*notes, f"Taken back: {game.board().variation_san(moves)}."]
        if comment := " ".join([*_marks(entry), *notes]):
            node.comments = [comment]
    return game


def _add_line(node: chess.pgn.GameNode, moves: list[chess.Move]) -> None:
    for move in moves:
        node = node.variation(move) if node.has_variation(move) else node.add_variation(move)


def _marks(entry: Entry) -> list[str]:
    marks = []
    if entry.seconds is not None:
        minutes, seconds = divmod(round(entry.seconds), 60)
        marks.append(f"[%emt {minutes // 60}:{minutes % 60:02}:{seconds:02}]")
    if entry.assumed:
        marks.append(f"[%assumed {chess.piece_symbol(entry.ply.move.promotion or chess.QUEEN).upper()}]")
    if entry.uncertain:
        following = ["next", *(entry.missed or ["?"])] if entry.missed or entry.breaks_off else []
        marks.append(f"[%uncertain {' '.join(entry.rivals + following)}]")
    return marks
