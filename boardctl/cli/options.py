"""What several commands share."""

from __future__ import annotations

import logging
import signal
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from boardctl.live import Loop

DataOption = Annotated[Path | None, typer.Option(metavar="DIR", help="The folder of games and journals.")]
ConfigOption = Annotated[Path | None, typer.Option(metavar="FILE", help="The board's TOML config.")]
PortOption = Annotated[
    int | None, typer.Option(min=0, max=65535, metavar="N", help="For the page; 0 picks a free one.")
]


def data_folder(chosen: Path | None) -> Path:
    import platformdirs

    return chosen or platformdirs.user_data_path("boardctl")


def demo_folder() -> Path:
    """Apart from the real games, so that a demo never mixes with them or closes one."""
    return data_folder(None) / "demo"


def config_file(chosen: Path | None) -> Path:
    import platformdirs

    return chosen or platformdirs.user_config_path("boardctl") / "config.toml"


def log_to_stderr(level: int) -> None:
    logging.basicConfig(format="%(message)s")
    logging.getLogger("boardctl").setLevel(level)


def run_loop(loop: Loop) -> None:
    """Until it ends or is told to: either way, the game is written and the lights go out."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.stop())
    loop.run()
