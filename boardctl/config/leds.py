"""The `[leds]` table."""

from __future__ import annotations

from collections import Counter
from math import isqrt
from typing import Annotated, Literal

from msgspec import Meta

from boardctl.config.chips import HT16K33_ADDRESSES, UNUSED, ChipConfig, Index, Level, Table, check_addresses, words

LedType = Literal["ws2812b", "firmware", "ht16k33", "max7219", "74hc595", "expanders"]

# A WS2812B frame must fit one SPI transfer, and the firmware's an ATmega328P.
CAPACITY = {"ws2812b": 320, "firmware": 200, "ht16k33": 128, "max7219": 128, "74hc595": 128}
SPI_TYPES = ("ws2812b", "max7219", "74hc595")


class LedDriver(Table, frozen=True):
    """How the LEDs are driven, whatever their places."""

    type: LedType
    spi_bus: Index = 0
    chip_select: Index = 0
    address: int = 0x70
    chips: tuple[ChipConfig, ...] = ()
    active: Level = "high"
    brightness: Annotated[float, Meta(ge=0, le=1)] = 0.4
    max_current_ma: Annotated[int, Meta(ge=400, le=5000)] = 800

    def __post_init__(self) -> None:
        if bool(self.chips) != (self.type == "expanders"):
            raise ValueError('`chips` goes with type = "expanders", and only with that')
        if self.address not in HT16K33_ADDRESSES:
            raise ValueError(f"An HT16K33's address is 0x70 to 0x77, not {self.address} ({self.address:#x})")
        check_addresses(self.chips)

    @property
    def capacity(self) -> int:
        return CAPACITY.get(self.type) or sum(chip.width for chip in self.chips)


class LedsConfig(LedDriver, frozen=True, kw_only=True):
    map: str

    def __post_init__(self) -> None:
        super().__post_init__()
        names = words(self.map)
        if len(names) not in (64, 81):
            raise ValueError(f"`map` needs 8 x 8 entries for the squares or 9 x 9 for their corners, not {len(names)}")
        if wrong := [name for name in names if name != UNUSED and not (name.isdecimal() and int(name) < self.capacity)]:
            raise ValueError(f"`{wrong[0]}` in `map` is not an LED's number, 0 to {self.capacity - 1}, nor - for none")
        uses = Counter(led for led in self.grid if led is not None)
        if not uses or uses.most_common(1)[0][1] > 1:
            raise ValueError(f"`map` has LED {uses.most_common(1)[0][0]} twice" if uses else "`map` has no LED")

    @property
    def grid(self) -> list[int | None]:
        """The LED at each place, row by row from a1. `map` is drawn as White sees it, so its first row is rank 8."""
        leds = [None if name == UNUSED else int(name) for name in words(self.map)]
        side = isqrt(len(leds))
        return [led for row in reversed(range(side)) for led in leds[row * side : (row + 1) * side]]

    @property
    def count(self) -> int:
        return max(led for led in self.grid if led is not None) + 1

    @property
    def by_square(self) -> list[list[int]]:
        grid = self.grid
        if len(grid) == 64:
            places = [[square] for square in range(64)]
        else:
            places = [[square + square // 8 + step for step in (0, 1, 9, 10)] for square in range(64)]
        return [[led for place in around if (led := grid[place]) is not None] for around in places]
