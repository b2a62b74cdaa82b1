"""The I2C expanders that sensors or LEDs can be wired to."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import Annotated, Literal

import msgspec

ChipType = Literal["tca9555", "pca9555", "mcp23017", "pcf8574", "pcf8575"]
Level = Literal["low", "high"]
Index = Annotated[int, msgspec.Meta(ge=0)]

EXPANDER_ADDRESSES = range(0x20, 0x28)
PCF8574A_ADDRESSES = range(0x38, 0x40)
HT16K33_ADDRESSES = range(0x70, 0x78)
UNUSED = "-"


class Table(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    pass


class ChipConfig(Table, frozen=True):
    type: ChipType
    address: int

    def __post_init__(self) -> None:
        if self.address not in EXPANDER_ADDRESSES and not (
            self.type == "pcf8574" and self.address in PCF8574A_ADDRESSES
        ):
            others = ", or 0x38 to 0x3f for a PCF8574A" if self.type == "pcf8574" else ""
            raise ValueError(
                f"A {self.type.upper()}'s address is 0x20 to 0x27{others}, not {self.address} ({self.address:#x})"
            )

    @property
    def width(self) -> int:
        return 8 if self.type == "pcf8574" else 16


def words(text: str) -> list[str]:
    return text.lower().replace(",", " ").split()


def check_addresses(chips: Iterable[ChipConfig]) -> None:
    if twice := [address for address, count in Counter(chip.address for chip in chips).items() if count > 1]:
        raise ValueError(f"Two chips have the address {twice[0]:#x}")


def i2c_device(bus: int | str) -> str:
    return bus if isinstance(bus, str) else f"/dev/i2c-{bus}"
