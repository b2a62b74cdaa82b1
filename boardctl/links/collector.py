"""Follows many boards, and keeps their games as one round."""

from __future__ import annotations

import asyncio
import datetime
import logging
import re
from pathlib import Path
from typing import NamedTuple

import aiohttp
import msgspec
from yarl import URL

from boardctl import files
from boardctl.config import WebConfig
from boardctl.errors import BoardctlError
from boardctl.recorder.library import Recent
from boardctl.recorder.pgn import tags_in, with_tags

log = logging.getLogger(__name__)

POLL_S = 0.5
_TIMEOUT = aiohttp.ClientTimeout(total=5)
_UNKNOWN_DATE = "????.??.??"


class Address(NamedTuple):
    url: str
    code: str
    """For pairing, the first time."""

    @classmethod
    def parse(cls, text: str) -> Address:
        """A host, or what `boardctl pair` prints."""
        try:
            url = URL(text if "://" in text else f"http://{text}")
            if url.scheme not in ("http", "https") or not url.host or url.user:
                raise ValueError
        except ValueError:
            raise BoardctlError(f"{text!r} is not a board's address, such as board1.local or 10.0.0.5:8064.") from None
        url = url if url.explicit_port or "://" in text else url.with_port(WebConfig().port)
        return cls(str(url.origin()), "".join(filter(str.isdecimal, url.fragment)))


class _Round(msgspec.Struct):
    key: tuple[str, str, str] = ("", "", "")
    """Its file, its date and its number."""
    boards: dict[str, Recent] = {}


class _Paired(msgspec.Struct):
    token: str


class _Pairing(_Paired):
    code: str = ""


class _Stored(msgspec.Struct):
    format: int = 1
    pairings: dict[str, _Pairing] = {}
    round: _Round = msgspec.field(default_factory=_Round)


class Collector:
    def __init__(self, boards: list[Address], out: Path, number: str, data: Path) -> None:
        """`number` is the Round tag of the games to keep; all of the day's are kept if it is empty."""
        self._boards, self._out, self._number = list({board.url: board for board in boards}.values()), out, number
        self._today = datetime.date.today()
        self._path = data / "collect.json"
        data.mkdir(parents=True, exist_ok=True)
        try:
            self._stored = msgspec.json.decode(self._path.read_bytes(), type=_Stored)
        except FileNotFoundError:
            self._stored = _Stored()
        except msgspec.DecodeError as error:
            raise BoardctlError(f"Cannot read {self._path} ({error}); delete it, and pair the boards again.") from None
        # After a restart, a board that is away must not drop out of the round.
        if self._stored.round.key != (key := (str(out.resolve()), self._today.isoformat(), number)):
            self._stored.round = _Round(key, {})
        self._changed = asyncio.Event()
        self.games = self._gather()
        try:
            files.replace(out, self.text)
        except OSError as error:
            raise BoardctlError(f"Cannot write {out}: {error.strerror}.") from None

    @property
    def text(self) -> str:
        return "".join(self.games.values())

    async def run(self) -> None:
        async with aiohttp.ClientSession(timeout=_TIMEOUT, cookie_jar=aiohttp.DummyCookieJar()) as session:
            try:
                await asyncio.gather(self._keep_writing(), *(self._follow(session, board) for board in self._boards))
            finally:
                self._write(self.text, msgspec.json.encode(self._stored).decode())

    async def _follow(self, session: aiohttp.ClientSession, board: Address) -> None:
        said = ""
        while True:
            try:
                await self._fetch(session, board)
                news = "is being followed."
            except BoardctlError as error:
                news = str(error)
            except (aiohttp.ClientError, OSError, ValueError):
                news = "does not answer; its games will catch up when it does."
            if news != said:
                log.info("%s %s", board.url, said := news)
            await asyncio.sleep(POLL_S)

    async def _fetch(self, session: aiohttp.ClientSession, board: Address) -> None:
        pairing, known = self._stored.pairings.get(board.url), self._stored.round.boards.get(board.url)
        if board.code and (pairing is None or pairing.code != board.code):
            pairing = await self._pair(session, board)
        headers = {"Authorization": f"Bearer {pairing.token}"} if pairing else {}
        query = {"first": known.first} if known else {}
        async with session.get(
            f"{board.url}/api/round", params={"date": self._today.isoformat(), **query}, headers=headers,
            allow_redirects=False,
        ) as response:  # fmt: skip
            if response.status in (401, 403):
                raise BoardctlError("refuses this computer; give the address from `boardctl pair --role collector`.")
            response.raise_for_status()
            recent = msgspec.json.decode(await response.read(), type=Recent)
        if recent != known:
            self._stored.round.boards[board.url] = recent
            self.games = self._gather()
            self._changed.set()

    async def _pair(self, session: aiohttp.ClientSession, board: Address) -> _Pairing:
        asked = {"code": board.code, "name": "boardctl collect", "collector": True}
        async with session.post(f"{board.url}/api/pair", json=asked, allow_redirects=False) as response:
            paired: _Paired | None = self._stored.pairings.get(board.url)
            if response.status == 200:
                paired = msgspec.json.decode(await response.read(), type=_Paired)
            else:
                # Trying on would lock everyone out of pairing with that board.
                log.warning("%s refuses that code; `boardctl pair --role collector` there makes another.", board.url)
        pairing = self._stored.pairings[board.url] = _Pairing(paired.token if paired else "", board.code)
        self._changed.set()
        return pairing

    def _gather(self) -> dict[str, str]:
        games = {}
        for place, board in enumerate(self._boards, 1):
            recent = self._stored.round.boards.get(board.url)
            for number, text in sorted(recent.games.items()) if recent else ():
                tags = tags_in(text)
                missing = {"Board": str(place)} if "Board" not in tags else {}
                missing |= {"Date": f"{self._today:%Y.%m.%d}"} if tags.get("Date") == _UNKNOWN_DATE else {}
                if re.match(rf"{re.escape(self._number)}(\.|\Z)", tags.get("Round", "")) or not self._number:
                    games[f"{board.url} {number}"] = with_tags(text, missing)
        return games

    async def _keep_writing(self) -> None:
        while await self._changed.wait():
            self._changed.clear()
            try:
                await asyncio.to_thread(self._write, self.text, msgspec.json.encode(self._stored).decode())
            except OSError as error:
                log.warning("Cannot write %s: %s.", error.filename or self._out, error.strerror)
                self._changed.set()
                await asyncio.sleep(5)

    def _write(self, text: str, stored: str) -> None:
        files.replace(self._out, text)
        files.replace(self._path, stored, private=True)
