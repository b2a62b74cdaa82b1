"""The `[sensors]` table: wired straight to expanders, as a matrix on them, or as a matrix behind the firmware."""

from __future__ import annotations

from collections import Counter
from typing import Literal

from chess import SQUARE_NAMES

from boardctl.config.chips import UNUSED, ChipConfig, Index, Level, Table, check_addresses, i2c_device, words

DRIVES = [f"drive{line}" for line in range(1, 9)]
SENSES = [f"sense{line}" for line in range(1, 9)]


class SensorChip(ChipConfig, frozen=True):
    pins: str

    def __post_init__(self) -> None:
        super().__post_init__()
        if len(names := words(self.pins)) != self.width:
            raise ValueError(f"`pins` needs {self.width} entries, one a pin, not {len(names)}")


class SensorsConfig(Table, frozen=True):
    chips: tuple[SensorChip, ...] = ()
    bus: Index | str = 1
    active: Level = "low"
    matrix: str = ""
    port: str = ""
    reversed: bool = False

    def __post_init__(self) -> None:
        if bool(self.chips) == bool(self.port):
            raise ValueError("Give either `chips`, for I2C, or `port`, for the firmware")
        if self.port and (not self.matrix or self.active == "high"):
            raise ValueError(
                'The firmware needs `matrix`, and is always active "low"; for turned diodes set `reversed`'
            )
        if self.reversed and not self.port:
            raise ValueError("`reversed` is for the firmware; on expanders, swap the drive and sense pins")
        check_addresses(self.chips)
        if self.matrix:
            _check_each_once(words(self.matrix), SQUARE_NAMES, "`matrix`", spare=False)
        if self.chips:
            _check_each_once(self.pin_names, DRIVES + SENSES if self.matrix else SQUARE_NAMES, "`pins`", spare=True)
        if self.matrix and self.active == "high" and any(chip.type.startswith("pcf") for chip in self.chips):
            raise ValueError('A PCF chip can only pull low, so its matrix must be active "low"')

    @property
    def wiring(self) -> Literal["direct", "matrix", "firmware"]:
        return "firmware" if self.port else "matrix" if self.matrix else "direct"

    @property
    def device(self) -> str:
        return i2c_device(self.bus)

    @property
    def pin_names(self) -> list[str]:
        """What is on each pin, numbered through all the chips in order."""
        return [name for chip in self.chips for name in words(chip.pins)]

    @property
    def lines(self) -> tuple[list[int], list[int]]:
        """The pins of a matrix's drive lines, and of its sense lines."""
        names = self.pin_names
        return [names.index(name) for name in DRIVES], [names.index(name) for name in SENSES]

    @property
    def squares(self) -> list[int | None]:
        """The square of each pin or, in a matrix, of each crossing, by drive line and then by sense line."""
        names = words(self.matrix) or self.pin_names
        return [None if name == UNUSED else SQUARE_NAMES.index(name) for name in names]


def _check_each_once(names: list[str], wanted: list[str], key: str, *, spare: bool) -> None:
    if unknown := [name for name in names if name not in wanted and not (spare and name == UNUSED)]:
        kind = "a square" if wanted is SQUARE_NAMES else "one of drive1 to drive8 and sense1 to sense8"
        raise ValueError(f"`{unknown[0]}` in {key} is not {kind}{', nor - for an unused pin' * spare}")
    uses = Counter(names)
    if wrong := [f"{name} has {uses[name]}" for name in wanted if uses[name] != 1]:
        raise ValueError(f"Each needs one place in {key}, but {', '.join(wrong[:4])}")
