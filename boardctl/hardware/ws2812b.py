"""A WS2812B strip on the SPI data pin."""

from __future__ import annotations

from collections.abc import Sequence

from boardctl.config import LedsConfig
from boardctl.hardware import faults

Colour = tuple[int, int, int]

# 6.25 MHz divides evenly from the SPI clock of every Pi. One byte is then one LED bit, 0.32 us high
# for a zero and 0.8 us for a one, and it ends low, so a pause between bytes cannot stretch a pulse.
SPI_HZ = 6_250_000
_BYTES = [bytes(0b11111000 if level << bit & 0x80 else 0b11000000 for bit in range(8)) for level in range(256)]
_RESET = bytes(240)  # 307 us low. Sent first, it also hides whatever level the pin idled at.

_CHANNEL_MA = 20
_IDLE_MA = 1


class Ws2812b:
    def __init__(self, config: LedsConfig) -> None:
        try:
            import spidev
        except ImportError:
            raise faults.HardwareError(
                "The LEDs need the spidev module: install boardctl with its `spi` extra, "
                "or take [leds] out of the config."
            ) from None
        self._max_current_ma = config.max_current_ma
        self._spi = spidev.SpiDev()
        try:
            self._spi.open(config.bus, 0)
            self._spi.mode = 0
            self._spi.max_speed_hz = SPI_HZ
        except OSError as error:
            raise faults.cannot_open(f"/dev/spidev{config.bus}.0", "spi", error) from None

    def show(self, colours: Sequence[Colour]) -> None:
        levels = [level for red, green, blue in colours for level in (green, red, blue)]
        allowed = (self._max_current_ma - _IDLE_MA * len(colours)) * 255 // _CHANNEL_MA
        if (wanted := sum(levels)) > allowed:
            levels = [level * allowed // wanted for level in levels]
        try:
            self._spi.writebytes2(_RESET + b"".join([_BYTES[level] for level in levels]))
        except OSError as error:
            raise faults.HardwareError(f"The LEDs cannot be written: {error.strerror}.") from None

    def close(self) -> None:
        self._spi.close()
