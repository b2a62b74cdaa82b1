"""Where a server listens, and the address that reaches it."""

from __future__ import annotations

import os
import socket

from boardctl.config import WebConfig
from boardctl.errors import BoardctlError


def local_name() -> str:
    return f"{socket.gethostname().lower().partition('.')[0]}.local"


def page_url(config: WebConfig, port: int) -> str:
    return f"http://{local_name() if config.listen == 'network' else '127.0.0.1'}:{port}/"


def listen(config: WebConfig) -> socket.socket:
    try:
        if config.listen != "network":
            return socket.create_server(("127.0.0.1", config.port))
        if socket.has_dualstack_ipv6():  # a .local name resolves to both kinds of address
            return socket.create_server(("", config.port), family=socket.AF_INET6, dualstack_ipv6=True)
        return socket.create_server(("", config.port))
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        raise BoardctlError(
            f"Cannot serve the page on port {config.port}: {cause}; choose another with --port."
        ) from None
