"""How the next game will be played: its start, its clock and its partner. The last choice holds."""

from __future__ import annotations

import chess

from boardctl.errors import RefusedError
from boardctl.game import commands, online
from boardctl.game.partners import Engine, Partner, Study
from boardctl.game.settings import Settings
from boardctl.game.starts import Starts, board_of
from boardctl.game.time_control import parse_control
from boardctl.inference.tracker import Learned


class Ways:
    def __init__(self) -> None:
        self.start, self.clock = commands.SetStart(), commands.SetClock()
        self.partner: commands.PartnerChoice = commands.TwoPlayers()
        self.online: commands.Meet | None = None
        """It outranks the rest, for one game."""
        self._start_in_force = self.start
        self.starts = Starts(self.start)

    @classmethod
    def of(cls, opening: commands.Begin) -> Ways:
        ways = cls()
        for choice in (opening.start, opening.clock, opening.partner):
            ways.choose(choice, Settings())
        if opening.online:
            ways.meet(opening.online)
        return ways

    def opening(self, settings: Settings, tags: dict[str, str], learned: Learned) -> commands.Begin:
        return commands.Begin(
            commands.JOURNAL_FORMAT, self.start, settings, tags, learned, self.clock, self.partner, self.online
        )

    def choose(self, choice: commands.Choice, settings: Settings) -> None:
        if isinstance(choice, commands.SetEngine | commands.SetStudy):
            if self.online and not self.online.state.result:
                raise RefusedError("The engine and studies are off during an online game.")
            if settings.competition:
                raise RefusedError("The competition preset has no lights to show moves with; choose another first.")
        match choice:
            case commands.SetStart():
                board_of(choice)
                self.start = choice
            case commands.SetClock(control):
                if control:
                    parse_control(control)
                self.clock = choice
            case commands.SetStudy():
                board_of(choice.start)
                commands.check_tags(choice.tags)
                Study(choice)
                self.partner = choice
            case _:
                self.partner = choice
        self._find_start()

    def meet(self, meeting: commands.Meet) -> None:
        board_of(meeting.start)
        online.Online(meeting, 0)
        self.online = meeting
        self._find_start()

    def note(self, news: commands.Served, *, checked: bool) -> None:
        if self.online is None:
            raise RefusedError("No online game is being played.")
        meeting = online.updated(self.online, news)
        if not checked:
            online.Online(meeting, 0)
        self.online = meeting

    def part(self) -> None:
        self.online = None
        self._find_start()

    def rules(self, settings: Settings) -> Settings:
        return online.without_help(settings) if self.online else settings

    def partner_for(self, board: chess.Board, ms: int) -> Partner:
        """`board` is what was set up, which may be the usual start instead of the chosen one."""
        as_chosen = board == self.starts.board
        if self.online:
            return online.Online(self.online, ms) if as_chosen else Partner()
        if isinstance(self.partner, commands.SetEngine):
            return Engine(self.partner)
        return Study(self.partner) if isinstance(self.partner, commands.SetStudy) and as_chosen else Partner()

    def _find_start(self) -> None:
        studied = self.partner.start if isinstance(self.partner, commands.SetStudy) else None
        start = self.online.start if self.online else studied or self.start
        if start != self._start_in_force:
            self._start_in_force, self.starts = start, Starts(start)
