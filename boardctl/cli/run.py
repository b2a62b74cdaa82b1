"""`boardctl run`"""

import logging
from contextlib import ExitStack

from boardctl.cli import options, ways
from boardctl.errors import BoardctlError

log = logging.getLogger(__name__)


def run(
    config: options.ConfigOption = None,
    data: options.DataOption = None,
    port: options.PortOption = None,
    clock: ways.Clock = None,
    clock_buttons: ways.ClockButtons = False,
    engine: ways.Engine = None,
    level: ways.Level = None,
    start: ways.Start = None,
    study: ways.Study = None,
    name: ways.Name = None,
    pairings: ways.Pairings = None,
    lichess: ways.Lichess = None,
    broadcast: ways.Broadcast = None,
    dgt_port: ways.DgtPort = None,
) -> None:
    """Record games on the configured board, and serve the page."""
    from boardctl import program, service
    from boardctl.controller import open_controller
    from boardctl.hardware.faults import HardwareError
    from boardctl.live import LiveLoop
    from boardctl.web import address

    board = ways.with_links(options.load_config(config).on_port(port), broadcast, dgt_port)
    flags = ways.WayFlags(clock, clock_buttons, engine, level, start, study, name, pairings, lichess)
    folder, listener = options.data_folder(data), None
    options.log_to_stderr(logging.INFO)
    with ExitStack() as stack:
        try:
            controller = stack.enter_context(open_controller(board, folder))
        except HardwareError as error:
            raise BoardctlError(f"{error}\n{options.WAYS_ON}") from None
        flags.apply(controller)
        log.info("Recording in %s.", folder)
        if board.web.listen != "off":
            try:
                listener = address.listen(board.web)
                log.info("The page is at %s", address.page_url(board.web, listener.getsockname()[1]))
            except BoardctlError as error:
                log.warning("%s Recording goes on without it.", error)
        loop = LiveLoop(controller)
        controller.listeners.append(service.Watchdog(controller).check)
        stack.enter_context(program.surrounded(loop, board, listener))
        options.run_loop(loop)
        service.notify("STOPPING=1")
