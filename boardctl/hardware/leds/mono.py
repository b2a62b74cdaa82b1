"""Single-colour LEDs. Each driver sends its settings with every frame, so a brown-out heals by itself."""

from __future__ import annotations

from collections.abc import Sequence

from boardctl.config.leds import LedDriver
from boardctl.hardware.buses import Buses
from boardctl.hardware.expanders import open_expanders
from boardctl.hardware.leds.colour import OFF, Colour

_SPI_HZ = 1_000_000


def _bits(colours: Sequence[Colour], brightness: float) -> int:
    return sum(1 << led for led, colour in enumerate(colours) if colour != OFF) if brightness else 0


class Ht16k33:
    """LED 16 * c + r is between COMc and ROWr."""

    _OSCILLATOR_ON, _DISPLAY_ON, _DIMMING, _RAM = 0x21, 0x81, 0xE0, 0x00

    def __init__(self, buses: Buses, config: LedDriver, count: int) -> None:
        self._bus, self._address = buses.i2c, config.address

    def write(self, colours: Sequence[Colour], brightness: float) -> None:
        self._bus.write(self._address, [self._OSCILLATOR_ON])
        self._bus.write(self._address, [self._RAM, *_bits(colours, brightness).to_bytes(16, "little")])
        self._bus.write(self._address, [self._DIMMING | round(15 * brightness)])
        self._bus.write(self._address, [self._DISPLAY_ON])


class Max7219:
    """LED 64 * n + 8 * d + b is bit b of digit d, on chip n of a chain, counted from the Pi."""

    _DECODE, _INTENSITY, _SCAN_LIMIT, _RUNNING, _TEST = 0x09, 0x0A, 0x0B, 0x0C, 0x0F

    def __init__(self, buses: Buses, config: LedDriver, count: int) -> None:
        self._spi, self._chips = buses.spi(config.spi_bus, config.chip_select, _SPI_HZ), -(-count // 64)

    def write(self, colours: Sequence[Colour], brightness: float) -> None:
        rows = _bits(colours, brightness).to_bytes(8 * self._chips, "little")
        for digit in range(8):
            # The word sent first ends up in the farthest chip.
            self._spi.write(b"".join(bytes([digit + 1, row]) for row in rows[digit::8][::-1]))
        settings = {self._TEST: 0, self._DECODE: 0, self._SCAN_LIMIT: 7, self._INTENSITY: round(15 * brightness)}
        for setting in (*settings.items(), (self._RUNNING, 1)):
            self._spi.write(bytes(setting) * self._chips)


class ShiftRegisters:
    """74HC595s latched by chip select. LED 8 * n + q is output q of chip n, counted from the Pi."""

    def __init__(self, buses: Buses, config: LedDriver, count: int) -> None:
        self._spi, self._off = buses.spi(config.spi_bus, config.chip_select, _SPI_HZ), -(config.active == "low")
        self._bits = config.capacity  # as many as there can be, so that outputs past the last LED are off too

    def write(self, colours: Sequence[Colour], brightness: float) -> None:
        levels = (_bits(colours, brightness) ^ self._off) & (1 << self._bits) - 1
        self._spi.write(levels.to_bytes(self._bits // 8, "big"))


class ExpanderLeds:
    """LEDs are numbered through the chips' pins in order."""

    def __init__(self, buses: Buses, config: LedDriver, count: int) -> None:
        self._slots, self._off = open_expanders(buses.i2c, config.chips), -(config.active == "low")
        self._written: dict[int, int] = {}

    def write(self, colours: Sequence[Colour], brightness: float) -> None:
        levels = _bits(colours, brightness) ^ self._off
        # These share the sensors' bus, so a change is sent to its chips alone; a repeat goes to all.
        changed = [slot for slot in self._slots if self._written.get(slot.first) != levels & slot.pins]
        for chip, first, pins in changed or self._slots:
            self._written.pop(first, None)
            chip.configure(levels=levels >> first, outputs=-1, pull_ups=0)
            self._written[first] = levels & pins
