"""How much the board helps and objects: a preset, and exceptions to it for both sides or one."""

from typing import Literal

import chess
from msgspec import Struct

Preset = Literal["home", "practice", "competition"]
TouchMove = Literal["off", "remind", "strict"]

_TOUCH_MOVE: dict[Preset, TouchMove] = {"home": "remind", "practice": "strict"}


class Aids(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    hints: bool | None = None
    touch_move: TouchMove | None = None


class Settings(Aids, frozen=True):
    preset: Preset = "home"
    white: Aids = Aids()
    black: Aids = Aids()

    @property
    def competition(self) -> bool:
        """Any light or sound would be outside help, so no exception can turn one on."""
        return self.preset == "competition"

    def hints_for(self, side: chess.Color) -> bool:
        choices = ((self.white if side else self.black).hints, self.hints, self.preset == "home")
        return not self.competition and next(choice for choice in choices if choice is not None)

    def touch_move_for(self, side: chess.Color) -> TouchMove:
        if self.competition:
            return "off"
        return (self.white if side else self.black).touch_move or self.touch_move or _TOUCH_MOVE[self.preset]
