"""The checks of `boardctl doctor`. Each fault is one sentence with its cause and its cure."""

from __future__ import annotations

import statistics
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, closing
from itertools import pairwise

import chess
from chess import Bitboard, Square

from boardctl.config import Config
from boardctl.game.scoresheet import square_names
from boardctl.hardware import faults
from boardctl.hardware.board import open_wiring
from boardctl.hardware.buses import Buses
from boardctl.hardware.faults import HardwareError
from boardctl.hardware.gpio import Gpio
from boardctl.hardware.leds import Leds
from boardctl.hardware.scanner import SCAN_MS
from boardctl.hardware.sensors import Sensors
from boardctl.hardware.wirings import mask_of
from boardctl.inference.sensors import squares
from boardctl.workshop.guide import POLL_MS, Guide, agrees

WATCH_MS = 3000
SLOW_HZ = 80
"""Below this, the 22 ms gap of a quick capture no longer spans two scans."""
LATE_MS = 25
CHATTER_FLIPS = 3
_NEAR = 12
"""A board that differs from a known position on more squares than this is in some other position."""
_LED_STEP_MS = 300


def draw(occupied: Bitboard, seen: Bitboard = 0) -> str:
    def cell(square: Square) -> str:
        return "#" if occupied >> square & 1 else "o" if seen >> square & 1 else "."

    rows = [f"{rank + 1}  {' '.join(cell(8 * rank + file) for file in range(8))}" for rank in reversed(range(8))]
    return "\n".join([*rows, "   a b c d e f g h"])


