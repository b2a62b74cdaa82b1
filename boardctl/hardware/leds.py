"""Lights squares with the 9 x 9 LEDs at their corners."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from boardctl.config import LedsConfig
from boardctl.hardware.faults import HardwareError
from boardctl.hardware.ws2812b import Colour, Ws2812b

LED_COUNT = 81
OFF: Colour = (0, 0, 0)


def strip_index(row: int, column: int, path: str) -> int:
    return 9 * row + (8 - column if path == "serpentine" and row % 2 else column)


def corners(square: int, path: str) -> list[int]:
    rank, file = divmod(square, 8)
    return [strip_index(row, column, path) for row in (rank, rank + 1) for column in (file, file + 1)]


class CornerLeds:
    def __init__(self, config: LedsConfig) -> None:
        self.brightness = config.brightness
        self._strip = Ws2812b(config)
        self._corners = [corners(square, config.path) for square in range(64)]

    def show(self, squares: Sequence[tuple[int, Colour]]) -> None:
        """Where squares share a corner, the later one has it."""
        colours = [OFF] * LED_COUNT
        for square, (red, green, blue) in squares:
            dimmed = (round(red * self.brightness), round(green * self.brightness), round(blue * self.brightness))
            for index in self._corners[square]:
                colours[index] = dimmed
        self._strip.show(colours)

    def close(self) -> None:
        with suppress(HardwareError):
            self.show([])
        self._strip.close()
