"""The emulated electronics of a configured board, put in place beneath the real drivers."""

from __future__ import annotations

import errno
import os
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace
from typing import Any

import serial
from msgspec.structs import replace
from smbus2 import smbus2

from boardctl.config import Config
from boardctl.config.leds import LedsConfig
from boardctl.hardware.leds.colour import Colour
from boardctl.mock import displays
from boardctl.mock.arduino import Arduino, SerialPort
from boardctl.mock.circuit import Circuit
from boardctl.mock.expanders import EXPANDERS
from boardctl.mock.i2c import I2cBus
from boardctl.mock.strip import Strip

_SpiPart = Strip | displays.Max7219Chain | displays.ShiftRegisterChain
Display = _SpiPart | displays.Ht16k33Chip | displays.PinLeds | Arduino


class Electronics:
    def __init__(self, config: Config) -> None:
        self.config = config
        self.circuit = Circuit(config.sensors)
        self.chips = self.circuit.chips
        """The sensors' expanders, by address."""
        self.bus = I2cBus(dict(self.chips))
        self.arduino = Arduino(self.circuit.firmware_scan)
        self.display = self._make_display(config.leds) if config.leds else None
        self.on_spi: Callable[[], None] = lambda: None
        """Called before each SPI write. It may raise `OSError`."""
        self.pins: Any = None
        """gpiozero's `MockFactory`, if the config has buttons or a buzzer."""
        self._all_chips = dict(self.bus.chips)
        self._leds = config.leds.by_square if config.leds else []
        self._magnets = 0

    @property
    def magnets(self) -> int:
        """The squares with a magnet over the sensor, bit 0 for a1."""
        return self._magnets

    @magnets.setter
    def magnets(self, occupied: int) -> None:
        self._magnets = occupied
        self.circuit.sense(occupied)

    @property
    def colours(self) -> list[Colour]:
        """What each LED shows, by its number."""
        return self.display.colours if self.display else []

    @property
    def lit(self) -> list[int]:
        """The squares whose LEDs are all on."""
        colours = self.colours
        return [square for square, leds in enumerate(self._leds) if leds and all(any(colours[led]) for led in leds)]

    def unplug(self) -> None:
        self.bus.chips.clear()
        self.arduino.plugged_in = False
        self.arduino.connection += 1

    def plug_in(self) -> None:
        self.brown_out()
        self.bus.chips.update(self._all_chips)
        self.arduino.plugged_in = True

    def brown_out(self) -> None:
        """Every chip forgets what it was told."""
        for part in (*self.chips.values(), self.arduino, self.display):
            if part:
                part.power_on()

    def _make_display(self, leds: LedsConfig) -> Display:
        match leds.type:
            case "ws2812b":
                return Strip(leds.count)
            case "firmware":
                return self.arduino
            case "max7219":
                return displays.Max7219Chain(-(-leds.count // 64))
            case "74hc595":
                return displays.ShiftRegisterChain(-(-leds.count // 8), leds.active == "low")
            case "ht16k33":
                chip = self.bus.chips[leds.address] = displays.Ht16k33Chip()
                return chip
            case "expanders":
                chips = {chip.address: EXPANDERS[chip.type]() for chip in leds.chips}
                self.bus.chips.update(chips)
                return displays.PinLeds(list(chips.values()), leds.active == "low")


class _SpiDev:
    """Stands in for `spidev.SpiDev`."""

    def __init__(self, electronics: Electronics) -> None:
        self.mode, self.max_speed_hz = 0, 125_000_000
        self._electronics, self._open = electronics, False

    def open(self, bus: int, device: int) -> None:
        leds = self._electronics.config.leds
        if bus != (leds.spi_bus if leds else 0):
            raise OSError(errno.ENOENT, os.strerror(errno.ENOENT))
        self._open = True

    def writebytes2(self, data: bytes) -> None:
        if not self._open:
            raise OSError(errno.EBADF, os.strerror(errno.EBADF))
        self._electronics.on_spi()
        if isinstance(self._electronics.display, _SpiPart):
            self._electronics.display.receive(bytes(data), self.max_speed_hz)

    def close(self) -> None:
        self._open = False


@contextmanager
def emulate(config: Config) -> Iterator[Electronics]:
    """While this is open, the drivers reach emulated parts. Give them `electronics.config`."""
    with ExitStack() as stack:
        device = stack.enter_context(tempfile.NamedTemporaryFile(prefix="boardctl-i2c-"))
        electronics = Electronics(replace(config, sensors=replace(config.sensors, bus=device.name)))
        stack.enter_context(_replaced(vars(smbus2), "ioctl", electronics.bus.ioctl))
        stack.enter_context(_replaced(sys.modules, "spidev", SimpleNamespace(SpiDev=lambda: _SpiDev(electronics))))
        stack.enter_context(_replaced(vars(serial), "Serial", lambda *_, **__: SerialPort(electronics.arduino)))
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
