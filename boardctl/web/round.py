"""Serves the round that `boardctl collect` keeps."""

from __future__ import annotations

import socket
from collections.abc import Callable

from aiohttp import web

from boardctl.web.server import serve_app


async def serve_round(listener: socket.socket, text: Callable[[], str], *, public: bool) -> None:
    async def round_pgn(request: web.Request) -> web.Response:
        if not public and request.url.host not in ("127.0.0.1", "localhost"):
            raise web.HTTPForbidden  # another site's name, pointed at this computer
        headers = {"Cache-Control": "no-cache", "X-Content-Type-Options": "nosniff"}
        return web.Response(text=text(), content_type="text/plain", headers=headers)

    app = web.Application()
    app.add_routes([web.get("/", round_pgn), web.get("/round.pgn", round_pgn)])
    await serve_app(app, listener)
