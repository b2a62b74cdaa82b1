"""Finds out what the sensors are attached to, and reads every pin or crossing that could be one of them."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol, get_args

import chess
from chess import Square

from boardctl.config.chips import EXPANDER_ADDRESSES, PCF8574A_ADDRESSES, UNUSED, ChipConfig, ChipType, Level
from boardctl.config.sensors import DRIVES, SENSES, SensorChip, SensorsConfig
from boardctl.errors import BoardctlError
from boardctl.hardware.buses import Buses
from boardctl.hardware.firmware import SCAN, SCAN_REVERSED
from boardctl.hardware.sensors import SteadyWiring
from boardctl.hardware.wirings import Direct, Matrix, mask_of
from boardctl.workshop import patterns
from boardctl.workshop.guide import Guide

PinMap = dict[Square, int]


class Survey(Protocol):
    """Made while the board is empty. A sensor's code is its bit in `read`."""

    sample: list[Square]

    def read(self) -> int: ...

    def guess(self, known: PinMap) -> PinMap | None: ...

    def spare_codes(self, known: PinMap) -> list[int]: ...

    def config(self, known: PinMap) -> SensorsConfig: ...


def serial_ports() -> list[str]:
    """By these names, a port is found again after replugging."""
    return sorted(map(str, Path("/dev/serial/by-id").glob("*")))


def find_expanders(buses: Buses) -> list[int]:
    return [address for address in (*EXPANDER_ADDRESSES, *PCF8574A_ADDRESSES) if buses.i2c.answers(address)]


def ask_for_chips(guide: Guide, found: list[int], purpose: str) -> list[ChipConfig]:
    if not found:
        raise BoardctlError(
            f"No expander for the {purpose} answers; check its power, SDA and SCL, and run setup again."
        )
    names = [f"{address:#x}" for address in found]
    chosen = names
    while len(names) > 1:
        chosen = guide.ask(f"Which chips carry the {purpose}?", " ".join(names)).lower().replace(",", " ").split()
        if chosen and set(chosen) <= set(names):
            break
        guide.say(f"Choose among {' '.join(names)}.")
    # The kinds share their addresses, and a write that is harmless to one drives the pins of another.
    addresses = sorted({int(name, 16) for name in chosen})
    unknown = [address for address in addresses if address not in PCF8574A_ADDRESSES]
    kinds: list[ChipType] = list(get_args(ChipType))
    answer = guide.ask(f"What is printed on the chips for the {purpose}?", "", [*kinds, "mixed"]) if unknown else ""
    chips = []
    for address in addresses:
        name = "pcf8574" if address not in unknown else answer
        name = guide.ask(f"What is printed on the chip at {address:#x}?", "", kinds) if name == "mixed" else name
        chips.append(ChipConfig(next(kind for kind in kinds if kind == name), address))
    return chips


def _with_pins(chips: Sequence[ChipConfig], names: dict[int, str]) -> tuple[SensorChip, ...]:
    wired, first = [], 0
    for chip in chips:
        ports = (range(start, start + 8) for start in range(first, first + chip.width, 8))
        pins = "  ".join(" ".join(names.get(pin, UNUSED) for pin in port) for port in ports)
        wired.append(SensorChip(chip.type, chip.address, pins))
        first += chip.width
    return tuple(wired)


def _pins_low(buses: Buses, chips: Sequence[ChipConfig]) -> SteadyWiring:
    return SteadyWiring(Direct(buses.i2c, chips, (1 << sum(chip.width for chip in chips)) - 1, "low"))


class DirectSurvey:
    sample = patterns.DIRECT_SAMPLE

    def __init__(self, buses: Buses, bus: int | str, chips: list[ChipConfig]) -> None:
        self._bus, self._chips = bus, chips
        self._pins = list(range(sum(chip.width for chip in chips)))
        if len(self._pins) < 64:
            raise BoardctlError(
                f"Those chips have {len(self._pins)} pins, too few for 64 sensors; is one not answering?"
            )
        self._wiring = _pins_low(buses, chips)
        self._idle_low = self._wiring.read()

    def read(self) -> int:
        return self._wiring.read() ^ self._idle_low

    def guess(self, known: PinMap) -> PinMap | None:
        in_spec = [pin for pin in self._pins if pin % 8 != 7]  # as an MCP23017 should be wired
        guesses = (patterns.guess_direct(known, pins) for pins in (self._pins, in_spec))
        return next((guess for guess in guesses if guess and known.items() <= guess.items()), None)

    def spare_codes(self, known: PinMap) -> list[int]:
        return [pin for pin in self._pins if pin not in known.values()]

    def config(self, known: PinMap) -> SensorsConfig:
        active: Level = "high" if (self._idle_low & mask_of(known.values())).bit_count() > 32 else "low"
        names = {pin: chess.square_name(square) for square, pin in known.items()}
        return SensorsConfig(_with_pins(self._chips, names), self._bus, active)


