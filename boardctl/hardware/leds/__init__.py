"""Lights squares, on whatever LEDs the board has."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Protocol

from boardctl.config.leds import LedDriver, LedsConfig, LedType
from boardctl.hardware.buses import Buses
from boardctl.hardware.faults import HardwareError
from boardctl.hardware.leds import colour, mono
from boardctl.hardware.leds.colour import OFF, Colour


class Driver(Protocol):
    def write(self, colours: Sequence[Colour], brightness: float) -> None: ...


_DRIVERS: dict[LedType, Callable[[Buses, LedDriver, int], Driver]] = {
    "ws2812b": colour.Ws2812b,
    "firmware": colour.FirmwareStrip,
    "ht16k33": mono.Ht16k33,
    "max7219": mono.Max7219,
    "74hc595": mono.ShiftRegisters,
    "expanders": mono.ExpanderLeds,
}


def open_driver(buses: Buses, config: LedDriver, count: int) -> Driver:
    return _DRIVERS[config.type](buses, config, count)


class Leds:
    def __init__(self, buses: Buses, config: LedsConfig) -> None:
        self.brightness = config.brightness
        self._count, self._by_square = config.count, config.by_square
        self._driver = open_driver(buses, config, self._count)

    def show(self, squares: Sequence[tuple[int, Colour]]) -> None:
        """Where squares share a corner, the later one has it."""
        colours = [OFF] * self._count
        for square, shade in squares:
            for led in self._by_square[square]:
                colours[led] = shade
        self._driver.write(colours, self.brightness)

    def close(self) -> None:
        with suppress(HardwareError):
            self.show([])
