"""The TCA9555 expander, as sixteen inputs."""

from smbus2 import SMBus, i2c_msg

INPUT, POLARITY, CONFIGURATION = 0, 4, 6


class Tca9555:
    def __init__(self, bus: SMBus, address: int) -> None:
        self.address = address
        self._bus = bus
        # One address, and the read last: the only shape of transfer that every Pi accepts.
        self._select, self._reply = i2c_msg.write(address, [INPUT]), i2c_msg.read(address, 2)

    def configure(self) -> None:
        """Sets the power-on state, which another program may have changed. So a brown-out does no harm."""
        self._bus.i2c_rdwr(i2c_msg.write(self.address, [CONFIGURATION, 0xFF, 0xFF]))
        self._bus.i2c_rdwr(i2c_msg.write(self.address, [POLARITY, 0, 0]))

    def read(self) -> bytes:
        """The levels of port 0 and port 1."""
        self._bus.i2c_rdwr(self._select, self._reply)
        return bytes(self._reply)
