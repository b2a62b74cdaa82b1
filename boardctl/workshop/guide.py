"""How `setup` and `doctor` deal with the person at the board, and with time."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Protocol

POLL_MS = 10
REST_MS = 400
"""A piece that stays this long has been put down, not slid past."""


class Guide(Protocol):
    def now_ms(self) -> float: ...

    def sleep(self, ms: float) -> None: ...

    def say(self, text: str) -> None: ...

    def show(self, picture: str) -> None:
        """Replaces the last picture, if nothing has been said since."""

    def ask(self, question: str, default: str, choices: Sequence[str] = ()) -> str: ...

    def request(self, text: str, square: int | None = None) -> None:
        """Asks for something to be done on the board; `square` is where a piece should go, if that is known."""

    def interrupted(self) -> bool:
        """Whether Enter has been pressed."""


def agrees(guide: Guide, question: str, default: bool = True) -> bool:
    return guide.ask(question, "yes" if default else "no", ("yes", "no")) == "yes"


def await_rest(guide: Guide, read: Callable[[], int]) -> int | None:
    """The next reading, other than an empty board, that comes to rest. None if Enter is pressed first."""
    last, since_ms = read(), None
    while not guide.interrupted():
        guide.sleep(POLL_MS)
        if (now := read()) != last:
            last, since_ms = now, guide.now_ms()
        elif now and since_ms is not None and guide.now_ms() - since_ms >= REST_MS:
            return now
    return None
