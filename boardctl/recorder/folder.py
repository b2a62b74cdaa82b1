"""The layout of a data folder. A game's files share a stem: its number, the date and any name of the board."""

from __future__ import annotations

import datetime
import os
import re
import unicodedata
from pathlib import Path

from boardctl import files
from boardctl.errors import BoardctlError

_STEM = re.compile(r"\d+(?=_)")
OPEN = ".open.journal"


def stem_of(number: int, date: datetime.date | None, board_name: str) -> str:
    """In ASCII, which every file system and locale can hold."""
    plain = unicodedata.normalize("NFKD", board_name).encode("ascii", "ignore").decode()
    name = "-".join(re.findall(r"[A-Za-z0-9]+", plain))[:40]
    return f"{number:05}_{date or 'undated'}" + f"_{name}" * bool(name)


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
        return self.journals / (stem + (".journal" if closed else OPEN))

    def open_stem(self) -> str | None:
        """The game that has not been closed, if any."""
        names = (name for name in self.journal_names() if name.endswith(OPEN))
        return max(names, key=lambda name: number_of(name) or 0, default="").removesuffix(OPEN) or None

    def journal_names(self) -> list[str]:
        return os.listdir(self.journals) if self.journals.is_dir() else []  # noqa: PTH208 - Paths take five times as long

    def last_number(self) -> int:
        return max((number_of(path.name) or 0 for path in (*self.games.iterdir(), *self.journals.iterdir())), default=0)

    def lock(self) -> int:
        """Claims the folder until the descriptor is closed, or the process dies. It works on a read-only disk too."""
        for folder in (self.games, self.journals):
            folder.mkdir(parents=True, exist_ok=True)
        descriptor = self._try_lock()
        if descriptor is None:
            raise BoardctlError(f"Another boardctl is using {self.path}; stop it, or choose another --data folder.")
        return descriptor

    def in_use(self) -> bool:
        if not os.access(self.path, os.R_OK):
            return False
        descriptor = self._try_lock()
        if descriptor is not None:
            os.close(descriptor)
        return descriptor is None

    def _try_lock(self) -> int | None:
        return files.try_lock(os.open(self.path, os.O_RDONLY))
