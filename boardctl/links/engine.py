"""Any UCI engine, as an opponent and for hints. It is started when first needed, and again if it fails."""

from __future__ import annotations

import asyncio
import random
import shutil
from contextlib import aclosing
from typing import TYPE_CHECKING, NamedTuple

from boardctl.config.links import EngineConfig
from boardctl.controller import Controller
from boardctl.errors import BoardctlError
from boardctl.game import commands
from boardctl.game.partners import Engine
from boardctl.inference.story import Ply
from boardctl.seat import Seat

if TYPE_CHECKING:
    from chess.engine import UciProtocol

PATIENCE_S = 20.0
"""Beyond its thinking time, an engine has hung. A Pi Zero takes seconds to load one."""
RETRY_S = 5.0
_IDLE_S = 600
"""An engine that is not needed for this long gives its memory back."""


class Level(NamedTuple):
    seconds: float
    depth: int | None = None
    skill: int = 20
    sees: int | None = None
    """It chooses among so many moves, drawn at random. No engine's own weakest setting is as weak as a child."""


LEVELS = (
    Level(0.2, depth=1, sees=2),
    Level(0.2, depth=1, sees=5),
    Level(0.2, depth=2, sees=12),
    Level(0.3, depth=3, skill=0),
    Level(0.5, depth=5, skill=5),
    Level(0.7, depth=8, skill=10),
    Level(1.0, depth=12, skill=15),
    Level(2.0),
)
_HINT = Level(1.0, depth=12)


class _Request(NamedTuple):
    line: Ply
    level: Level
    hint: bool


def _request(controller: Controller) -> _Request | None:
    game = controller.session.game
    if game is None:
        return None
    line, partner = game.tracker.line, game.partner
    if game.advice and not game.advice.move and not controller.session.ways.online:
        return _Request(line, _HINT, hint=True)
    settled = controller.settled and game.going_back_to is None
    if isinstance(partner, Engine) and settled and partner.is_awaited(line) and not game.ending:
        return _Request(line, LEVELS[partner.level - 1], hint=False)
    return None


async def run(seat: Seat, config: EngineConfig) -> None:
    async with aclosing(_Process(config)) as process:

        async def answer(request: _Request | None) -> None:
            if request is None:
                await asyncio.sleep(_IDLE_S)
                await process.aclose()
                return None
            topic = "hint" if request.hint else "partner"
            try:
                while True:
                    try:
                        return await seat.offer(await process.reply(request))
                    except BoardctlError as error:
                        seat.report(topic, str(error))
                        await asyncio.sleep(RETRY_S)
            finally:
                seat.report(topic, "")

        await (await seat.watch(_request)).follow(answer)


class _Process:
    def __init__(self, config: EngineConfig) -> None:
        self._config = config
        self._running: tuple[asyncio.SubprocessTransport, UciProtocol] | None = None

    async def aclose(self) -> None:
        running, self._running = self._running, None
        if running:
            running[0].close()
            await asyncio.wait([running[1].returncode], timeout=1)

    async def reply(self, request: _Request) -> commands.Reply:
        from chess.engine import EngineError, EngineTerminatedError

        try:
            async with asyncio.timeout(request.level.seconds + PATIENCE_S):
                return await self._think(request)
        except TimeoutError:
            cause = "has hung"
        except EngineTerminatedError:
            cause = "has stopped"
        except (EngineError, OSError) as error:
            cause = f"failed ({str(error)[:200]})"
        await self.aclose()
        raise BoardctlError(f"The engine {self._config.command} {cause}. It is started again; the game is kept.")

    async def _think(self, request: _Request) -> commands.Reply:
        from chess.engine import EngineError, Limit

        engine, (line, level, hint) = await self._started(), request
        first = next((ply for ply in reversed(line.since()) if ply.irregular), line.back_to(0))
        board = first.position.board.copy()
        for ply in line.since(first.depth):
            board.push(ply.move)
        if not board.is_valid():
            raise EngineError("that position is not chess")
        moves = list(board.legal_moves)
        played = await engine.play(
            board,
            Limit(time=level.seconds, depth=level.depth),
            game=first,
            root_moves=random.sample(moves, min(level.sees, len(moves))) if level.sees else None,
            options={"Skill Level": level.skill} if "Skill Level" in engine.options else {},
        )
        if not played.move:
            raise EngineError("it gave no move")
        return commands.Reply(line.depth, board.fen(), played.move.uci(), engine.id.get("name", "")[:60], hint)

    async def _started(self) -> UciProtocol:
        from chess.engine import popen_uci

        if self._running is None or self._running[1].returncode.done():
            await self.aclose()
            command = self._config.command
            path = shutil.which(command) or shutil.which(command, path="/usr/games")
            if path is None:
                raise BoardctlError(
                    f"There is no engine {command}; run `sudo apt install stockfish`, or set `command` under [engine]."
                )
            # Scanning and the lights come first.
            self._running = await popen_uci(["nice", "-n", "15", path, *self._config.arguments], setpgrp=True)
            try:
                await self._running[1].configure(self._config.options)
            except BaseException:
                await self.aclose()
                raise
        return self._running[1]
