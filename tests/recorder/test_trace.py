import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from boardctl.errors import BoardctlError
from boardctl.recorder.replay import replay_trace
from tests.support import games_in, sans

CLEAN = "0 =ffff00000000ffff\n1000 -e2\n1500 +e4\n"


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.rstrip(),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.upper(),
        CLEAN.replace(" ", "\t"),
        "# my board\n\n" + CLEAN.replace("\n", "  # note\n\n  "),
        CLEAN + "9000 =ffff00001000efff\n",
    ],
)
def test_a_trace_as_people_type_it(text):
    assert sans(games_in(replay_trace(text).pgn)[0]) == "e4"


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("2000 +e9", "'+e9' is not like"),
        ("2000 =ff", "'=ff' is not like"),
        ("soon -e7", "expected a time"),
        ("2000", "expected a time"),
        ("1400 -e7", "the time goes back"),
        ('2000 {"do":"dance"}', "dance"),
        ('2000 {"do":"begin","format":99}', "needs a newer boardctl"),
    ],
)
def test_a_malformed_line_is_refused_with_its_number(line, problem):
    with pytest.raises(BoardctlError, match=r"x\.trace, line 4: ") as caught:
        replay_trace(CLEAN + line, "x.trace")
    assert problem in str(caught.value)


def test_a_trace_must_start_with_a_snapshot():
    with pytest.raises(BoardctlError, match="line 1: the first reading must be a snapshot"):
        replay_trace("5 -e2\n")


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(st.text(alphabet='0123456789 \n+-=#{}":,ef²٣\x00', max_size=30), st.integers(0, len(CLEAN)))
def test_damage_gives_games_or_a_plain_error(junk, at):
    try:
        assert len(games_in(replay_trace(CLEAN[:at] + junk + CLEAN[at:], "x").pgn)) <= 1
    except BoardctlError as error:
        assert str(error).startswith("x")
