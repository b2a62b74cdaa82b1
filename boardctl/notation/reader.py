"""Plays written moves on a board. Where one fits several, each reading goes on until later moves decide."""

from __future__ import annotations

import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import chess

from boardctl.notation.algebraic import READING, Letters
from boardctl.notation.model import Game, Move, NotationError, move_label
from boardctl.notation.splitter import Splitter, Written, WrittenGame

MAX_READINGS = 64
_CHESS960 = ("chess960", "chess 960", "fischerandom", "fischerrandom", "fischer random")
_ORDINARY = ("", "standard", "chess", "normal", "from position", *_CHESS960)
_RESULTS = {"10": "1-0", "01": "0-1", "*": "*", "Blackresigns": "1-0", "Whiteresigns": "0-1"}


class _UnreadableError(Exception):
    def __init__(self, problem: str, plies: int = 0) -> None:
        super().__init__(problem)
        self.plies = plies


@dataclass(slots=True)
class _Reading:
    board: chess.Board
    moves: list[Move]
    unmarked_checks: int = 0


def read_games(text: str, lang: str | None = None) -> list[Game]:
    """Raises `NotationError` at the first game that cannot be read."""
    return list(iter_games(text, lang))


def iter_games(text: str, lang: str | None = None) -> Iterator[Game]:
    for game in read_each(io.StringIO(text, newline=None), lang):
        if isinstance(game, NotationError):
            raise game
        yield game


def read_each(lines: Iterable[str], lang: str | None = None) -> Iterator[Game | NotationError]:
    """Each game, or what is wrong with it. `lang` decides where a game is legal in two languages."""
    number = 0
    for number, written in enumerate(Splitter().split(lines), 1):
        try:
            yield _read_game(written, lang)
        except _UnreadableError as error:
            players = [written.tags[side] for side in ("White", "Black") if written.tags.get(side, "?") != "?"]
            about = ", ".join(filter(None, [" - ".join(players)[:80], f"from line {written.line_number}"]))
            yield NotationError(f"Game {number} ({about}): {error}.")
    if not number:
        raise NotationError("There is no chess game or position in it, in any notation that boardctl knows.")


def _read_game(written: WrittenGame, lang: str | None) -> Game:
    if written.problem:
        raise _UnreadableError(written.problem)
    start = _start(written.tags)
    readings: dict[str, list[Move]] = {}
    failures = []
    for language in _languages(written.moves, lang):
        try:
            readings[language] = _read_line(start.copy(), written.moves, READING[language])
        except _UnreadableError as error:
            failures.append(error)
        if language == lang and readings:
            break
    if not readings:
        raise max(failures, key=lambda failure: failure.plies)
    moves, *others = readings.values()
    if any([move.move for move in other] != [move.move for move in moves] for other in others):
        raise _UnreadableError(f"it is a different legal game in {' and in '.join(readings)}; choose with --lang")
    game = Game(start, moves, tags=written.tags, comments=written.comments)
    game.result = _result(written, game)
    return game


def _start(tags: dict[str, str]) -> chess.Board:
    variant = tags.get("Variant", "").lower()
    if variant not in _ORDINARY:
        raise _UnreadableError(f"{tags['Variant'][:30]!r} is a variant that boardctl does not play")
    if "FEN" not in tags:
        return chess.Board(chess960=variant in _CHESS960)
    try:
        board = chess.Board(tags["FEN"], chess960=variant in _CHESS960)
    except ValueError as error:
        raise _UnreadableError(f"its position is not a FEN: {error}") from None
    board.chess960 |= board.has_chess960_castling_rights()
    if " " not in tags["FEN"].strip() and board.was_into_check():
        board.turn = chess.BLACK  # a bare position does not say whose move it is, but a check does
    return board


def _all_written(line: list[Written]) -> Iterator[Written]:
    for written in line:
        yield written
        for variation in written.variations:
            yield from _all_written(variation)


def _languages(line: list[Written], preferred: str | None) -> list[str]:
    """Those that have all the letters used, and of any that read them alike, only the first."""
    used = sorted(
        {letter for pattern in {written.pattern for written in _all_written(line)} for letter in pattern.letters}
    )
    languages: dict[tuple[int, ...], str] = {}
    for language in sorted(READING, key=lambda language: language != preferred):
        if all(letter in READING[language] for letter in used):
            languages.setdefault(tuple(READING[language][letter] for letter in used), language)
    if not languages:
        best = max(READING.values(), key=lambda letters: sum(letter in letters for letter in used))
        odd = next(written for written in _all_written(line) if not best.keys() >= set(written.pattern.letters))
        raise _UnreadableError(f"{odd.text} has a piece letter of another language than the other moves")
    return list(languages.values())


