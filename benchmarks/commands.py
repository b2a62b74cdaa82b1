"""Times the commands, the library and the Python API, small and ten times as large: python -m benchmarks.commands"""

import random
import sys
import tempfile
import time
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

import chess

from benchmarks.common import BOARDCTL, command_seconds, fetch, long_game, record, running, timed
from benchmarks.live import Hand, watched
from boardctl import notation
from boardctl.mock import MockBoard
from boardctl.mock.games import made_up_game

# Reading and writing the same games with python-chess.
_PEER = "import chess.pgn, sys; f = open(sys.argv[1])\nwhile game := chess.pgn.read_game(f): print(game)"


@cache
def games_text(games: int) -> str:
    return "\n\n".join(str(made_up_game(random.Random(), 80)) for _ in range(games))


def games_file(folder: Path, games: int, style: str = "pgn") -> Path:
    (path := folder / f"{games}.{style}").write_text(notation.convert(games_text(games), style))
    return path


def converting(source: str, style: str, folder: Path, games: int) -> float:
    return command_seconds(BOARDCTL, "convert", games_file(folder, games, source), "--to", style, runs=3)


def peer_converting(folder: Path, games: int) -> float:
    return command_seconds(sys.executable, "-c", _PEER, games_file(folder, games), runs=3)


def converting_in_python(folder: Path, games: int) -> float:
    return min(timed(partial(notation.convert, games_text(games), "long")) for _ in range(3))


def printing(folder: Path, games: int) -> float:
    return command_seconds(BOARDCTL, "scoresheet", games_file(folder, games), "-o", folder / "out.pdf")


def demo(folder: Path, games: int) -> float:
    playing = ["--headless", "--speed", "max", "--hands", "club", "--pgn", games_file(folder, games)]
    return command_seconds(BOARDCTL, "demo", *playing, "--data", folder)


def replaying(folder: Path, games: int) -> float:
    demo(folder, games)
    return command_seconds(BOARDCTL, "replay", *folder.glob("journals/*"), runs=2)


def fill_library(folder: Path, games: int) -> None:
    record(folder, long_game(80))
    text = next(folder.glob("games/*.pgn")).read_text()
    for number in range(2, games + 1):
        (folder / f"games/{number:05}_2027-01-01.pgn").write_text(text.replace('[White "?"]', f'[White "P{number}"]'))


def listing(folder: Path, games: int) -> float:
    fill_library(folder, games)
    return command_seconds(BOARDCTL, "games", "--data", folder, runs=3)


def searching(folder: Path, games: int) -> float:
    fill_library(folder, games)
    with running(folder, 0) as (_, _, url):
        return min(timed(partial(fetch, f"{url}api/games?q=P77")) for _ in range(10))


def recording(folder: Path, plies: int, games: int = 5) -> float:
    """Every move is saved, as at the pace of a real game."""
    seconds = 0.0
    for number in range(games):
        moves = long_game(plies)
        while any(move.promotion not in (None, chess.QUEEN) for move in moves):
            moves = long_game(plies)
        with MockBoard(folder / str(number)) as board:
            seconds -= time.process_time()
            board.play(" ".join(move.uci() for move in moves))
            seconds += time.process_time()
    return seconds / games


def resuming(folder: Path, plies: int) -> float:
    record(folder, long_game(plies))
    return min(timed(lambda: MockBoard(folder).close()) for _ in range(3))


def serving(folder: Path, viewers: int) -> float:
    with running(folder, chess.Board().occupied) as (electronics, _, url), watched(url, viewers):
        hand, began = Hand(electronics, chess.Board()), time.process_time()
        for move in long_game(20):
            hand.play(move)
        return time.process_time() - began


SCALED: list[tuple[str, Callable[[Path, int], float], int, str]] = [
    ("`boardctl convert`, PGN to PGN", partial(converting, "pgn", "pgn"), 200, "games"),
    ("the same with `chess.pgn`, for comparison", peer_converting, 200, "games"),
    ("`boardctl convert`, PGN to descriptive", partial(converting, "pgn", "descriptive"), 200, "games"),
    ("`boardctl convert`, words to words", partial(converting, "words", "words"), 200, "games"),
    ("`notation.convert`, PGN to long", converting_in_python, 200, "games"),
    ("`boardctl scoresheet`", printing, 10, "games"),
    ("`boardctl demo --headless --speed max`", demo, 10, "games"),
    ("`boardctl replay`", replaying, 10, "journals"),
    ("`boardctl games`", listing, 1000, "games"),
    ("searching the page's library", searching, 1000, "games"),
    ("CPU to play and save a game on a `MockBoard`", recording, 30, "plies"),
    ("resuming a game", resuming, 30, "plies"),
    ("CPU for 20 plies of live play", serving, 10, "viewers"),
]


def in_a_new_folder(measure: Callable[[Path, int], float], size: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        return measure(Path(folder), size)


def small_and_large(measure: Callable[[Path, int], float], size: int) -> tuple[float, float]:
    """The other measures take their own best of several runs."""
    pairs = [
        [in_a_new_folder(measure, size * times) for times in (1, 10)] for _ in range(5 if measure is recording else 1)
    ]
    return min(small for small, _ in pairs), min(large for _, large in pairs)


def main() -> None:
    import_s = command_seconds(sys.executable, "-c", "import chess.pgn", runs=10)
    print(f'| one game | time | against `python -c "import chess.pgn"`, {import_s:.3f} s |\n| --- | --- | --- |')
    for source, style in (("pgn", "pgn"), ("pgn", "descriptive"), ("descriptive", "pgn"), ("words", "words")):
        seconds = min(in_a_new_folder(partial(converting, source, style), 1) for _ in range(3))
        print(f"| `boardctl convert`, {source} to {style} | {seconds:.3f} s | {seconds / import_s:.1f} times |")
    print(f"| `boardctl scoresheet` | {in_a_new_folder(printing, 1):.2f} s | |")
    print("\n| what | size | time | ten times the size | ratio |\n| --- | --- | --- | --- | --- |")
    for figure, measure, size, unit in SCALED:
        small_s, large_s = small_and_large(measure, size)
        print(
            f"| {figure} | {size:,} {unit} | {small_s:.3f} s | {large_s:.3f} s | {large_s / small_s:.1f} |", flush=True
        )


if __name__ == "__main__":
    main()
