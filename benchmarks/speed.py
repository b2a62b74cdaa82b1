"""Times the running product on emulated chips: python -m benchmarks.speed"""

import asyncio
import json
import multiprocessing
import random
import subprocess
import sys
import tempfile
import threading
import time
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import pairwise
from pathlib import Path

import aiohttp
import chess

from benchmarks.accuracy import percentile
from boardctl import config, notation, program
from boardctl.controller import open_controller
from boardctl.live import LiveLoop
from boardctl.mock import Electronics, Hands, MockBoard, emulate
from boardctl.mock.games import made_up_game
from boardctl.web import address

VIEWERS = 20
BUS_HZ = 100_000
BOARDCTL = str(Path(sys.executable).with_name("boardctl"))


def report(figure: str, value: str) -> None:
    print(f"| {figure} | {value} |", flush=True)


def spread(seconds: list[float]) -> str:
    shares = {"median": 0.5, "p95": 0.95, "p99": 0.99}
    return ", ".join(f"{name} {percentile(seconds, share) * 1000:.1f} ms" for name, share in shares.items())


def timed(action: Callable[[], object]) -> float:
    began = time.monotonic()
    action()
    return time.monotonic() - began


def fetch(url: str) -> object:
    with urllib.request.urlopen(url) as response:
        return json.load(response)


def long_game(plies: int) -> list[chess.Move]:
    rng = random.Random()
    while len(moves := list(made_up_game(rng, plies).mainline_moves())) < plies:
        pass
    return moves


def record(data: Path, moves: list[chess.Move]) -> None:
    with MockBoard(data) as board:
        hands = Hands()
        hands.play(moves)
        board.perform(hands.readings())
        board.wait(1000)


@contextmanager
def running(data: Path, occupied: int, wire_time: bool = True) -> Iterator[tuple[Electronics, str]]:
    """What `boardctl run` does, with each transfer taking its time on the wire."""
    with emulate(config.reference().on_port(0)) as electronics:
        electronics.magnets = occupied
        if wire_time:
            electronics.bus.on_transfer = lambda bits: time.sleep(bits / BUS_HZ)
        with open_controller(electronics.config, data) as controller:
            loop = LiveLoop(controller)
            with server.serving(loop, electronics.config, server.listen(electronics.config.web)) as url:
                thread = threading.Thread(target=loop.run)
                thread.start()
                try:
                    urllib.request.urlopen(url + "api/state").read()
                    yield electronics, url
                finally:
                    loop.stop()
                    thread.join()


def watch(url: str, plies: int, ready, results) -> None:
    """In a process of its own: when each viewer first saw each ply."""

    async def viewer(session: aiohttp.ClientSession) -> dict[int, float]:
        seen = {}
        async with session.ws_connect(url + "api/ws") as socket:
            ready.release()
            while plies not in seen:
                text = await socket.receive_str()
                seen.setdefault(text.count('"uci"'), time.monotonic())
        return seen

    async def all_viewers() -> list[dict[int, float]]:
        async with aiohttp.ClientSession() as session:
            return await asyncio.gather(*(viewer(session) for _ in range(VIEWERS)))

    results.put(asyncio.run(all_viewers()))


def live_play(already: int, plies: int = 60) -> None:
    moves, board, rng = long_game(already + plies), chess.Board(), random.Random()
    for move in moves[:already]:
        board.push(move)
    with tempfile.TemporaryDirectory() as folder:
        record(Path(folder), moves[:already])
        with running(Path(folder), board.occupied) as (electronics, url):
            spawn = multiprocessing.get_context("spawn")
            ready, results = spawn.Semaphore(0), spawn.Queue()
            viewers = spawn.Process(target=watch, args=(url, len(moves), ready, results))
            viewers.start()
            for _ in range(VIEWERS):
                ready.acquire()
            transfers, frames, to_light, landed = [], [], [], {}
            on_wire = electronics.bus.on_transfer
            electronics.bus.on_transfer = lambda bits: (transfers.append(time.monotonic()), on_wire(bits))
            electronics.on_spi = lambda: frames.append(time.monotonic())
            for move in moves[already:]:
                time.sleep(rng.uniform(0.35, 0.45))
                quiet = not board.is_check()  # a blink could pass for the hint
                frames.clear()
                lifted = time.monotonic()
                electronics.magnets &= ~chess.BB_SQUARES[move.from_square]
                time.sleep(0.15)
                to_light += [frames[0] - lifted] if quiet and frames else []
                electronics.magnets &= ~chess.BB_SQUARES[move.to_square]
                time.sleep(rng.uniform(0.15, 0.2))
                board.push(move)
                landed[len(board.move_stack)] = time.monotonic()
                electronics.magnets = board.occupied
            seen = results.get(timeout=30)
            viewers.join()
    size = f"plies {already + 1} to {len(moves)}, {VIEWERS} viewers"
    report(
        f"piece set down to move at the viewer; {size}",
        spread([at[ply] - landed[ply] for at in seen for ply in landed]),
    )
    report(f"lift to hint bytes on the LED bus; {size}", spread(to_light))
    report(f"gap between scans; {size}", spread([later - first for first, later in pairwise(transfers[::4])]))


