"""`boardctl run`"""

import logging
from contextlib import ExitStack

from boardctl.cli.options import (
    WAYS_ON,
    ConfigOption,
    DataOption,
    PortOption,
    data_folder,
    load_config,
    log_to_stderr,
    run_loop,
)
from boardctl.errors import BoardctlError

log = logging.getLogger(__name__)


def run(config: ConfigOption = None, data: DataOption = None, port: PortOption = None) -> None:
    """Record games on the configured board, and serve the page."""
    from boardctl import service
    from boardctl.controller import open_controller
    from boardctl.hardware.faults import HardwareError
    from boardctl.live import LiveLoop
    from boardctl.web import server

    board = load_config(config).on_port(port)
    log_to_stderr(logging.INFO)
    with ExitStack() as stack:
        try:
            loop = LiveLoop(stack.enter_context(open_controller(board, data_folder(data))))
        except HardwareError as error:
            raise BoardctlError(f"{error}\n{WAYS_ON}") from None
        log.info("Recording in %s.", data_folder(data))
        if board.web.listen != "off":
            try:
                log.info(
                    "The page is at %s", stack.enter_context(server.serving(loop, board, server.listen(board.web)))
                )
            except BoardctlError as error:
                log.warning("%s Recording goes on without it.", error)
        loop.controller.listeners.append(service.Watchdog(loop.controller).check)
        run_loop(loop)
        service.notify("STOPPING=1")
