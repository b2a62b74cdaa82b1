"""The emulated electronics of a configured board, put in place beneath the real drivers."""

from __future__ import annotations

import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace
from typing import Any

from msgspec.structs import replace
from smbus2 import smbus2

from boardctl.config import Config
from boardctl.hardware.leds import LED_COUNT, corners
from boardctl.mock.i2c import I2cBus
from boardctl.mock.strip import SpiDev, Strip
from boardctl.mock.tca9555 import Tca9555Chip


class Electronics:
    def __init__(self, config: Config) -> None:
        self.config = config
        self.chips = {chip.address: Tca9555Chip() for chip in config.sensors.chips}
        self.bus = I2cBus(dict(self.chips))
        self.strip = Strip(LED_COUNT)
        self.pins: Any = None
        """gpiozero's `MockFactory`, if the config has buttons or a buzzer."""
        self._wiring = [(self.chips[chip.address], chip.pins) for chip in config.sensors.chips]
        self.magnets = 0

    @property
    def magnets(self) -> int:
        """The squares with a magnet over the sensor, bit 0 for a1."""
        return self._magnets

    @magnets.setter
    def magnets(self, occupied: int) -> None:
        self._magnets = occupied
        low = occupied if self.config.sensors.active == "low" else ~occupied
        for chip, squares in self._wiring:
            chip.driven_low = sum(1 << pin for pin, at in enumerate(squares) if at is not None and low >> at & 1)

    @property
    def lit(self) -> list[int]:
        """The squares with all four corners lit."""
        path = self.config.leds.path if self.config.leds else ""
        return [square for square in range(64) if all(any(self.strip.colours[led]) for led in corners(square, path))]


@contextmanager
def emulate(config: Config) -> Iterator[Electronics]:
    """While this is open, the drivers reach emulated parts. Give them `electronics.config`."""
    with ExitStack() as stack:
        device = stack.enter_context(tempfile.NamedTemporaryFile(prefix="boardctl-i2c-"))
        electronics = Electronics(replace(config, sensors=replace(config.sensors, bus=device.name)))
        spidev = SimpleNamespace(SpiDev=lambda: SpiDev(electronics.strip))
        stack.enter_context(_replaced(vars(smbus2), "ioctl", electronics.bus.ioctl))
        stack.enter_context(_replaced(sys.modules, "spidev", spidev))
        if config.buttons or config.buzzer:
            from gpiozero import Device
            from gpiozero.pins.mock import MockFactory, MockPWMPin

            stack.callback(setattr, Device, "pin_factory", Device.pin_factory)
            electronics.pins = Device.pin_factory = MockFactory(pin_class=MockPWMPin)
            stack.callback(electronics.pins.reset)
        yield electronics


@contextmanager
def _replaced(names: dict[str, Any], name: str, value: object) -> Iterator[None]:
    before = names.get(name)
    names[name] = value
    try:
        yield
    finally:
        if before is None:
            del names[name]
        else:
            names[name] = before
