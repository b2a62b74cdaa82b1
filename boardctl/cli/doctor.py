"""`boardctl doctor`"""

import sys
from contextlib import ExitStack
from typing import Annotated

import typer

from boardctl.cli.options import ConfigOption, DataOption, load_config, refuse_while_running


def doctor(
    quick: Annotated[bool, typer.Option("--quick", help="Only the checks that need nobody at the board.")] = False,
    lights_off: Annotated[bool, typer.Option("--lights-off", help="Only turn the LEDs off, as after a crash.")] = False,
    config: ConfigOption = None,
    data: DataOption = None,
) -> None:
    """Find faults in the wiring, and say how to cure them."""
    from boardctl.cli.terminal import TerminalGuide
    from boardctl.hardware.buses import Buses
    from boardctl.hardware.leds import Leds
    from boardctl.workshop.doctor import Doctor

    board, guide = load_config(config), TerminalGuide()
    refuse_while_running(data)
    if lights_off:
        with ExitStack() as stack:
            if board.leds:
                Leds(Buses(stack, board.sensors.device, board.sensors.port), board.leds).show([])
        return
    faults = list(dict.fromkeys(Doctor(guide, board, thorough=sys.stdin.isatty() and not quick).examine()))
    for fault in faults:
        print(f"Fault: {fault}", file=sys.stderr)
    if not faults:
        guide.say("No fault found.")
    raise typer.Exit(1 if faults else 0)
