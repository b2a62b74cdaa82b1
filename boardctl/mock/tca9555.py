"""A TCA9555 at register level."""


class Tca9555Chip:
    def __init__(self) -> None:
        self.driven_low = 0
        """The pins that something outside pulls low. The chip's own pull-ups hold the others high."""
        self.power_on()

    def power_on(self) -> None:
        # Input (never stored), output, polarity inversion and configuration, each for port 0 and port 1.
        self.registers = [0, 0, 0xFF, 0xFF, 0x00, 0x00, 0xFF, 0xFF]
        self._pointer = 0

    def write(self, data: bytes) -> None:
        if data:
            self._pointer = data[0] & 7
        for byte in data[1:]:
            self.registers[self._pointer] = byte
            self._pointer ^= 1

    def read(self, count: int) -> bytes:
        data = bytearray()
        for _ in range(count):
            data.append(self.registers[self._pointer] if self._pointer > 1 else self._input(self._pointer))
            self._pointer ^= 1
        return bytes(data)

    def _input(self, port: int) -> int:
        outputs, inverted, inputs = self.registers[2 + port :: 2]
        outside = ~self.driven_low >> 8 * port
        return ((outside ^ inverted) & inputs | outputs & ~inputs) & 0xFF
