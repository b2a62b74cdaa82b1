"""Lays a record out as a scoresheet: segments of legal play, with times, marks, notes and variations."""

from __future__ import annotations

from functools import lru_cache
from itertools import chain, pairwise, repeat
from typing import NamedTuple

import chess
from chess import Bitboard, scan_forward

from boardctl.game.clock import Span, time_outside
from boardctl.game.record import Record
from boardctl.inference.setup import describe_odd_setup
from boardctl.inference.story import Ply, Sight

CACHED_ENTRIES = 1024
"""The whole sheet is laid out again after each move, and nearly all of it is as before."""


class Entry(NamedTuple):
    """A move or, first in each segment, the position that it starts from."""

    ply: Ply
    seconds: float | None = None
    clock_ms: int | None = None
    """The time that the mover had left."""
    assumed: bool = False
    """The promotion piece is neither named nor proved."""
    rivals: tuple[str, ...] = ()
    """What may have been played instead, in SAN; `--` is no move, and `?` is not known."""
    missed: tuple[str, ...] = ()
    """What may have been played after it, at the end."""
    breaks_off: bool = False
    """What came next on the board was not chess."""
    notes: tuple[str, ...] = ()
    variations: tuple[tuple[chess.Move, ...], ...] = ()
    """Other lines that went on from here."""

    @property
    def uncertain(self) -> bool:
        return bool(self.rivals or self.missed or self.breaks_off)

    def noting(self, note: str, *, doubtful: bool = False, breaks_off: bool = False) -> Entry:
        rivals = self.rivals or ("?",) * doubtful
        return self._replace(notes=(*self.notes, note), rivals=rivals, breaks_off=self.breaks_off or breaks_off)


def segments(record: Record) -> list[list[Entry]]:
    """One for a legal game, and one more after each irregular move that was played on from."""
    plies = record.line.since()
    entries = [Entry(record.line.back_to(0))]
    entries += map(_timed, plies, chain(record.clocks, repeat(None)), repeat(record.unwatched))
    unusual = [
        ply
        for ply in plies
        if ply.sight is not Sight.SEEN or not ply.step or not ply.step.legal or ply.step.move.promotion
    ]
    _add_doubts(record, entries)
    _add_variations(record, entries)
    _add_notes(record, entries, unusual)
    bounds = [0, *(ply.depth for ply in unusual if ply.irregular), len(entries)]
    for at in bounds[1:-1]:
        entries[at - 1] = entries[at - 1].noting(_describe_irregular(entries[at].ply), breaks_off=True)
    for ply in unusual:
        if (
            ply.move.promotion
            and not ply.irregular
            and ply.sight is not Sight.TOLD
            and ply.before.key not in record.named
        ):
            later = plies[ply.depth : min(bound for bound in bounds if bound > ply.depth) - 1]
            entries[ply.depth] = entries[ply.depth]._replace(assumed=_another_piece_fits(ply, later))
    return [entries[first:last] for first, last in pairwise(bounds)]


def square_names(squares: Bitboard) -> str:
    return ", ".join(chess.square_name(square) for square in scan_forward(squares))


@lru_cache(CACHED_ENTRIES)
def _timed(ply: Ply, clock_ms: int | None, unwatched: tuple[Span, ...]) -> Entry:
    if ply.irregular:
        return Entry(ply)
    if ply.depth == 1:
        return Entry(ply, 0.0, clock_ms)  # the first move is what starts the game
    taken_ms = time_outside(unwatched, ply.before.done_ms, ply.done_ms)
    return Entry(ply, None if ply.sight is Sight.RECOVERED else taken_ms / 1000, clock_ms)


def _add_doubts(record: Record, entries: list[Entry]) -> None:
    for depth, key, rival in record.doubts:
        if depth >= len(entries) or entries[depth].ply.position.key != key:
            continue
        name, entry = entries[depth].ply.position.name(rival), entries[min(depth + 1, len(entries) - 1)]
        if depth + 1 == len(entries):
            entries[depth] = entry._replace(missed=tuple(sorted({*entry.missed, name}))) if rival else entry
        elif not rival or rival.move.uci()[:4] != entry.ply.move.uci()[:4]:
            entries[depth + 1] = entry._replace(rivals=tuple(sorted({*entry.rivals, name})))


def _add_variations(record: Record, entries: list[Entry]) -> None:
    for tip in record.side_lines:
        depth = record.line.shared_depth(tip)
        if depth < 0 and tip.back_to(0).position.board != entries[0].ply.position.board:
            continue
        plies, entry = tip.since(max(0, depth)), entries[max(0, depth)]
        plies = plies[: next((index for index, ply in enumerate(plies) if ply.irregular), None)]
        # A piece held for long can pass for an unseen move, and putting it back for a takeback.
        if any(ply.sight is not Sight.NO_LANDING for ply in plies):
            entries[max(0, depth)] = entry._replace(variations=(*entry.variations, tuple(ply.move for ply in plies)))


def _add_notes(record: Record, entries: list[Entry], unusual: list[Ply]) -> None:
    def note(depth: int, text: str, **marks: bool) -> None:
        entries[depth] = entries[depth].noting(text, **marks)

    if odd := describe_odd_setup(entries[0].ply.position.board):
        note(0, odd)
    for key, text in record.notes:
        if key[0] < len(entries) and entries[key[0]].ply.key == key:
            note(key[0], text)
    for ply in unusual:
        if ply.sight is Sight.RECOVERED:
            note(ply.depth, "Played while the board was not read.")
        elif ply.sight is Sight.NO_LIFT:
            note(ply.depth, "The piece was not seen to leave its square.", doubtful=True)
    position = record.line.position
    for depth, square in record.mysteries:
        if depth < len(entries):
            note(depth, f"From here {square_names(position.mask(1 << square))} long read otherwise.", doubtful=True)
    if record.sighting is not None:
        seen = position.mask(record.sighting)
        gone, new = square_names(position.board.occupied & ~seen), square_names(seen & ~position.board.occupied)
        note(-1, f"No move explains what was seen next: {gone or 'nothing'} empty, {new} occupied.", breaks_off=True)
    if record.analysed:
        note(-1, "The pieces were then moved back; the game is kept as it was played.")
    if record.faulty:
        note(-1, f"Check the sensor on {square_names(position.mask(record.faulty))}.")
    if record.ending:
        note(-1, f"Ended by {record.ending.reason}{'' if record.closed else ', not yet confirmed'}.")


def _describe_irregular(ply: Ply) -> str:
    board, move = ply.before.position.board, ply.move
    piece = board.piece_at(move.from_square)
    assert piece is not None
    fault = "which is not legal" if piece.color == board.turn else "out of turn"
    return (
        f"{chess.COLOR_NAMES[piece.color].title()}'s {chess.piece_name(piece.piece_type)} then went from "
        f"{chess.square_name(move.from_square)} to {chess.square_name(move.to_square)}, {fault}, "
        "and play went on from there."
    )


def _another_piece_fits(promotion: Ply, later: list[Ply]) -> bool:
    move = promotion.move
    for piece in {chess.QUEEN, chess.ROOK, chess.BISHOP, chess.KNIGHT} - {move.promotion}:
        board = promotion.before.position.board.copy(stack=False)
        for next_move in (chess.Move(move.from_square, move.to_square, piece), *(ply.move for ply in later)):
            if not board.is_legal(next_move):
                break
            board.push(next_move)
        else:
            return True
    return False
