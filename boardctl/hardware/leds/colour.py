"""WS2812B strips, on the Pi's SPI pin or behind the firmware."""

from __future__ import annotations

from collections.abc import Sequence

from boardctl.config.leds import LedDriver
from boardctl.hardware.buses import Buses

Colour = tuple[int, int, int]
OFF: Colour = (0, 0, 0)

_CHANNEL_MA = 20
_IDLE_MA = 1

# 6.25 MHz divides evenly from a Pi's SPI clock. One byte is then one LED bit, 0.32 us high for a zero
# and 0.8 us for a one, and it ends low, so a pause between bytes cannot stretch a pulse.
_LONG_HZ = 6_250_000
_LONG = [bytes(0b11111000 if level << bit & 0x80 else 0b11000000 for bit in range(8)) for level in range(256)]
_LONG_MAX_LEDS = 160
# A longer strip fits one transfer only with two LED bits a byte, 0.34 and 0.68 us high: nearer the limits.
_SHORT_HZ = 2_940_000
_SHORT = [bytes((0x88, 0x8C, 0xC8, 0xCC)[level >> shift & 3] for shift in (6, 4, 2, 0)) for level in range(256)]
_RESET_BYTES = 240  # over 300 us low. Sent first, it also hides whatever level the pin idled at.


def dimmed(colours: Sequence[Colour], brightness: float, max_current_ma: int) -> list[Colour]:
    """At the brightness asked for, or lower if the strip would draw too much."""
    allowed = (max_current_ma - _IDLE_MA * len(colours)) * 255 / _CHANNEL_MA
    scale = min(brightness, allowed / max(1, sum(map(sum, colours))))
    palette = {(r, g, b): (int(r * scale), int(g * scale), int(b * scale)) for r, g, b in set(colours)}
    return [palette[colour] for colour in colours]


class Ws2812b:
    def __init__(self, buses: Buses, config: LedDriver, count: int) -> None:
        self._max_current_ma = config.max_current_ma
        hz, self._bytes = (_LONG_HZ, _LONG) if count <= _LONG_MAX_LEDS else (_SHORT_HZ, _SHORT)
        self._spi = buses.spi(config.spi_bus, config.chip_select, hz)

    def write(self, colours: Sequence[Colour], brightness: float) -> None:
        table = self._bytes
        levels = dimmed(colours, brightness, self._max_current_ma)
        self._spi.write(bytes(_RESET_BYTES) + b"".join([table[g] + table[r] + table[b] for r, g, b in levels]))


class FirmwareStrip:
    def __init__(self, buses: Buses, config: LedDriver, count: int) -> None:
        self._link, self._max_current_ma = buses.firmware, config.max_current_ma

    def write(self, colours: Sequence[Colour], brightness: float) -> None:
        from boardctl.hardware.firmware import LIGHTS

        # A palette and half a byte an LED: a quarter of the time on the wire, when no scan can run.
        levels = dimmed(colours, brightness, self._max_current_ma)
        palette = list(dict.fromkeys(levels))
        indices = [*map(palette.index, levels), 0]
        packed = bytes(indices[at] << 4 | indices[at + 1] for at in range(0, len(levels), 2))
        self._link.exchange(LIGHTS + bytes([len(levels), len(palette), *sum(palette, ())]) + packed)
