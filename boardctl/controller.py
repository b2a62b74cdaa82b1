"""The one place that wires the rest together. It runs on one thread and is told the time."""

from __future__ import annotations

import datetime
import logging
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from boardctl.config import ButtonName, Config
from boardctl.errors import RefusedError
from boardctl.feedback import scenes
from boardctl.feedback.cues import FRAME_MS, Colour, Scene
from boardctl.game import commands
from boardctl.game.commands import Command, Event, Said
from boardctl.game.scoresheet import square_names
from boardctl.game.touch import BEFORE_PLAY_MS
from boardctl.hardware.board import Hardware, open_hardware
from boardctl.hardware.faults import HardwareError
from boardctl.hardware.scanner import Outage, Scan
from boardctl.inference.chatter import ChatterGate
from boardctl.inference.sensors import NEVER, Reading
from boardctl.recorder.folder import DataFolder
from boardctl.recorder.preferences import PreferenceFile, Preferences
from boardctl.recorder.recorder import Recorder
from boardctl.recorder.writer import GameFiles

log = logging.getLogger(__name__)

_ACTIVE_MS = BEFORE_PLAY_MS + FRAME_MS
"""For this long after an event the scene can change with time alone, and is checked every frame."""
_IDLE_MS = 1000
_REFRESH_MS = 2000
_LOG_AGAIN_MS = 600_000
_BUTTONS: dict[ButtonName, Command] = {
    "adjust": commands.Adjust(),
    "confirm": commands.Confirm(),
    "new_game": commands.NewGame(),
    "white_resigns": commands.Resign("white"),
    "black_resigns": commands.Resign("black"),
}


