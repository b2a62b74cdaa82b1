"""The words of a scoresheet, in any notation."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NamedTuple, Protocol

import chess

from boardctl.notation import algebraic, descriptive, words
from boardctl.notation.algebraic import Letters
from boardctl.notation.model import SUFFIXES


class Pattern(Protocol):
    """What a written move says."""

    @property
    def letters(self) -> tuple[str, ...]: ...

    def moves(self, board: chess.Board, letters: Letters) -> list[chess.Move]:
        """The legal moves that fit."""


class _Castling(NamedTuple):
    kingside: bool | None
    letters: tuple[str, ...] = ()

    def moves(self, board: chess.Board, letters: Letters) -> list[chess.Move]:
        castlings = board.generate_castling_moves()
        return [move for move in castlings if self.kingside in (None, board.is_kingside_castling(move))]


class _Pass(NamedTuple):
    letters: tuple[str, ...] = ()

    def moves(self, board: chess.Board, letters: Letters) -> list[chess.Move]:
        return [chess.Move.null()]


def _castling(text: str) -> _Castling:
    if text[0] in "Cc":
        return _Castling(None if len(text) == len("Castles") else "q" not in text.lower())
    return _Castling(len(text.replace("-", "").replace(" ", "")) == 2)


PARSERS: dict[str, Callable[[str], Pattern]] = {
    "algebraic": algebraic.parse,
    "descriptive": descriptive.parse,
    "words": words.parse,
    "castling": _castling,
    "null": lambda text: _Pass(),
}
NAGS = SUFFIXES | {"□": 7, "=": 10, "∞": 13, "⩲": 14, "+=": 14, "⩱": 15, "=+": 15, "±": 16, "+/-": 16, "∓": 17}
NAGS |= {"-/+": 17, "+-": 18, "-+": 19}
TIDY = str.maketrans(dict.fromkeys("‐‑‒–—−", "-") | dict.fromkeys("\xa0\u2009\u202f", " "))

_CASTLING = (
    r"[O0oО](?: ?- ?[O0oО]){1,2}|OOO?|[Cc]astles"
    # A K or Q after it is the wing, unless it starts the next move.
    r"(?: (?:[Kk]ing|[Qq]ueen)[- ]?side| \(?(?>[KQ](?: ?R\b|[- ]side)|[KQ]\b(?! (?:Kt|[RNBP]) ?[-x]))\)?(?! ?[-x(]))?"
)
_FEN = (
    r"(?:[1-8KQRBNPkqrbnp]{1,8}/){7}[1-8KQRBNPkqrbnp]{1,8}"
    r"(?: +[wb](?: +[-KQA-Hkqa-h]+ +(?:-|[a-h][36])(?: +\d+ +\d+)?)?(?!\S))?"
)
_ENDS = r"(?=ch\b|e\.?p|mate\b|[^\w]|$)"
# In order: where two fit, the first is meant.
_KINDS = {
    "number": r"(?!0[.,]5)\d{1,4}(?: ?[.…](?: ?[.…])*|(?= +[^\s\d:-]|\t| +0-0))",
    "descriptive": descriptive.PATTERN + _ENDS,
    "fen": _FEN,
    "en_passant": r"\(?e\.? ?p\b\.?\)?",
    "check": r"(?:\+\+|[+#†‡])(?![-=/])|(?:(?:dis|disc|dbl|double)\.? ?)?(?:checkmate|check|ch)\b\.?|mate\b\.?",
    "algebraic": algebraic.PATTERN + _ENDS,
    "result": r"1 ?- ?0|0 ?- ?1|1:0|0:1|(?:1/2|½|0[.,]5) ?[-:] ?(?:1/2|½|0[.,]5)|\*"
    r"|(?:White |Black )?[Rr]esigns\b\.?|Drawn?\b\.?",
    "castling": f"(?:{_CASTLING}){_ENDS}",
    "words": words.PATTERN,
    "remarks": words.REMARKS,
    "offer": r"\(=\)",
    "comment": r"\{[^}]*\}?|;.*",
    "open": r"\(",
    "close": r"\)",
    "nag": r"\$\d{1,3}|" + "|".join(map(re.escape, sorted(NAGS, key=len, reverse=True))),
    "null": r"--|Z0",
    "dots": r"[.…](?: ?[.…])+|…",
    "comma": r"[,.]",
    "junk": r"\S+",
}
TOKEN = re.compile(
    r"\s*(?:"
    + "|".join(f"(?P<{kind}>{re.sub(r'[(][?]P<[a-z_]+>', '(?:', pattern)})" for kind, pattern in _KINDS.items())
    + ")"
)
# Some programs do not escape a quotation mark, so a value that is not well formed runs to the line's end.
_TAG = re.compile(r'\s*\[\s*(\w+)\s+"((?:[^"\\]|\\.)*+(?="\s*\])|.*(?="\s*\]\s*$))"\s*\]')


def read_tags(line: str) -> tuple[list[tuple[str, str]], int]:
    """The tags that a line starts with, and where they end."""
    tags, at = [], 0
    while tag := _TAG.match(line, at):
        tags.append((tag[1], re.sub(r'\\(["\\])', r"\1", tag[2])))
        at = tag.end()
    return tags, at
