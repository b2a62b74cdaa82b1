"""Turns the kernel's error numbers into sentences about the wiring."""

import errno

from boardctl.errors import BoardctlError


class HardwareError(BoardctlError):
    pass


def cannot_open(device: str, interface: str, error: OSError) -> HardwareError:
    """`interface` is i2c or spi, which is also the name of its group."""
    if error.errno == errno.ENOENT:
        cure = f"on a Pi, enable it with `sudo raspi-config nonint do_{interface} 0`"
        return HardwareError(f"There is no {interface.upper()} bus at {device}; {cure}.")
    if error.errno == errno.EACCES:
        return HardwareError(f"{device} is not yours to use; run `sudo adduser $USER {interface}` and log in again.")
    return HardwareError(f"Cannot use {device} for {interface.upper()}: {error.strerror}.")


def failed_transfer(address: int, error: OSError) -> HardwareError:
    if error.errno in (errno.EREMOTEIO, errno.ENXIO):
        return HardwareError(f"The chip at {address:#x} does not answer; check its power, address pins, SDA and SCL.")
    if error.errno == errno.ETIMEDOUT:
        return HardwareError(f"The I2C bus timed out at {address:#x}; check SDA and SCL for a short or no pull-up.")
    return HardwareError(f"I2C failed at {address:#x}: {error.strerror}; check the cables.")