class _CrossingSurvey:
    """Any of `count` lines may drive any other. A code is `drive * count + sense`."""

    sample = patterns.MATRIX_SAMPLE

    def __init__(self, count: int) -> None:
        self._count = count
        self._idle = self._crossings()

    def _crossings(self) -> int:
        raise NotImplementedError

    def read(self) -> int:
        crossings = self._crossings() & ~self._idle
        drive, sense = divmod(max(0, crossings.bit_length() - 1), self._count)
        if crossings >> sense * self._count + drive & 1:
            raise BoardctlError("That square conducts both ways: a matrix needs a diode at every square.")
        return crossings

    def guess(self, known: PinMap) -> PinMap | None:
        guess = patterns.guess_matrix(known, self._count)
        return guess if guess and known.items() <= guess.items() else None

    def spare_codes(self, known: PinMap) -> list[int]:
        drives, senses = self._lines(known)
        return [
            code for drive in drives for sense in senses if (code := drive * self._count + sense) not in known.values()
        ]

    def _lines(self, known: PinMap) -> tuple[list[int], list[int]]:
        drives = sorted({code // self._count for code in known.values()})
        senses = sorted({code % self._count for code in known.values()})
        if (len(drives), len(senses)) != (8, 8) or set(drives) & set(senses):
            raise BoardctlError(
                f"The squares use {len(drives)} drive and {len(senses)} sense lines, not 8 of each; "
                "check for a broken line or a diode the wrong way round."
            )
        return drives, senses

    def _matrix(self, known: PinMap) -> str:
        names = [chess.square_name(square) for square in sorted(known, key=known.__getitem__)]
        return "".join(" ".join(names[start : start + 8]) + "\n" for start in range(0, 64, 8))


class MatrixSurvey(_CrossingSurvey):
    def __init__(self, buses: Buses, bus: int | str, chips: list[ChipConfig]) -> None:
        self._bus, self._chips = bus, chips
        pins = list(range(sum(chip.width for chip in chips)))
        # Pull-downs on the sense lines give an active-high matrix away.
        low = _pins_low(buses, chips).read()
        self._active: Level = "high" if low.bit_count() >= 8 else "low"
        self._drives = [pin for pin in pins if not low >> pin & 1]
        self._senses = pins if self._active == "low" else [pin for pin in pins if low >> pin & 1]
        self._wiring = SteadyWiring(Matrix(buses.i2c, chips, self._drives, self._senses, self._active))
        super().__init__(len(pins))

    def _crossings(self) -> int:
        raw, width = self._wiring.read(), len(self._senses)
        bits = (bit for bit in range(raw.bit_length()) if raw >> bit & 1)
        return mask_of(self._drives[bit // width] * self._count + self._senses[bit % width] for bit in bits)

    def config(self, known: PinMap) -> SensorsConfig:
        drives, senses = self._lines(known)
        names = dict(zip(drives + senses, DRIVES + SENSES, strict=True))
        return SensorsConfig(_with_pins(self._chips, names), self._bus, self._active, self._matrix(known))


class FirmwareSurvey(_CrossingSurvey):
    def __init__(self, buses: Buses, bus: int | str) -> None:
        self._buses, self._bus = buses, bus
        super().__init__(16)

    def _crossings(self) -> int:
        forward, backward = (
            self._buses.firmware.exchange(scan).to_bytes(8, "little") for scan in (SCAN, SCAN_REVERSED)
        )
        rows = [row << 8 for row in forward] + list(backward)
        return sum(row << 16 * line for line, row in enumerate(rows))

    def config(self, known: PinMap) -> SensorsConfig:
        drives, _ = self._lines(known)
        return SensorsConfig(bus=self._bus, matrix=self._matrix(known), port=self._buses.port, reversed=drives[0] == 8)
