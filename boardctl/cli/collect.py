"""`boardctl collect`"""

import logging
from pathlib import Path
from typing import Annotated, Literal

import typer

from boardctl.cli import options, ways

log = logging.getLogger(__name__)


def collect(
    boards: Annotated[
        list[str],
        typer.Argument(
            metavar="BOARD...", help="Addresses; the first time, as `boardctl pair --role collector` gives."
        ),
    ],
    out: Annotated[
        Path | None, typer.Option("--out", "-o", metavar="FILE", help="The live PGN; round-DATE.pgn by default.")
    ] = None,
    number: Annotated[str, typer.Option("--round", metavar="N", help="Only games with this Round tag.")] = "",
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="For its URL; 0 picks a free one.")] = 8065,
    listen: Annotated[Literal["loopback", "network", "off"], typer.Option(help="Who can read that URL.")] = "loopback",
    broadcast: ways.Broadcast = None,
    config: options.ConfigOption = None,
    data: options.DataOption = None,
) -> None:
    """Follow several boards, and keep today's games as one live PGN."""
    import asyncio
    import datetime
    import re
    import signal
    from contextlib import AsyncExitStack, aclosing

    from boardctl.config import WebConfig
    from boardctl.links.collector import Address, Collector
    from boardctl.links.lichess import broadcast as broadcasting
    from boardctl.links.lichess import token
    from boardctl.links.lichess.api import Api
    from boardctl.seat import first_of
    from boardctl.web import address, round

    lichess, folder = (
        ways.with_links(options.load_without_hardware(config), broadcast, None).lichess,
        options.data_folder(data),
    )
    out = out or Path("-".join(["round", str(datetime.date.today()), *re.findall(r"\w+", number)]) + ".pgn")
    collector = Collector([Address.parse(board) for board in boards], out, number, folder)
    if lichess.broadcast:
        token.read(folder)  # so that a missing one is named at once
    options.log_to_stderr(logging.INFO)
    web = WebConfig(listen=listen, port=port)
    listener = address.listen(web) if listen != "off" else None
    at = f", and at {address.page_url(web, listener.getsockname()[1])}round.pgn" if listener else ""
    print(f"The round is in {out}{at}  (Ctrl-C stops it)", flush=True)
    said = ""

    def report(trouble: str) -> None:
        nonlocal said
        if trouble != said:
            log.warning("%s", trouble or "The broadcast is up to date.")
        said = trouble

    async def games() -> dict[str, str]:
        return collector.games

    async def until_stopped() -> None:
        stopped = asyncio.Event()
        for signal_number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(signal_number, stopped.set)
        await stopped.wait()

    async def run() -> None:
        async with AsyncExitStack() as stack:
            jobs = [until_stopped(), collector.run()]
            if listener:
                jobs.append(round.serve(listener, lambda: collector.text, public=listen == "network"))
            if lichess.broadcast:
                api = await stack.enter_async_context(aclosing(Api(lichess.url, folder)))
                jobs.append(broadcasting.run(api, lichess.round_id, games, report))
            await first_of(*jobs)

    asyncio.run(run())
