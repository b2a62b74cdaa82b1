"""One game on Lichess: its moves go to the session, and the session's settled moves go to it."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import aclosing
from typing import NamedTuple

import chess
from msgspec.structs import replace

from boardctl.controller import Controller
from boardctl.game import commands, endings
from boardctl.game.online import OPENING_PLIES, Online, Wish
from boardctl.inference.story import Ply
from boardctl.links.lichess import api as requests
from boardctl.links.lichess.api import Api, LichessError
from boardctl.links.lichess.events import GameEvent, GameFull, GameState, OpponentGone, Player
from boardctl.notation.model import shared_length
from boardctl.seat import Seat, Watch, first_of

_GOING_ON = ("created", "started")
_NO_RESULT = ("aborted", "noStart", "unknownFinish")
_REASONS = {
    "mate": "checkmate", "stalemate": "stalemate", "resign": "resignation", "outoftime": "flag fall",
    "timeout": "a player's leaving", "draw": "agreement or claim", "insufficientMaterialClaim": "insufficient material",
}  # fmt: skip


class Outbox(NamedTuple):
    """What the board has for the server."""

    game_id: str | None = None
    move: Ply | None = None
    wishes: tuple[Wish, ...] = ()


def look(controller: Controller) -> Outbox:
    meeting, game = controller.session.ways.online, controller.session.game
    if meeting is None or game is None or not isinstance(game.partner, Online):
        return Outbox(meeting.id if meeting else None)
    line = game.tracker.line
    settled = controller.settled and game.partner.unsent(line)
    return Outbox(meeting.id, line if settled else None, game.partner.wishes)


class OnlineGame:
    def __init__(self, seat: Seat, api: Api, outbox: Watch[Outbox], account: str, game_id: str) -> None:
        self.id = game_id
        self.opponent_gone = False
        self.on_change: Callable[[], None] = lambda: None
        self._seat, self._api, self._outbox, self._account = seat, api, outbox, account
        self._granted = set(outbox.value.wishes)  # those of a resumed game were for another day
        self._state = GameState("", 0, 0, "started")
        self._advanced = asyncio.Event()

    async def play(self) -> None:
        try:
            await self._api.keep(self._connect, lambda trouble: self._seat.report("partner", trouble))
        finally:
            self._seat.report("partner", "")

    async def post(self, action: str) -> None:
        await self._api.call("POST", f"/api/board/game/{self.id}/{action}")

    async def _connect(self) -> None:
        """After any failure it starts here again, so nothing is ever sent without knowing what the server has."""
        async with aclosing(self._api.stream(f"/api/board/game/stream/{self.id}", GameEvent)) as events:
            try:
                full = await anext(events, None)
            except LichessError as error:
                if error.status != 404:
                    raise
                await self._seat.do(self._forget)
                return
            if not isinstance(full, GameFull):
                raise LichessError("Lichess did not send the game.")
            self._meeting = _meeting(full, self._account, self._api.url)
            self._timed = full.clock is not None
            await self._take(full.state)
            self._seat.report("partner", "")
            if self._state.status in _GOING_ON:
                await first_of(self._listen(events), self._send())

    def _forget(self) -> None:
        """Lichess deletes games that were aborted."""
        if (known := self._seat.controller.session.ways.online) and known.id == self.id and not known.state.result:
            self._seat.controller.say(self._seat.loop.now_ms(), commands.Served(len(known.state.moves), result="*"))

    async def _listen(self, events: AsyncIterator[GameEvent]) -> None:
        async for event in events:
            if isinstance(event, OpponentGone):
                self.opponent_gone = event.gone
                self.on_change()
                continue
            await self._take(event.state if isinstance(event, GameFull) else event)
            if self._state.status not in _GOING_ON:
                return
        raise LichessError("There is no connection to Lichess.")

    async def _take(self, state: GameState) -> None:
        meeting = replace(self._meeting, state=_served(state, self._meeting.side, self._timed))

        def tell() -> None:
            controller, known = self._seat.controller, self._seat.controller.session.ways.online
            if known and known.id == self.id:
                controller.say(self._seat.loop.now_ms(), _news(known.state, meeting.state))
            elif not meeting.state.result:
                controller.say(self._seat.loop.now_ms(), meeting)

        self._state = state  # first, or the sender could put back a game that has just ended
        await self._seat.do(tell)
        self._advanced.set()

    async def _send(self) -> None:
        declined = None
        while True:
            outbox, state = self._outbox.value, self._state
            self._advanced.clear()
            if outbox.game_id != self.id:
                await self._take(state)  # it was dropped at the board, but it goes on
            elif wish := next((wish for wish in outbox.wishes if wish not in self._granted), None):
                early = len(state.moves.split()) < OPENING_PLIES
                await self._ask("draw/yes" if wish.kind == "draw" else "abort" if early else "resign")
                self._granted.add(wish)
            elif outbox.move and outbox.move.depth == len(state.moves.split()) + 1:
                await self._send_move(outbox.move)
            elif (state.wtakeback if self._meeting.side == "white" else state.btakeback) and declined != state.moves:
                await self._ask("takeback/no")
                declined = state.moves
            else:
                await first_of(self._outbox.past(outbox), self._advanced.wait())

    async def _send_move(self, ply: Ply) -> None:
        await self.post(f"move/{ply.move.uci()}")
        try:
            async with asyncio.timeout(requests.ANSWER_S):
                while len(self._state.moves.split()) < ply.depth:
                    self._advanced.clear()
                    await self._advanced.wait()
        except TimeoutError:
            raise LichessError("Lichess does not answer.") from None

    async def _ask(self, action: str) -> None:
        """A refusal is final, unlike a failure to get through."""
        try:
            await self.post(action)
        except LichessError as error:
            if error.status != 400:
                raise
            self._seat.report("refusal", str(error))
            asyncio.get_running_loop().call_later(10, self._seat.report, "refusal", "")


def _meeting(full: GameFull, account: str, url: str) -> commands.Meet:
    def name(player: Player) -> str:
        return player.name or (f"Lichess AI, level {player.ai_level}" if player.ai_level else "Anonymous")

    tags = {"Event": f"{'Rated' if full.rated else 'Casual'} {full.speed} game", "Site": f"{url}/{full.id}"}
    for side, player in (("White", full.white), ("Black", full.black)):
        tags |= {side: name(player)} | ({f"{side}Elo": str(player.rating)} if player.rating else {})
    if full.clock:
        tags["TimeControl"] = f"{full.clock.initial // 1000}+{full.clock.increment // 1000}"
    fen = chess.STARTING_FEN if full.initial_fen == "startpos" else full.initial_fen
    start = commands.SetStart(fen, full.variant.key == "chess960")
    opponent: commands.Side = "black" if full.white.id == account else "white"
    return commands.Meet(full.id, opponent, start, {tag: value[:255] for tag, value in tags.items()})


def _served(state: GameState, opponent: commands.Side, timed: bool) -> commands.Served:
    result = endings.win(state.winner == "white") if state.winner else endings.DRAW
    result = "" if state.status in _GOING_ON else "*" if state.status in _NO_RESULT and not state.winner else result
    return commands.Served(
        moves=tuple(state.moves.split()),
        white_ms=state.wtime if timed else None,
        black_ms=state.btime if timed else None,
        draw_offered=state.wdraw if opponent == "white" else state.bdraw,
        result=result,
        reason=_REASONS.get(state.status, "Lichess's decision") if result else "",
    )


def _news(old: commands.Served, new: commands.Served) -> commands.Served:
    """The journal gets each move once."""
    kept = shared_length(old.moves, new.moves)
    return replace(new, kept=kept, moves=new.moves[kept:])
