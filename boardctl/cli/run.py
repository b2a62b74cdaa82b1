"""`boardctl run`"""

import logging
from contextlib import ExitStack

from boardctl.cli.options import ConfigOption, DataOption, PortOption, config_file, data_folder, log_to_stderr, run_loop
from boardctl.errors import BoardctlError

log = logging.getLogger(__name__)

_WAYS_ON = (
    "`boardctl demo` needs no board. To describe yours, see docs/config.md (`boardctl setup`, to learn it, is to come)."
)


def run(config: ConfigOption = None, data: DataOption = None, port: PortOption = None) -> None:
    """Record games on the configured board, and serve the page."""
    from boardctl import config as configs
    from boardctl.controller import open_controller
    from boardctl.hardware.faults import HardwareError
    from boardctl.live import LiveLoop
    from boardctl.web import server

    path = config_file(config)
    if not path.exists():
        raise BoardctlError(f"There is no config at {path}.\n{_WAYS_ON}")
    board = configs.load(path).on_port(port)
    log_to_stderr(logging.INFO)
    with ExitStack() as stack:
        try:
            loop = LiveLoop(stack.enter_context(open_controller(board, data_folder(data))))
        except HardwareError as error:
            raise BoardctlError(f"{error}\n{_WAYS_ON}") from None
        log.info("Recording in %s.", data_folder(data))
        if board.web.listen != "off":
            try:
                log.info(
                    "The page is at %s", stack.enter_context(server.serving(loop, board, server.listen(board.web)))
                )
            except BoardctlError as error:
                log.warning("%s Recording goes on without it.", error)
        run_loop(loop)
