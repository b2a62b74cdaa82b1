"""The names of the notations, and each language's piece letters."""

from typing import Literal, get_args

Style = Literal["pgn", "san", "fide", "short", "long", "figurine", "descriptive", "uci", "fen", "words"]
STYLES: tuple[Style, ...] = get_args(Style)

# Knight, bishop, rook, queen and king.
LANGUAGES = {
    "en": ("N", "B", "R", "Q", "K"),
    "de": ("S", "L", "T", "D", "K"),
    "fr": ("C", "F", "T", "D", "R"),
    "es": ("C", "A", "T", "D", "R"),
    "it": ("C", "A", "T", "D", "R"),
    "nl": ("P", "L", "T", "D", "K"),
    "ru": ("К", "С", "Л", "Ф", "Кр"),
    "pt": ("C", "B", "T", "D", "R"),
    "pl": ("S", "G", "W", "H", "K"),
}
WHITE_FIGURINES = tuple("♘♗♖♕♔")
BLACK_FIGURINES = tuple("♞♝♜♛♚")