def _read_line(start: chess.Board, line: list[Written], letters: Letters, offset: int | None = None) -> list[Move]:
    """`start` is played on and then put back, since copying a long game for each variation would be slow.

    `offset` is how far the written numbers are from the board's, as when a study starts again at 1.
    """
    depth, usual_start = len(start.move_stack), start.ply() == 0 and start == chess.Board()
    readings = [_Reading(start, [])]
    for ply, written in enumerate(line):
        board = readings[0].board
        if written.number is not None:
            if offset is None:
                offset = 0 if usual_start else written.number - board.fullmove_number
            if written.number - offset != board.fullmove_number:
                problem = (
                    f"{written.text} is numbered {written.number}, but comes at move {board.fullmove_number + offset}"
                )
                raise _UnreadableError(f"{problem}; a move is missing or doubled", ply)
        followed = [sequel for reading in readings for sequel in _follow(reading, written, letters)]
        if not followed:
            raise _UnreadableError(
                f"{move_label(board)} {written.text} is not a legal move{_near_misses(board, written, letters)}", ply
            )
        readings = followed
        if len(readings) > MAX_READINGS:
            break
    _take_back(start, depth)
    # Where every check is marked, a move with no mark gives none.
    sure = [reading for reading in readings if not reading.unmarked_checks and any(move.checks for move in line)]
    if len(readings) > 1 and (len(sure) != 1 or len(readings) > MAX_READINGS):
        raise _ambiguity(start, line, readings)
    moves = (readings if len(readings) == 1 else sure)[0].moves
    if any(written.variations for written in line):
        for written, move in zip(line, moves, strict=True):
            move.variations = tuple(_read_line(start, other, letters, offset) for other in written.variations if other)
            start.push(move.move)
        _take_back(start, depth)
    return moves


def _take_back(board: chess.Board, depth: int) -> None:
    while len(board.move_stack) > depth:
        board.pop()


def _follow(reading: _Reading, written: Written, letters: Letters) -> list[_Reading]:
    board = reading.board
    moves = written.pattern.moves(board, letters)
    if written.en_passant:
        moves = [move for move in moves if board.is_en_passant(move)]
    if len(moves) > 1 and written.checks:
        moves = [move for move in moves if board.gives_check(move)] or moves
    sequels = [_Reading(board.copy(), reading.moves[:], reading.unmarked_checks) for _ in moves[1:]]
    sequels = [reading, *sequels] if moves else []
    for sequel, move in zip(sequels, moves, strict=True):
        san = sequel.board.san_and_push(move)
        sequel.unmarked_checks += san[-1] in "+#" and not written.checks
        sequel.moves.append(Move(move, san, written.nags, written.comments, (), written.comments_before))
    return sequels


def _near_misses(board: chess.Board, written: Written, letters: Letters) -> str:
    targets = getattr(written.pattern, "targets", 0)
    near = [board.san(move) for move in board.generate_legal_moves(to_mask=targets)]
    return f" (legal there: {', '.join(near[:6])})" if near else f" in {board.fen()}"


def _ambiguity(start: chess.Board, line: list[Written], readings: list[_Reading]) -> _UnreadableError:
    plies = zip(*(reading.moves for reading in readings), strict=True)
    ply, sans = next((ply, sans) for ply, moves in enumerate(plies) if len(sans := {move.san for move in moves}) > 1)
    label = move_label(Game(start, readings[0].moves).board(ply))
    return _UnreadableError(f"{label} {line[ply].text} is ambiguous: it can be {' or '.join(sorted(sans))}", len(line))


def _result(written: WrittenGame, game: Game) -> str:
    for text in (written.result, written.tags.get("Result")):
        key = "".join(char for char in text or "*" if char not in " -:.")
        if key.lower() == "resigns":
            return "0-1" if game.board().turn else "1-0"
        if key.startswith(("1/2", "½", "05", "0,5", "Draw")):
            return "1/2-1/2"
        if _RESULTS.get(key.replace("Resigns", "resigns"), "*") != "*":
            return _RESULTS[key.replace("Resigns", "resigns")]
    mated = game.moves and game.moves[-1].san[-1] == "#" and written.result is None and "Result" not in written.tags
    return game.board().result() if mated else "*"
