"""Reads what people give to choose a way to play: a start, a game to study, a list of pairings."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Callable

import chess

from boardctl.errors import RefusedError
from boardctl.game import commands
from boardctl.notation import Game, NotationError, read_each, read_games

MAX_STUDY_PLIES = 1000
MAX_PAIRINGS = 100
_CHESS960_POSITIONS = 960
_COLUMNS = {
    "round": "Round", "rd": "Round", "board": "Board", "bo": "Board", "event": "Event", "white": "White",
    "black": "Black", "whiteelo": "WhiteElo", "whiterating": "WhiteElo", "blackelo": "BlackElo",
    "blackrating": "BlackElo",
}  # fmt: skip


def start_from(text: str, draw: Callable[[int], int]) -> commands.SetStart:
    """`usual`, a Chess960 number, `random`, or a position. `draw` gives a random number below its argument."""
    text = text.strip().strip("\"'“”")
    if text.lower() in ("", "usual"):
        return commands.SetStart()
    if text.lower() == "random" or re.fullmatch(r"\d{1,9}", text):
        number = int(text) if text.isdecimal() else draw(_CHESS960_POSITIONS)
        if number >= _CHESS960_POSITIONS:
            raise RefusedError(f"Chess960's positions are numbered from 0 to 959, not {number}.")
        return _start_of(chess.Board.from_chess960_pos(number))
    try:
        return _start_of(read_games(text)[0].board())
    except NotationError as error:
        raise RefusedError(f"A start is `usual`, a FEN, a Chess960 number or `random`. {error}") from None


def study_from(text: str, lang: str | None = None) -> commands.SetStudy:
    """The main line of the first game."""
    game = next(read_each(io.StringIO(text, newline=None), lang))
    if not isinstance(game, Game):
        raise game
    if not 0 < len(game.moves) <= MAX_STUDY_PLIES:
        raise RefusedError(f"A game to study has from 1 to {MAX_STUDY_PLIES:,} plies, not {len(game.moves):,}.")
    event = game.tags.get("Event", "").strip("?").removeprefix("Study").lstrip(": ")
    tags: commands.Tags = {name: game.tags[name][:255] for name in ("White", "Black") if name in game.tags}
    tags["Event"] = f"Study: {event}"[:255] if event else "Study"
    return commands.SetStudy(" ".join(move.move.uci() for move in game.moves), _start_of(game.start), game.result, tags)


def pairings_from(text: str, board_name: str) -> list[commands.Tags]:
    """A table with a header, as a spreadsheet saves it. If it has a Board column, only this board's rows count."""
    lines = text.splitlines(keepends=True)
    for number, line in enumerate(lines):
        for delimiter in ",;\t|":
            columns = [_COLUMNS.get(re.sub(r"[\W_]", "", cell).lower()) for cell in line.split(delimiter)]
            if "White" in columns and "Black" in columns:
                return _for_board(_rows(lines, number + 1, delimiter, columns), board_name)
    raise RefusedError("The pairings need a header row, such as: Round, White, Black, WhiteElo, BlackElo.")


def _rows(lines: list[str], first: int, delimiter: str, columns: list[str | None]) -> list[commands.Tags]:
    rows = []
    reader = csv.reader(lines[first:], delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            row = {name: " ".join(cell.split())[:255] for name, cell in zip(columns, cells, strict=False) if name}
            row = {name: _plain_number(name, value) for name, value in row.items() if value}
            where = f"Line {first + reader.line_num} of the pairings"
            if any(cell.strip() for cell in cells[len(columns) :]):
                raise RefusedError(f'{where} has more cells than the header; put a name with a comma in "quotes".')
            if bad := [row[name] for name in ("WhiteElo", "BlackElo") if not row.get(name, "0").isdecimal()]:
                raise RefusedError(f"{where} has {bad[0]!r} for a rating; give a whole number, or nothing.")
            if "White" in row and "Black" in row and (row["White"].lower(), row["Black"].lower()) != ("white", "black"):
                rows.append(row)
    except csv.Error as error:
        raise RefusedError(f"Line {first + reader.line_num} of the pairings cannot be read: {error}.") from None
    return rows


def _plain_number(name: str, value: str) -> str:
    """Spreadsheets write 1850 as 1,850 or 1850.0."""
    if name.endswith("Elo"):
        return re.sub(r"^(\d)[,.' ](\d{3})", r"\1\2", re.sub(r"[.,]0{1,2}$", "", value)).replace("-", "0")
    return re.sub(r"^(\d+)[.,]0+$", r"\1", value) if name in ("Round", "Board") else value


def _for_board(rows: list[commands.Tags], name: str) -> list[commands.Tags]:
    boards = sorted({row["Board"] for row in rows if "Board" in row})
    if boards:
        rows = [row for row in rows if row.pop("Board", "").casefold() == name.strip().casefold() != ""]
    if not rows:
        ours = f"is named {name!r}" if name else "has no name; give it one with --name"
        raise RefusedError(
            f"The pairings are for boards {', '.join(map(repr, boards[:12]))}, and this one {ours}."
            if boards
            else "The pairings have no row with two names."
        )
    if len(rows) > MAX_PAIRINGS:
        raise RefusedError(f"A board takes at most {MAX_PAIRINGS} pairings.")
    return rows


def _start_of(board: chess.Board) -> commands.SetStart:
    return commands.SetStart(board.fen(), board.chess960)
