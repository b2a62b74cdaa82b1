import random

import chess
import pytest

from boardctl.errors import RefusedError
from boardctl.game import commands
from boardctl.game.choosing import start_from
from boardctl.inference.position import Position
from boardctl.mock import Hands
from boardctl.mock.games import made_up_game
from tests.support import Script, games_in, replayed, sans

ENDING = "4k3/8/8/8/8/2N5/4P3/R3K3 w Q - 0 1"


def choose(board, text):
    board.say(start_from(text, lambda below: 0))


def follow_the_lights(board):
    """Knowing only the order of the pieces, and gives what was put where."""
    placed = {}
    while lit := [square for square, cue in board.lights.items() if cue in ("fill", "clear")]:
        if board.lights[lit[0]] == "clear":
            board.lift(lit[0])
        else:
            placed[lit[0]] = board.prompt.split(": a ")[1].split(" on ")[0]
            board.drop(lit[0])
    return placed


@pytest.mark.parametrize(
    ("text", "fen", "chess960"),
    [
        (" Usual ", chess.STARTING_FEN, False),
        ("0", "bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w KQkq - 0 1", True),
        ("random", "bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w KQkq - 0 1", True),
        (f'"{ENDING}"\n', ENDING, False),
        ("4k3/8/8/8/8/8/4P3/4K3 b", "4k3/8/8/8/8/8/4P3/4K3 b - - 0 1", False),
    ],
)
def test_starts_as_people_type_them(text, fen, chess960):
    assert start_from(text, lambda below: 0) == commands.SetStart(fen, chess960)


@pytest.mark.parametrize(("text", "cause"), [("960", "0 to 959"), ("soon", "a FEN"), ("8/8/8/8/8/8/8/4K3 w", "king")])
def test_a_bad_start_is_refused_with_its_cause(board, text, cause):
    with pytest.raises(RefusedError, match=cause):
        choose(board, text)


def test_a_position_is_set_up_piece_by_piece(board):
    choose(board, ENDING)
    assert len(board.lights) == 28 and not board.lights.keys() & {"e1", "e8", "a1", "e2"}
    assert follow_the_lights(board) == {"c3": "white knight"}
    board.play("O-O-O Ke7")
    (game,) = games_in("".join(board.saved))
    assert (game.headers["FEN"], sans(game)) == (ENDING, "O-O-O Ke7")


def test_chess960_is_lit_though_the_sensors_read_the_same(board):
    choose(board, "0")
    placed = follow_the_lights(board)
    assert list(placed.items())[:3] == [("g1", "white king"), ("c1", "white queen"), ("f1", "white rook")]
    assert len(placed) == 14
    assert board.prompt.startswith("Ready")


def test_a_piece_parked_like_a_move_is_no_game(board):
    choose(board, "0")
    board.move("d1", "c3")
    board.wait(5000)
    follow_the_lights(board)
    board.play("e4")
    assert [sans(game) for game in games_in("".join(board.saved))] == ["e4"]


def test_the_lights_can_be_ignored_or_dismissed(board):
    choose(board, "0")
    board.play("e4")
    assert board.lights == {"e2": "last_move", "e4": "last_move"}
    board.say(commands.NewGame())
    board.set_up()
    choose(board, "77")
    board.say(commands.Confirm())
    assert board.prompt.startswith("Ready")


def test_a_usual_game_is_recorded_whatever_start_was_chosen(board):
    choose(board, ENDING)
    board.play("e4 e5 Nf3 Nc6")
    assert (board.prompt, sans(games_in(board.saved[0])[0])) == ("White to move.", "e4 e5 Nf3 Nc6")


def test_the_start_holds_through_a_restart_and_for_the_next_game(make_board):
    choose(make_board(), ENDING)
    board = make_board()
    follow_the_lights(board)
    board.play("Ra8+ Kd7 Nd5")
    board.say(commands.Resign("black"))
    board.lift("a8")
    board.wait(3000)
    assert follow_the_lights(board) == {"e8": "black king", "a1": "white rook", "c3": "white knight"}
    board.play("e4")
    assert [game.headers["FEN"] for game in games_in("".join(board.saved))] == [ENDING] * 2


@pytest.mark.parametrize(
    ("rank", "changes", "move"),
    [
        ("RK6", "-a1 +d1 -b1 +c1", "O-O-O"),
        ("6KR", "-h1 +f1", "O-O"),
        ("1RK5", "-b1 +d1", "O-O-O"),
        ("4KR2", "-e1 +g1", "O-O"),
        ("5KR1", "-f1 -g1 +g1 +f1", "O-O"),
        ("2RK4", "-c1 -d1 +c1 +d1", "O-O-O"),
    ],
)
def test_castling_in_which_a_piece_stays_or_the_two_swap(rank, changes, move):
    fen = f"4k3/pp4pp/8/8/8/8/PP2PPPP/{rank} w {'K' if move == 'O-O' else 'Q'} - 0 1"
    script = Script(fen, chess960=True).play("e3 a6").did(changes, move).play("b6")
    script.did(f"-{chess.square_name(script.board.king(True))}", "")
    king = chess.square_name(script.board.king(True))
    script.did(f"+{king}", "").play("e4 a5")
    assert script.shown == f"e3 a6 {move} b6 e4 a5"


@pytest.mark.parametrize("seed", range(4))
def test_chess960_with_untidy_hands(board, tmp_path, seed):
    rng = random.Random(seed)
    choose(board, str(number := rng.randrange(960)))
    follow_the_lights(board)
    start = chess.Board.from_chess960_pos(number)
    hands = Hands("club", seed, ms=board.ms, pieces=Position(start, False).pieces())
    hands.set_up(start)
    played = hands.play(made_up_game(rng, 70, start).mainline_moves())
    board.perform(hands.readings())
    board.wait(10_000)
    (game,) = games_in("".join(board.saved))
    assert (game.headers["Variant"], list(game.mainline_moves())) == ("Chess960", played.moves)
    assert board.saved == replayed(tmp_path / "boardctl")


@pytest.mark.parametrize("number", ["100", "300", "700"])
def test_a_usual_game_played_under_chess960_is_recorded_as_one(board, number):
    choose(board, number)
    board.say(commands.Confirm())
    for move in ("e2e4", "e7e5", "f1c4", "b8c6", "d1h5", "g8f6", "h5f7"):
        board.wait(2000)
        board.move(move[:2], move[2:])
    board.set_up()
    (game,) = games_in("".join(board.saved))
    assert (sans(game), "FEN" in game.headers) == ("e4 e5 Bc4 Nc6 Qh5 Nf6 Qxf7#", False)


@pytest.mark.parametrize("by_the_lights", [True, False])
def test_chess960_is_lit_again_unless_the_pieces_came_back_as_lit(board, by_the_lights):
    choose(board, "0")
    board.say(commands.Confirm())
    board.play("e4 e5 d4 d5")
    board.wait(5000)
    for square in chess.SquareSet(board.electronics.magnets):
        board.lift(chess.square_name(square))
    assert board.lights == {"g1": "fill"}
    for _ in range(2):  # the light for a saved game comes between
        follow_the_lights(board) if by_the_lights else board.set_up()
        board.wait(100)
        board.wait(5000)
    assert ("clear" in board.lights.values()) != by_the_lights


def test_a_move_made_under_the_lights_is_saved_only_once_it_is_confirmed(board):
    choose(board, "0")
    board.move("d1", "c3")
    assert board.saved == []
    board.say(commands.Confirm())
    assert sans(games_in(board.saved[0])[0]) == "Nc3"
