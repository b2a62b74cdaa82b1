import random

import chess
import pytest

from boardctl.mock.games import made_up_game
from boardctl.notation import LANGUAGES, STYLES, convert, events, read_games, write_game, write_moves

SAMPLE = "1. e4 Nf6 2. e5 d5 3. exd6 e6 4. dxc7 Be7 5. cxb8=Q O-O {(=)} 6. Nf3 Bb4 7. c3 Bxc3 8. Nxc3 Qxd2+ 1/2-1/2"


@pytest.mark.parametrize(
    ("style", "lang", "expected"),
    [
        ("san", None, "e4 Nf6 e5 d5 exd6 e6 dxc7 Be7 cxb8=Q O-O (=) Nf3 Bb4 c3 Bxc3 Nxc3 Qxd2+ 1/2-1/2"),
        ("fide", "de", "e4 Sf6 e5 d5 exd6 e.p. e6 dxc7 Le7 cxb8D 0-0 (=) Sf3 Lb4 c3 Lxc3 Sxc3 Dxd2+ ½-½"),
        ("short", None, "e4 Nf6 e5 d5 ed e6 dc Be7 cb8Q 0-0 (=) Nf3 Bb4 c3 Bc3 Nc3 Qd2 1/2-1/2"),
        ("long", "fr", "e2-e4 Cg8-f6 e4-e5 d7-d5 e5xd6 e7-e6 d6xc7 Ff8-e7 c7xb8=D O-O (=) Cg1-f3 Fe7-b4 c2-c3"),
        ("figurine", None, "e4 ♘f6 e5 d5 exd6 e6 dxc7 ♗e7 cxb8=♕ O-O"),
        (
            "descriptive",
            None,
            "P-K4 N-KB3 P-K5 P-Q4 PxP e.p. P-K3 PxP B-K2 PxN=Q O-O (=) N-KB3 B-N5 P-B3",
        ),
        ("uci", "de", "e2e4 g8f6 e4e5 d7d5 e5d6 e7e6 d6c7 f8e7 c7b8q e8g8"),
    ],
)
def test_each_style(style, lang, expected):
    words = [word for word in convert(SAMPLE, style, lang).split() if not word[:-1].isdecimal()]
    assert " ".join(words).startswith(expected)


def test_words_and_fen():
    assert convert("1. e4 f6 2. d4 g5 3. Qh5#", "words").splitlines() == [
        "1. Pawn to e4, in the opening", "1... Pawn to f6", "2. Pawn to d4", "2... Pawn to g5",
        "3. Queen to h5, checkmate", "1-0", "",
    ]  # fmt: skip
    said = write_moves(read_games(SAMPLE)[0], "words")
    assert [said[ply] for ply in (4, 8, 9, 15)] == [
        "Pawn takes on d6, en passant", "Pawn takes on b8, promotes to queen", "Castles kingside",
        "Queen takes on d2, check",
    ]  # fmt: skip
    assert convert("1. e4", "fen") == "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1\n"


@pytest.mark.parametrize(
    ("fen", "san", "written"),
    [
        ("4k3/8/8/8/8/8/4K3/R6R w - - 0 1", "Rad1", "QR-Q1"),
        ("4k3/R7/8/8/8/8/4K3/R7 w - - 0 1", "R1a4", "R(R1)-R4"),
        ("4k3/8/8/2p1p3/3P4/8/8/4K3 w - - 0 1", "dxc5", "PxBP"),
        ("4k3/P6P/8/8/8/8/8/4K3 w - - 0 1", "a8=Q+", "P-QR8=Q ch"),
        ("7k/8/6K1/8/8/8/8/R7 w - - 0 1", "Ra8#", "R-R8 mate"),
    ],
)
def test_descriptive_is_as_short_as_stays_unambiguous(fen, san, written):
    assert write_moves(read_games(f"{fen}\n{san}", "en")[0], "descriptive") == [written]


