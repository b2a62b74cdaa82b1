"""What is wrong just now, for the page, systemd and the log."""

from __future__ import annotations

import logging
from collections.abc import Iterable

from chess import Bitboard

from boardctl.game.game import Game
from boardctl.game.scoresheet import square_names
from boardctl.inference.sensors import NEVER

log = logging.getLogger(__name__)

_LOG_AGAIN_MS = 600_000


def about_sensors(game: Game | None, chattering: Bitboard) -> list[str]:
    as_played = game.tracker.line.position.mask if game else int
    faults = {"it does not follow the game": game.health.faulty if game else 0, "it keeps flipping": chattering}
    return [f"Check the sensor on {square_names(as_played(mask))}: {fault}." for fault, mask in faults.items() if mask]


class Notices:
    def __init__(self) -> None:
        self.current: list[str] = []
        self._logged_ms: dict[str, int] = {}

    def update(self, notices: Iterable[str | None], ms: int) -> None:
        current = list(dict.fromkeys(notice for notice in notices if notice))
        for notice in current:
            if notice not in self.current and ms - self._logged_ms.get(notice, NEVER) >= _LOG_AGAIN_MS:
                self._logged_ms = {old: at for old, at in self._logged_ms.items() if ms - at < _LOG_AGAIN_MS}
                self._logged_ms[notice] = ms
                log.warning("%s", notice)
        self.current = current
