"""Opens all the hardware that a config describes."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass

from boardctl.config import Config
from boardctl.hardware.gpio import Gpio
from boardctl.hardware.leds import CornerLeds
from boardctl.hardware.scanner import Scanner
from boardctl.hardware.sensors import SensorBank


@dataclass(frozen=True)
class Hardware:
    scanner: Scanner
    leds: CornerLeds | None
    gpio: Gpio | None


@contextmanager
def open_hardware(config: Config) -> Iterator[Hardware]:
    with ExitStack() as stack:
        sensors = stack.enter_context(closing(SensorBank(config.sensors)))
        sensors.read()  # so that a missing chip is named at once
        leds = stack.enter_context(closing(CornerLeds(config.leds))) if config.leds else None
        uses_gpio = config.buttons or config.buzzer
        gpio = stack.enter_context(closing(Gpio(config.buttons, config.buzzer))) if uses_gpio else None
        yield Hardware(Scanner(sensors), leds, gpio)
