"""The sensors and wires between the magnets and the expanders' pins."""

from __future__ import annotations

from functools import partial

from boardctl.config.sensors import SensorsConfig
from boardctl.hardware.wirings import mask_of
from boardctl.mock.expanders import EXPANDERS, Mcp23017Chip

_OUTPUT_ONLY_PINS = 0x8080


class Circuit:
    def __init__(self, config: SensorsConfig) -> None:
        self.diodes = True
        self.chips = {chip.address: EXPANDERS[chip.type]() for chip in config.chips}
        self._config, self._squares = config, config.squares
        self._used = mask_of(bit for bit, square in enumerate(self._squares) if square is not None)
        self._lines = config.lines if config.wiring == "matrix" else None
        self._closed = 0
        self._firsts, first = [], 0
        for chip in self.chips.values():
            chip.outside = partial(self._held, first)
            self._firsts.append((chip, first))
            first += chip.width

    def sense(self, magnets: int) -> None:
        closed = mask_of(
            bit for bit, square in enumerate(self._squares) if square is not None and magnets >> square & 1
        )
        for chip, first in self._firsts if not self._lines else ():
            if isinstance(chip, Mcp23017Chip) and (closed ^ self._closed) >> first & _OUTPUT_ONLY_PINS:
                chip.garbled_reads += 1  # rare on a real chip, and here every time
        self._closed = closed

    def firmware_scan(self, reverse: bool) -> int:
        backwards = reverse != self._config.reversed
        rows = (self._reached(1 << line + 8 * backwards) >> 8 * (not backwards) & 0xFF for line in range(8))
        return int.from_bytes(bytes(rows), "little")

    def _held(self, first: int) -> tuple[int, int]:
        """Active-low sensors rely on the chip's pull-ups; active-high ones have pull-downs of their own."""
        active, used = self._closed, self._used
        if self._lines:
            pins = [*self._lines[0], *self._lines[1]]
            driven = sum(chip.driven[self._config.active == "high"] << at for chip, at in self._firsts)
            reached = self._reached(mask_of(line for line, pin in enumerate(pins) if driven >> pin & 1))
            active, used = mask_of(pin for line, pin in enumerate(pins) if reached >> line & 1), mask_of(self._lines[1])
        low, high = (active, 0) if self._config.active == "low" else (used & ~active, active)
        return low >> first & 0xFFFF, high >> first & 0xFFFF

    def _reached(self, lines: int) -> int:
        """The lines that follow these: bits 0 to 7 are drive lines and 8 to 15 sense lines."""
        rows = self._closed.to_bytes(8, "little")
        while True:
            before = lines
            for drive, senses in enumerate(rows):
                if lines >> drive & 1:
                    lines |= senses << 8
                elif not self.diodes and lines >> 8 & senses:
                    lines |= 1 << drive
            if self.diodes or lines == before:
                return lines
