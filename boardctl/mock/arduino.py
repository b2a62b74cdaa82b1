"""The firmware's protocol behind a stand-in for `serial.Serial`. The real sketch is tested under simavr."""

from __future__ import annotations

import errno
import os
from collections.abc import Callable

from boardctl.hardware import firmware
from boardctl.hardware.leds.colour import OFF, Colour

_DEAF_AFTER_RESET = 3


class Arduino:
    def __init__(self, scan: Callable[[bool], int]) -> None:
        self.colours: list[Colour] = [OFF] * 200
        self.plugged_in = True
        self.noise: Callable[[bytes], bytes] = lambda data: data
        """What the cable does to bytes, in either direction."""
        self.connection = 0
        self._scan = scan
        self.power_on()

    def power_on(self) -> None:
        self._deaf_for = _DEAF_AFTER_RESET

    def answer(self, data: bytes) -> bytes:
        data, self._deaf_for = self.noise(data), max(-1, self._deaf_for - 1)
        if self._deaf_for >= 0 or len(data) < 6 or data != firmware.frame(firmware.REQUEST, data[2], data[3:-2]):
            return b""
        command, body = data[3:4], data[4:-2]
        if command == firmware.LIGHTS:
            palette, packed = body[2 : 2 + 3 * body[1]], body[2 + 3 * body[1] :]
            for led in range(body[0]):
                at = 3 * (packed[led // 2] >> 4 * (1 - led % 2) & 0x0F)
                self.colours[led] = palette[at], palette[at + 1], palette[at + 2]
        crossings = self._scan(command == firmware.SCAN_REVERSED).to_bytes(8, "little")
        return self.noise(firmware.frame(firmware.REPLY, data[2], bytes([firmware.VERSION]) + crossings))


class SerialPort:
    def __init__(self, arduino: Arduino) -> None:
        if not arduino.plugged_in:
            raise OSError(errno.ENOENT, os.strerror(errno.ENOENT))
        self._arduino, self._connection, self._received = arduino, arduino.connection, b""
        arduino.power_on()  # opening the port resets it

    @property
    def in_waiting(self) -> int:
        """A port that was open when the cable was pulled never works again."""
        if not self._arduino.plugged_in or self._connection != self._arduino.connection:
            raise OSError(errno.EIO, os.strerror(errno.EIO))
        return len(self._received)

    def write(self, data: bytes) -> None:
        self._received += self._arduino.answer(data)

    def read(self, count: int) -> bytes:
        data, self._received = self._received[:count], self._received[count:]
        return data

    def close(self) -> None:
        self._received = b""
