"""How the page and every link meet the controller: they watch it and say commands, and it never waits for them."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from typing import Any, Generic, NoReturn, TypeVar

from boardctl.controller import Controller
from boardctl.errors import RefusedError
from boardctl.game import commands
from boardctl.live import Loop

T = TypeVar("T")


async def first_of(*coroutines: Coroutine[Any, Any, T]) -> T:
    """Runs them together, and ends as the first to end does."""
    tasks = [asyncio.create_task(coroutine) for coroutine in coroutines]
    try:
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        return next(task for task in tasks if task.done()).result()
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


class Watch(Generic[T]):
    """The latest value of something that is worked out on the controller's thread. Values must never be changed."""

    def __init__(self, controller: Controller, look: Callable[[Controller], T], loop: asyncio.AbstractEventLoop):
        self.value = look(controller)
        self._controller, self._look, self._loop = controller, look, loop
        self._changed = asyncio.Event()
        self._wake_due = False
        controller.listeners.append(self._take)

    def close(self) -> None:
        """Call it on the controller's thread."""
        self._controller.listeners.remove(self._take)

    async def past(self, seen: T) -> T:
        while self.value is seen:
            await self._changed.wait()
        return self.value

    async def follow(self, work: Callable[[T], Awaitable[object]]) -> NoReturn:
        """Does the work once for each value, and cancels it when the value changes."""

        async def work_on(value: T) -> T:
            await work(value)
            return await asyncio.Future[T]()

        while True:
            value = self.value
            await first_of(work_on(value), self.past(value))

    def _take(self) -> None:
        if (value := self._look(self._controller)) != self.value:
            self.value = value
            if not self._wake_due and not self._loop.is_closed():
                self._wake_due = True
                self._loop.call_soon_threadsafe(self._wake)

    def _wake(self) -> None:
        self._wake_due = False
        self._changed.set()
        self._changed = asyncio.Event()


class Seat:
    def __init__(self, loop: Loop) -> None:
        self.loop, self.controller = loop, loop.controller

    async def do(self, action: Callable[[], T]) -> T:
        """On the controller's thread."""
        return await asyncio.wrap_future(self.loop.call(action))

    async def watch(self, look: Callable[[Controller], T]) -> Watch[T]:
        running = asyncio.get_running_loop()
        return await self.do(lambda: Watch(self.controller, look, running))

    async def say(self, command: commands.Entry) -> None:
        await self.do(lambda: self.controller.say(self.loop.now_ms(), command))

    async def offer(self, command: commands.Entry) -> None:
        """For a command that the game may have moved on from."""
        with suppress(RefusedError):
            await self.say(command)

    def change(self, action: Callable[[], object]) -> asyncio.Future[None]:
        """Changes what the controller shows or keeps. It need not be awaited."""

        def change() -> None:
            self.controller.tick(self.loop.now_ms())
            action()
            self.controller.refresh()

        return asyncio.wrap_future(self.loop.call(change))

    def report(self, topic: str, trouble: str) -> None:
        """Shows a notice until an empty one replaces it."""
        self.change(lambda: self.controller.troubles.update({topic: trouble}))
