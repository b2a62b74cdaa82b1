"""`boardctl pair`"""

from typing import Annotated, Literal

import typer

from boardctl.cli.options import ConfigOption, DataOption, PortOption, data_folder, load_config, load_without_hardware
from boardctl.errors import BoardctlError


def pair(
    role: Annotated[
        Literal["player", "arbiter", "spectator", "collector"], typer.Option(help="What the device may do.")
    ] = "player",
    show_all: Annotated[bool, typer.Option("--list", help="List the paired devices instead.")] = False,
    revoke: Annotated[str | None, typer.Option(metavar="ID", help="Unpair a device instead.")] = None,
    config: ConfigOption = None,
    data: DataOption = None,
    port: PortOption = None,
) -> None:
    """Show a code and a QR code that let one phone use the page."""
    import segno

    from boardctl.web.address import page_url
    from boardctl.web.devices import CODE_SECONDS, Devices

    devices = Devices(data_folder(data))
    if revoke is not None:
        devices.revoke(revoke)
    elif show_all:
        for device in devices.all():
            print(f"{device.id}  {device.role:9}  {device.paired}  {device.name}")
    else:
        web = (load_without_hardware if config else load_config)(config).on_port(port).web
        if web.listen != "network":
            raise BoardctlError(
                'The page is not open to the network; set listen = "network" under [web] in the config.'
            )
        code, url = devices.new_code(role), page_url(web, web.port)
        if role == "collector":
            print(f"Within {CODE_SECONDS // 60} minutes, give `boardctl collect` this address:\n{url}#pair/{code}")
            return
        segno.make(f"{url}#pair/{code}", micro=False).terminal(compact=True)
        print(
            f"Scan this, or open {url} and type {code[:4]} {code[4:]}. "
            f"It works once, within {CODE_SECONDS // 60} minutes."
        )
