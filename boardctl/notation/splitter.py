"""Cuts text into games, and each into its written moves, without yet playing them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import chess

from boardctl.notation.model import DRAW_OFFER, NotationError
from boardctl.notation.tokens import NAGS, PARSERS, TIDY, TOKEN, Pattern, read_tags

MAX_WORDS = 20_000
"""In a game, with its variations. The longest games played have under 600 plies."""
MAX_NESTING = 50
MAX_COMMENT_LINES = 10_000

_UCI_LINE = re.compile(r"(?:[a-h][1-8][a-h][1-8][qrbn]?(?:\s+|$))+")
# A word of three letters, early on, that is not a run of piece letters.
_PROSE = re.compile(r"[\W\d_]*+(?:[^\W\d_]{1,2}\W+){0,4}(?!(?:Kt|[KQRBNPx])+[\W\d])[^\W\d_]{3}")
_FIRST_MOVE = re.compile(r"(?<![\w.])1\s*\.")


@dataclass(slots=True)
class Written:
    text: str
    pattern: Pattern
    number: int | None
    comments_before: tuple[str, ...] = ()
    checks: bool = False
    en_passant: bool = False
    nags: tuple[int, ...] = ()
    comments: tuple[str, ...] = ()
    variations: tuple[list[Written], ...] = ()


@dataclass(slots=True)
class WrittenGame:
    line_number: int
    tags: dict[str, str] = field(default_factory=dict)
    moves: list[Written] = field(default_factory=list)
    comments: tuple[str, ...] = ()
    result: str | None = None
    problem: str | None = None


class Splitter:
    def __init__(self) -> None:
        self._done: list[WrittenGame] = []
        self._open_comment: list[str] | None = None
        self._line_number = 0
        self._begin()

    def split(self, lines: Iterable[str]) -> Iterator[WrittenGame]:
        for self._line_number, line in enumerate(lines, 1):
            self._read_line(line.lstrip("\ufeff"))
            if self._done:
                yield from self._done
                self._done.clear()
        if self._open_comment is not None:
            self._fail("a comment is opened with { and never closed")
        self._end()
        yield from self._done

    def _begin(self) -> None:
        self._game = WrittenGame(self._line_number)
        self._lines = [self._game.moves]
        self._number: int | None = None
        self._before: tuple[str, ...] = ()
        self._prose: list[str] = []
        self._plies = self._words = 0
        self._numbered = False

    @property
    def _begun(self) -> bool:
        return bool(self._plies or self._game.problem)

    def _end(self) -> None:
        game = self._game
        for prose in filter(_has_move, self._prose):
            self._comment(prose)  # a caption, but kept in sight
        if len(self._lines) > 1:
            self._fail("a variation is opened with ( and never closed")
        if self._begun or game.tags:
            self._done.append(game)
        self._begin()

    def _fail(self, problem: str) -> None:
        if not self._begun and not self._game.tags:
            self._game.line_number = self._line_number
        self._game.problem = self._game.problem or f"{problem} (line {self._line_number})"

    def _read_line(self, line: str) -> None:
        at = 0
        if self._open_comment is not None:
            at = line.find("}") + 1
            self._open_comment.append(line[: at - 1] if at else line)
            if not at:
                if len(self._open_comment) > MAX_COMMENT_LINES:
                    raise NotationError(f"The comment that is still open at line {self._line_number} has no end.")
                return
            self._comment(" ".join(self._open_comment))
            self._open_comment = None
        elif line[:1] == "%" or line.isspace():
            return
        else:
            tags, at = read_tags(line)
            for name, value in tags:
                self._tag(name, value)
        # One character for one, so that comments can be cut from the line as it was written.
        tidy = (line if line.isascii() else line.translate(TIDY)).rstrip()
        if not at and not self._numbered and self._begun and _starts_uci_game(tidy.strip(), self._game):
            self._end()
        self._read_tokens(line, tidy, at)

    def _tag(self, name: str, value: str) -> None:
        if self._begun or (name in self._game.tags and name in ("Event", "White", "FEN")):
            self._end()
        if not self._game.tags:
            self._game.line_number = self._line_number
        self._game.tags[name] = value

    def _read_tokens(self, line: str, tidy: str, at: int) -> None:
        if not self._begun and not at and (skipped := _game_start(tidy, 0, bool(self._game.tags))):
            if self._game.tags and not _PROSE.match(tidy[:skipped]):
                self._fail(f"cannot read {tidy.split()[0][:30]!r}")
            at = skipped
        while token := TOKEN.match(tidy, at):
            kind, at = token.lastgroup or "", token.end()
            text = token[kind]
            self._words += 1
            if self._words > MAX_WORDS:
                self._fail(f"it has over {MAX_WORDS:,} moves, numbers, marks and comments")
            if self._game.problem and kind not in ("number", "comment", "result", "fen", "open", "close"):
                continue  # only its end is still of interest
            if kind in PARSERS:
                self._move(text, PARSERS[kind](text))
            elif kind == "number":
                self._move_number(int(text.rstrip(".… ")), text)
            elif kind == "comment":
                text = line[token.start(kind) : at]
                if text[0] == "{" and text[-1] != "}":
                    self._open_comment = [text[1:]]
                else:
                    self._comment(text[1:].removesuffix("}"))
            elif kind == "result" and len(self._lines) == 1:
                self._result(text)
                at = _game_start(tidy, at, tagged=False)
            elif kind == "junk":
                at = self._junk(line, tidy, token.start(kind), at)
            else:
                self._mark(kind, text)

    def _move(self, text: str, pattern: Pattern) -> None:
        if self._prose and self._number is None:
            self._fail(f"cannot read {self._prose[0].split()[0][:30]!r}")
        for prose in self._prose:
            self._comment(prose)  # a book's commentary, since the numbers show that it hides no move
        if not self._plies and not self._game.tags:
            self._game.line_number = self._line_number
        self._plies += 1
        self._lines[-1].append(Written(text, pattern, self._number, self._before))
        self._number, self._before, self._prose = None, (), []

    def _move_number(self, number: int, text: str) -> None:
        restarts = number == 1 and text.count(".") < 2 and "…" not in text and len(self._lines) == 1
        if restarts and (self._plies > 1 or self._game.problem):
            self._end()
        self._number, self._numbered = number, True

    def _comment(self, text: str) -> None:
        text, line = " ".join(text.split()), self._lines[-1]
        if not text or self._game.problem:
            return
        if line:
            line[-1].comments += (text,)
        elif len(self._lines) > 1:
            self._before += (text,)
        else:
            self._game.comments += (text,)

    def _result(self, text: str) -> None:
        if self._begun or self._game.tags:
            self._game.result = text
            self._end()

    def _junk(self, line: str, tidy: str, start: int, end: int) -> int:
        """Words after the moves are a caption; among them, an error. Returns where to read on."""
        hides_a_move = tidy[:start].strip() and _has_move(tidy[start:])
        if self._number is None and len(self._lines) == 1 and _PROSE.match(tidy, start) and not hides_a_move:
            self._prose.append(line[start:].strip())
            return len(tidy)
        self._fail(f"cannot read {line[start:end][:30]!r}")
        return end

    def _mark(self, kind: str, text: str) -> None:
        line = self._lines[-1]
        if kind == "fen":
            self._tag("FEN", text)
        elif kind == "open":
            if not line or len(self._lines) > MAX_NESTING:
                self._fail("a variation follows no move, or lies too deep")
            self._lines.append([])
            if not self._game.problem:
                line[-1].variations += (self._lines[-1],)
        elif kind == "close":
            if len(self._lines) == 1:
                self._fail("a ) closes no variation")
            else:
                self._lines.pop()
        elif kind == "offer":
            self._comment(DRAW_OFFER)
        elif line and kind == "nag":
            line[-1].nags += (NAGS.get(text) or int(text[1:]),)
        elif line and kind in ("check", "en_passant", "remarks"):
            line[-1].checks |= kind == "check" or "check" in text
            line[-1].en_passant |= kind == "en_passant"


def _has_move(text: str) -> bool:
    return any(token.lastgroup in PARSERS for token in TOKEN.finditer(text))


def _game_start(line: str, at: int, tagged: bool) -> int:
    """Where the next game starts in a line, past any title or caption."""
    kinds = []
    for token in TOKEN.finditer(line, at):
        kinds.append(token.lastgroup)
        if token.lastgroup == "junk" or len(kinds) == 6:
            break
    moves = sum(kind in PARSERS for kind in kinds)
    first = kinds[0] if kinds else None
    if "junk" not in kinds and (moves or tagged or first in ("fen", "comment")):
        return at
    if first in ("fen", "comment") or moves > (first != "number"):
        return at
    for number in _FIRST_MOVE.finditer(line, at):
        rest = [token.lastgroup for token in TOKEN.finditer(line, number.end(), number.end() + 60)]
        # "1. z4 e5" is a game with a slip in it, and "Game 1. The e4 openings" is a title.
        slip = not line[at : min(number.start(), at + 80)].strip() and not _PROSE.match(line, number.end())
        if rest and (rest[0] in PARSERS or (slip and PARSERS.keys() & rest)):
            return number.start()
    return len(line)


def _starts_uci_game(line: str, game: WrittenGame) -> bool:
    """UCI has one game a line, with nothing else to tell where one ends."""
    moves = line.split()
    if game.tags or not _UCI_LINE.fullmatch(line):
        return False
    return _plays(moves) and (len(moves) > 2 or not _plays([*(written.text for written in game.moves), *moves]))


def _plays(moves: list[str]) -> bool:
    board = chess.Board()
    try:
        for move in moves:
            board.push_uci(move)
    except ValueError:
        return False
    return True
