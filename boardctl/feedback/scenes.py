"""Chooses the scene: a fault, a signal, setting up, a result, or play."""

from __future__ import annotations

from dataclasses import replace

import chess
from chess import BB_CENTER, BB_CORNERS, BB_RANK_1, BB_RANK_8

from boardctl.feedback.cues import Cue, Scene
from boardctl.feedback.paint import paint, paint_differences
from boardctl.feedback.play import PlayView
from boardctl.game.endings import Ending
from boardctl.game.game import Game
from boardctl.game.session import Session
from boardctl.inference.stops import HOME_RANKS

SIGNAL_MS = 2000
ACCEPTED_MS = 750
SLEEP_MS = 600_000
"""Between games, the lights go out when nothing has moved for this long."""
_AROUND_CENTRE = 0x00003C3C3C3C0000 & ~BB_CENTER
_UNDISTURBED = 2
"""A finished position may differ on so many squares, as when a king is tipped over."""


def compose(session: Session, ms: int, *, fault: str | None, saved_ms: int) -> Scene:
    game = session.game
    playing = game is not None and (game.started or session.occupied != game.first.occupied)
    if game and playing and game.settings.competition and not (game.signal and game.ending):
        # Lights and prompts alike would be outside help.
        return Scene(fault or "Recording.")
    if fault and (not playing or (ms // SIGNAL_MS) % 2 == 0):
        return Scene(fault, paint(BB_CORNERS, Cue.FAULT))
    scene = _game_scene(session, game, ms, saved_ms) if game else _between_games(session, ms)
    if ms - saved_ms < SIGNAL_MS and not playing:
        scene = replace(scene, cues=paint(_AROUND_CENTRE, Cue.SAVED))
    return replace(scene, prompt=fault) if fault else scene


def _game_scene(session: Session, game: Game, ms: int, saved_ms: int) -> Scene:
    search, occupied = game.tracker.search, session.occupied
    if not game.started and occupied == game.first.occupied and session.changed_ms <= game.first.ms:
        start = game.tracker.line.position
        if missing := (start.occupied ^ occupied) & ~game.opening.learned.distrusted:
            return _setting_up(session, ms, missing)
        fresh = ms - max(game.first.ms, saved_ms + SIGNAL_MS) < SIGNAL_MS
        side = "White" if start.board.turn else "Black"
        return Scene(f"Ready: {side} starts the game by moving.", paint(BB_CENTER if fresh else 0, Cue.READY))
    if ms - game.accepted_ms < ACCEPTED_MS:
        return replace(PlayView(game, ms).scene(), cues=paint(BB_CENTER, Cue.ACCEPTED))
    ending, position = game.ending, game.tracker.line.position
    final = game.signal.occupied if game.signal and search.stop and search.stop.result else position.occupied
    if ending and (final ^ occupied).bit_count() <= _UNDISTURBED:
        return _result(game, ending)
    arrived = occupied & ~final
    if search.stop and (ending or (not arrived & ~HOME_RANKS and (final ^ occupied).bit_count() > 4 and arrived)):
        return _setting_up(session, ms)
    if search.stop and ms - session.changed_ms > SLEEP_MS:
        return Scene("Put the pieces back, or set them up for a new game.")
    return PlayView(game, ms).scene()


def _between_games(session: Session, ms: int) -> Scene:
    last = session.last_game
    if last and session.changed_ms <= session.closed_ms > ms - SLEEP_MS and (ending := last.ending):
        return _result(last, ending)
    return _setting_up(session, ms)


def _setting_up(session: Session, ms: int, wrong: chess.Bitboard | None = None) -> Scene:
    start = session.next_start
    wrong = start.occupied ^ session.occupied if wrong is None else wrong
    count = (wrong & start.occupied).bit_count()
    prompt = f"Set up the pieces: {count} to go." if count else "Set up the pieces: clear the other squares."
    return Scene(prompt, paint_differences(start, wrong) if ms - session.changed_ms < SLEEP_MS else {})


def _result(game: Game, ending: Ending) -> Scene:
    ranks, words = {"1-0": (BB_RANK_1, "White wins"), "0-1": (BB_RANK_8, "Black wins")}.get(
        ending.result, (BB_RANK_1 | BB_RANK_8, "Drawn")
    )
    next_step = "Set up the pieces to play again." if game.closed else "Set up the pieces, or confirm, to end the game."
    cue = Cue.RESULT if game.closed else Cue.PROVISIONAL
    return Scene(f"{words} by {ending.reason}. {next_step}", paint(game.line.position.mask(ranks), cue))
