"""Single-colour LED drivers, which work out what is lit from the bytes that they are sent."""

from __future__ import annotations

from collections.abc import Sequence

from boardctl.hardware.leds.colour import OFF, Colour
from boardctl.mock.expanders import ExpanderChip

_ON: Colour = (255, 255, 255)


def _colours(bits: int) -> list[Colour]:
    return [_ON if bits >> led & 1 else OFF for led in range(128)]


class Ht16k33Chip:
    def __init__(self) -> None:
        self.power_on()

    def power_on(self) -> None:
        self._ram = bytearray(b"\xa5" * 16)  # not cleared at power-on
        self._running = self._showing = False
        self.dimming = 15

    def write(self, data: bytes) -> None:
        kind, value = divmod(data[0], 16) if data else (None, 0)
        if kind == 0x0:
            for offset, byte in enumerate(data[1:], value):
                self._ram[offset % 16] = byte
        elif kind == 0x2:
            self._running = bool(value & 1)
        elif kind == 0x8:
            self._showing = bool(value & 1)
        elif kind == 0xE:
            self.dimming = value

    def read(self, count: int) -> bytes:
        return bytes(self._ram[:count])

    @property
    def colours(self) -> list[Colour]:
        return _colours(int.from_bytes(self._ram, "little") if self._running and self._showing else 0)


class Max7219Chain:
    def __init__(self, chips: int) -> None:
        self._chips = chips
        self.power_on()

    def power_on(self) -> None:
        self._shifted = bytes(2 * self._chips)
        self._registers = [bytearray(16) for _ in range(self._chips)]

    def receive(self, data: bytes, hz: int) -> None:
        assert hz <= 10_000_000, "too fast for a MAX7219"
        self._shifted = (self._shifted + data)[-2 * self._chips :]
        for registers, at in zip(reversed(self._registers), range(0, 2 * self._chips, 2), strict=True):
            registers[self._shifted[at] & 0x0F] = self._shifted[at + 1]

    @property
    def colours(self) -> list[Colour]:
        rows = bytearray()
        for registers in self._registers:
            assert not registers[0x09], "decoding digits would garble a matrix"
            scanned = registers[1 : 2 + (registers[0x0B] & 7)] if registers[0x0C] & 1 else b""
            rows += b"\xff" * 8 if registers[0x0F] & 1 else scanned.ljust(8, b"\0")
        return _colours(int.from_bytes(rows, "little"))


class ShiftRegisterChain:
    def __init__(self, chips: int, active_low: bool) -> None:
        self._all, self._active_low = (1 << 8 * chips) - 1, active_low
        self.power_on()

    def power_on(self) -> None:
        self._outputs = 0

    def receive(self, data: bytes, hz: int) -> None:
        self._outputs = (self._outputs << 8 * len(data) | int.from_bytes(data)) & self._all

    @property
    def colours(self) -> list[Colour]:
        return _colours(self._outputs ^ self._all * self._active_low)


class PinLeds:
    """One LED on each pin of some expanders."""

    def __init__(self, chips: Sequence[ExpanderChip], active_low: bool) -> None:
        self._chips, self._active_low = chips, active_low

    def power_on(self) -> None:
        for chip in self._chips:
            chip.power_on()

    @property
    def colours(self) -> list[Colour]:
        bits = 0
        for chip in reversed(self._chips):
            bits = bits << chip.width | chip.driven[not self._active_low]
        return _colours(bits)
