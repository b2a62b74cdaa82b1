"""The layout of a data folder. A game's files share a stem: its number and the date, as in 00012_2027-01-02."""

from __future__ import annotations

import fcntl
import re
from pathlib import Path
from typing import IO

from boardctl.errors import BoardctlError

_STEM = re.compile(r"\d+(?=_)")
_OPEN = ".open.journal"


def number_of(name: str) -> int | None:
    match = _STEM.match(name)
    return int(match[0]) if match else None


class DataFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.games = path / "games"
        self.journals = path / "journals"

    def pgn(self, stem: str) -> Path:
        return self.games / f"{stem}.pgn"

    def journal(self, stem: str, *, closed: bool) -> Path:
        return self.journals / (stem + (".journal" if closed else _OPEN))

    def open_stem(self) -> str | None:
        """The game that has not been closed, if any."""
        latest = max(self.journals.glob(f"*{_OPEN}"), key=lambda path: number_of(path.name) or 0, default=None)
        return latest.name.removesuffix(_OPEN) if latest else None

    def last_number(self) -> int:
        return max((number_of(path.name) or 0 for path in (*self.games.iterdir(), *self.journals.iterdir())), default=0)

    def lock(self) -> IO[str]:
        """Claims the folder until the file returned is closed, or the process dies."""
        for folder in (self.games, self.journals):
            folder.mkdir(parents=True, exist_ok=True)
        file = (self.path / "lock").open("a")
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            file.close()
            raise BoardctlError(
                f"Another boardctl is using {self.path}; stop it, or choose another --data folder."
            ) from None
        return file