class Doctor:
    def __init__(self, guide: Guide, config: Config, *, thorough: bool) -> None:
        """If `thorough`, someone is at the board to move a piece and to look at the lights."""
        self._guide, self._config, self._thorough = guide, config, thorough

    def examine(self) -> Iterator[str]:
        with ExitStack() as stack:
            buses = Buses(stack, self._config.sensors.device, self._config.sensors.port)
            for check in (self._check_sensors, self._check_leds, self._check_gpio):
                try:
                    yield from check(buses)
                except HardwareError as error:
                    yield str(error)

    def _check_sensors(self, buses: Buses) -> Iterator[str]:
        config = self._config.sensors
        if silent := [chip.address for chip in config.chips if not buses.i2c.answers(chip.address)]:
            yield from map(faults.no_answer, silent)
            return
        sensors = Sensors(open_wiring(buses, config), config.squares)
        self._guide.request("Watching the sensors. Leave the board alone, either empty or set up.")
        yield from self._watch(buses, sensors)
        if self._thorough:
            yield from self._walk(buses, sensors)

    def _watch(self, buses: Buses, sensors: Sensors) -> Iterator[str]:
        guide, link = self._guide, buses.firmware if self._config.sensors.port else buses.i2c
        occupied, times_ms, lost = sensors.read(), [guide.now_ms()], 0
        flips: Counter[Square] = Counter()
        guide.show(draw(occupied))
        while times_ms[-1] - times_ms[0] < WATCH_MS:
            try:
                before, occupied = occupied, sensors.read(check=len(times_ms) % 200 == 0)
            except HardwareError:
                before, lost = occupied, lost + 1
            if before != occupied:
                flips.update(squares(before ^ occupied))
                guide.show(draw(occupied))
            guide.sleep(max(0.0, times_ms[-1] + SCAN_MS - guide.now_ms()))
            times_ms.append(guide.now_ms())

        gaps_ms = sorted(later - first for first, later in pairwise(times_ms))
        hz, late_ms = 1000 / statistics.fmean(gaps_ms), gaps_ms[len(gaps_ms) * 99 // 100]
        guide.say(
            f"{hz:.0f} scans a second, with {statistics.pstdev(gaps_ms):.1f} ms of jitter; 99% come within "
            f"{late_ms:.1f} ms. {link.failures} of {link.transfers} transfers failed."
        )
        if hz < SLOW_HZ or late_ms > LATE_MS:
            faster = (
                "add dtparam=i2c_arm_baudrate=400000 to config.txt"
                if self._config.sensors.chips
                else "try another USB port"
            )
            yield (
                f"The scan is slow ({hz:.0f} a second, gaps to {late_ms:.0f} ms), so captures go unseen; "
                f"{faster}, and stop busy programs."
            )
        if link.failures or lost:
            yield (
                f"The bus has errors ({link.failures} failed transfers, {lost} lost scans); shorten the cables, "
                "and check the pull-ups and the ground."
            )
        if sensors.wiring.brown_outs:
            yield (
                "A chip forgot its settings, so its power dips; fit 100 nF at each chip, and power the LEDs separately."
            )
        chattering = mask_of(square for square, count in flips.items() if count >= CHATTER_FLIPS)
        if chattering:
            yield (
                f"Chattering: {square_names(chattering)}; centre the piece, or check the joint, "
                "the pull-up and the magnet's distance."
            )
        if self._lacks_diodes(buses, sensors):
            yield _NO_DIODES
        else:
            yield from self._compare(occupied, chattering)

    def _compare(self, occupied: Bitboard, ignored: Bitboard) -> Iterator[str]:
        """Only an empty board or the set-up says what each square should read."""
        expected = min(0, chess.Board().occupied, key=lambda known: (known ^ occupied).bit_count())
        wrong = (expected ^ occupied) & ~ignored
        if occupied.bit_count() > 52 and self._config.sensors.wiring == "direct":
            yield (
                "Nearly every square reads occupied; "
                "`active` in the config is the wrong way round, or the sensors have no power."
            )
        elif wrong.bit_count() > _NEAR:
            self._guide.say("To find stuck and dead squares, set up the pieces or clear the board, and run this again.")
        else:
            if stuck := wrong & occupied:
                yield (
                    f"Stuck, unless a piece is there: {square_names(stuck)}; "
                    "look for a short, a welded reed or a stray magnet."
                )
            if dead := wrong & expected:
                yield _dead(dead, "Dead, unless the piece is missing")

    def _lacks_diodes(self, buses: Buses, sensors: Sensors) -> bool:
        """With a piece on it, a square without its diode conducts backwards too."""
        config = self._config.sensors
        if not config.matrix:
            return False
        if config.active == "high":
            # Backwards, the pull-downs would swamp the test. A set-up with 1. e4 played shows it instead.
            return sensors.read() == chess.Board().occupied | chess.BB_RANK_4
        backwards = open_wiring(buses, config, backwards=True)
        backwards.configure()
        conducts = bool(backwards.read() & backwards.read())
        open_wiring(buses, config).configure()
        return conducts

    def _walk(self, buses: Buses, sensors: Sensors) -> Iterator[str]:
        guide = self._guide
        guide.request("Now pass a piece over every square, lifting those that stand there. Press Enter when done.")
        occupied, seen = sensors.read(), 0
        guide.show(draw(occupied))
        while seen != chess.BB_ALL and not guide.interrupted():
            guide.sleep(POLL_MS)
            before, occupied = occupied, sensors.read()
            if before != occupied:
                if not seen and occupied & ~before and not before and self._lacks_diodes(buses, sensors):
                    yield _NO_DIODES
                seen |= before ^ occupied
                guide.show(draw(occupied, seen))
        if seen and (stuck := occupied & ~seen):
            yield f"Never read empty: {square_names(stuck)}; look for a short, a welded reed or a stray magnet."
        if seen and (dead := chess.BB_ALL & ~occupied & ~seen):
            yield _dead(dead, "Never sensed a piece")

    def _check_leds(self, buses: Buses) -> Iterator[str]:
        if self._config.leds is None:
            return
        guide = self._guide
        with closing(Leds(buses, self._config.leds)) as leds:
            guide.request("Watch the LEDs: each rank from 1 to 8 in red, then each file from a to h in blue.")
            for lines, colour in ((chess.BB_RANKS, (255, 0, 0)), (chess.BB_FILES, (0, 0, 255))):
                for line in lines:
                    leds.show([(square, colour) for square in squares(line)])
                    guide.sleep(_LED_STEP_MS if self._thorough else _LED_STEP_MS / 6)
        if self._thorough:
            seen = guide.ask("How was that?", "right", ("right", "dark", "misplaced", "flickering"))
            yield from [_LED_CURES[seen]] if seen in _LED_CURES else []

    def _check_gpio(self, buses: Buses) -> Iterator[str]:
        config = self._config
        if config.buttons or config.buzzer:
            with closing(Gpio(config.buttons, config.buzzer)) as gpio:
                gpio.sound(True)
                self._guide.sleep(_LED_STEP_MS)
            if config.buzzer and self._thorough and not agrees(self._guide, "Did the buzzer sound?"):
                yield f"The buzzer is silent; check GPIO {config.buzzer.pin}, and `type` under [buzzer]."


def _dead(mask: Bitboard, heading: str) -> str:
    return f"{heading}: {square_names(mask)}; check the joints, the sensor's way round and the magnet's distance."


_NO_DIODES = "The matrix has no diodes, so pieces will show where there are none; fit a Schottky diode at every square."
_LED_CURES = {
    "dark": "The LEDs stay dark; check their 5 V, the shared ground, and that the data goes to the first LED's input.",
    "misplaced": "The LEDs light in the wrong places; `boardctl setup` learns their map again.",
    "flickering": "The LEDs flicker; fit the level shifter, and fix the core clock as hardware/README.md says.",
}
