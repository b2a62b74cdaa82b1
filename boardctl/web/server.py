"""Serves an application on a socket until it is cancelled."""

from __future__ import annotations

import asyncio
import logging
import socket

from aiohttp import web
from aiohttp.http import HttpProcessingError


def _is_our_fault(record: logging.LogRecord) -> bool:
    """A malformed request is the client's problem, and not worth a traceback in the board's log."""
    return not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError))


async def serve_app(app: web.Application, listener: socket.socket) -> None:
    logging.getLogger("aiohttp.server").addFilter(_is_our_fault)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.2)
    await runner.setup()
    try:
        await web.SockSite(runner, listener.dup()).start()
        await asyncio.Future()
    finally:
        await runner.cleanup()
