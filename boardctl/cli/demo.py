"""`boardctl demo`"""

from __future__ import annotations

import logging
import math
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from boardctl.cli import options, ways
from boardctl.errors import BoardctlError

if TYPE_CHECKING:
    from boardctl.controller import Controller
    from boardctl.inference.story import Ply

MAX_PGN_MEGABYTES = 10


def demo(
    pgn: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Simulated hands play these games, in any notation.")
    ] = None,
    hands: Annotated[
        str, typer.Option(metavar="KIND", help="Their habits: tidy, club, blitz, child and more.")
    ] = "tidy",
    speed: Annotated[str, typer.Option(metavar="X|max", help="How many times faster than life.")] = "1",
    headless: Annotated[bool, typer.Option("--headless", help="No page: print the moves and exit.")] = False,
    browser: Annotated[bool, typer.Option("--open", help="Open the page in a browser.")] = False,
    port: options.PortOption = None,
    data: options.DataOption = None,
    config: Annotated[Path | None, typer.Option(metavar="FILE", help="Use all of this config but its wiring.")] = None,
    clock: ways.Clock = None,
    clock_buttons: ways.ClockButtons = False,
    engine: ways.Engine = None,
    level: ways.Level = None,
    start: ways.Start = None,
    study: ways.Study = None,
    name: ways.Name = None,
    pairings: ways.Pairings = None,
    lichess: ways.Lichess = None,
    broadcast: ways.Broadcast = None,
    dgt_port: ways.DgtPort = None,
) -> None:
    """The same controller on an emulated board, played in the browser or by simulated hands."""
    from boardctl import files, program
    from boardctl.mock.board import MockBoard
    from boardctl.mock.demo import DemoLoop
    from boardctl.mock.games import OPERA_GAME
    from boardctl.mock.habits import habits_of
    from boardctl.notation import read_games
    from boardctl.web import address

    habits, times = habits_of(hands), _parse_speed(speed)
    if pgn and start:
        raise BoardctlError("The games in --pgn have their own starts; leave out --start.")
    games = read_games(files.read_text(pgn, MAX_PGN_MEGABYTES * files.MEGABYTE)) if pgn else []
    board = ways.with_links(options.load_without_hardware(config).on_port(port), broadcast, dgt_port)
    flags = ways.WayFlags(clock, clock_buttons, engine, level, start, study, name, pairings, lichess)
    options.log_to_stderr(logging.WARNING)
    with ExitStack() as stack:
        loop = DemoLoop(stack.enter_context(MockBoard(data or options.demo_folder(), board)))
        flags.apply(loop.controller)
        listener = None if headless else address.listen(board.web)
        stack.enter_context(program.surrounded(loop, board, listener))
        if listener:
            url = address.page_url(board.web, listener.getsockname()[1])
            print(f"The virtual board is at {url}  (Ctrl-C stops it)", flush=True)
            if browser:
                _open_in_browser(url)
        else:
            loop.controller.listeners.append(_MovePrinter(loop.controller).print_news)
            loop.on_finished = loop.stop
        if headless and not games and (start or study):
            loop.play_on(habits, times)
        elif games or headless:
            alone = not (study or level or engine in ("white", "black"))
            loop.play(games or read_games(OPERA_GAME), habits, times, tidy_up=headless, alone=alone)
        options.run_loop(loop)
    if fault := loop.controller.recorder.writer.fault or loop.gave_up:
        raise BoardctlError(fault)
    print(f"The games are in {loop.controller.recorder.folder.games}", file=sys.stderr)


def _parse_speed(text: str) -> float:
    try:
        speed = math.inf if text == "max" else float(text)
    except ValueError:
        speed = 0.0
    if not speed >= 0.01:
        raise BoardctlError(f"--speed takes a number from 0.01 up, or max, not {text!r}.")
    return speed


def _open_in_browser(url: str) -> None:
    import os
    import threading
    import webbrowser

    # With no display, webbrowser would start a text browser in this terminal.
    if sys.platform == "darwin" or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"):
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()


class _MovePrinter:
    """Prints each move as the scoresheet shows it, and the result when the game is closed."""

    def __init__(self, controller: Controller) -> None:
        self._recorder = controller.recorder
        self._stem, self._closed = "", False
        self._shown: Ply | None = None

    def print_news(self) -> None:
        latest = self._recorder.latest
        if latest is None or latest.record is None:
            return
        if latest.stem != self._stem:
            self._stem, self._closed, self._shown = latest.stem, False, None
            print(f"Game {latest.stem}")
        record = latest.record
        if record.line is not self._shown:
            kept = record.line.shared_depth(self._shown) if self._shown else 0
            if self._shown and kept < self._shown.depth:
                print(f"  (the last {self._shown.depth - max(0, kept)} withdrawn)")
            for ply in record.line.since(kept):
                before = ply.before.position
                print(
                    f"  {before.board.fullmove_number}{'.' if before.board.turn else '...'} {ply.san}",
                    flush=True,
                )
            self._shown = record.line
        if record.closed and not self._closed:
            self._closed = True
            print(f"  {record.ending.result} by {record.ending.reason}" if record.ending else "  *", flush=True)
