"""An SPI device that is only written to."""

from boardctl.hardware import faults


class Spi:
    def __init__(self, bus: int, chip_select: int, hz: int) -> None:
        try:
            import spidev
        except ImportError:
            raise faults.HardwareError(
                "The LEDs need the spidev module: install boardctl with its `spi` extra, or Debian's python3-spidev."
            ) from None
        self._device = spidev.SpiDev()
        try:
            self._device.open(bus, chip_select)
            self._device.mode = 0
            self._device.max_speed_hz = hz
        except OSError as error:
            raise faults.cannot_open(f"/dev/spidev{bus}.{chip_select}", "spi", error) from None

    def write(self, data: bytes) -> None:
        """One transfer: chip select rises at its end."""
        try:
            self._device.writebytes2(data)
        except OSError as error:
            raise faults.HardwareError(f"The LEDs cannot be written: {error.strerror}.") from None

    def close(self) -> None:
        self._device.close()
