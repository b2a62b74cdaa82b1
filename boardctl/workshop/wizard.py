"""The steps of `boardctl setup`."""

from __future__ import annotations

from contextlib import ExitStack

import chess

from boardctl.config.chips import i2c_device
from boardctl.config.leds import LedsConfig
from boardctl.config.sensors import SensorsConfig
from boardctl.errors import BoardctlError
from boardctl.hardware.board import open_wiring
from boardctl.hardware.buses import Buses
from boardctl.hardware.faults import HardwareError
from boardctl.hardware.sensors import Sensors
from boardctl.workshop import survey as surveys
from boardctl.workshop.guide import Guide, agrees
from boardctl.workshop.led_walk import learn_leds
from boardctl.workshop.sensor_walk import SensorWalk


def learn_board(guide: Guide, bus: int | str, ports: list[str]) -> tuple[SensorsConfig, LedsConfig | None]:
    with ExitStack() as stack:
        buses = Buses(stack, i2c_device(bus))
        survey = _survey(guide, buses, bus, ports)
        walk = SensorWalk(guide, survey)
        wiring = survey.config(walk.run())
        if walk.dead:
            names = ", ".join(map(chess.square_name, sorted(walk.dead)))
            guide.say(
                f"Nothing was sensed on {names}. Games are followed around that; after mending it, run setup again."
            )
        sensors = Sensors(open_wiring(buses, wiring), wiring.squares)
        while True:
            try:
                return wiring, learn_leds(guide, buses, sensors.read, {chip.address for chip in wiring.chips})
            except BoardctlError as error:
                guide.say(str(error))  # the walk over the sensors must not be lost to a fault of the LEDs
                if not agrees(guide, "Try the LEDs again? If not, the config is written without them.", default=False):
                    return wiring, None


def _survey(guide: Guide, buses: Buses, bus: int | str, ports: list[str]) -> surveys.Survey:
    try:
        found, problem = (
            surveys.find_expanders(buses),
            f"No expander answers on {i2c_device(bus)}; check power, SDA and SCL.",
        )
    except HardwareError as error:
        found, problem = [], str(error)
    if not found and not ports:
        raise BoardctlError(f"{problem}\nNo Arduino is plugged in either. `boardctl setup --mock` needs no board.")
    guide.say(f"Found: {', '.join([*(f'a chip at {address:#x}' for address in found), *ports])}.")
    choices = ["direct", "matrix"] * bool(found) + ["firmware"] * bool(ports)
    likely = "firmware" if not found else "direct" if len(found) > 2 else "matrix"
    question = "Is each sensor wired direct to a pin, in a matrix on these chips, or to an Arduino with the firmware?"
    wiring = guide.ask(question, likely, choices) if found else likely
    chips = [] if wiring == "firmware" else surveys.ask_for_chips(guide, found, "sensors")
    if wiring == "firmware":
        buses.port = guide.ask("Which port?", ports[0], ports) if ports[1:] else ports[0]
    guide.ask("Take every piece off the board, then press Enter.", "done")
    if wiring == "firmware":
        return surveys.FirmwareSurvey(buses, bus)
    return (surveys.DirectSurvey if wiring == "direct" else surveys.MatrixSurvey)(buses, bus, chips)
