"""The run of games on one board. Live play, replay, resuming and the demo all feed this."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

import chess
from chess import Bitboard

from boardctl.errors import RefusedError
from boardctl.game import commands, endings
from boardctl.game.commands import Event, Said
from boardctl.game.game import Game
from boardctl.game.settings import Settings
from boardctl.inference.debounce import STABLE_MS, Debouncer
from boardctl.inference.position import Position
from boardctl.inference.search import REST_MS
from boardctl.inference.sensors import NEVER, Reading
from boardctl.inference.setup import both_ways, is_set_up
from boardctl.inference.tracker import Learned

SETTLED_MS = REST_MS + STABLE_MS
"""After this long with no event, nothing more changes."""
FALSE_START_PLIES = 8
"""A longer game, moved back to the start, is a game of its own."""
_FAR = 8
"""A board that differs from the game on this many squares is not in the middle of a move."""
_LASTING_TAGS = ("Event", "Site")


class Session:
    def __init__(self, settings: Settings | None = None) -> None:
        self.settings = settings or Settings()
        self.tags: dict[str, str] = {}
        self.game: Game | None = None
        """From the set-up to the close. Between games there is none."""
        self.finished: list[Game] = []
        """Closed games, for the caller to take."""
        self.last_game: Game | None = None
        self.closed_ms = NEVER
        self.changed_ms = 0
        self.on_change: Callable[[int], None] = lambda ms: None
        """Called with the time whenever the scoresheet may have changed."""
        self._start = commands.SetStart()
        self._setups = [both_ways(chess.Board())]
        self._learned = Learned()
        self._debouncer: Debouncer | None = None
        self.raw_at_setup: Bitboard = 0

    @property
    def occupied(self) -> Bitboard:
        return self._debouncer.stable if self._debouncer else 0

    @property
    def next_start(self) -> Position:
        return min(self._setups[0], key=lambda start: (start.occupied ^ self.occupied).bit_count())

    @property
    def due_ms(self) -> int | None:
        """When `advance` will next have something to do."""
        bounce = self._debouncer.due_ms if self._debouncer else None
        still = self.game.tracker.search.due_ms if self.game else None
        return bounce if still is None or (bounce is not None and bounce < still) else still

    def advance(self, ms: int) -> None:
        while (due_ms := self.due_ms) is not None and due_ms <= ms:
            if self.game and self.game.tracker.search.due_ms == due_ms:
                self.game.wake()
            elif self._debouncer:
                self._read(self._debouncer.release())
            self.on_change(due_ms)

    def handle(self, event: Event) -> None:
        """Raises `RefusedError` for a command that cannot be carried out."""
        self.advance(event.ms)
        if isinstance(event, Said):
            self._obey(event.command, event.ms)
        elif self._debouncer and not (event.after_gap and event.occupied != self._debouncer.raw):
            self._debouncer.read(event.ms, event.occupied)
            return
        else:
            known = self._debouncer and self._debouncer.stable == event.occupied
            self._debouncer = Debouncer(event.occupied)
            if not known:
                self._read(event)
        self.on_change(event.ms)

    def replay(self, events: Iterable[Event]) -> Iterator[Game]:
        """Every game in the events, as each closes, and last the one left open on the board."""
        ms = 0
        for event in events:
            ms = event.ms
            try:
                self.handle(event)
            except RefusedError:
                continue  # as it was, or would have been, when it was given
            while self.finished:
                yield self.finished.pop(0)
        self.advance(ms + SETTLED_MS)
        while self.finished:
            yield self.finished.pop(0)
        if self.game and self.game.started:
            yield self.game

    def _read(self, reading: Reading) -> None:
        self.changed_ms = reading.ms
        game = self.game
        starts = self._set_up_as(reading.occupied, game.tracker.search.leader.excused if game else 0)
        if game:
            # No run of missed moves is likelier than a fresh set-up.
            game.read(reading._replace(after_gap=False) if starts and reading.after_gap else reading)
            if not starts or not self._is_reset(game, starts, reading):
                return
            game.tracker.conclude()
            self._close(reading.ms)
        self._open(reading.ms)

    def _set_up_as(self, occupied: Bitboard, distrusted: Bitboard) -> list[Position]:
        for starts in self._setups:
            if is_set_up(starts[0], occupied, distrusted) or is_set_up(starts[1], occupied, distrusted):
                return [start for start in starts if is_set_up(start, occupied, distrusted)]
        return []

    def _is_reset(self, game: Game, starts: list[Position], reading: Reading) -> bool:
        search = game.tracker.search
        leader, wrong = search.leader, starts[0].occupied ^ reading.occupied
        if not game.started and not wrong and (search.stop or game.first.occupied != reading.occupied):
            return True  # the last pieces have arrived; nothing was played
        if wrong & ~leader.excused:
            return search.stop is not None and leader.disagreement(reading.occupied).bit_count() >= _FAR
        story = search.fitting_story()
        if story is None or (reading.after_gap and game.started):
            return True
        if story.line.depth or not story.rewinding:
            return False  # the knights went home, or the first move is not yet made
        tip = story.rewinds[-1].tip
        if tip.depth > FALSE_START_PLIES or endings.automatic_ending(tip):
            return True
        game.start_again(reading, tip)
        return False

    def _open(self, ms: int) -> None:
        debouncer = self._debouncer
        if debouncer and (starts := self._set_up_as(debouncer.stable, self._learned.distrusted)):
            opening = commands.Begin(commands.JOURNAL_FORMAT, self._start, self.settings, self.tags, self._learned)
            self.game = Game(starts, Reading(ms, debouncer.stable, after_gap=True), opening)
            # A game's journal starts here, so its debouncing must too, or a replay could differ.
            self.raw_at_setup, self._debouncer = debouncer.raw, Debouncer(debouncer.stable)
            self._debouncer.read(ms, debouncer.raw)

    def _close(self, ms: int) -> None:
        game, self.game = self.game, None
        if game is None:
            return
        game.closed = True
        self._learned = game.learned()
        if game.started:
            self.finished.append(game)
            self.last_game, self.closed_ms = game, ms
            self.tags = {name: value for name, value in self.tags.items() if name in _LASTING_TAGS}

    def _obey(self, command: commands.Command | commands.Begin, ms: int) -> None:
        match command:
            case commands.Begin():
                self._close(ms)
                self._set_start(command.start)
                self.settings, self.tags, self._learned = command.settings, command.tags, command.learned
                self._debouncer = None
            case commands.Configure(settings):
                self.settings = settings
            case commands.SetTags(tags):
                commands.check_tags(tags)
                self.tags = {name: value for name, value in (self.tags | tags).items() if value}
            case commands.SetStart():
                self._set_start(command)
                if self.game and not self.game.started:
                    self._close(ms)
            case commands.NewGame():
                self._close(ms)
            case _:
                if self.game is None:
                    raise RefusedError("No game is being played.")
                self.game.obey(command, ms)
                if self.game.closed:
                    self._close(ms)
        if self.game:
            self.game.settings, self.game.tags = self.settings, self.tags
        else:
            self._open(ms)

    def _set_start(self, start: commands.SetStart) -> None:
        try:
            board = chess.Board(start.fen, chess960=start.chess960)
        except ValueError as error:
            raise RefusedError(f"That is not a FEN: {error}.") from None
        if not board.is_valid():
            faults = (board.status().name or "").lower().replace("_", " ").replace("|", ", ")
            raise RefusedError(f"Chess cannot be played from that position: {faults}.")
        self._start = start
        # The usual set-up always starts a usual game, unless it looks the same as the chosen one.
        usual = chess.Board()
        self._setups = [both_ways(board)] + [both_ways(usual)] * (board.occupied != usual.occupied)
