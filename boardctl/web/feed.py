"""Carries the controller's state to the server's thread. Only the latest counts, so nobody is ever waited for."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from typing import NamedTuple

import msgspec

from boardctl.controller import Controller
from boardctl.game.record import Record
from boardctl.recorder.folder import number_of
from boardctl.web import views
from boardctl.web.views import Json


class Snapshot(NamedTuple):
    parts: dict[str, Json]
    record: Record | None
    number: int | None


class Feed:
    def __init__(self, controller: Controller) -> None:
        self.views: dict[str, Callable[[], Json]] = {"board": lambda: views.board_view(controller)}
        """Parts of the state by name, each made on the controller's thread."""
        self.snapshot = Snapshot({}, None, None)
        self.watchers: set[asyncio.Event] = set()
        self._controller = controller
        self._encoded: dict[str, tuple[object, bytes]] = {}
        self._server_loop: asyncio.AbstractEventLoop | None = None
        self._wake_due = False

    def start(self, server_loop: asyncio.AbstractEventLoop) -> None:
        """Call it on the controller's thread."""
        self._server_loop = server_loop
        self._controller.listeners.append(self._take)
        self._take()

    def encoded(self) -> dict[str, bytes]:
        """Each part is encoded once, however many are watching."""
        parts, record, number = self.snapshot
        for name, source in (*parts.items(), ("game", record)):
            if name not in self._encoded or self._encoded[name][0] != source:
                view = views.game_view(source, number) if isinstance(source, Record) else source
                self._encoded[name] = source, msgspec.json.encode(view)
        return {name: data for name, (_, data) in self._encoded.items()}

    def _take(self) -> None:
        session, latest = self._controller.session, self._controller.recorder.latest
        record, number = (latest.record, number_of(latest.stem)) if latest else (None, None)
        # A finished game stays on show until the pieces are set up for the next.
        if session.game and (record is None or record.closed):
            record, number = session.game.record(), None
        snapshot = Snapshot({name: view() for name, view in self.views.items()}, record, number)
        if snapshot != self.snapshot:
            self.snapshot = snapshot
            if self._server_loop and not self._wake_due and not self._server_loop.is_closed():
                self._wake_due = True
                self._server_loop.call_soon_threadsafe(self._wake)

    def _wake(self) -> None:
        self._wake_due = False
        for watcher in self.watchers:
            watcher.set()
