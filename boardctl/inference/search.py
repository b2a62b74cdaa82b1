"""The beam search over stories. Given the same readings it always takes the same course."""

from __future__ import annotations

from collections.abc import Hashable
from operator import attrgetter

from chess import BB_ALL, Bitboard, scan_forward

from boardctl.inference import costs
from boardctl.inference.evidence import closing_cost, open_cost
from boardctl.inference.extend import Extender
from boardctl.inference.outage import catch_up
from boardctl.inference.sensors import Reading, Sensors
from boardctl.inference.stops import Stop, Stops
from boardctl.inference.story import Doubt, Expected, Sight, Story

# Stories are weighed again when the board has been still for so long.
GLANCE_MS, PAUSE_MS, WAIT_MS, REST_MS = _STILL_MS = (375, 1000, 2500, 8000)

MAX_STORIES = 48
_STORIES_WHEN_STOPPED = 3
_STORIES_GUESSED_FROM = 8
_STORIES_CAUGHT_UP = 4


class Search:
    def __init__(self, stories: list[Story], sensors: Sensors, expected: Expected) -> None:
        self.sensors = sensors
        self.stories = stories
        """Best first."""
        self.stop: Stop | None = None
        """Set while "play has stopped" beats every story of play."""
        self.due_ms: int | None = None
        """When `wake` should next be called, unless a reading comes first."""
        self.still_ms = 0
        self._guessed_ms = sensors.last_ms
        self._stops = Stops(sensors)
        self._extender = Extender(sensors, expected)
        self._rank(stories, sensors.last_ms)

    @property
    def leader(self) -> Story:
        return self.stop.story if self.stop else self.stories[0]

    @property
    def score(self) -> float:
        return self._stops.score(self.stop) if self.stop else self.stories[0].score

    def read(self, reading: Reading) -> None:
        ms, sensors, stories = reading.ms, self.sensors, self.stories
        changed = sensors.occupied ^ reading.occupied
        self.advance(ms)
        if stories[0].rewinding and not self.stop and ms - sensors.last_ms >= WAIT_MS:
            self._stops.forget()  # a takeback that was left to stand was not the start of tidying
        close_to = stories[0].score + costs.DOUBT
        for story in stories:
            if story.score <= close_to:
                self._stops.offer(story, story.cost + open_cost(story, sensors, ms), ms)
            if ending := changed & (story.line.position.occupied ^ sensors.occupied) & ~story.excused:
                story.cost += closing_cost(story, sensors, ending, ms)
            if woken := story.excused & changed:
                story.cost += costs.PUT_BACK * woken.bit_count()
                story.excused ^= woken
        self._stops.charge(reading)
        sensors.apply(reading)
        sequels = self._missed(changed) if reading.after_gap else self._extender.sequels(stories, changed)
        if self.stop:
            sequels += self._stops.resumptions(ms, rewound=False)
        self.still_ms = 0
        self._rank(stories + sequels, ms)

    def start_over(self, *, after_gap: bool) -> None:
        """Looks for moves that were already on the board when the search was made."""
        sequels = self._missed(BB_ALL) if after_gap else self._extender.sequels(self.stories, BB_ALL)
        self._rank(self.stories + sequels, self.sensors.last_ms)

    def advance(self, ms: int) -> None:
        while self.due_ms is not None and self.due_ms <= ms:
            self.wake()

    def wake(self) -> None:
        """Nothing has changed until `due_ms`, and that is evidence too."""
        ms, stories = self.due_ms, self.stories
        assert ms is not None
        self.still_ms = ms - self.sensors.last_ms
        sequels: list[Story] = []
        if self.still_ms == PAUSE_MS:
            self._stops.read_signals()
            if self.stop or stories[0].disagreement(self.sensors.occupied).bit_count() > 2:
                sequels += self._stops.resumptions(ms, rewound=True)
        if self.still_ms == WAIT_MS:
            self._stops.note_sightings()
        if self._in_trouble():
            self._guessed_ms = self.sensors.last_ms
            sequels += self._extender.guesses(stories[:_STORIES_GUESSED_FROM])
        self._rank(stories + sequels, ms)

    def conclude(self) -> None:
        """The pieces have been set up again, so play did stop; only where is left to say."""
        if self._stops.ranked:
            self.stop, self.stories = self._stops.ranked[0], []
        self.due_ms = None

    def fitting_story(self) -> Story | None:
        """A story of play that is in the running, and agrees with every sensor."""
        close = (story for story in self.stories if story.score < self.score + costs.DOUBT)
        return next((story for story in close if not story.disagreement(self.sensors.occupied)), None)

    def doubts(self) -> frozenset[Doubt]:
        """What would stay in doubt if the board were now left alone."""
        leader, ms = self.leader, self.sensors.last_ms + REST_MS
        rivals = [(story.cost + open_cost(story, self.sensors, ms), story) for story in self.stories]
        rivals += [(self._stops.score(stop), stop.story) for stop in self._stops.ranked]
        close_to = min(score for score, story in rivals if story is leader) + costs.DOUBT
        return leader.doubts.union(*(leader.doubts_from(story) for score, story in rivals if score < close_to))

    def _in_trouble(self) -> bool:
        """Whether the best story leaves something new unexplained, or explains it without having seen it."""
        best, sensors = self.stories[0], self.sensors
        if self.still_ms == REST_MS or best.score > self.score + costs.DOUBT:
            return False
        wrong = best.disagreement(sensors.occupied)
        fresh = sensors.changed_since(best.lifted_ms, wrong)
        if self.still_ms == GLANCE_MS:
            outlasted_a_move = sensors.changed_since(self._guessed_ms, wrong & ~fresh)
            return bool(fresh & sensors.occupied or outlasted_a_move) or self._just_after_unseen(best)
        if self.still_ms == PAUSE_MS:
            return any(map(sensors.faded, scan_forward(fresh)))
        return bool(fresh or best.line.sight is Sight.NO_LANDING)

    @staticmethod
    def _just_after_unseen(story: Story) -> bool:
        """The reply to an unseen move came too soon for that move's rivals to have been guessed."""
        before = story.line.before
        return (
            story.line.sight is Sight.SEEN
            and before.sight is Sight.NO_LANDING
            and story.lifted_ms - before.done_ms < WAIT_MS
        )

    def _missed(self, changed: Bitboard) -> list[Story]:
        occupied, ms = self.sensors.occupied, self.sensors.last_ms
        return [
            sequel
            for story in self.stories[:_STORIES_CAUGHT_UP]
            if story.score < self.stories[0].score + 2 * costs.DOUBT
            for sequel in catch_up(story, occupied, story.disagreement(occupied) & ~changed, ms)
        ]

    def _rank(self, stories: list[Story], ms: int) -> None:
        sensors = self.sensors
        for story in stories:
            story.score = story.cost + open_cost(story, sensors, ms)
        stories.sort(key=attrgetter("score"))
        best = stories[0]
        stops = self._stops.ranked
        stop_lead = best.score - self._stops.score(stops[0]) if stops else 0.0
        self.stop = stops[0] if stop_lead > 0 else None
        room = MAX_STORIES if stop_lead < 2 * costs.DOUBT else _STORIES_WHEN_STOPPED

        kept: dict[Hashable, Story] = {}
        best_scores: dict[Hashable, float] = {}
        for story in stories:
            if story.score > best.score + costs.BEAM:
                break
            key = story.line.position.key
            if story.score >= best_scores.setdefault(key, story.score) + costs.DOUBT:
                continue  # distrusting other sensors is not worth that much
            key = (key, story.excused)
            winner = kept.get(key) or (best if len(kept) >= room else None)
            if winner is None:
                kept[key] = story
            elif story.score < winner.score + costs.DOUBT:
                winner.doubts = winner.doubts_from(story)
        self.stories = list(kept.values())

        # While the best story fits the board, time only puts its rivals further behind.
        settled = not self.stop and not best.disagreement(sensors.occupied) and best.line.sight is not Sight.NO_LANDING
        last_wake = GLANCE_MS if settled else REST_MS
        self.due_ms = None
        for still_ms in _STILL_MS:
            if self.still_ms < still_ms <= last_wake:
                self.due_ms = sensors.last_ms + still_ms
                break
