"""`boardctl games`"""

from __future__ import annotations

import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from boardctl.cli.options import DataOption, data_folder, demo_folder
from boardctl.errors import BoardctlError

if TYPE_CHECKING:
    from boardctl.recorder.library import Library

app = typer.Typer(help="List, show, export and mend recorded games.", rich_markup_mode=None)

Number = Annotated[int, typer.Argument(help="The game's number in the list.")]


class Result(StrEnum):
    WHITE = "1-0"
    BLACK = "0-1"
    DRAW = "1/2-1/2"
    UNKNOWN = "*"


def _library(context: typer.Context, data: Path | None) -> Library:
    from boardctl.recorder.folder import DataFolder
    from boardctl.recorder.library import Library

    chosen = data or context.obj
    if chosen and not chosen.is_dir():
        raise BoardctlError(f"There is no folder {chosen}.")
    return Library(DataFolder(data_folder(chosen)))


@app.callback(invoke_without_command=True)
def games(context: typer.Context, data: DataOption = None) -> None:
    context.obj = data
    if context.invoked_subcommand is None:
        list_games(context)


@app.command("list")
def list_games(
    context: typer.Context,
    words: Annotated[
        list[str] | None, typer.Argument(help="Only games with these in their names, date or event.")
    ] = None,
    data: DataOption = None,
) -> None:
    """List the games, oldest first. This is the default."""
    from boardctl.recorder.pgn import one_line

    library = _library(context, data)
    found = library.search(" ".join(words or []))
    for game in reversed(found):
        remarks = ["on the board"] * game.open + ["needs a result"] * game.needs_result
        remarks += [f"{game.uncertain} uncertain"] * bool(game.uncertain)
        names = one_line(f"{game.white} - {game.black}")
        print(
            f"{game.number:5}  {one_line(game.date):10}  {names:40}  "
            f"{one_line(game.result):7}  {', '.join(remarks)}".rstrip()
        )
    if not found:
        hint = f" The demo's are listed by `boardctl games --data {demo_folder()}`." if demo_folder().is_dir() else ""
        print(f"No {'such ' if words else ''}games in {library.folder.path}.{'' if words else hint}", file=sys.stderr)


@app.command()
def show(context: typer.Context, number: Number, data: DataOption = None) -> None:
    """Print a game's PGN."""
    sys.stdout.write(_library(context, data).text(number))


@app.command()
def export(
    context: typer.Context,
    numbers: Annotated[list[int] | None, typer.Argument(help="Which games; by default all.")] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", metavar="FILE", help="Instead of printing.")] = None,
    data: DataOption = None,
) -> None:
    """Join games into one PGN."""
    library = _library(context, data)
    texts = [library.text(number) for number in numbers] if numbers else library.all_texts()
    if output is None:
        sys.stdout.writelines(texts)
    elif output.resolve().parent == library.folder.games.resolve():
        raise BoardctlError(f"{output} is among the recorded games; export to another folder.")
    else:
        with output.open("w", encoding="utf-8") as file:
            file.writelines(texts)


@app.command()
def edit(
    context: typer.Context,
    number: Number,
    white: str | None = None,
    black: str | None = None,
    event: str | None = None,
    result: Result | None = None,
    data: DataOption = None,
) -> None:
    """Set the names, event or result of a closed game."""
    tags = {name: value for name, value in (("White", white), ("Black", black), ("Event", event)) if value is not None}
    _library(context, data).amend(number, tags, result and result.value)
