"""Sensors wired straight to expander pins, read as one 64-bit occupancy with bit 0 for a1."""

from __future__ import annotations

from smbus2 import SMBus

from boardctl.config import SensorsConfig
from boardctl.hardware import faults
from boardctl.hardware.tca9555 import Tca9555

_ATTEMPTS = 3


class SensorBank:
    def __init__(self, config: SensorsConfig) -> None:
        self._bus = SMBus()
        self._chips = [
            (
                Tca9555(self._bus, chip.address),
                _port_table(chip.pins[:8], config.active),
                _port_table(chip.pins[8:], config.active),
            )
            for chip in config.chips
        ]
        try:
            self._bus.open(config.device)
        except OSError as error:
            self.close()
            raise faults.cannot_open(config.device, "i2c", error) from None
        self._configured = False

    def read(self) -> int:
        """Raises `HardwareError` rather than return part of a board."""
        occupied = 0
        for chip, low_port, high_port in self._chips:
            for attempts_left in reversed(range(_ATTEMPTS)):
                try:
                    if not self._configured:
                        chip.configure()
                    low, high = chip.read()
                    break
                except OSError as error:
                    if not attempts_left:
                        raise faults.failed_transfer(chip.address, error) from None
            occupied |= low_port[low] | high_port[high]
        self._configured = True
        return occupied

    def close(self) -> None:
        self._bus.close()


def _port_table(pins: list[int | None], active: str) -> list[int]:
    """The occupied squares for each value of a port."""
    table = [0]
    for square in pins:
        table += [squares | (0 if square is None else 1 << square) for squares in table]
    return table[::-1] if active == "low" else table
