"""Opens all the hardware that a config describes."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass

from boardctl.config import Config
from boardctl.config.sensors import SensorsConfig
from boardctl.hardware.buses import Buses
from boardctl.hardware.gpio import Gpio
from boardctl.hardware.leds import Leds
from boardctl.hardware.scanner import Scanner
from boardctl.hardware.sensors import Sensors
from boardctl.hardware.wirings import Direct, Matrix, Wiring, mask_of


@dataclass(frozen=True)
class Hardware:
    scanner: Scanner
    leds: Leds | None
    gpio: Gpio | None


def open_wiring(buses: Buses, config: SensorsConfig, *, backwards: bool = False) -> Wiring:
    """`backwards` drives a matrix's sense lines, against its diodes."""
    if config.wiring == "firmware":
        from boardctl.hardware.firmware import FirmwareMatrix

        return FirmwareMatrix(buses.firmware, config.reversed != backwards)
    if config.wiring == "matrix":
        drives, senses = config.lines[::-1] if backwards else config.lines
        return Matrix(buses.i2c, config.chips, drives, senses, config.active)
    used = mask_of(pin for pin, square in enumerate(config.squares) if square is not None)
    return Direct(buses.i2c, config.chips, used, config.active)


@contextmanager
def open_hardware(config: Config) -> Iterator[Hardware]:
    with ExitStack() as stack:
        buses = Buses(stack, config.sensors.device, config.sensors.port)
        sensors = Sensors(open_wiring(buses, config.sensors), config.sensors.squares)
        sensors.read()  # so that a missing chip is named at once
        leds = stack.enter_context(closing(Leds(buses, config.leds))) if config.leds else None
        uses_gpio = config.buttons or config.buzzer
        gpio = stack.enter_context(closing(Gpio(config.buttons, config.buzzer))) if uses_gpio else None
        yield Hardware(Scanner(sensors), leds, gpio)
