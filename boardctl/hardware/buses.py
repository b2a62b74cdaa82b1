"""Opens each bus when it is first needed, and closes them all together."""

from __future__ import annotations

from contextlib import ExitStack, closing
from functools import cached_property
from typing import TYPE_CHECKING

from boardctl.hardware.i2c import I2c
from boardctl.hardware.spi import Spi

if TYPE_CHECKING:
    from boardctl.hardware.firmware import FirmwareLink


class Buses:
    def __init__(self, stack: ExitStack, i2c_device: str, port: str = "") -> None:
        self.port = port
        self._stack, self._i2c_device = stack, i2c_device

    @cached_property
    def i2c(self) -> I2c:
        return self._stack.enter_context(closing(I2c(self._i2c_device)))

    @cached_property
    def firmware(self) -> FirmwareLink:
        from boardctl.hardware.firmware import FirmwareLink

        return self._stack.enter_context(closing(FirmwareLink(self.port)))

    def spi(self, bus: int, chip_select: int, hz: int) -> Spi:
        return self._stack.enter_context(closing(Spi(bus, chip_select, hz)))
