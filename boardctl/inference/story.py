"""A story is one hypothesis of what has been played, with the cost of the readings if it is true."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

import chess
from chess import Bitboard

from boardctl.inference.position import Position, Step

PlyKey = tuple[int, Hashable]
Expected = dict[PlyKey, chess.Move]
"""The move that should follow a ply, where someone has said so beforehand."""


class Sight(Enum):
    """How a move came to be known."""

    SEEN = auto()
    NO_LANDING = auto()
    """The piece left, and nothing showed where it went."""
    NO_LIFT = auto()
    """A piece arrived, and the square that it should have left is taken to be stuck."""
    RECOVERED = auto()
    """It was played while the board was not read."""
    TOLD = auto()
    """A player named it."""


@dataclass(slots=True, eq=False, repr=False)
class Ply:
    """The end of a line of play. Lines share their beginnings; the root has no parent and no step."""

    parent: Ply | None
    step: Step | None
    position: Position
    depth: int
    done_ms: int
    sight: Sight = Sight.SEEN

    @property
    def move(self) -> chess.Move:
        return self.step.move if self.step else chess.Move.null()

    @property
    def san(self) -> str:
        return self.before.position.name(self.step)

    @property
    def key(self) -> PlyKey:
        """Holds through a re-reading, which makes new plies of the same moves."""
        return self.depth, self.position.key

    @property
    def before(self) -> Ply:
        return self.parent or self

    @property
    def irregular(self) -> bool:
        return self.step is not None and not self.step.legal

    def then(self, step: Step, done_ms: int, sight: Sight) -> Ply:
        return Ply(self, step, step.after, self.depth + 1, done_ms, sight)

    def back_to(self, depth: int) -> Ply:
        ply = self
        while ply.depth > depth and ply.parent:
            ply = ply.parent
        return ply

    def since(self, depth: int = 0) -> list[Ply]:
        """The plies after the first `depth`, in the order played."""
        plies, ply = [], self
        while ply.depth > depth and ply.parent:
            plies.append(ply)
            ply = ply.parent
        return plies[::-1]

    def shared_depth(self, other: Ply) -> int:
        """How many first moves two lines have in common; -1 if they start from different set-ups."""
        shared = min(self.depth, other.depth)
        ours, theirs = self.back_to(shared), other.back_to(shared)
        while ours is not theirs:
            if ours.position.key != theirs.position.key:
                shared = ours.depth - 1
            if ours.parent is None or theirs.parent is None:
                break
            ours, theirs = ours.parent, theirs.parent
        return shared


class Rewind(NamedTuple):
    """The line up to `tip` was played and then taken back to `base`."""

    tip: Ply
    base: Ply
    ms: int


class Doubt(NamedTuple):
    """After `depth` plies, in the position `key`, `rival` may have been played; None is no move at all."""

    depth: int
    key: Hashable
    rival: Step | None


@dataclass(slots=True, eq=False)
class Story:
    line: Ply
    cost: float
    """Of the moves, and of the episodes that have ended."""
    excused: Bitboard
    """Squares whose sensors this story disregards until they next change. The price has been paid."""
    lifted_ms: int
    done_ms: int
    """When the last move or takeback began and ended."""
    captures: int = 0
    unseen: int = 0
    rewinds: tuple[Rewind, ...] = ()
    doubts: frozenset[Doubt] = frozenset()
    score: float = 0.0
    """The cost with the open episodes, when last ranked."""

    @property
    def rewinding(self) -> bool:
        return bool(self.rewinds) and self.rewinds[-1].base is self.line

    def disagreement(self, occupied: Bitboard) -> Bitboard:
        return (self.line.position.occupied ^ occupied) & ~self.excused

    def fork(self, line: Ply, cost: float, lifted_ms: int, done_ms: int) -> Story:
        return Story(
            line, cost, self.excused, lifted_ms, done_ms, self.captures, self.unseen, self.rewinds, self.doubts
        )

    def rewinds_to(self, base: Ply, ms: int) -> tuple[Rewind, ...]:
        """This story's rewinds, once it has gone back to `base`."""
        if self.rewinding:
            return (*self.rewinds[:-1], Rewind(self.rewinds[-1].tip, base, ms))
        return (*self.rewinds, Rewind(self.line, base, ms))

    def doubts_from(self, rival: Story) -> frozenset[Doubt]:
        """This story's doubts, with those raised by a rival that is nearly as good."""
        ours, theirs = self.line, rival.line
        depth = ours.shared_depth(theirs)
        if depth < 0 or depth == ours.depth == theirs.depth:
            return self.doubts
        fork = theirs.back_to(depth + 1)
        step = fork.step if fork.depth > depth else None
        played = ours.back_to(depth + 1).step if ours.depth > depth else None
        if step and played and (step.origin, step.target) == (played.origin, played.target):
            return self.doubts  # only the promotion piece differs, which has a mark of its own
        return self.doubts | rival.doubts | {Doubt(depth, theirs.back_to(depth).position.key, step)}
