"""The settings chosen on the page. They outrank the config's, until the config's are changed."""

from __future__ import annotations

import logging
from pathlib import Path
from typing import Annotated

import msgspec

from boardctl import files
from boardctl.config import Config
from boardctl.game.settings import Settings

log = logging.getLogger(__name__)


class Preferences(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    settings: Settings
    brightness: Annotated[float, msgspec.Meta(ge=0, le=1)]


class _Stored(msgspec.Struct):
    chosen: Preferences
    configured: Preferences
    format: int = 1


class PreferenceFile:
    def __init__(self, data: Path, config: Config) -> None:
        self._path = data / "settings.json"
        self._configured = Preferences(config.play, config.leds.brightness if config.leds else 1.0)

    def load(self) -> Preferences:
        try:
            stored = msgspec.json.decode(self._path.read_bytes(), type=_Stored)
        except FileNotFoundError:
            return self._configured
        except (OSError, msgspec.DecodeError) as error:
            log.warning("Cannot read %s (%s); using the config's settings.", self._path, error)
            return self._configured
        now, then, chosen = self._configured, stored.configured, stored.chosen
        return Preferences(
            chosen.settings if now.settings == then.settings else now.settings,
            chosen.brightness if now.brightness == then.brightness else now.brightness,
        )

    def save(self, chosen: Preferences) -> None:
        files.replace(self._path, msgspec.json.encode(_Stored(chosen, self._configured)).decode())
