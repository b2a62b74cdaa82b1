"""The flags that `run` and `demo` share, for choosing how to play."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from boardctl.errors import BoardctlError

if TYPE_CHECKING:
    from boardctl.config import Config
    from boardctl.controller import Controller
    from boardctl.game.commands import Command

Clock = Annotated[
    str | None, typer.Option(metavar="CONTROL", help="Minutes and seconds: 15, 5+3, 25d5, 40/90+30,30+30, or off.")
]
ClockButtons = Annotated[bool, typer.Option("--clock-buttons", help="Buttons switch that clock, not the moves.")]
Engine = Annotated[Literal["white", "black", "off"] | None, typer.Option(help="The side that the engine plays.")]
Level = Annotated[int | None, typer.Option(min=1, max=8, metavar="N", help="Its strength; 1 suits a child.")]
Start = Annotated[
    str | None, typer.Option("--start", metavar="POSITION", help="A FEN, a Chess960 number, random or usual.")
]
Study = Annotated[Path | None, typer.Option(metavar="FILE", help="The lights walk through its first game.")]
Name = Annotated[str | None, typer.Option(metavar="TEXT", help="The board's name, for tags and file names.")]
Pairings = Annotated[Path | None, typer.Option(metavar="FILE", help="A CSV table of who plays the next games.")]
Lichess = Annotated[bool | None, typer.Option("--lichess/--no-lichess", help="Play your Lichess games on the board.")]
Broadcast = Annotated[str | None, typer.Option(metavar="ROUND", help="Push the games to this Lichess broadcast round.")]
DgtPort = Annotated[Path | None, typer.Option(metavar="PATH", help="Be a DGT board on this serial port, or make one.")]

_MAX_STUDY_MEGABYTES = 10


def with_links(config: Config, broadcast: str | None, dgt_port: Path | None) -> Config:
    from msgspec.structs import replace

    from boardctl.config.links import DgtConfig, LichessConfig

    try:
        lichess = config.lichess if broadcast is None else LichessConfig(config.lichess.url, broadcast)
    except ValueError as error:
        raise BoardctlError(f"{error}, not {broadcast!r}.") from None
    return replace(config, lichess=lichess, dgt=DgtConfig(str(dgt_port)) if dgt_port else config.dgt)


@dataclass(frozen=True)
class WayFlags:
    """What is not given stays as it was last chosen."""

    clock: str | None
    clock_buttons: bool
    engine: Literal["white", "black", "off"] | None
    level: int | None
    start: str | None
    study: Path | None
    name: str | None
    pairings: Path | None
    lichess: bool | None

    def apply(self, controller: Controller) -> None:
        """Everything is read first, so that a mistake in one flag changes nothing."""
        from boardctl import files
        from boardctl.game import choosing

        said, ways = self._commands(controller), controller.session.ways
        name = controller.session.tags.get("Board", "") if self.name is None else self.name
        rows = self.pairings and choosing.pairings_from(files.read_text(self.pairings, files.MEGABYTE), name)
        for command in said:
            if command not in (ways.start, ways.clock, ways.partner):
                controller.say(controller.ms, command)
        if rows:
            controller.agenda.load(rows)
        if self.lichess is not None:
            controller.agenda.lichess = self.lichess
        controller.refresh()

    def _commands(self, controller: Controller) -> list[Command]:
        import secrets

        from boardctl import files
        from boardctl.game import choosing, commands
        from boardctl.game.ways import Ways

        if self.study and (self.start or self.engine in ("white", "black") or self.level):
            raise BoardctlError("A study has its own start and moves; leave out --start, --engine and --level.")
        if self.clock_buttons and self.clock in (None, "off"):
            raise BoardctlError("--clock-buttons goes with --clock.")
        choices: list[commands.Choice] = []
        if self.start is not None:
            choices.append(choosing.start_from(self.start, secrets.randbelow))
        if self.clock is not None:
            choices.append(commands.SetClock("" if self.clock == "off" else self.clock[:100], self.clock_buttons))
        partner = controller.session.ways.partner
        if self.study:
            choices.append(choosing.study_from(files.read_text(self.study, _MAX_STUDY_MEGABYTES * files.MEGABYTE)))
        elif self.engine == "off" or (self.start and not self.engine and isinstance(partner, commands.SetStudy)):
            choices.append(commands.TwoPlayers())
        elif self.engine or self.level:
            last = partner if isinstance(partner, commands.SetEngine) else commands.SetEngine()
            choices.append(commands.SetEngine(self.engine or last.side, self.level or last.level))
        for choice in choices:
            Ways().choose(choice, controller.session.settings)
        return [*choices, *([] if self.name is None else [commands.SetTags({"Board": self.name[:255]})])]
