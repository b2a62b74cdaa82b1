"""The controller's state, as viewers get it. Only the latest counts, so nobody is ever waited for."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import chess
import msgspec

from boardctl.controller import Controller
from boardctl.game import commands
from boardctl.game.record import Record
from boardctl.recorder.folder import number_of
from boardctl.seat import Watch
from boardctl.web.sheets import Json, Wording, live_view

View = Callable[[Controller], Json | None]


class Snapshot(NamedTuple):
    parts: dict[str, Json | None]
    record: Record | None
    number: int | None


def take_snapshot(views: dict[str, View], controller: Controller) -> Snapshot:
    session, latest = controller.session, controller.recorder.latest
    record, number = (latest.record, number_of(latest.stem)) if latest else (None, None)
    # A finished game stays on show until the pieces are set up for the next.
    if session.game and (record is None or record.closed):
        record, number = session.game.record(), None
    return Snapshot({name: view(controller) for name, view in views.items()}, record, number)


class Feed:
    def __init__(self, watch: Watch[Snapshot]) -> None:
        self.watch = watch
        self.viewers = 0
        self._encoded_for = Snapshot({}, None, None)
        self._parts: dict[str, bytes] = {}
        self._games: dict[Wording, bytes] = {}

    @property
    def snapshot(self) -> Snapshot:
        return self.watch.value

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


def _board_view(controller: Controller) -> Json:
    session, scene = controller.session, controller.scene
    game = session.game or session.last_game
    position = game.tracker.line.position if game and not session.placing else session.next_start
    lights = {
        chess.square_name(position.square(square)): {"cue": cue.name.lower(), "rhythm": cue.rhythm.name.lower()}
        for square, cue in scene.cues.items()
    }
    asked = controller.settler.question if controller.settler else None
    return {
        "prompt": scene.prompt,
        "notices": controller.notices,
        "lights": lights,
        "turned": position.turned,
        "going_back": session.game is not None and session.game.going_back_to is not None,
        "placing": position.board.fen() if session.placing else None,
        "question": asked and {"ply": asked.ply.depth, "moves": list(map(asked.ply.before.position.name, asked.steps))},
        "tags": session.tags,
        "settings": controller.preferences.settings,
        "settle_seconds": session.settings.settle_seconds,
        "brightness": controller.preferences.brightness,
    }


def _clock_view(controller: Controller) -> Json | None:
    game = controller.session.game or controller.session.last_game
    face = game.clock_face(controller.ms) if game else None
    if game is None or face is None:
        return None
    black, white, delay = (ms and -(-ms // 1000) for ms in (*face.left_ms, face.delay_ms))
    clock = None if game.closed else game.timing.clock
    return {
        "white": white,
        "black": black,
        "delay": delay,
        "running": None if face.running is None else chess.COLOR_NAMES[face.running],
        "paused": face.paused,
        "own": clock is not None,
        "buttons": clock is not None and clock.buttons,
    }


def _ways_view(controller: Controller) -> Json:
    ways, agenda = controller.session.ways, controller.agenda
    partner = ways.partner
    return {
        "start": ways.start.fen,
        "chess960": ways.start.chess960,
        "clock": {"control": ways.clock.control, "buttons": ways.clock.buttons},
        "engine": {"side": partner.side, "level": partner.level} if isinstance(partner, commands.SetEngine) else None,
        "study": partner.tags if isinstance(partner, commands.SetStudy) else None,
        "online": ways.online
        and {
            "you": "white" if ways.online.side == "black" else "black",
            "draw_offered": ways.online.state.draw_offered,
        },
        "lichess": controller.link_states.get("lichess", {}) if agenda.lichess else None,
        "pairings": agenda.pairings,
        "dated": controller.calendar.today() is not None,
    }


VIEWS: dict[str, View] = {"board": _board_view, "clock": _clock_view, "ways": _ways_view}
"""Parts of the state by name, each made on the controller's thread."""
