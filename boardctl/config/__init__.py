"""The TOML file that describes a board."""

from __future__ import annotations

import difflib
import re
import tomllib
from importlib import resources
from pathlib import Path
from typing import Annotated, Literal, get_args

import msgspec
from msgspec import Meta
from msgspec.structs import replace

from boardctl.config.chips import Table, check_addresses
from boardctl.config.leds import SPI_TYPES, LedsConfig
from boardctl.config.links import DgtConfig, EngineConfig, LichessConfig
from boardctl.config.sensors import SensorsConfig
from boardctl.errors import BoardctlError
from boardctl.files import MEGABYTE, read_text
from boardctl.game.settings import Settings

ButtonName = Literal[
    "adjust", "draw", "confirm", "new_game", "white_resigns", "black_resigns",
    "hint", "white_clock", "black_clock", "pause",
]  # fmt: skip

_HARDWARE = ("sensors", "leds", "buttons", "buzzer")
_I2C_PINS = {2: "I2C", 3: "I2C"}
_SPI_PINS = dict.fromkeys(range(7, 12), "SPI")


class BuzzerConfig(Table, frozen=True):
    pin: int
    type: Literal["passive", "active"] = "passive"


class WebConfig(Table, frozen=True):
    listen: Literal["loopback", "network", "off"] = "loopback"
    port: Annotated[int, Meta(ge=0, le=65535)] = 8064
    spectators: bool = False
    names: tuple[str, ...] = ()


class Config(Table, frozen=True):
    sensors: SensorsConfig
    leds: LedsConfig | None = None
    buttons: dict[ButtonName, int] = msgspec.field(default_factory=dict)
    buzzer: BuzzerConfig | None = None
    play: Settings = Settings()
    web: WebConfig = msgspec.field(default_factory=WebConfig)
    engine: EngineConfig = msgspec.field(default_factory=EngineConfig)
    lichess: LichessConfig = msgspec.field(default_factory=LichessConfig)
    dgt: DgtConfig = msgspec.field(default_factory=DgtConfig)

    def on_port(self, port: int | None) -> Config:
        return self if port is None else replace(self, web=replace(self.web, port=port))

    def with_links(self, broadcast: str | None, dgt_port: str | None = None) -> Config:
        try:
            lichess = self.lichess if broadcast is None else LichessConfig(self.lichess.url, broadcast)
        except ValueError as error:
            raise BoardctlError(f"{error}, not {broadcast!r}.") from None
        return replace(self, lichess=lichess, dgt=self.dgt if dgt_port is None else DgtConfig(dgt_port))

    def __post_init__(self) -> None:
        if self.leds:
            check_addresses((*self.sensors.chips, *self.leds.chips))
            if self.leds.type == "firmware" and not self.sensors.port:
                raise ValueError('LEDs of type "firmware" need `port` under [sensors]')
        taken = _I2C_PINS | (_SPI_PINS if self.leds and self.leds.type in SPI_TYPES and not self.leds.spi_bus else {})
        wanted = {f"buttons.{name}": pin for name, pin in self.buttons.items()}
        for key, pin in (wanted | ({"buzzer.pin": self.buzzer.pin} if self.buzzer else {})).items():
            if pin not in range(28):
                raise ValueError(f"`{key}` is {pin}; give the GPIO number, from 0 to 27, and not the header's pin")
            if taken.setdefault(pin, key) != key:
                raise ValueError(f"`{key}` is GPIO {pin}, which {taken[pin]} already uses")


def reference_text() -> str:
    return resources.files("boardctl").joinpath("reference.toml").read_text(encoding="utf-8")


def reference() -> Config:
    return parse(reference_text(), "the reference config")


def load(path: Path) -> Config:
    return parse(read_text(path, MEGABYTE), str(path))


def load_without_hardware(path: Path) -> Config:
    """The reference board, with the rest of that config. The file need describe no board of its own."""
    tables = _tables(read_text(path, MEGABYTE), str(path))
    hardware = {name: table for name, table in tomllib.loads(reference_text()).items() if name in _HARDWARE}
    return _checked({name: table for name, table in tables.items() if name not in _HARDWARE} | hardware, str(path))


def read_toml(path: Path) -> str:
    """The text of a file that is TOML, whatever its keys."""
    _tables(text := read_text(path, MEGABYTE), str(path))
    return text


def _tables(text: str, name: str) -> dict[str, object]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise BoardctlError(f"{name} is not valid TOML: {error}.") from None


def parse(text: str, name: str) -> Config:
    return _checked(_tables(text, name), name)


def _checked(tables: dict[str, object], name: str) -> Config:
    try:
        return msgspec.convert(tables, Config)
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