def idle() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        running(Path(folder), chess.Board().occupied, False) as (electronics, _),
    ):
        time.sleep(3)
        electronics.bus.bits, began = 0, time.process_time()
        time.sleep(5)
        report("idle CPU, with the emulated chips' share", f"{(time.process_time() - began) / 5:.1%} of a core")
        report("bits on the bus a second", f"{electronics.bus.bits / 5:.0f}")


def library(games: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        data = Path(folder)
        record(data, long_game(80))
        text = next(data.glob("games/*.pgn")).read_text()
        for number in range(2, games + 1):
            (data / "games" / f"{number:05}_2027-01-01.pgn").write_text(
                text.replace('[White "?"]', f'[White "P{number}"]')
            )
        command = [BOARDCTL, "games", "--data", folder]
        first, again = (timed(lambda: subprocess.run(command, check=True, stdout=subprocess.DEVNULL)) for _ in range(2))
        report(f"`boardctl games`, {games:,} games", f"{again:.2f} s; {first:.2f} s if the index is lost")
        with running(data, 0) as (_, url):
            for query in ("", "?q=P77"):
                seconds = [timed(partial(fetch, f"{url}api/games{query}")) for _ in range(20)]
                figure = f"{'search' if query else 'open'} the page's library, {games:,} games"
                report(figure, f"median {percentile(seconds, 0.5) * 1000:.0f} ms, worst {max(seconds) * 1000:.0f} ms")


def resume(plies: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        record(Path(folder), long_game(plies))
        report(f"resume a game of {plies} plies", f"{timed(lambda: MockBoard(Path(folder)).close()):.2f} s")


def commands() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for games in (10, 100):
            source, data = Path(folder, f"{games}.pgn"), Path(folder, str(games))
            source.write_text("\n\n".join(str(made_up_game(random.Random(), 80)) for _ in range(games)))
            demo = [BOARDCTL, "demo", "--headless", "--speed", "max", "--pgn", source, "--data", data]
            report(f"`boardctl demo --headless --speed max`, {games} games", f"{run_quietly(demo):.2f} s")
            report(
                f"`boardctl replay`, {games} journals",
                f"{run_quietly([BOARDCTL, 'replay', *data.glob('journals/*')]):.2f} s",
            )


def converting(games: int) -> None:
    """Against reading and writing the same games with python-chess, each as a whole command."""
    peer = "import chess.pgn, sys; f = open(sys.argv[1])\nwhile game := chess.pgn.read_game(f): print(game)"
    with tempfile.TemporaryDirectory() as folder:
        text = "\n\n".join(str(made_up_game(random.Random(), 80)) for _ in range(games))
        for style in ("pgn", "descriptive", "words"):
            Path(folder, style).write_text(notation.convert(text, style))
        peer_s = min(run_quietly([sys.executable, "-c", peer, Path(folder, "pgn")]) for _ in range(3))
        for source, style in (("pgn", "pgn"), ("pgn", "descriptive"), ("descriptive", "pgn"), ("words", "words")):
            seconds = min(run_quietly([BOARDCTL, "convert", Path(folder, source), "--to", style]) for _ in range(3))
            figure = f"`boardctl convert`, {source} to {style}, {games:,} game{'s' * (games > 1)}"
            report(figure, f"{seconds:.2f} s, {seconds / peer_s:.2f} times `chess.pgn`")
        if games == 1:
            printing = [BOARDCTL, "scoresheet", Path(folder, "pgn"), "-o", Path(folder, "out.pdf")]
            report("`boardctl scoresheet`, 1 game", f"{run_quietly(printing):.2f} s")


def run_quietly(command: list[str | Path]) -> float:
    return timed(lambda: subprocess.run(command, check=True, capture_output=True))


def main() -> None:
    print("| figure | measured |\n| --- | --- |")
    live_play(0)
    live_play(240)
    idle()
    library(100)
    library(10_000)
    resume(30)
    resume(300)
    commands()
    converting(1)
    converting(2000)


if __name__ == "__main__":
    main()
