"""Reads a wiring's raw bits: one for each pin, or for each crossing of a matrix. A 1 is a magnet."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Protocol

from boardctl.config.chips import ChipConfig, Level
from boardctl.hardware.expanders import Slot, open_expanders
from boardctl.hardware.i2c import I2c

_ALL = -1


class Wiring(Protocol):
    def configure(self) -> None: ...

    def is_configured(self) -> bool: ...

    def read(self) -> int: ...


def mask_of(bits: Iterable[int]) -> int:
    return sum(1 << bit for bit in bits)


class Direct:
    def __init__(self, bus: I2c, chips: Sequence[ChipConfig], used: int, active: Level) -> None:
        self._slots = [slot for slot in open_expanders(bus, chips, inputs=used) if slot.pins & used]
        self._used, self._idle = used, used if active == "low" else 0
        # The others power up just as they are needed.
        self._forgetful = any(chip.type == "mcp23017" for chip in chips)

    def configure(self) -> None:
        for chip, first, _ in self._slots:
            chip.configure(levels=_ALL, outputs=0, pull_ups=(self._idle | ~self._used) >> first)

    def is_configured(self) -> bool:
        return not self._forgetful or all(slot.chip.is_configured() for slot in self._slots)

    def read(self) -> int:
        levels = 0
        for chip, first, _ in self._slots:
            levels |= chip.read() << first
        return (levels ^ self._idle) & self._used


class Matrix:
    """One line is driven at a time and the others float, so that missing diodes cannot short two outputs."""

    def __init__(
        self, bus: I2c, chips: Sequence[ChipConfig], drives: list[int], senses: list[int], active: Level
    ) -> None:
        self._drives, self._senses, self._low = drives, senses, active == "low"
        self._slots = open_expanders(bus, chips, inputs=mask_of(senses), switched=mask_of(drives))
        self._sensing = [slot for slot in self._slots if slot.pins & mask_of(senses)]
        self._drivers = [next(slot for slot in self._slots if slot.pins >> pin & 1) for pin in drives]
        self._driving: Slot | None = None

    def configure(self) -> None:
        pull_ups = _ALL if self._low else ~mask_of(self._senses)
        for chip, first, _ in self._slots:
            chip.configure(levels=0 if self._low else _ALL, outputs=0, pull_ups=pull_ups >> first)

    def is_configured(self) -> bool:
        return all(slot.chip.is_configured() for slot in self._slots)

    def read(self) -> int:
        crossings, bit = 0, 1
        for pin, driver in zip(self._drives, self._drivers, strict=True):
            if self._driving and self._driving is not driver:
                self._driving.chip.switch_outputs(0)
            self._driving = driver
            driver.chip.switch_outputs(1 << pin - driver.first)
            levels = sum(chip.read() << first for chip, first, _ in self._sensing)
            for sense in self._senses:
                if levels >> sense & 1 != self._low:
                    crossings |= bit
                bit <<= 1
        return crossings
