"""The `boardctl` command. Each command imports what it needs when called: start-up is slow on a Pi Zero."""

import sys

import typer

from boardctl.cli import collect, convert, demo, doctor, games, lichess, pair, replay, run, setup
from boardctl.errors import BoardctlError

app = typer.Typer(
    help="A controller for home-built sensor chessboards.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
app.command()(run.run)
app.command()(demo.demo)
app.command()(setup.setup)
app.command()(doctor.doctor)
app.command()(replay.replay)
app.command()(convert.convert)
app.command()(convert.scoresheet)
app.command()(pair.pair)
app.command()(collect.collect)
app.command()(lichess.lichess)
app.add_typer(games.app, name="games")


def main() -> None:
    try:
        app(prog_name="boardctl")
    except BoardctlError as error:
        sys.exit(str(error))
    except OSError as error:
        sys.exit(f"{error.filename}: {error.strerror}." if error.filename else f"{error}.")
