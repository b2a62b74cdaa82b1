"""Lays a record out as a scoresheet: segments of legal play, with times, marks, notes and variations."""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import pairwise

import chess
from chess import Bitboard, scan_forward

from boardctl.game.clock import time_outside
from boardctl.game.record import Record
from boardctl.inference.setup import describe_odd_setup
from boardctl.inference.story import Ply, Sight


@dataclass(slots=True)
class Entry:
    """A move or, first in each segment, the position that it starts from."""

    ply: Ply
    seconds: float | None = None
    clock_ms: int | None = None
    """The time that the mover had left."""
    assumed: bool = False
    """The promotion piece is neither named nor proved."""
    rivals: list[str] = field(default_factory=list)
    """What may have been played instead, in SAN; `--` is no move, and `?` is not known."""
    missed: list[str] = field(default_factory=list)
    """What may have been played after it, at the end."""
    breaks_off: bool = False
    """What came next on the board was not chess."""
    notes: list[str] = field(default_factory=list)
    variations: list[list[chess.Move]] = field(default_factory=list)
    """Other lines that went on from here."""

    @property
    def uncertain(self) -> bool:
        return bool(self.rivals or self.missed or self.breaks_off)


def segments(record: Record) -> list[list[Entry]]:
    """One for a legal game, and one more after each irregular move that was played on from."""
    entries = [Entry(ply) for ply in (record.line.back_to(0), *record.line.since())]
    for entry, clock_ms in zip(entries[1:], record.clocks, strict=False):
        entry.clock_ms = clock_ms
    _add_doubts(record, entries)
    _add_variations(record, entries)
    _add_notes(record, entries)
    parts = [[entries[0]]]
    for last, entry in pairwise(entries):
        if entry.ply.irregular:
            last.breaks_off = True
            last.notes.append(_describe_irregular(entry.ply))
            parts.append([entry])
            continue
        if entry.ply.depth > 1 and entry.ply.sight is not Sight.RECOVERED:
            entry.seconds = time_outside(record.unwatched, last.ply.done_ms, entry.ply.done_ms) / 1000
        elif entry.ply.depth == 1:
            entry.seconds = 0.0  # the first move is what starts the game
        parts[-1].append(entry)
    for part in parts:
        for index, entry in enumerate(part[1:], 1):
            if (
                entry.ply.move.promotion
                and entry.ply.sight is not Sight.TOLD
                and entry.ply.before.key not in record.named
            ):
                entry.assumed = _another_piece_fits(entry.ply, [later.ply.move for later in part[index + 1 :]])
    return parts


def square_names(squares: Bitboard) -> str:
    return ", ".join(chess.square_name(square) for square in scan_forward(squares))


def _add_doubts(record: Record, entries: list[Entry]) -> None:
    for depth, key, rival in record.doubts:
        if depth >= len(entries) or entries[depth].ply.position.key != key:
            continue
        name = entries[depth].ply.position.name(rival)
        if depth + 1 == len(entries):
            marks = entries[depth].missed if rival else []
        else:
            played = entries[depth + 1].ply.move
            marks = entries[depth + 1].rivals if not rival or rival.move.uci()[:4] != played.uci()[:4] else []
        marks[:] = sorted({*marks, name})


def _add_variations(record: Record, entries: list[Entry]) -> None:
    for tip in record.side_lines:
        depth = record.line.shared_depth(tip)
        if depth < 0 and tip.back_to(0).position.board != entries[0].ply.position.board:
            continue
        plies = tip.since(max(0, depth))
        legal = next((index for index, ply in enumerate(plies) if ply.irregular), len(plies))
        # A piece held for long can pass for an unseen move, and putting it back for a takeback.
        if any(ply.sight is not Sight.NO_LANDING for ply in plies[:legal]):
            entries[max(0, depth)].variations.append([ply.move for ply in plies[:legal]])


def _add_notes(record: Record, entries: list[Entry]) -> None:
    first, last = entries[0], entries[-1]
    if odd := describe_odd_setup(first.ply.position.board):
        first.notes.append(odd)
    for key, note in record.notes:
        if key[0] < len(entries) and entries[key[0]].ply.key == key:
            entries[key[0]].notes.append(note)
    for entry in entries:
        if entry.ply.sight is Sight.RECOVERED:
            entry.notes.append("Played while the board was not read.")
        elif entry.ply.sight is Sight.NO_LIFT:
            entry.rivals = entry.rivals or ["?"]
            entry.notes.append("The piece was not seen to leave its square.")
    position = last.ply.position
    for depth, square in record.mysteries:
        if depth < len(entries):
            entries[depth].rivals = entries[depth].rivals or ["?"]
            entries[depth].notes.append(f"From here {square_names(position.mask(1 << square))} long read otherwise.")
    if record.sighting is not None:
        seen = position.mask(record.sighting)
        gone, new = position.board.occupied & ~seen, seen & ~position.board.occupied
        last.breaks_off = True
        last.notes.append(f"No move explains what was seen next: {square_names(gone) or 'nothing'} empty, "
                          f"{square_names(new)} occupied.")  # fmt: skip
    if record.analysed:
        last.notes.append("The pieces were then moved back; the game is kept as it was played.")
    if record.faulty:
        last.notes.append(f"Check the sensor on {square_names(position.mask(record.faulty))}.")
    if record.ending:
        last.notes.append(f"Ended by {record.ending.reason}{'' if record.closed else ', not yet confirmed'}.")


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


def _another_piece_fits(promotion: Ply, later: list[chess.Move]) -> bool:
    move = promotion.move
    for piece in {chess.QUEEN, chess.ROOK, chess.BISHOP, chess.KNIGHT} - {move.promotion}:
        board = promotion.before.position.board.copy(stack=False)
        for next_move in (chess.Move(move.from_square, move.to_square, piece), *later):
            if not board.is_legal(next_move):
                break
            board.push(next_move)
        else:
            return True
    return False
