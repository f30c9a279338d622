import asyncio
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import msgspec

from ._call import Call
from ._callbacks import Callbacks, resolved
from ._generated import messages
from ._link import Link
from ._operation import Params
from ._wire import ReplyStream
from .types import Progress, SubscriptionFilter


@dataclass(slots=True)
class Attempt:
    """One sending of one request."""

    link: Link
    method: str
    params: Params
    call: Call
    timeout: float
    timeout_option: str
    """The option to name if the timeout passes."""
    name: str | None = None
    handshake: Literal["probe", "initialize"] | None = None
    on_acknowledged: Callable[[SubscriptionFilter], None] | None = None
    """Set for a listen request, which has no timeout once it is acknowledged."""


class ProgressQueue:
    """Holds a call's progress reports until the caller's own task hands them to the callback."""

    def __init__(self, callback: Callable[[Progress], object], limit: int, callbacks: Callbacks) -> None:
        self._callback = callback
        self._limit = limit
        self._callbacks = callbacks
        self._reports: deque[Progress] = deque()
        self._dropped = 0
        self._changed = asyncio.Event()

    def push(self, report: Progress) -> None:
        if len(self._reports) < self._limit:
            self._reports.append(report)
        else:
            self._dropped += 1
        self._changed.set()

    async def deliver_until(self, outcome: asyncio.Future[msgspec.Raw]) -> None:
        outcome.add_done_callback(lambda _: self._changed.set())
        while self._reports or not outcome.done():
            if self._reports:
                await resolved(self._callback(self._reports.popleft()))
            else:
                self._changed.clear()
                await self._changed.wait()
        if self._dropped:
            self._callbacks.warn(messages.callbacks_dropped(self._dropped))


@dataclass(slots=True)
class Waiter:
    """A request that is out."""

    attempt: Attempt
    outcome: asyncio.Future[msgspec.Raw]
    expires: float
    """When the idle timeout passes, on the loop's clock."""
    progress: ProgressQueue | None = None
    stream: ReplyStream | None = None
