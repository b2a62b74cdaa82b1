"""Emulated chips and simulated hands, for developing without a board. See docs/mock.md."""

from boardctl.mock.board import MockBoard
from boardctl.mock.electronics import Electronics, emulate
from boardctl.mock.habits import KINDS, Habits
from boardctl.mock.hands import Hands

__all__ = ["KINDS", "Electronics", "Habits", "Hands", "MockBoard", "emulate"]
