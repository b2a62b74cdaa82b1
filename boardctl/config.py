"""The TOML file that describes a board."""

from __future__ import annotations

import difflib
import re
import tomllib
from collections import Counter
from importlib import resources
from pathlib import Path
from typing import Annotated, Literal, get_args

import msgspec
from chess import SQUARE_NAMES
from msgspec import Meta
from msgspec.structs import replace

from boardctl.errors import BoardctlError
from boardctl.files import MEGABYTE, read_text
from boardctl.game.settings import Settings

ButtonName = Literal["adjust", "draw", "confirm", "new_game", "white_resigns", "black_resigns"]
GpioPin = Annotated[int, Meta(ge=0, le=27)]
Index = Annotated[int, Meta(ge=0)]

_I2C_PINS = {2: "I2C", 3: "I2C"}
_SPI_PINS = dict.fromkeys(range(7, 12), "SPI")


class _Table(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    pass


class ChipConfig(_Table, frozen=True):
    type: Literal["tca9555"]
    address: int
    squares: str

    def __post_init__(self) -> None:
        if not 0x20 <= self.address <= 0x27:
            raise ValueError(f"A TCA9555's address is 0x20 to 0x27, not {self.address} ({self.address:#x})")
        if unknown := [name for name in self._names if name != "-" and name not in SQUARE_NAMES]:
            raise ValueError(f"`{unknown[0]}` in `squares` is not a square, nor - for an unused pin")
        if len(self._names) != 16:
            raise ValueError(f"`squares` needs 16 entries, one a pin, not {len(self._names)}")

    @property
    def _names(self) -> list[str]:
        return self.squares.lower().replace(",", " ").split()

    @property
    def pins(self) -> list[int | None]:
        """The square on each pin."""
        return [None if name == "-" else SQUARE_NAMES.index(name) for name in self._names]


class SensorsConfig(_Table, frozen=True):
    chips: list[ChipConfig]
    bus: Index | str = 1
    active: Literal["low", "high"] = "low"

    def __post_init__(self) -> None:
        if twice := [address for address, count in Counter(chip.address for chip in self.chips).items() if count > 1]:
            raise ValueError(f"Two chips have the address {twice[0]:#x}")
        uses = Counter(square for chip in self.chips for square in chip.pins)
        if wrong := [f"{name} has {uses[square]}" for square, name in enumerate(SQUARE_NAMES) if uses[square] != 1]:
            raise ValueError(f"Each square needs one pin, but {', '.join(wrong[:4])}")

    @property
    def device(self) -> str:
        return self.bus if isinstance(self.bus, str) else f"/dev/i2c-{self.bus}"


class LedsConfig(_Table, frozen=True):
    type: Literal["ws2812b"]
    bus: Index = 0
    path: Literal["serpentine", "rows"] = "serpentine"
    brightness: Annotated[float, Meta(ge=0, le=1)] = 0.4
    max_current_ma: Annotated[int, Meta(ge=100, le=5000)] = 800


class BuzzerConfig(_Table, frozen=True):
    pin: GpioPin
    type: Literal["passive", "active"] = "passive"


class WebConfig(_Table, frozen=True):
    listen: Literal["loopback", "network", "off"] = "loopback"
    port: Annotated[int, Meta(ge=0, le=65535)] = 8064
    spectators: bool = False
    names: list[str] = []


class Config(_Table, frozen=True):
    sensors: SensorsConfig
    leds: LedsConfig | None = None
    buttons: dict[ButtonName, GpioPin] = {}
    buzzer: BuzzerConfig | None = None
    play: Settings = Settings()
    web: WebConfig = msgspec.field(default_factory=WebConfig)

    def on_port(self, port: int | None) -> Config:
        return self if port is None else replace(self, web=replace(self.web, port=port))

    def __post_init__(self) -> None:
        taken = _I2C_PINS | (_SPI_PINS if self.leds and self.leds.bus == 0 else {})
        wanted = {f"buttons.{name}": pin for name, pin in self.buttons.items()}
        for key, pin in (wanted | ({"buzzer.pin": self.buzzer.pin} if self.buzzer else {})).items():
            if taken.setdefault(pin, key) != key:
                raise ValueError(f"`{key}` is GPIO {pin}, which {taken[pin]} already uses")


def reference_text() -> str:
    return resources.files("boardctl").joinpath("reference.toml").read_text(encoding="utf-8")


def reference() -> Config:
    return parse(reference_text(), "the reference config")


def load(path: Path) -> Config:
    return parse(read_text(path, MEGABYTE), str(path))


def parse(text: str, name: str) -> Config:
    try:
        return msgspec.convert(tomllib.loads(text), Config)
    except tomllib.TOMLDecodeError as error:
        raise BoardctlError(f"{name} is not valid TOML: {error}.") from None
    except msgspec.ValidationError as error:
        raise BoardctlError(f"{name}: {_explain(str(error))}") from None


def _explain(message: str) -> str:
    """Rewords msgspec's message in TOML's terms, with the keys or values that would do."""
    problem, _, where = message.partition(" - at ")
    path = where.rpartition("$")[2].strip(".`")
    choices = _choices(path)
    if unknown := re.search(r"unknown field `(.*)`", problem):
        near = difflib.get_close_matches(unknown[1].lower(), choices, n=1)
        problem = f"Unknown key `{unknown[1]}`; " + (
            f"did you mean `{near[0]}`" if near else f"use {', '.join(choices)}"
        )
    elif "enum value" in problem:
        problem = f"{problem.replace('Invalid enum value', 'Cannot use')}; use {', '.join(choices)}"
    problem = problem.replace("Object missing required field", "Missing key").replace(" | null", "")
    return f"{f'at `{path}`: ' if path else ''}{problem}{'?' if 'did you mean' in problem else '.'}"


def _choices(path: str) -> list[str]:
    """The keys of the table at `path`, or the values that the key there can have."""
    kind: object = Config
    for key in filter(None, re.sub(r"\[.*?\]", "", path).split(".")):
        assert isinstance(kind, type)
        kind = next(field.type for field in msgspec.structs.fields(kind) if field.name == key)
        while (parts := get_args(kind)) and not isinstance(parts[0], str):
            kind = parts[0]
    if isinstance(kind, type) and issubclass(kind, msgspec.Struct):
        return list(kind.__struct_fields__)
    return list(get_args(kind))