class Controller:
    def __init__(self, hardware: Hardware, recorder: Recorder, preferences: Preferences) -> None:
        self.hardware, self.recorder = hardware, recorder
        self.session, self.ms = recorder.resume()
        self.scene = Scene("Starting.")
        self.notices: list[str] = []
        """What is wrong with the board or the disk just now."""
        self.listeners: list[Callable[[], None]] = []
        """Called after each step, on the controller's thread."""
        self._gate: ChatterGate | None = None
        self._plies = 0
        self._outage = self._led_fault = ""
        self._scene_ms = self._event_ms = self.ms
        self._saved: GameFiles | None = None
        self._saved_ms = NEVER
        self._frame: list[tuple[int, Colour]] | None = None
        self._frame_ms = NEVER
        self._sounding = False
        self._logged_ms: dict[str, int] = {}
        if self.session.game and self.session.game.started:
            log.info("Resuming the open game after %d plies.", self.session.game.line.depth)
        self._follow()
        self.prefer(preferences)

    @property
    def due_ms(self) -> int:
        """When `tick` should next be called, unless something happens first."""
        active = self.scene.blinks or self.notices or self.ms - self._event_ms < _ACTIVE_MS
        period = FRAME_MS if active else _IDLE_MS
        times = (
            self.ms + period - (self.ms - self._scene_ms) % period,
            self.session.due_ms,
            self._gate.due_ms if self._gate else None,
        )
        return min(ms for ms in times if ms is not None)

    def take(self, report: Scan | Outage) -> None:
        self._advance(report.ms)
        if isinstance(report, Outage):
            self._outage = report.cause
        elif report.after_gap or self._gate is None:
            self._outage, self._gate = "", self._gate or ChatterGate(report.occupied)
            self._gate.restart(report.occupied)
            self._handle(Reading(self.ms, report.occupied, after_gap=True))
        elif (occupied := self._gate.filter(self.ms, report.occupied)) is not None:
            self._handle(Reading(self.ms, occupied))
        self._show()

    def say(self, ms: int, command: Command) -> None:
        """Raises `RefusedError` if the command cannot be carried out."""
        self._advance(ms)
        self._handle(Said(self.ms, command))
        self._show()

    def prefer(self, preferences: Preferences) -> None:
        self.preferences = preferences
        if self.hardware.leds:
            self.hardware.leds.brightness, self._frame = preferences.brightness, None
        if preferences.settings != self.session.settings:
            self._handle(Said(self.ms, commands.Configure(preferences.settings)))

    def press(self, ms: int, button: ButtonName) -> None:
        self._advance(ms)
        game = self.session.game
        try:
            self.say(ms, _BUTTONS.get(button) or (game.draw_command() if game else commands.OfferDraw()))
        except RefusedError as error:
            log.info("The %s button did nothing: %s", button, error)

    def tick(self, ms: int) -> None:
        self._advance(ms)
        self._show()

    def _advance(self, ms: int) -> None:
        self.ms = max(self.ms, ms)
        due_ms = self.session.due_ms
        if due_ms is not None and due_ms <= self.ms:
            self.session.advance(self.ms)
            self._follow()
        if self._gate and (occupied := self._gate.release(self.ms)) is not None:
            self._handle(Reading(self.ms, occupied))

    def _handle(self, event: Event) -> None:
        self.session.handle(event)
        self.recorder.note(event)
        self._event_ms = self.ms
        if isinstance(event, Said) or event.after_gap:
            self._follow()

    def _follow(self) -> None:
        today = datetime.date.today()
        self.recorder.follow(self.session, self.ms, today.isoformat())
        game = self.session.game
        plies = game.tracker.line.depth if game else 0
        if plies != self._plies and self._gate:
            self._gate.forgive()
        self._plies = plies
        if game and game.started and "Date" not in game.tags:
            self._handle(Said(self.ms, commands.SetTags({"Date": f"{today:%Y.%m.%d}"})))

    def _show(self) -> None:
        closed = self.recorder.last_closed
        if closed and closed.done and closed is not self._saved:
            self._saved, self._saved_ms = closed, self.ms
            log.info("Saved %s.", self.recorder.folder.pgn(closed.stem))
        fault = self._outage or self.recorder.writer.fault
        scene = scenes.compose(self.session, self.ms, fault=fault or None, saved_ms=self._saved_ms)
        if (scene.cues, scene.objects) != (self.scene.cues, self.scene.objects):
            self._scene_ms = self.ms  # a blink starts lit, so that it feels instant
        self.scene = scene
        self._drive(self.ms - self._scene_ms)
        self._report()
        for listener in self.listeners:
            listener()

    def _drive(self, elapsed_ms: int) -> None:
        leds, gpio = self.hardware.leds, self.hardware.gpio
        frame = self.scene.frame(elapsed_ms)
        # Sending it again now and then mends LEDs that have browned out or caught noise.
        stale = self.ms - self._frame_ms >= _REFRESH_MS
        if leds and (stale or (frame != self._frame and not self._led_fault)):
            self._frame_ms = self.ms
            try:
                leds.show(frame)
                self._frame, self._led_fault = frame, ""
            except HardwareError as error:
                self._led_fault = str(error)
        if gpio and (sounding := self.scene.sounds(elapsed_ms)) != self._sounding:
            gpio.sound(sounding)
            self._sounding = sounding

    def _report(self) -> None:
        notices = [self._outage, self.recorder.writer.fault, self._led_fault]
        game = self.session.game
        as_played = game.tracker.line.position.mask if game else int
        if game and game.health.faulty:
            notices.append(
                f"Check the sensor on {square_names(as_played(game.health.faulty))}: it does not follow the game."
            )
        if self._gate and self._gate.chattering:
            notices.append(f"Check the sensor on {square_names(as_played(self._gate.chattering))}: it keeps flipping.")
        current = [notice for notice in notices if notice]
        for notice in current:
            if notice not in self.notices and self.ms - self._logged_ms.get(notice, NEVER) >= _LOG_AGAIN_MS:
                self._logged_ms = {old: ms for old, ms in self._logged_ms.items() if self.ms - ms < _LOG_AGAIN_MS}
                self._logged_ms[notice] = self.ms
                log.warning("%s", notice)
        self.notices = current


@contextmanager
def open_controller(config: Config, data: Path) -> Iterator[Controller]:
    # The folder is claimed first, so that a second controller never touches the first one's LEDs.
    with closing(Recorder(DataFolder(data))) as recorder, open_hardware(config) as hardware:
        yield Controller(hardware, recorder, PreferenceFile(data, config).load())
