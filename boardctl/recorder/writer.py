"""Writes games to disk on a thread of its own: an fsync on an SD card can stall, and nothing may wait for it."""

from __future__ import annotations

import os
import threading
from collections import deque
from dataclasses import dataclass, field
from pathlib import Path

from boardctl import files
from boardctl.game.record import Record
from boardctl.recorder import pgn
from boardctl.recorder.folder import DataFolder

_PAUSE_S = 0.1
"""Between writes, so that the readings of one move share an fsync."""
_RETRY_S = 1.0


@dataclass(eq=False)
class GameFiles:
    """What is still to be written of one game. The controller adds to it and the writer takes from it."""

    stem: str = ""
    """Empty until the first move: a game that never starts leaves no file."""
    journal_size: int = 0
    lines: deque[str] = field(default_factory=deque)
    record: Record | None = None
    written: Record | None = None
    closing: bool = False
    discarding: bool = False
    done: bool = False


class Writer:
    def __init__(self, folder: DataFolder) -> None:
        self.folder = folder
        self.fault: str | None = None
        self._games: deque[GameFiles] = deque()
        self._others: deque[tuple[Path, str]] = deque()
        self._wanted, self._stopping = threading.Event(), threading.Event()
        self._flushing = threading.Lock()
        self._thread = threading.Thread(target=self._run, name="writer", daemon=True)

    def start(self) -> None:
        """Without this, nothing is written until `flush`."""
        self._thread.start()

    def add(self, game: GameFiles) -> None:
        self._games.append(game)

    def put(self, path: Path, text: str) -> None:
        self._others.append((path, text))
        self.notify()

    def notify(self) -> None:
        self._wanted.set()

    def flush(self) -> None:
        """A failure loses nothing: what was not written is kept for the next try."""
        with self._flushing:
            try:
                while self._others:
                    files.replace(*self._others[0])
                    self._others.popleft()
                while self._games:
                    game = self._games[0]
                    closing = game.closing  # read first: after it is set, nothing more is added
                    self._write(game)
                    if not closing:
                        break
                    self._close(game)
                    self._games.popleft()
            except Exception as error:  # were this thread to end, nothing would be saved and nobody told
                cause = error.strerror if isinstance(error, OSError) else repr(error)
                self.fault = f"Cannot save in {self.folder.path}: {cause}. The game is kept in memory for now."
            else:
                self.fault = None

    def close(self) -> None:
        self._stopping.set()
        self._wanted.set()
        if self._thread.is_alive():
            self._thread.join()
        self.flush()

    def _run(self) -> None:
        while not self._stopping.is_set():
            self._wanted.wait(_RETRY_S if self.fault else None)
            self._wanted.clear()
            self.flush()
            self._stopping.wait(_PAUSE_S)

    def _write(self, game: GameFiles) -> None:
        # The journal goes first, so that it always holds at least what the PGN shows.
        record = game.record
        if count := len(game.lines):
            self._append(game, "".join([game.lines[index] for index in range(count)]))
            for _ in range(count):
                game.lines.popleft()
        if record and record is not game.written:
            files.replace(self.folder.pgn(game.stem), pgn.render(record))
            game.written = record

    def _append(self, game: GameFiles, text: str) -> None:
        path = self.folder.journal(game.stem, closed=False)
        if game.journal_size:
            with path.open("ab") as file:
                file.truncate(game.journal_size)  # drops a line torn by a crash or a full disk
                file.write(text.encode())
                file.flush()
                os.fsync(file.fileno())
        else:
            files.replace(path, text)
        game.journal_size += len(text.encode())

    def _close(self, game: GameFiles) -> None:
        journal = self.folder.journal(game.stem, closed=False)
        if game.discarding:
            self.folder.pgn(game.stem).unlink(missing_ok=True)
            journal.unlink(missing_ok=True)
        elif journal.exists():
            files.rename(journal, self.folder.journal(game.stem, closed=True))
        game.done = True
