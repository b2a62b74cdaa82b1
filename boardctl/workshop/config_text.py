"""Writes a learned wiring as a commented config."""

from __future__ import annotations

import tomlkit

from boardctl.config.chips import ChipConfig
from boardctl.config.leds import LedsConfig
from boardctl.config.sensors import SensorChip, SensorsConfig

_PIN_ORDER = {"mcp23017": "GPA0 to GPA7, then GPB0 to GPB7", "pcf8574": "P0 to P7"}
_FRESH = """\
# Written by `boardctl setup`. Every key is described in docs/config.md.

[play]
preset = "home"        # or "practice" or "competition"

[web]
listen = "loopback"    # "network" opens the page to paired phones
"""


def config_text(sensors: SensorsConfig, leds: LedsConfig | None, existing: str | None = None) -> str:
    """All that an existing config says beyond the wiring is kept, with its comments."""
    document = tomlkit.parse(_FRESH if existing is None else existing)
    for table in ("sensors", "leds"):
        document.pop(table, None)
    return "\n".join([tomlkit.dumps(document).rstrip(), "", *_sensors(sensors), *(_leds(leds) if leds else [])])


def _quoted(value: int | str) -> str:
    return tomlkit.item(value).as_string()


def _sensors(sensors: SensorsConfig) -> list[str]:
    lines = ["[sensors]", f"bus = {_quoted(sensors.bus)}    # the I2C bus"]
    if sensors.port:
        lines += [
            f"port = {_quoted(sensors.port)}",
            f"reversed = {str(sensors.reversed).lower()}    # which way the diodes point",
        ]
    else:
        lines += [f'active = "{sensors.active}"    # the level that a magnet gives']
    if sensors.matrix:
        lines += [
            "# A row for each drive line, with the square on each sense line.",
            f'matrix = """\n{sensors.matrix}"""',
        ]
    return [*lines, "", *(line for chip in sensors.chips for line in _chip("sensors", chip))]


def _chip(table: str, chip: ChipConfig) -> list[str]:
    lines = [f"[[{table}.chips]]", f'type = "{chip.type}"', f"address = {chip.address:#x}"]
    if isinstance(chip, SensorChip):
        lines += [
            f"# {_PIN_ORDER.get(chip.type, 'P00 to P07, then P10 to P17')}; - is unused.",
            f'pins = "{chip.pins}"',
        ]
    return [*lines, ""]


def _leds(leds: LedsConfig) -> list[str]:
    lines = ["[leds]", f'type = "{leds.type}"']
    if leds.type in ("74hc595", "expanders"):
        lines += [f'active = "{leds.active}"    # the level that lights an LED']
    else:
        lines += [f"brightness = {leds.brightness}"]
    if leds.type in ("ws2812b", "firmware"):
        lines += [f"max_current_ma = {leds.max_current_ma}    # the strip is dimmed to stay under this"]
    if leds.type == "ht16k33":
        lines += [f"address = {leds.address:#x}"]
    lines += [
        "# The number of the LED at each place, as White sees the board; - is none.",
        f'map = """\n{leds.map}"""',
        "",
    ]
    return lines + [line for chip in leds.chips for line in _chip("leds", chip)]
