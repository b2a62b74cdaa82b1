"""Runs the lobby while Lichess is switched on, and the broadcast if there is one. Until then, neither is loaded."""

from __future__ import annotations

import asyncio
from functools import partial
from typing import TYPE_CHECKING

from boardctl.config.links import LichessConfig
from boardctl.errors import RefusedError
from boardctl.recorder.library import Library
from boardctl.seat import Seat, first_of

if TYPE_CHECKING:
    from boardctl.links.lichess.api import Api
    from boardctl.links.lichess.lobby import Lobby


class LichessLink:
    def __init__(self, seat: Seat, config: LichessConfig) -> None:
        self._seat, self._config = seat, config
        self._folder = seat.controller.recorder.folder
        self._api: Api | None = None
        self._lobby: Lobby | None = None

    @property
    def lobby(self) -> Lobby:
        if self._lobby is None:
            raise RefusedError("Lichess is switched off.")
        return self._lobby

    async def run(self) -> None:
        switch = await self._seat.watch(lambda controller: controller.agenda.lichess)
        try:
            await first_of(switch.follow(self._play), *([self._broadcast()] if self._config.broadcast else []))
        finally:
            if self._api:
                await self._api.aclose()
            self._api = None

    def _shared_api(self) -> Api:
        """One for both, since Lichess counts their requests together."""
        from boardctl.links.lichess.api import Api

        self._api = self._api or Api(self._config.url, self._folder.path)
        return self._api

    async def _play(self, switched_on: bool) -> None:
        if switched_on:
            from boardctl.links.lichess.lobby import Lobby

            self._lobby = Lobby(self._seat, self._shared_api())
            try:
                await self._lobby.run()
            finally:
                self._lobby = None

    async def _broadcast(self) -> None:
        from boardctl.links.lichess import broadcast

        library, first = Library(self._folder), None

        async def games() -> dict[str, str]:
            nonlocal first
            today = await self._seat.do(self._seat.controller.calendar.today)
            recent = await asyncio.to_thread(library.recent, today, first)
            first = recent.first
            return {str(number): text for number, text in recent.games.items()}

        report = partial(self._seat.report, "broadcast")
        await broadcast.run(self._shared_api(), self._config.round_id, games, report)
