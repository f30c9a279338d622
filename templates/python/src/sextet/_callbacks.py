import asyncio
import inspect
import logging
from collections import deque
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

from ._errors import cause_of
from ._generated import messages
from ._generated.options import Settings

T = TypeVar("T")

_log = logging.getLogger("sextet")


async def resolved(outcome: T | Awaitable[T]) -> T:
    """What a plain function or a coroutine function returned."""
    return await outcome if inspect.isawaitable(outcome) else outcome


class Callbacks:
    """Runs a client's callbacks one at a time, in order, and never inside the code that queues them."""

    def __init__(self, settings: Settings) -> None:
        self._limit = settings.max_queued_callbacks
        self._on_warning = settings.on_warning or _log.warning
        self._jobs: deque[tuple[Callable[[Any], object], object]] = deque()
        self._dropped = 0
        self._runner: asyncio.Task[None] | None = None

    def push(self, callback: Callable[[T], object], value: T) -> None:
        if len(self._jobs) < self._limit:
            self._jobs.append((callback, value))
        else:
            self._dropped += 1
        self._runner = self._runner or asyncio.create_task(self._run())

    def warn(self, text: str) -> None:
        self.push(self._on_warning, text)

    async def close(self, limit: float) -> None:
        """Gives the queued callbacks that long to run."""
        runner = self._runner
        if runner and runner is not asyncio.current_task():
            await asyncio.wait([runner], timeout=limit)
            runner.cancel()

    async def _run(self) -> None:
        try:
            while self._jobs:
                await self._run_one(*self._jobs.popleft())
                if self._dropped and not self._jobs:
                    self.warn(messages.callbacks_dropped(self._dropped))
                    self._dropped = 0
        finally:
            self._runner = None

    async def _run_one(self, callback: Callable[[T], object], value: T) -> None:
        try:
            await resolved(callback(value))
        except Exception as error:
            # Reporting its own failure to the warning callback would loop.
            report = _log.warning if callback is self._on_warning else self.warn
            report(messages.callback_failed(cause_of(error)))
