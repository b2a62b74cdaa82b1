"""What holds from game to game and through a restart: the way to play, the board's name, and the pairings to come."""

from __future__ import annotations

import logging

import msgspec

from boardctl.game import commands
from boardctl.game.commands import Tags
from boardctl.game.game import Game
from boardctl.game.session import Session
from boardctl.recorder.writer import Writer

log = logging.getLogger(__name__)

_PAIRING_TAGS = ("Round", "White", "Black", "WhiteElo", "BlackElo")


class _Stored(msgspec.Struct, frozen=True):
    format: int = 1
    start: commands.SetStart = commands.SetStart()
    clock: commands.SetClock = commands.SetClock()
    partner: commands.PartnerChoice = commands.TwoPlayers()
    name: str = ""
    lichess: bool = False
    pairings: tuple[Tags, ...] = ()
    loaded: tuple[Tags, ...] = ()
    """The pairings last read from a file."""


class Agenda:
    def __init__(self, writer: Writer, session: Session) -> None:
        self._writer, self._session = writer, session
        self._path = writer.folder.path / "choices.json"
        self._stored: _Stored | None = None
        try:
            self._stored = msgspec.json.decode(self._path.read_bytes(), type=_Stored)
        except FileNotFoundError:
            pass
        except (OSError, msgspec.DecodeError) as error:
            log.warning("Cannot read %s (%s); choose the way to play again.", self._path, error)
        stored = self._stored or _Stored()
        self.pairings, self.lichess, self._loaded = stored.pairings, stored.lichess, stored.loaded
        first = self.pairings[0] if self.pairings else {}
        self._applied: Tags = first if first.items() <= session.tags.items() and not session.playing else {}
        self._taken = session.playing
        """The session's names belong to a game that has begun, and are not to be touched until it closes."""
        self._last_game: Game | None = session.last_game

    def choices_to_restore(self) -> list[commands.Command]:
        stored, ways = self._stored, self._session.ways
        if stored is None:
            return []
        pairs = ((stored.start, ways.start), (stored.clock, ways.clock), (stored.partner, ways.partner))
        renamed = stored.name != self._session.tags.get("Board", "")
        return [
            *(choice for choice, current in pairs if choice != current),
            *[commands.SetTags({"Board": stored.name})] * renamed,
        ]

    def plan(self, pairings: list[Tags]) -> None:
        for pairing in pairings:
            commands.check_tags(pairing)
        self.pairings = tuple(pairings)

    def load(self, pairings: list[Tags]) -> None:
        """The same file, even with later rows mended or added, must not bring back those that have been played."""
        rows, old = tuple(pairings), self._loaded
        if rows != old:
            played = max(0, len(old) - len(self.pairings))
            self.plan(pairings[played:] if rows[:played] == old[:played] else pairings)
            self._loaded = rows

    def follow(self) -> commands.SetTags | None:
        """Saves what has changed, and gives the names for the next game if the session does not have them yet."""
        session, ways = self._session, self._session.ways
        if session.last_game is not self._last_game:
            self._last_game, self._taken, self._applied = session.last_game, False, {}
        if session.playing != self._taken:
            self._taken = session.playing
            # What looked like a first move can turn out to be none, and then the pairing is still to be played.
            self.pairings = (
                self.pairings[bool(self._applied) :]
                if self._taken
                else (*filter(None, [self._applied]), *self.pairings)
            )
        if not self._taken and self._applied and self.pairings[:1] == (self._applied,):
            # Names that are changed for the next game are changed in its pairing, which outlasts a restart.
            self._applied = {
                name: session.tags[name] for name in (*self._applied, *_PAIRING_TAGS) if name in session.tags
            }
            self.pairings = (self._applied, *self.pairings[1:]) if self._applied else self.pairings[1:]
        self._save()
        two_players = ways.partner == commands.TwoPlayers() and not ways.online
        wanted = self.pairings[0] if self.pairings and two_players else {}
        if self._taken or wanted == self._applied:
            return None
        withdrawn, self._applied = dict.fromkeys((*_PAIRING_TAGS, *self._applied), ""), wanted
        return commands.SetTags(withdrawn | wanted)

    def _save(self) -> None:
        ways = self._session.ways
        now = _Stored(
            start=ways.start, clock=ways.clock, partner=ways.partner, lichess=self.lichess,
            name=self._session.tags.get("Board", ""), pairings=self.pairings, loaded=self._loaded,
        )  # fmt: skip
        if now != (self._stored or _Stored()):
            self._stored = now
            self._writer.put(self._path, msgspec.json.encode(now).decode())
