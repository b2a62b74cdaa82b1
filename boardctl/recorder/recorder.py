"""Keeps the journal and the PGN of each game that a session plays, and brings an open game back."""

from __future__ import annotations

import datetime
import logging
import os
from contextlib import suppress

from chess import Bitboard

from boardctl import files
from boardctl.errors import BoardctlError, RefusedError
from boardctl.game.commands import Event, Said
from boardctl.game.game import Game
from boardctl.game.session import Session
from boardctl.inference.sensors import Reading
from boardctl.recorder import trace
from boardctl.recorder.folder import DataFolder, stem_of
from boardctl.recorder.writer import GameFiles, Writer

log = logging.getLogger(__name__)


class Recorder:
    def __init__(self, folder: DataFolder) -> None:
        self.folder = folder
        self.writer = Writer(folder)
        self.last_closed: GameFiles | None = None
        self._lock = folder.lock()
        self._number = folder.last_number()
        self._game: Game | None = None
        self._files = GameFiles()
        self._occupied: Bitboard = 0

    @property
    def latest(self) -> GameFiles | None:
        """The game being played, from its first move, or else the last one closed."""
        return self._files if self._files.stem else self.last_closed

    def resume(self) -> tuple[Session, int]:
        """The session as the open journal leaves it, and the time at which to go on."""
        session, stem = Session(), self.folder.open_stem()
        if stem is None:
            return session, 0
        path = self.folder.journal(stem, closed=False)
        data = path.read_bytes()
        data = data[: data.rfind(b"\n") + 1]
        try:
            ms = self._replay(session, list(trace.parse(data.decode(errors="replace"), str(path))))
        except Exception as error:  # whatever the cause, it would stop every later start too
            log.warning(
                "%s The game cannot be resumed; its PGN is left as it is.",
                error,
                exc_info=not isinstance(error, BoardctlError),
            )
            files.rename(path, self.folder.journal(stem, closed=True))
            self._game = None
            return Session(), 0
        self._files = GameFiles(stem, journal_size=len(data))
        self.writer.add(self._files)
        return session, ms

    def note(self, event: Event) -> None:
        if self._game is None:
            return
        self._files.lines.append(trace.format_event(event, self._occupied))
        if isinstance(event, Reading):
            self._occupied = event.occupied
        if self._files.stem:
            self.writer.notify()

    def follow(self, session: Session, ms: int, date: datetime.date | None) -> None:
        """Catches up with the session, which may have moved, closed the game or begun the next."""
        if self._game is not session.game:
            self._finish(ms, date)
            session.finished.clear()
            self._begin(session)
        if self._files.stem or session.playing:
            self._save(ms, date)

    def claim_stem(self, date: datetime.date | None, board_name: str = "") -> str:
        self._number += 1
        return stem_of(self._number, date, board_name)

    def close(self) -> None:
        self.writer.close()
        os.close(self._lock)

    def _replay(self, session: Session, events: list[Event]) -> int:
        for event in events:
            with suppress(RefusedError):
                session.handle(event)
            self._game = self._game or session.game
            if isinstance(event, Reading):
                self._occupied = event.occupied
        return session.come_to_rest(events[-1].ms)

    def _save(self, ms: int, date: datetime.date | None) -> None:
        game, game_files = self._game, self._files
        if game is None or not (game_files.stem or game.started):
            return
        if not game_files.stem:
            game_files.stem = self.claim_stem(date, game.tags.get("Board", ""))
            self.writer.add(game_files)
        if (record := game.record()) != game_files.record:
            if game.timing.clock and game_files.record and record.ending != game_files.record.ending:
                self.note(Reading(ms, self._occupied))  # a flag falls with no reading, and a replay must run until then
            game_files.record = record
            self.writer.notify()

    def _finish(self, ms: int, date: datetime.date | None) -> None:
        game = self._game
        self.note(Reading(ms, self._occupied))  # so that a replay runs until the close
        self._save(ms, date)
        if game and self._files.stem:
            self._files.discarding = not game.started
            self._files.closing = True
            self.last_closed = self._files if game.started else self.last_closed
            self.writer.notify()

    def _begin(self, session: Session) -> None:
        self._game, self._files = session.game, GameFiles()
        if game := self._game:
            self._files.lines.append(trace.HEADER)
            self.note(Said(game.first.ms, game.opening))
            self.note(game.first)
            if session.raw_at_setup != game.first.occupied:
                self.note(Reading(game.first.ms, session.raw_at_setup))
