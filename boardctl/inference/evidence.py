"""Prices a story against the sensors: its disagreements, and each step that would explain some."""

from __future__ import annotations

from math import log

from chess import BB_KING_ATTACKS, Bitboard, Square, between, square_distance

from boardctl.inference import costs
from boardctl.inference.position import Step
from boardctl.inference.sensors import NEVER, Sensors, squares
from boardctl.inference.story import Sight, Story

_CAPTURE_MS = 2500


def open_cost(story: Story, sensors: Sensors, ms: int) -> float:
    """The price of the squares that still disagree with the story, if they do so until `ms`."""
    expected, changed_ms = story.line.position.occupied, sensors.changed_ms
    wrong = (expected ^ sensors.occupied) & ~story.excused
    if not wrong:
        return 0.0
    cost = 0.0
    lifts = [changed_ms[square] for square in squares(wrong & expected)]
    for lifted_ms in lifts:
        cost += costs.missing(ms - lifted_ms)
    for square in squares(wrong & ~expected):
        began_ms = changed_ms[square]
        if lifts and (first_lift := min(lifts)) <= began_ms:
            lifts.remove(first_lift)
            cost += costs.displaced(ms - began_ms)
        else:
            cost += costs.stray(ms - began_ms)
    return cost


def closing_cost(story: Story, sensors: Sensors, ending: Bitboard, ms: int) -> float:
    """The price of the disagreements on `ending`, which the reading at `ms` is about to end."""
    expected = story.line.position.occupied
    wrong = story.disagreement(sensors.occupied)
    cost = 0.0
    for square in squares(ending):
        began_ms = sensors.changed_ms[square]
        if expected >> square & 1:
            cost += costs.missing(ms - began_ms) + costs.PUT_BACK
        elif _explained_by_capture(story, square, began_ms):
            cost += costs.displaced(ms - began_ms)
        elif (wrong & expected).bit_count() >= (wrong & ~expected).bit_count():
            cost += costs.displaced(ms - began_ms) + (costs.SLID_OVER if sensors.slid_onto(square) else costs.RESTED_ON)
            in_hand = wrong & story.line.position.movers
            if in_hand == sensors.changed_since(began_ms + costs.SIMULTANEOUS_MS, in_hand):
                cost += costs.NOT_THE_MOVERS
        else:
            cost += costs.stray(ms - began_ms)
    return cost


def _explained_by_capture(story: Story, square: Square, ms: int) -> bool:
    """Whether this can be the victim shoved onto a neighbour or, if no landing showed, the taker sliding there."""
    step = story.line.step
    if not step or not step.replaced or ms - story.done_ms > _CAPTURE_MS:
        return False
    on_its_way = between(step.origin, step.target) if story.line.sight is Sight.NO_LANDING else 0
    return bool((BB_KING_ATTACKS[step.target] | on_its_way) >> square & 1)


def _too_early(story: Story, step: Step, square: Square, lifted_ms: int) -> float:
    """Moves happen in order: a piece gone since before the last move began was not lifted for this one."""
    if lifted_ms >= story.done_ms + costs.REACTION_MS:
        return 0.0
    if lifted_ms >= story.done_ms:
        # Pieces knocked over and stood up again can look like a capture, but hardly like a quiet move.
        last = story.line.step
        under_the_hand = last and story.line.sight is Sight.SEEN and square_distance(last.target, square) < 2
        return costs.SNATCHED if under_the_hand and step.replaced else 0.0
    return (costs.missing if lifted_ms < story.lifted_ms else costs.overlap)(story.done_ms - lifted_ms)


def follow(story: Story, step: Step, sensors: Sensors, *, guessing: bool) -> Story | None:
    """The story continued by a step. Unless `guessing`, the sensors must have shown the step."""
    occupied, changed_ms, excused = sensors.occupied, sensors.changed_ms, story.excused
    cost = story.cost + step.cost
    first_lift = last_lift = landed = NEVER
    captures, unseen = story.captures, story.unseen

    for square in step.vacated:
        bit = 1 << square
        if excused & bit:
            cost += costs.KNOWN_FAULT
            if sensors.faded(square):
                excused ^= bit  # the piece was at fault, not the sensor
        elif not occupied & bit:
            ms = changed_ms[square]
            cost += _too_early(story, step, square, ms)
            first_lift = ms if first_lift == NEVER else min(first_lift, ms)
            last_lift = max(last_lift, ms)
        elif step.trailing & bit:
            cost += costs.STILL_TO_DO
            excused |= bit
        elif guessing:
            cost += costs.STUCK_SQUARE if sensors.emptied_ms[square] == NEVER else costs.NEWLY_STUCK
            excused |= bit
        else:
            return None

    # En passant's victim may go first, but its taker cannot land before it has left.
    left_ms = (
        changed_ms[step.origin] if len(step.filled) == 1 and not (occupied | excused) >> step.origin & 1 else first_lift
    )
    for square in step.filled:
        bit = 1 << square
        if excused & bit:
            cost += costs.KNOWN_FAULT
        elif occupied & bit:
            ms = changed_ms[square]
            landed = max(landed, ms)
            if ms < left_ms - costs.SIMULTANEOUS_MS:
                cost += costs.stray(left_ms - ms)
            elif ms < story.lifted_ms and square == step.target:
                return None  # made before the last move began, it is no reply to it
            elif ms < story.done_ms:
                cost += costs.displaced(story.done_ms - ms) + costs.RESTED_ON
        elif step.trailing & bit:
            cost += costs.STILL_TO_DO
            excused |= bit
        elif guessing:
            cost += costs.OFF_CENTRE if sensors.proven & bit else costs.DEAD_SQUARE
            excused |= bit
        else:
            return None

    for square in step.replaced:
        bit, ms = 1 << square, changed_ms[square]
        last = story.line.step
        if last and square in last.replaced and step.after is not story.line.before.position:
            cost += costs.RECAPTURE
        if excused & bit:
            cost += costs.KNOWN_FAULT
        elif not occupied & bit:
            if not guessing:
                return None
            cost += costs.TAKER_UNSEEN
        elif ms > story.done_ms and ms >= first_lift - costs.SIMULTANEOUS_MS:
            # The gap was charged as a piece put back when it closed; this step explains it.
            emptied = sensors.emptied_ms[square]
            cost += _too_early(story, step, square, emptied) + costs.slow_hand(ms - max(emptied, story.done_ms))
            cost -= costs.missing(ms - emptied) + costs.PUT_BACK + log(1 - costs.unseen_share(captures, unseen))
            landed = max(landed, ms)
            captures += 1
        else:
            cost -= log(costs.unseen_share(captures, unseen))
            captures, unseen = captures + 1, unseen + 1

    if landed == NEVER:
        if last_lift == NEVER and not guessing:
            return None
    elif last_lift != NEVER:
        cost += costs.slow_hand(landed - max(first_lift, story.done_ms))
    if (surplus := occupied & ~step.after.occupied & ~excused) and sensors.changed_since(last_lift, surplus) != surplus:
        cost += costs.PLAYED_AROUND
    if story.line.step and (story.line.position.occupied ^ occupied) & story.line.step.trailing & ~step.touched:
        cost += costs.LEFT_UNDONE
    done_ms = max(story.done_ms, last_lift, landed)
    sight = Sight.NO_LIFT if (excused & ~story.excused) >> step.origin & 1 else Sight.SEEN
    line = story.line.then(step, done_ms, Sight.NO_LANDING if landed == NEVER else sight)
    lifted_ms = max(story.lifted_ms, last_lift)
    return Story(line, cost, excused, lifted_ms, done_ms, captures, unseen, story.rewinds, story.doubts)
