"""Carries the controller's state to the server's thread. Only the latest counts, so nobody is ever waited for."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from typing import NamedTuple

import chess
import msgspec

from boardctl.controller import Controller
from boardctl.game.record import Record
from boardctl.recorder.folder import number_of
from boardctl.web.sheets import Json, Wording, live_view


class Snapshot(NamedTuple):
    parts: dict[str, Json]
    record: Record | None
    number: int | None


class Feed:
    def __init__(self, controller: Controller) -> None:
        self.views: dict[str, Callable[[], Json]] = {"board": self._board_view}
        """Parts of the state by name, each made on the controller's thread."""
        self.snapshot = Snapshot({}, None, None)
        self.watchers: set[asyncio.Event] = set()
        self._controller = controller
        self._encoded_for = self.snapshot
        self._parts: dict[str, bytes] = {}
        self._games: dict[Wording, bytes] = {}
        self._server_loop: asyncio.AbstractEventLoop | None = None
        self._wake_due = False

    def start(self, server_loop: asyncio.AbstractEventLoop) -> None:
        """Call it on the controller's thread."""
        self._server_loop = server_loop
        self._controller.listeners.append(self._take)
        self._take()

    def encoded(self, wording: Wording) -> dict[str, bytes]:
        """Each part is encoded once, however many are watching."""
        parts, record, number = snapshot = self.snapshot
        if snapshot is not self._encoded_for:
            self._parts = {name: msgspec.json.encode(view) for name, view in parts.items()}
            self._games = self._games if record == self._encoded_for.record else {}
            self._encoded_for = snapshot
        if wording not in self._games:
            self._games[wording] = msgspec.json.encode(record and live_view(record, number, wording))
        return self._parts | {"game": self._games[wording]}

    def _board_view(self) -> Json:
        controller = self._controller
        session, scene = controller.session, controller.scene
        game = session.game or session.last_game
        position = game.tracker.line.position if game else session.next_start
        lights = {
            chess.square_name(position.square(square)): {"cue": cue.name.lower(), "rhythm": cue.rhythm.name.lower()}
            for square, cue in scene.cues.items()
        }
        return {
            "prompt": scene.prompt,
            "notices": controller.notices,
            "lights": lights,
            "turned": position.turned,
            "going_back": session.game is not None and session.game.going_back_to is not None,
            "tags": session.tags,
            "settings": controller.preferences.settings,
            "brightness": controller.preferences.brightness,
        }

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
