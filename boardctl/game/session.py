"""The run of games on one board. Live play, replay, resuming and the demo all feed this."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from chess import Bitboard

from boardctl.errors import RefusedError
from boardctl.game import commands, endings
from boardctl.game.commands import Event, Said
from boardctl.game.game import Game
from boardctl.game.placing import Placing
from boardctl.game.settings import Settings
from boardctl.game.ways import Ways
from boardctl.inference.debounce import STABLE_MS, Debouncer
from boardctl.inference.position import Position
from boardctl.inference.search import REST_MS
from boardctl.inference.sensors import NEVER, Reading
from boardctl.inference.tracker import Learned

SETTLED_MS = REST_MS + STABLE_MS
"""After this long with no event, only a clock can change anything."""
FALSE_START_PLIES = 8
"""A longer game, moved back to the start, is a game of its own."""
_FAR = 8
"""A board that differs from the game on this many squares is not in the middle of a move."""
_LASTING_TAGS = ("Event", "Site", "Board")


class Session:
    def __init__(self) -> None:
        self.settings = Settings()
        self.ways = Ways()
        self.tags: dict[str, str] = {}
        self.game: Game | None = None
        """From the set-up to the close. Between games there is none."""
        self.placing: Placing | None = None
        """Set while the lights lead through setting up a position."""
        self.finished: list[Game] = []
        """Closed games, for the caller to take."""
        self.last_game: Game | None = None
        self.closed_ms = NEVER
        self.changed_ms = self.chosen_ms = 0
        self.on_change: Callable[[int], None] = lambda ms: None
        """Called with the time whenever the scoresheet may have changed."""
        self.raw_at_setup: Bitboard = 0
        self._learned = Learned()
        self._debouncer: Debouncer | None = None
        self._guide_first_reading = True

    @property
    def occupied(self) -> Bitboard:
        return self._debouncer.stable if self._debouncer else 0

    @property
    def playing(self) -> bool:
        """A game has begun. What looks like a move while a position is set up does not count."""
        return self.game is not None and self.game.started and not self.placing

    @property
    def next_start(self) -> Position:
        return self.placing.target if self.placing else self.ways.starts.nearest(self.occupied)

    @property
    def rules(self) -> Settings:
        """The settings, less what an online game forbids."""
        return self.ways.rules(self.settings)

    @property
    def due_ms(self) -> int | None:
        """When `advance` will next have something to do."""
        bounce = self._debouncer.due_ms if self._debouncer else None
        still = self.game.due_ms if self.game else None
        return bounce if still is None or (bounce is not None and bounce < still) else still

    def advance(self, ms: int) -> None:
        while (due_ms := self.due_ms) is not None and due_ms <= ms:
            if self.game and self.game.due_ms == due_ms:
                self.game.wake(due_ms)
            elif self._debouncer:
                self._read(self._debouncer.release())
            if self.placing:
                self._follow_placing(self.placing, due_ms)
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
            if self._guide_first_reading:
                self._guide_first_reading = False
                self._guide(None)
            if not known:
                self._read(event)
        if self.placing:
            self._follow_placing(self.placing, event.ms)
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
        self.come_to_rest(ms)
        while self.finished:
            yield self.finished.pop(0)
        if self.game and self.game.started:
            yield self.game

    def come_to_rest(self, ms: int) -> int:
        """The record ends at `ms`: what was seen is weighed, but no clock runs on. Gives the time after that."""
        if self.game:
            self.game.note_unwatched(ms + STABLE_MS, ms + SETTLED_MS)
        self.advance(ms + SETTLED_MS)
        return ms + SETTLED_MS

    def _read(self, reading: Reading) -> None:
        self.changed_ms = reading.ms
        game = self.game
        starts = self.ways.starts.set_up_as(reading.occupied, game.tracker.search.leader.excused if game else 0)
        if game:
            # No run of missed moves is likelier than a fresh set-up.
            game.read(reading._replace(after_gap=False) if starts and reading.after_gap else reading)
            if not starts or not self._is_reset(game, starts, reading):
                return
            if game.started and game.partner.binding and not game.ending:
                game.start_again(reading, game.tracker.line)  # it goes on at the server, and must stay one game
                return
            game.tracker.conclude()
            self._close(reading.ms)
        self._open(reading.ms)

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
        if tip.depth > FALSE_START_PLIES or endings.automatic_ending(tip) or game.ending:
            return True
        game.start_again(reading, tip)
        return False

    def _open(self, ms: int) -> None:
        debouncer = self._debouncer
        if debouncer and (starts := self.ways.starts.set_up_as(debouncer.stable, self._learned.distrusted)):
            opening = self.ways.opening(self.settings, self.tags, self._learned)
            partner = self.ways.partner_for(starts[0].board, ms)
            self.game = Game(starts, Reading(ms, debouncer.stable, after_gap=True), opening, partner)
            self.game.use(self.rules, self.tags)
            # A game's journal starts here, so its debouncing must too, or a replay could differ.
            self.raw_at_setup, self._debouncer = debouncer.raw, Debouncer(debouncer.stable)
            self._debouncer.read(ms, debouncer.raw)

    def _close(self, ms: int) -> None:
        game, self.game = self.game, None
        if game is None:
            return
        # Moves that were read into setting up a position were none.
        game.close(ms, void=self.placing is not None and game.line.depth <= FALSE_START_PLIES)
        self._learned = game.learned()
        if game.started:
            self.finished.append(game)
            self.last_game, self.closed_ms = game, ms
            self.tags = {name: value for name, value in self.tags.items() if name in _LASTING_TAGS}
            self.ways.part()
            self._guide(game)

    def _guide(self, after: Game | None) -> None:
        if self._debouncer:
            unfinished = self.placing.stale if self.placing else 0
            self.placing = placing = Placing.begin(self.ways.starts, self.occupied, after)
            if placing:
                placing.stale |= unfinished & placing.target.occupied
                self.placing = None if placing.is_done(self.occupied, self._learned.distrusted) else placing

    def _follow_placing(self, placing: Placing, ms: int) -> None:
        if placing.is_done(self.occupied, self._learned.distrusted):
            self._close(ms)
            self.placing = None
            self._open(ms)
        elif self.game and placing.is_ignored(self.game, self.occupied):
            self.placing = None

    def _confirm_placing(self, placing: Placing) -> None:
        if self.game and placing.is_ignored(self.game, self.occupied, confirmed=True):
            self.placing = None
        elif self.ways.starts.nearest(self.occupied).occupied == self.occupied:
            placing.stale = 0
        else:
            raise RefusedError("The pieces are not yet on the position's squares.")

    def _obey(self, command: commands.Entry, ms: int) -> None:
        game = self.game
        match command:
            case commands.Begin():
                ways = Ways.of(command)
                self._close(ms)
                self.ways, self.settings, self.tags = ways, command.settings, command.tags
                self._learned, self._debouncer = command.learned, None
                self.placing, self._guide_first_reading = None, False
            case commands.Configure(settings):
                was_competition, self.settings = self.settings.competition, settings
                if settings.competition != was_competition and self.ways.partner != commands.TwoPlayers():
                    self._choose(commands.TwoPlayers(), ms)
            case commands.SetTags(tags):
                commands.check_tags(tags)
                self.tags = {name: value for name, value in (self.tags | tags).items() if value}
            case commands.NewGame():
                self.placing = None if game and game.started else self.placing
                self._close(ms)
                self.ways.part()
            case commands.Confirm() if self.placing:
                self._confirm_placing(self.placing)
            case commands.Meet():
                self._meet(command, ms)
            case commands.Served():
                self._note_served(command, ms)
            case (
                commands.SetStart()
                | commands.SetClock()
                | commands.TwoPlayers()
                | commands.SetEngine()
                | commands.SetStudy()
            ):
                self._choose(command, ms)
            case commands.Hint() if self.ways.online:
                raise RefusedError("There are no hints in an online game.")
            case _:
                if game is None:
                    raise RefusedError("No game is being played.")
                game.obey(command, ms)
                if game.closed:
                    self._close(ms)
        if self.game:
            self.game.use(self.rules, self.tags)
        else:
            self._open(ms)

    def _choose(self, choice: commands.Choice, ms: int) -> None:
        """It holds from the next game, which is the one on the board if nobody is playing that."""
        game, starts, playing = self.game, self.ways.starts, self.playing
        self.ways.choose(choice, self.settings)
        if game and playing and not game.makes_way_for(choice):
            return
        self._close(ms)
        self.chosen_ms = ms
        if self.ways.starts is not starts and not playing:
            self._guide(game or self.last_game)

    def _meet(self, meeting: commands.Meet, ms: int) -> None:
        game = self.game
        Ways().meet(meeting)  # if it is refused, the game on the board goes on
        self._close(ms)
        self.ways.meet(meeting)
        self.chosen_ms = ms
        self._guide(game or self.last_game)

    def _note_served(self, news: commands.Served, ms: int) -> None:
        game = self.game
        if game:
            game.obey(news, ms)
        self.ways.note(news, checked=game is not None and game.partner.binding)
        if news.result and not (game and game.tracker.line.depth and game.ending):
            self._close(ms)
            self.ways.part()
            self._guide(game)
