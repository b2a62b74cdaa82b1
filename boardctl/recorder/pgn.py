"""A record as games of notation, one a segment, with its marks and notes as PGN comments."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

import chess

from boardctl.game.record import Record
from boardctl.game.scoresheet import CACHED_ENTRIES, Entry, segments
from boardctl.notation import Game, Move, NotationError, read_games, write_game
from boardctl.notation.tokens import read_tags


def render(record: Record) -> str:
    return export(games_of(record))


def export(games: Iterable[Game]) -> str:
    return "".join(map(write_game, games))


def games_of(record: Record) -> list[Game]:
    games = [_game(entries) for entries in segments(record)]
    for number, game in enumerate(games, 1):
        set_tags(game, record.tags | ({"Segment": str(number)} if len(games) > 1 else {}))
    games[-1].result = record.ending.result if record.ending else "*"
    return games


def set_tags(game: Game, tags: dict[str, str]) -> None:
    """An empty value removes a tag."""
    game.tags = {name: text for name, value in (game.tags | tags).items() if (text := one_line(value))}


def tags_in(text: str) -> dict[str, str]:
    """Without reading the moves. Of several segments, the last one's count."""
    return {name: value for line in text.splitlines() for name, value in read_tags(line)[0]}


def with_tags(text: str, tags: dict[str, str]) -> str:
    """The text of a game's segments with these tags, or as it is if it cannot be read."""
    try:
        games = read_games(text, "en") if tags else []
    except NotationError:
        return text
    for game in games:
        set_tags(game, tags)
    return export(games) or text


def one_line(text: str) -> str:
    """PGN allows only printing characters in a tag."""
    return " ".join("".join(char if char.isprintable() else " " for char in text).split())


def _game(entries: list[Entry]) -> Game:
    first = entries[0]
    moves = list(map(_move, entries[1:]))
    game = Game(first.ply.position.board.copy(), moves, comments=_comment(first))
    for index, entry in enumerate(entries):
        for line in _longest(entry.variations) if entry.variations else ():
            board = entry.ply.position.board.copy()
            if not moves:
                game.comments += (f"Taken back: {board.variation_san(line)}.",)
                continue
            variation = [Move(move, board.san_and_push(move)) for move in line]
            if index == len(moves):
                # PGN has no variation without a move to vary, so the last move is repeated.
                variation.insert(0, Move(entry.ply.move, entry.ply.san))
            varied = min(index, len(moves) - 1)
            moves[varied] = replace(moves[varied], variations=(*moves[varied].variations, variation))
    return game


@lru_cache(CACHED_ENTRIES)
def _move(entry: Entry) -> Move:
    return Move(entry.ply.move, entry.ply.san, comments=_comment(entry))


def _longest(lines: Iterable[tuple[chess.Move, ...]]) -> list[tuple[chess.Move, ...]]:
    """Each line once, and none that only begins another."""
    distinct = dict.fromkeys(lines)
    return [line for line in distinct if not any(other[: len(line)] == line != other for other in distinct)]


def _duration(exact_seconds: float) -> str:
    minutes, seconds = divmod(round(exact_seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"


def _comment(entry: Entry) -> tuple[str, ...]:
    marks = []
    if entry.clock_ms is not None:
        marks.append(f"[%clk {_duration(entry.clock_ms / 1000)}]")
    if entry.seconds is not None:
        marks.append(f"[%emt {_duration(entry.seconds)}]")
    if entry.assumed:
        marks.append(f"[%assumed {chess.piece_symbol(entry.ply.move.promotion or chess.QUEEN).upper()}]")
    if entry.uncertain:
        following = ["next", *(entry.missed or ["?"])] if entry.missed or entry.breaks_off else []
        marks.append(f"[%uncertain {' '.join([*entry.rivals, *following])}]")
    return (" ".join([*marks, *entry.notes]),) if marks or entry.notes else ()
