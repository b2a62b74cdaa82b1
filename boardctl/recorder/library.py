"""The recorded games: listing, searching, reading and mending them. The PGN files are the truth."""

from __future__ import annotations

import datetime
import os
import threading
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import msgspec

from boardctl import files
from boardctl.errors import BoardctlError, RefusedError
from boardctl.game.commands import check_tags
from boardctl.notation import Game, read_games
from boardctl.recorder import pgn
from boardctl.recorder.folder import OPEN, DataFolder, number_of

MAX_GAME_BYTES = 5 * files.MEGABYTE
MAX_RECENT = 200


class NoSuchGameError(BoardctlError):
    pass


class Listing(msgspec.Struct, frozen=True):
    number: int
    date: str
    white: str
    black: str
    event: str
    result: str
    uncertain: int
    """How many moves are marked."""
    open: bool = False

    @property
    def needs_result(self) -> bool:
        return self.result == "*" and not self.open


class Recent(msgspec.Struct, frozen=True):
    first: int
    """The number from which games count."""
    games: dict[int, str]


_Index = dict[str, tuple[int, int, Listing]]
"""By file name: when it was changed, its size and what it held."""


class Library:
    def __init__(self, folder: DataFolder) -> None:
        self.folder = folder
        self._index_path = folder.path / "index.json"
        self._index: _Index | None = None
        self._lock = threading.Lock()

    def search(self, words: str = "") -> list[Listing]:
        """The games whose number, date, names, event or result hold all the words, newest first."""
        open_number = number_of(self.folder.open_stem() or "")
        games = [listing for _, _, listing in self._refresh().values()]
        for word in words.casefold().split():
            games = [
                game
                for game in games
                if word in f"{game.number} {game.date} {game.white} {game.black} {game.event} {game.result}".casefold()
            ]
        games.sort(key=lambda game: game.number, reverse=True)
        return [msgspec.structs.replace(game, open=True) if game.number == open_number else game for game in games]

    def path(self, number: int) -> Path:
        path = next(self.folder.games.glob(f"{number:05}_*.pgn"), None)
        if path is None:
            raise NoSuchGameError(f"There is no game {number}; `boardctl games` lists them.")
        return path

    def journal(self, number: int) -> Path:
        stem = self.path(number).stem
        for path in (self.folder.journal(stem, closed=False), self.folder.journal(stem, closed=True)):
            if path.exists():
                return path
        raise NoSuchGameError(f"Game {number} has no journal.")

    def text(self, number: int) -> str:
        return _read(self.path(number))

    def all_texts(self) -> Iterator[str]:
        """Oldest first."""
        for _, name in sorted((number, entry.name) for entry, number in self._files()):
            yield _read(self.folder.games / name)

    def recent(self, date: datetime.date | None, first: int | None) -> Recent:
        """The games played on the board from number `first` on. Without it: the open game, and those of the date."""
        names = [(number_of(name) or 0, name.partition(".")[0], name) for name in self.folder.journal_names()]
        if first is None:
            current = (number for number, stem, name in names if f"_{date}" in stem or name.endswith(OPEN))
            first = min(current, default=max(names, default=(0,))[0] + 1)
        games = {}
        for number, stem, _ in sorted(entry for entry in names if entry[0] >= max(1, first))[-MAX_RECENT:]:
            if self.folder.pgn(stem).exists():
                games[number] = _read(self.folder.pgn(stem))
        return Recent(first, games)

    def segments(self, number: int) -> list[Game]:
        return read_games(self.text(number), "en")

    def add(self, stem: str, game: Game) -> None:
        pgn.set_tags(game, {})
        files.replace(self.folder.pgn(stem), pgn.export([game]))

    def amend(self, number: int, tags: dict[str, str], result: str | None) -> None:
        """Changes tags or the result of a closed game."""
        check_tags(tags)
        with self._lock:
            path, games = self.path(number), self.segments(number)
            if path.stem == self.folder.open_stem():
                raise RefusedError(
                    f"Game {number} is still on the board; to close it, set the pieces up or confirm on the page."
                )
            for game in games:
                pgn.set_tags(game, tags)
            if result:
                games[-1].result = result
            files.replace(path, pgn.export(games))

    def _files(self) -> Iterator[tuple[os.DirEntry[str], int]]:
        with suppress(FileNotFoundError), os.scandir(self.folder.games) as entries:
            for entry in entries:
                if entry.name.endswith(".pgn") and (number := number_of(entry.name)) is not None:
                    yield entry, number

    def _refresh(self) -> _Index:
        """The index only saves reading files that have not changed, so it can be lost or unwritable."""
        with self._lock:
            if self._index is None:
                self._index = {}
                with suppress(OSError, msgspec.DecodeError):
                    self._index = msgspec.json.decode(self._index_path.read_bytes(), type=_Index)
            index: _Index = {}
            for entry, number in self._files():
                with suppress(FileNotFoundError):
                    stat, known = entry.stat(), self._index.get(entry.name)
                    if not known or known[0] != stat.st_mtime_ns or known[1] != stat.st_size:
                        known = stat.st_mtime_ns, stat.st_size, _listing(Path(entry.path), number)
                    index[entry.name] = known
            if index.keys() != self._index.keys():
                with suppress(OSError):
                    files.replace(self._index_path, msgspec.json.encode(index).decode())
            self._index = index
            return index


def _read(path: Path) -> str:
    """Ends in a blank line, so that texts can be joined."""
    return files.read_text(path, MAX_GAME_BYTES).rstrip() + "\n\n"


def _listing(path: Path, number: int) -> Listing:
    try:
        text = _read(path)
    except BoardctlError:
        text = ""  # still listed, and opening it gives the cause
    headers = pgn.tags_in(text)
    date, white, black, event = (headers.get(name, "?") for name in ("Date", "White", "Black", "Event"))
    return Listing(number, date, white, black, event, headers.get("Result", "*"), text.count("[%uncertain"))
