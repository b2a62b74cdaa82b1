"""pytest fixtures, available wherever boardctl is installed."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from boardctl.mock.board import MockBoard


@pytest.fixture
def make_board(tmp_path: Path) -> Iterator[Callable[..., MockBoard]]:
    """Takes `MockBoard`'s keywords. A second call restarts the controller on the same data folder."""
    from boardctl.mock.board import MockBoard

    with ExitStack() as stack:

        def make(**options: Any) -> MockBoard:
            stack.close()
            return stack.enter_context(MockBoard(tmp_path / "boardctl", **options))

        yield make


@pytest.fixture
def board(make_board: Callable[..., MockBoard]) -> MockBoard:
    """The reference board under the `home` preset, with the pieces set up."""
    return make_board()