STARTS = [None, None, None, chess.Board.from_chess960_pos(300), chess.Board("4k3/PP4pp/8/8/8/8/pp4PP/4K3 b - - 3 40")]
GAMES = read_games(
    "\n\n".join(str(made_up_game(random.Random(seed), 150, start)) for seed, start in enumerate(STARTS * 4)), "en"
)


@pytest.mark.parametrize(
    ("style", "lang"), [*((style, "en") for style in STYLES if style != "fen"), *(("fide", lang) for lang in LANGUAGES)]
)
def test_round_trips(style, lang):
    games = [game for game in GAMES if style != "uci" or game.start == chess.Board()]
    back = read_games("".join(write_game(game, style, lang) for game in games), lang)
    assert [(game.start.fen(), game.moves) for game in back] == [(game.start.fen(), game.moves) for game in games]
    assert style == "uci" or [game.result for game in back] == [game.result for game in games]


@pytest.mark.parametrize(
    ("fen", "san", "named"),
    [
        ("4k3/8/8/8/8/8/8/R3K3", "Ra8", "check"),
        ("4k3/8/8/8/8/8/8/R3K3", "Ra7", ""),
        ("4k3/8/8/8/4N3/8/8/K3R3", "Nf6", "double check"),
        ("4k3/8/8/8/4N3/8/8/K3R3", "Nc3", "discovered check"),
        ("5k2/8/8/8/8/8/8/4K2R w K -", "O-O", "check"),
        ("7k/8/6K1/8/8/8/8/R7", "Ra8", "checkmate"),
        ("7k/8/5K2/8/8/8/8/R7", "Ra8", "check"),
        ("7k/8/5K2/8/8/8/8/6Q1", "Qg6", "stalemate"),
        ("7k/p7/5K2/8/8/8/8/6Q1", "Qg6", ""),
        ("4k3/8/2n5/8/8/8/8/4KB2", "Bb5", "pin"),
        ("4k3/3p4/2n5/8/8/8/8/4KB2", "Bb5", ""),
        ("4k3/8/2n5/1B6/8/8/8/4K3", "Ba4", ""),
        ("3qk3/8/5n2/8/8/8/8/2B1K3", "Bg5", "pin"),
        ("3qk3/8/5n2/8/8/8/8/2Q1K3", "Qg5", ""),
        ("r3k3/8/8/3N4/8/8/8/4K3", "Nc7", "check fork"),
        ("r3k3/8/3b4/3N4/8/8/8/4K3", "Nc7", "check"),
        ("4k3/8/2n1b3/8/3P4/1B6/8/4K3", "d5", "fork"),
        ("4k3/8/2n1b3/8/3P4/8/8/4K3", "d5", ""),
        ("7k/8/1n3n2/8/8/8/8/2KR4", "Rd6", "fork"),
        ("7k/6p1/1n3n2/8/8/8/8/2KR4", "Rd6", ""),
        ("4k3/8/8/8/8/6P1/8/4KB2", "Bg2", "fianchetto"),
        ("4k3/8/8/8/6P1/8/8/4KB2", "Bg2", ""),
        ("2b1k3/8/1p6/8/8/8/8/4K3 b", "Bb7", "fianchetto"),
    ],
)
def test_what_a_move_does_and_nearly_does(fen, san, named):
    board = chess.Board(fen)
    assert " ".join(events.events(board, board.parse_san(san))) == named


@pytest.mark.parametrize(
    ("fen", "stage"),
    [
        (f"{chess.STARTING_BOARD_FEN} w - - 0 12", "opening"),
        (f"{chess.STARTING_BOARD_FEN} w - - 0 13", "middlegame"),
        ("rnbqkb1r/8/8/8/8/8/8/R1BQKB1R w - - 0 9", "opening"),
        ("r1bqkb1r/8/8/8/8/8/8/R1BQKB1R w - - 0 9", "middlegame"),
        ("r1bqk2r/8/8/8/8/8/8/R2QK2R w - - 0 9", "middlegame"),
        ("r2qk2r/8/8/8/8/8/8/R2QK2R w - - 0 9", "endgame"),
    ],
)
def test_stages(fen, stage):
    assert events.stage(chess.Board(fen)) == stage
