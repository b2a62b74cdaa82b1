"""Runs what surrounds the controller, the page and the links, on a thread of their own.

They are also loaded there, after the first scan, since on a Pi Zero that takes seconds.
"""

from __future__ import annotations

import logging
import socket
import threading
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path

from boardctl.config import Config
from boardctl.links.serial_port import SerialPort
from boardctl.live import Loop

log = logging.getLogger(__name__)

Job = Callable[[], Awaitable[object]]

_RESTART_S = 5


@contextmanager
def surrounded(loop: Loop, config: Config, listener: socket.socket | None) -> Iterator[None]:
    """Nothing is answered until `loop` runs. With no `listener`, there is no page."""
    stopped: Future[None] = Future()
    running = threading.Event()

    def run() -> None:
        running.wait()
        import asyncio

        if not stopped.done():
            asyncio.run(_run_jobs(loop, config, listener, port, stopped))

    with ExitStack() as stack:
        if listener:
            stack.enter_context(listener)
        port = stack.enter_context(closing(SerialPort(Path(config.dgt.port)))) if config.dgt.port else None
        thread = threading.Thread(target=run, name="outside", daemon=True)
        thread.start()
        loop.call(running.set)
        try:
            yield
        finally:
            stopped.set_result(None)
            running.set()
            thread.join(timeout=5)


async def _run_jobs(
    loop: Loop, config: Config, listener: socket.socket | None, port: SerialPort | None, stopped: Future[None]
) -> None:
    import asyncio

    from boardctl.links import dgt, engine
    from boardctl.links.lichess.link import LichessLink
    from boardctl.seat import Seat, first_of

    async def until_stopped() -> None:
        await asyncio.shield(asyncio.wrap_future(stopped))

    async def keep_going(name: str, job: Job) -> None:
        """A bug in one must not stop the others."""
        while True:
            try:
                await job()
            except Exception:
                log.exception("The %s failed, and is started again.", name)
            await asyncio.sleep(_RESTART_S)

    seat = Seat(loop)
    lichess = LichessLink(seat, config.lichess)
    jobs: dict[str, Job] = {"engine": partial(engine.run, seat, config.engine), "Lichess link": lichess.run}
    if port:
        jobs["DGT port"] = partial(dgt.run, seat, port)
    if listener:
        from boardctl.web import app

        jobs["page"] = partial(app.serve, seat, config, listener, lichess)
    await first_of(until_stopped(), *(keep_going(name, job) for name, job in jobs.items()))
