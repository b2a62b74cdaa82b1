"""The real process, in real time, killed at each of its disk operations and at random."""

import json
import random
import signal
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path

import chess
import pytest

from boardctl.recorder.replay import replay_trace
from tests.support import games_in, sans

MOVES = ["e4", "e5", "Nf3", "Nc6", "Bc4", "Bc5", "d3", "d6", "Nc3", "Nf6", "Bg5", "h6"]


class Running:
    def __init__(self, process):
        self.process = process
        self.url = next((line.split()[-1] for line in process.stderr if "http://" in line), None)

    def set(self, occupied):
        with suppress(BrokenPipeError):
            self.process.stdin.write(f"{occupied:x}\n")
            self.process.stdin.flush()

    def until(self, condition):
        """False if the process died first."""
        deadline = time.monotonic() + 30
        while self.process.poll() is None:
            with suppress(OSError, ValueError, AssertionError):
                if condition():
                    return True
            assert time.monotonic() < deadline
            time.sleep(0.01)
        return False

    def state(self):
        with suppress(Exception), urllib.request.urlopen(self.url + "api/state") as response:
            return json.load(response)
        raise OSError

    def shows(self, board):
        return self.until(lambda: self.state()["game"]["fen"] == board.fen())


@contextmanager
def running(folder, board, *crash):
    command = [
        sys.executable,
        Path(__file__).with_name("emulated_run.py"),
        folder,
        f"{board.occupied:x}",
        *map(str, crash),
    ]
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    try:
        yield Running(process)
    finally:
        process.kill()
        with suppress(BrokenPipeError):
            process.communicate()


def on_disk(folder):
    """Fails if any file is corrupt."""
    for journal in folder.glob("journals/*.journal"):
        replay_trace(journal.read_text())
    texts = [path.read_text() for path in sorted(folder.glob("games/*.pgn"))]
    assert all(text.endswith("*\n\n") for text in texts)
    return [sans(game) for game in games_in("".join(texts))]


def move(run, board, san):
    board.push_san(san)
    run.set(board.occupied)


def test_killed_at_each_disk_operation_of_a_move_and_of_the_close(tmp_path):
    for crash in range(1000):
        folder, board = tmp_path / str(crash), chess.Board()
        folder.mkdir()
        with running(folder, board, crash) as run:
            run.shows(board)
            for count, san in enumerate(MOVES[:2], 1):
                move(run, board, san)
                run.until(lambda: on_disk(folder) == [" ".join(MOVES[:count])])  # noqa: B023
                if run.process.poll() is not None:
                    break
            else:
                played, board = 2, chess.Board()
                request = urllib.request.Request(run.url + "api/command", b'{"do":"new_game"}')
                with suppress(Exception):
                    urllib.request.urlopen(request).close()
                if run.until(lambda: not list(folder.glob("journals/*.open.*"))):  # noqa: B023
                    break
        played = len(board.move_stack) or played
        began = bool(list(folder.glob("journals/*.journal")))
        on_disk(folder)
        with running(folder, board) as run:
            # Before the journal's first write there is no game to resume, and none half-written either.
            assert run.until(lambda: on_disk(folder) == [" ".join(MOVES[:played])] * began)  # noqa: B023
    assert crash >= 12


def test_killed_at_random_through_a_game(tmp_path):
    rng, board = random.Random(1), chess.Board()
    with running(tmp_path, board) as run:
        assert run.shows(board)
        move(run, board, MOVES[0])
        assert run.until(lambda: on_disk(tmp_path) == MOVES[:1])
    for san in MOVES[1:]:
        with running(tmp_path, board) as run:
            assert run.shows(board)
            assert run.until(lambda: len(on_disk(tmp_path)[0].split()) == len(board.move_stack))
            move(run, board, san)
            time.sleep(rng.uniform(0, 0.03))
        assert " ".join(MOVES).startswith(on_disk(tmp_path)[0])
    with running(tmp_path, board) as run:
        assert run.until(lambda: on_disk(tmp_path) == [" ".join(MOVES)])


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_stops_it_cleanly(tmp_path, stop):
    board = chess.Board()
    with running(tmp_path, board) as run:
        assert run.shows(board)
        move(run, board, "e4")
        assert run.shows(board)
        run.process.send_signal(stop)
        assert (run.process.wait(20), run.process.stderr.read()) == (0, "")
    assert on_disk(tmp_path) == ["e4"]
