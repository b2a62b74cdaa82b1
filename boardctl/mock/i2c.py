"""An I2C bus beneath smbus2's ioctl, with the transfer rules and error numbers of a Raspberry Pi."""

from __future__ import annotations

import ctypes
import errno
import os
from collections.abc import Callable
from typing import Any, Protocol

from smbus2 import smbus2

_MAX_MESSAGES = 42
_SMBUS_LENGTHS = {smbus2.I2C_SMBUS_BYTE_DATA: 1, smbus2.I2C_SMBUS_WORD_DATA: 2}


class Chip(Protocol):
    def write(self, data: bytes) -> None: ...

    def read(self, count: int) -> bytes: ...


def _error(number: int) -> OSError:
    return OSError(number, os.strerror(number))


class I2cBus:
    def __init__(self, chips: dict[int, Chip]) -> None:
        self.chips = chips
        """By address. Take one out to unplug it."""
        self.bits = 0
        """Clock periods used so far."""
        self.on_transfer: Callable[[int], None] = lambda bits: None
        """Called before each transfer. It may raise `OSError`, or take the time that the wire would."""
        self._address = 0

    def ioctl(self, fd: int, request: int, argument: Any) -> None:
        if request == smbus2.I2C_RDWR:
            self._transfer(argument.msgs[: argument.nmsgs])
        elif request == smbus2.I2C_SMBUS:
            self._smbus(argument)
        elif request in (smbus2.I2C_SLAVE, smbus2.I2C_SLAVE_FORCE):
            if argument > 0x7F:
                raise _error(errno.EINVAL)
            self._address = argument
        elif request == smbus2.I2C_FUNCS:
            argument.value = smbus2.I2cFunc.I2C | smbus2.I2cFunc.SMBUS_EMUL
        else:
            raise _error(errno.ENOTTY)

    def _transfer(self, messages: list[smbus2.i2c_msg]) -> None:
        if not 0 < len(messages) <= _MAX_MESSAGES:
            raise _error(errno.EINVAL)
        address, bits = messages[0].addr, 1
        for message in messages:
            if message.addr != address:
                raise _error(errno.EINVAL)  # as a Pi 5 does
            if message.flags & smbus2.I2C_M_RD and message is not messages[-1]:
                raise _error(errno.EOPNOTSUPP)  # as a Pi 0 to 4 does
            bits += 1 + 9 * (1 + message.len)  # a start, then each byte with its acknowledge
        self.bits += bits
        self.on_transfer(bits)
        chip = self.chips.get(address)
        if chip is None:
            raise _error(errno.EREMOTEIO)
        for message in messages:
            if message.flags & smbus2.I2C_M_RD:
                ctypes.memmove(message.buf, chip.read(message.len), message.len)
            else:
                chip.write(bytes(message))

    def _smbus(self, call: Any) -> None:
        """The kernel builds SMBus calls from plain transfers, and so does this."""
        data, reading = call.data.contents.block, call.read_write == smbus2.I2C_SMBUS_READ
        head, start, length = [call.command], 0, _SMBUS_LENGTHS.get(call.size, 0)
        if call.size == smbus2.I2C_SMBUS_QUICK:
            head = []
        elif call.size == smbus2.I2C_SMBUS_BYTE and reading:
            head, length = [], 1
        elif call.size == smbus2.I2C_SMBUS_I2C_BLOCK_DATA:
            start, length = 1, data[0]
        elif not length and call.size != smbus2.I2C_SMBUS_BYTE:
            raise _error(errno.EOPNOTSUPP)
        if not reading:
            self._transfer([smbus2.i2c_msg.write(self._address, head + data[start : start + length])])
            return
        reply = smbus2.i2c_msg.read(self._address, length)
        self._transfer([smbus2.i2c_msg.write(self._address, head), reply] if head else [reply])
        data[start : start + length] = list(bytes(reply))
