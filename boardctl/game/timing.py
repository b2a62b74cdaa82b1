"""A game's time: when the board was not read, when play ended, and what its clock makes of that."""

from __future__ import annotations

from boardctl.errors import RefusedError
from boardctl.game import commands, endings
from boardctl.game.clock import Clock, Span
from boardctl.game.endings import Ending
from boardctl.game.online import Online
from boardctl.game.partners import Partner, Study
from boardctl.game.time_control import parse_control, pgn_tag
from boardctl.inference.search import Search
from boardctl.inference.story import Ply


class Timing:
    def __init__(self, choice: commands.SetClock, partner: Partner) -> None:
        self.clock: Clock | None = None
        self.tags: dict[str, str] = {}
        self.unwatched: tuple[Span, ...] = ()
        self._stopped_ms: int | None = None
        self._mated: tuple[Ply | None, bool] = None, False
        if choice.control and not isinstance(partner, Study | Online):
            periods = parse_control(choice.control)
            self.clock = Clock(periods, buttons=choice.buttons and partner.side is None, untimed=partner.side)
            self.tags = {"TimeControl": pgn_tag(periods)}

    def obey(self, command: commands.ClockCommand, ms: int) -> None:
        if self.clock is None:
            raise RefusedError("This game has no clock of its own.")
        self.clock.obey(command, ms)

    def follow(self, line: Ply, search: Search, ms: int, *, closed: bool) -> None:
        """Nobody's flag falls after mate, or while the pieces are being put away."""
        if self.clock is None:
            return
        if not (search.stop or closed):
            self._stopped_ms = None
        elif self._stopped_ms is None:
            self._stopped_ms = ms
        if self._mated[0] is not line:
            self._mated = line, bool(line.depth and endings.automatic_ending(line))
        over_ms = line.done_ms if self._mated[1] else self._stopped_ms
        self.clock.follow(line, search.leader.rewinds, self.unwatched, ms, over_ms)

    def flagged_after(self, line: Ply) -> Ply | None:
        """The last ply that was made in time."""
        if not (self.clock and self.clock.flag):
            return None
        while line.parent and line.done_ms > self.clock.flag.turn_ms:
            line = line.parent
        return line

    def ending(self, line: Ply) -> Ending | None:
        if not (self.clock and self.clock.flag and (ply := self.flagged_after(line))):
            return None
        return endings.forfeit(ply.position.board, self.clock.flag.side, "flag fall")
