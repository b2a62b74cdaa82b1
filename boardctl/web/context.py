"""What the handlers share, and how they read and answer requests."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import msgspec
from aiohttp import web

from boardctl.config import WebConfig
from boardctl.live import Loop
from boardctl.recorder.library import Library
from boardctl.recorder.preferences import PreferenceFile
from boardctl.web.devices import Devices
from boardctl.web.feed import Feed

T = TypeVar("T")


@dataclass(frozen=True)
class Context:
    config: WebConfig
    loop: Loop
    feed: Feed
    library: Library
    devices: Devices
    preferences: PreferenceFile

    async def on_controller(self, action: Callable[[], T]) -> T:
        return await asyncio.wrap_future(self.loop.call(action))


CONTEXT = web.AppKey("context", Context)


class ApiError(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


async def read_json(request: web.Request, kind: Any) -> Any:
    try:
        return msgspec.json.decode(await request.read(), type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise ApiError(400, f"That request is not valid: {error}.") from None


def json_response(value: object = None, status: int = 200) -> web.Response:
    body = msgspec.json.encode({} if value is None else value)
    return web.Response(body=body, status=status, content_type="application/json")
