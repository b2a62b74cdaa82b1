"""`boardctl convert` and `boardctl scoresheet`"""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from boardctl.errors import BoardctlError

if TYPE_CHECKING:
    from boardctl.notation import Game

MAX_PRINTED_GAMES = 500
_PROGRESS_FROM_BYTES = 500_000

Source = Annotated[
    Path, typer.Argument(metavar="FILE", help="Games in any notation; - is standard input.", allow_dash=True)
]
Lang = Annotated[str | None, typer.Option(metavar="CODE", help="Piece letters: en, de, fr, es, it, nl, ru, pt or pl.")]
_STYLES = "san, fide, short, long, figurine, descriptive, uci"


def convert(
    source: Source,
    to: Annotated[str, typer.Option(metavar="STYLE", help=f"pgn, {_STYLES}, fen or words.")] = "pgn",
    lang: Lang = None,
    after: Annotated[str | None, typer.Option(metavar="MOVE", help="For fen: after this move, as 12w or 12b.")] = None,
) -> None:
    """Turn any notation into any other."""
    from boardctl.notation.writer import check_style, write_game

    check_style(to, lang)
    if after is not None and (to != "fen" or not re.fullmatch(r"\d{1,5}[wb]?", after)):
        raise BoardctlError("--after goes with --to fen, and takes a move such as 12w or 12b; 0 is the start.")
    reader = _Reader(source, lang)
    for game in reader.games():
        if after is not None:
            plies = max(0, 2 * int(after.rstrip("wb")) - after.endswith("w") - game.start.ply())
            if plies > len(game.moves):
                reader.report(f"Game {reader.count} ends before move {after}.")
                continue
            del game.moves[plies:]
        sys.stdout.write(write_game(game, to, lang))
    raise typer.Exit(int(reader.failed))


def scoresheet(
    source: Source,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="OUT.pdf")],
    to: Annotated[str, typer.Option(metavar="STYLE", help=f"{_STYLES} or words.")] = "san",
    lang: Lang = None,
    paper: Literal["a4", "letter"] = "a4",
) -> None:
    """Print each game as a tournament scoresheet."""
    from itertools import islice

    from boardctl.notation.writer import check_style
    from boardctl.recorder.printing import scoresheet_pdf

    check_style(to, lang)
    if output.exists() and source.exists() and output.samefile(source):
        raise BoardctlError(f"{output} is the file to be read; choose another for the PDF.")
    reader = _Reader(source, lang)
    games = list(islice(reader.games(), MAX_PRINTED_GAMES + 1))
    if len(games) > MAX_PRINTED_GAMES:
        raise BoardctlError(f"{source} has over {MAX_PRINTED_GAMES} games; print them in parts.")
    if games:
        output.write_bytes(scoresheet_pdf(games, to, lang, paper))
    raise typer.Exit(int(reader.failed))


class _Reader:
    """Gives the games that can be read, and reports the others."""

    def __init__(self, source: Path, lang: str | None) -> None:
        self.count, self.failed = 0, False
        self._source, self._lang = source, lang
        self._name = "Standard input" if str(source) == "-" else str(source)

    def report(self, problem: object) -> None:
        self.failed = True
        print(f"{self._name}: {problem}", file=sys.stderr)

    def games(self) -> Iterator[Game]:
        from boardctl import files
        from boardctl.notation import NotationError, read_each

        with ExitStack() as stack:
            file = stack.enter_context(files.open_seekable(self._source))
            text, size = files.as_text(file, self._name), files.size_of(file)
            progress = None
            # On the terminal that shows the games, a bar would only garble them.
            if size > _PROGRESS_FROM_BYTES and sys.stderr.isatty() and not sys.stdout.isatty():
                progress = stack.enter_context(typer.progressbar(length=size, file=sys.stderr))
            try:
                for game in read_each(files.lines_of(text, self._name), self._lang):
                    self.count += 1
                    if progress:
                        progress.update(file.tell() - progress.pos)
                    if isinstance(game, NotationError):
                        self.report(game)
                    else:
                        yield game
            except NotationError as error:
                self.report(error)
