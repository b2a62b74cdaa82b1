"""Past games. The disk is read on worker threads, so that a slow card holds up no live viewer."""

from __future__ import annotations

import asyncio
import logging
from itertools import islice
from typing import Literal

import msgspec
from aiohttp import web

from boardctl.game.commands import Tags
from boardctl.web import views
from boardctl.web.access import device_of
from boardctl.web.context import CONTEXT, ApiError, json_response, read_json

log = logging.getLogger(__name__)
routes = web.RouteTableDef()

PAGE_SIZE = 50
_GAME = r"/api/games/{number:\d{1,9}}"
_PGN = "application/x-chess-pgn; charset=utf-8"


class _Amendment(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    tags: Tags = {}
    result: Literal["1-0", "0-1", "1/2-1/2", "*"] | None = None


def _download(name: str, content_type: str) -> dict[str, str]:
    """`name` is made of the game's number alone, never of what anyone typed."""
    return {"Content-Disposition": f'attachment; filename="{name}"', "Content-Type": content_type}


@routes.get("/api/games")
async def list_games(request: web.Request) -> web.Response:
    words, offset = request.query.get("q", ""), request.query.get("offset", "0")
    if len(words) > 200 or not offset.isdecimal() or len(offset) > 9:
        raise ApiError(400, "`q` takes up to 200 characters, and `offset` a whole number.")
    games = await asyncio.to_thread(request.app[CONTEXT].library.search, words)
    return json_response({"total": len(games), "games": games[int(offset) : int(offset) + PAGE_SIZE]})


@routes.get("/api/games.pgn")
async def all_games(request: web.Request) -> web.StreamResponse:
    texts = request.app[CONTEXT].library.all_texts()
    response = web.StreamResponse(headers=_download("games.pgn", _PGN))
    await response.prepare(request)
    while batch := await asyncio.to_thread(lambda: "".join(islice(texts, 100))):
        await response.write(batch.encode())
    return response


@routes.get(_GAME)
async def one_game(request: web.Request) -> web.Response:
    library, number = request.app[CONTEXT].library, int(request.match_info["number"])
    return json_response(await asyncio.to_thread(lambda: views.stored_view(library.segments(number))))


@routes.get(_GAME + ".pgn")
async def one_pgn(request: web.Request) -> web.Response:
    number = int(request.match_info["number"])
    text = await asyncio.to_thread(request.app[CONTEXT].library.text, number)
    return web.Response(body=text.encode(), headers=_download(f"game-{number}.pgn", _PGN))


@routes.get(_GAME + ".journal")
async def journal(request: web.Request) -> web.Response:
    library, number = request.app[CONTEXT].library, int(request.match_info["number"])
    data = await asyncio.to_thread(lambda: library.journal(number).read_bytes())
    return web.Response(body=data, headers=_download(f"game-{number}.journal", "text/plain; charset=utf-8"))


@routes.patch(_GAME)
async def amend(request: web.Request) -> web.Response:
    number, device = int(request.match_info["number"]), device_of(request)
    amendment: _Amendment = await read_json(request, _Amendment)
    await asyncio.to_thread(request.app[CONTEXT].library.amend, number, amendment.tags, amendment.result)
    log.info("%r changed game %d: %s", device and device.name, number, msgspec.json.encode(amendment).decode())
    return json_response()
