"""`boardctl convert`"""

import re
import sys
from pathlib import Path

import click

from boardctl.cli import reading
from boardctl.errors import BoardctlError
from boardctl.notation.writer import check_style, write_game


@click.command()
@reading.source
@click.option("--to", default="pgn", metavar="STYLE", help=f"pgn (the default), {reading.STYLES_HELP}, fen or words.")
@reading.lang
@click.option("--after", metavar="MOVE", help="For fen: after this move, as 12w or 12b.")
def convert(source: Path, to: str, lang: str | None, after: str | None) -> None:
    """Turn games in any notation into any other. FILE may be -, for standard input."""
    check_style(to, lang)
    if after is not None and (to != "fen" or not re.fullmatch(r"\d{1,5}[wb]?", after)):
        raise BoardctlError("--after goes with --to fen, and takes a move such as 12w or 12b; 0 is the start.")
    reader = reading.Reader(source, lang)
    for game in reader.games():
        if after is not None:
            plies = max(0, 2 * int(after.rstrip("wb")) - after.endswith("w") - game.start.ply())
            if plies > len(game.moves):
                reader.report(f"Game {reader.count} ends before move {after}.")
                continue
            del game.moves[plies:]
        sys.stdout.write(write_game(game, to, lang))
    sys.exit(reader.failed)
