import pytest

from boardctl import notation
from boardctl.errors import BoardctlError
from boardctl.game import commands
from boardctl.game.choosing import study_from
from boardctl.game.settings import Settings
from boardctl.mock import KINDS
from boardctl.mock.games import OPERA_GAME, famous_game
from tests.support import games_in, sans

SHORT = "1. P-K4 P-Q4 2. PxP QxP 3. N-QB3"


@pytest.fixture
def studying(board):
    board.say(study_from(SHORT))
    return board


def test_the_lights_walk_forward(studying):
    assert studying.lights == {"e2": "play", "e4": "fill"}
    studying.play("e4 d5")
    assert studying.lights == {"e4": "play", "d5": "capture"}
    assert studying.prompt == "The game goes on 2. exd5: the pawn from e4 to d5."


def test_undoing_a_move_turns_them_round_and_making_one_turns_them_again(studying):
    studying.play("e4 d5 exd5")
    studying.move("d5", "e4")
    studying.drop("d5", ms=2000)
    assert (studying.moves, studying.lights) == (["e4", "d5"], {"d5": "clear", "d7": "fill"})
    studying.move("d5", "d7")
    assert studying.lights == {"e4": "clear", "e2": "fill"}
    studying.play("d5")
    assert studying.lights == {"e4": "play", "d5": "capture"}


def test_a_side_line_is_kept_and_the_way_back_is_lit(studying):
    studying.play("e4")
    for origin, target in (("c7", "c5"), ("g1", "f3")):
        studying.move(origin, target)
        studying.wait(3000)
    assert studying.lights == {"f3": "clear", "g1": "fill"}
    studying.move("f3", "g1")
    studying.move("c5", "c7")
    studying.wait(2000)
    assert studying.lights == {"d7": "play", "d5": "fill"}
    studying.play("d5")
    assert "( 1... c5 2. Nf3 )" in " ".join(studying.saved[0].split())


def test_white_may_sit_at_either_end(studying):
    studying.lift("d8")
    studying.drop("d8")
    assert studying.lights == {"d7": "play", "d5": "fill"}
    studying.move("d7", "d5")
    assert (studying.moves, studying.lights) == (["e4"], {"e2": "play", "e4": "fill"})


def test_an_underpromotion_is_known(make_board):
    board = make_board(fen=(fen := "8/P6k/8/8/8/8/7P/K7 w - - 0 1"))
    board.say(study_from(f"{fen}\n1. a8=N Kg7"))
    assert "becomes a knight" in board.prompt
    board.move("a7", "a8")
    assert board.moves == ["a8=N"] and "assumed" not in board.saved[0]


def test_it_resumes_and_gives_way_to_a_new_choice(make_board):
    board = make_board()
    board.say(study_from(SHORT))
    board.play("e4")
    board = make_board()
    assert board.lights == {"d7": "play", "d5": "fill"}
    board.say(commands.TwoPlayers())
    board.set_up()
    board.play("d4")
    assert [game.headers["Event"] for game in games_in("".join(board.saved))] == ["Study", "?"]


@pytest.mark.parametrize(
    ("text", "cause"), [("hello", "no chess game"), ("1. e4 e4", "e4"), ("1. e4 -- 2. d4", "ply 2")]
)
def test_what_cannot_be_studied_is_refused(board, text, cause):
    with pytest.raises(BoardctlError, match=cause):
        board.say(study_from(text))


def test_a_competition_has_no_study(make_board):
    with pytest.raises(BoardctlError, match="competition"):
        make_board(settings=Settings(preset="competition")).say(study_from(SHORT))


@pytest.mark.parametrize("style", ["descriptive", "words"])
def test_untidy_hands_follow_a_study_to_its_end(site, style):
    assert site.ask("PUT", "/api/study", notation.convert(OPERA_GAME, style).encode())[0] == 200
    site.let_hands_play(KINDS["club"])
    assert site.replays_as_saved()
    (game,) = games_in(site.get("/live.pgn"))
    assert (sans(game), game.headers["Result"]) == (sans(famous_game()), "1-0")


def test_after_a_line_of_ones_own_it_still_walks_back_and_saves_the_studied_game(studying):
    studying.play("e4 d5")
    for origin, target in (("g1", "f3"), ("f3", "g1"), ("d5", "d7")):
        studying.move(origin, target)
        studying.wait(3000)
    assert studying.lights == {"e4": "clear", "e2": "fill"}
    for origin, target in (("c7", "c5"), ("d2", "d4")):
        studying.move(origin, target)
        studying.wait(3000)
    studying.say(commands.NewGame())
    (game,) = games_in(studying.saved[0])
    assert (sans(game), game.next().variations[1].san()) == ("e4 d5", "c5")


def test_the_way_back_is_believed_at_once(studying):
    studying.play("e4")
    studying.move("c7", "c5")
    studying.wait(9000)
    studying.lift("c5")
    studying.drop("c7", ms=20)
    assert studying.moves == ["e4"]
