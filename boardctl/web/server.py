"""Serves the page on a thread of its own, so that neither loading nor serving it holds up the board."""

from __future__ import annotations

import asyncio
import logging
import os
import socket
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager

from boardctl.config import Config, WebConfig
from boardctl.errors import BoardctlError
from boardctl.live import Loop


def local_name() -> str:
    return f"{socket.gethostname().lower().partition('.')[0]}.local"


def page_url(config: WebConfig, port: int) -> str:
    return f"http://{local_name() if config.listen == 'network' else '127.0.0.1'}:{port}/"


def listen(config: WebConfig) -> socket.socket:
    try:
        if config.listen != "network":
            return socket.create_server(("127.0.0.1", config.port))
        if socket.has_dualstack_ipv6():  # a .local name resolves to both kinds of address
            return socket.create_server(("", config.port), family=socket.AF_INET6, dualstack_ipv6=True)
        return socket.create_server(("", config.port))
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        raise BoardctlError(
            f"Cannot serve the page on port {config.port}: {cause}; choose another with --port."
        ) from None


@contextmanager
def serving(loop: Loop, config: Config, listener: socket.socket) -> Iterator[str]:
    """Gives the page's address. Requests are answered once `loop` runs."""
    stopped: Future[None] = Future()

    async def serve() -> None:
        from aiohttp import web

        from boardctl.web.app import make_app

        # A malformed request is the client's problem, and not worth a traceback in the board's log.
        logging.getLogger("aiohttp.server").addFilter(_is_our_fault)
        runner = web.AppRunner(make_app(loop, config), access_log=None, shutdown_timeout=0.2)
        await runner.setup()
        try:
            await web.SockSite(runner, listener).start()
            await asyncio.Future()
        finally:
            await runner.cleanup()

    async def serve_until_stopped() -> None:
        server = asyncio.create_task(serve())
        await asyncio.wait([server, asyncio.wrap_future(stopped)], return_when=asyncio.FIRST_COMPLETED)
        if server.done():
            server.result()

    thread = threading.Thread(target=lambda: asyncio.run(serve_until_stopped()), name="web", daemon=True)
    url = page_url(config.web, listener.getsockname()[1])
    thread.start()
    try:
        yield url
    finally:
        stopped.set_result(None)
        thread.join(timeout=5)
        listener.close()


def _is_our_fault(record: logging.LogRecord) -> bool:
    from aiohttp.http import HttpProcessingError

    return not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError))
