"""The virtual table, which only `boardctl demo` serves."""

from __future__ import annotations

from collections import Counter
from functools import cache
from operator import attrgetter
from typing import Annotated

import chess
import msgspec
from aiohttp import web

from boardctl.mock.demo import DemoLoop
from boardctl.mock.games import OPERA_GAME
from boardctl.mock.habits import habits_of
from boardctl.notation import read_games
from boardctl.web.context import CONTEXT, json_response, read_json
from boardctl.web.sheets import Json

routes = web.RouteTableDef()

SquareName = Annotated[str, msgspec.Meta(pattern=r"^[a-h][1-8]\Z")]
_FULL_SET = Counter(piece.symbol() for piece in chess.Board().piece_map().values())
_grid = cache(attrgetter("grid"))


class _Motion(msgspec.Struct, forbid_unknown_fields=True, tag_field="do"):
    pass


class Lift(_Motion, tag="lift"):
    square: SquareName


class Fetch(_Motion, tag="fetch"):
    piece: Annotated[str, msgspec.Meta(pattern=r"^[KQRBNPkqrbnp]\Z")]


class Hover(_Motion, tag="hover"):
    square: SquareName | None = None


class Drop(_Motion, tag="drop"):
    square: SquareName | None = None


class Play(_Motion, tag="play"):
    hands: Annotated[str, msgspec.Meta(max_length=20)] = "tidy"


class Stop(_Motion, tag="stop"):
    pass


class SetUp(_Motion, tag="set_up"):
    pass


Motion = Lift | Fetch | Hover | Drop | Play | Stop | SetUp


def table_view(demo: DemoLoop) -> Json:
    colours, leds = demo.board.electronics.colours, demo.board.electronics.config.leds
    out = Counter(piece.symbol() for piece in (*demo.pieces.values(), demo.held) if piece)
    return {
        "pieces": {chess.square_name(square): piece.symbol() for square, piece in demo.pieces.items()},
        "held": demo.held.symbol() if demo.held else None,
        "tray": dict(_FULL_SET - out),
        "leds": [colours[led] for led in _grid(leds) if led is not None] if leds else [],
        "playing": demo.playing,
    }


@routes.post("/api/table")
async def handle(request: web.Request) -> web.Response:
    context = request.app[CONTEXT]
    demo, motion = context.seat.loop, await read_json(request, Motion)
    assert isinstance(demo, DemoLoop)
    return json_response(await context.seat.do(lambda: _carry_out(demo, motion)))


def _carry_out(demo: DemoLoop, motion: Motion) -> Json:
    match motion:
        case Lift(square):
            demo.lift(chess.parse_square(square))
        case Fetch(piece):
            demo.lift(chess.Piece.from_symbol(piece))
        case Hover(over):
            demo.hover(chess.parse_square(over) if over else None)
        case Drop(onto):
            demo.drop(chess.parse_square(onto) if onto else None)
        case Play(hands):
            demo.play(read_games(OPERA_GAME), habits_of(hands), speed=1.5, alone=True)
        case Stop():
            demo.stop_hands()
        case SetUp():
            demo.set_up()
    return table_view(demo)
