"""How each era keeps one connection's subscriptions in step with a filter."""

import asyncio
from collections.abc import Callable
from typing import Any, TypeAlias

from ._call import PLAIN_CALL
from ._errors import Failure, Lost, McpError, error_of
from ._framing import EventPosition
from ._generated import messages, operations
from ._generated.decisions import ListenerEnd
from ._link import Link
from ._model import dump
from ._operation import Operation
from ._session import Session
from ._wire import ReplyStream
from .types import SubscriptionFilter

Refusals: TypeAlias = dict[str, McpError]
"""Why the server would not report on each URI or list."""
OnEnd: TypeAlias = Callable[[ListenerEnd, McpError, float | None], None]

NOTHING = SubscriptionFilter()


def end_of(failure: Failure) -> ListenerEnd:
    if isinstance(failure, Lost):
        return "lost"
    return "unreachable" if failure.kind == "timeout" else "refused"


class ModernListener:
    """One listen request, which a changed filter replaces."""

    def __init__(self, link: Link, session: Session, on_end: OnEnd) -> None:
        self.link = link
        self._session = session
        self._on_end = on_end
        self._stream: asyncio.Task[Any] | None = None
        self._filter = NOTHING
        self._refusals: Refusals = {}

    async def update(self, wanted: SubscriptionFilter) -> Refusals:
        """Returns when the server has confirmed the filter. It raises a `Failure` if the whole of it fails."""
        if wanted == NOTHING:
            self.close()
        elif wanted != self._filter:
            confirmed: asyncio.Future[Failure | None] = asyncio.get_running_loop().create_future()
            self._session.background.start(self._listen(wanted, confirmed))
            if failure := await asyncio.shield(confirmed):
                raise failure
        return self._refusals

    def close(self) -> None:
        if self._stream:
            self._stream.cancel()
        self._stream, self._filter, self._refusals = None, NOTHING, {}

    async def _listen(self, wanted: SubscriptionFilter, confirmed: asyncio.Future[Failure | None]) -> None:
        stream = asyncio.current_task()

        def on_acknowledged(granted: SubscriptionFilter) -> None:
            # The old stream goes only now, so that no change falls between the two.
            self.close()
            self._stream, self._filter, self._refusals = stream, wanted, _not_granted(wanted, granted)
            confirmed.set_result(None)

        end: ListenerEnd = "ended"
        failure: Failure = Lost("broken", messages.listener_ended())
        try:
            await self._session.listen(wanted, PLAIN_CALL, on_acknowledged)
        except (McpError, Lost) as raised:
            end, failure = end_of(raised), raised
        if not confirmed.done():
            confirmed.set_result(failure)
        elif self._stream is stream:
            self._stream, self._filter = None, NOTHING
            self._on_end(end, error_of(failure), None)


def _not_granted(wanted: SubscriptionFilter, granted: SubscriptionFilter) -> Refusals:
    lists = [key for key, value in dump(wanted).items() if value is True and not dump(granted).get(key)]
    uris = sorted(set(wanted.resource_subscriptions or []).difference(granted.resource_subscriptions or []))
    return {subject: messages.not_watched(subject) for subject in lists + uris}


class LegacyListener:
    """One subscribe request for each URI, and on HTTP the session's GET stream."""

    def __init__(self, link: Link, session: Session, on_end: OnEnd) -> None:
        self.link = link
        self._session = session
        self._on_end = on_end
        self._subscribed: set[str] = set()
        self._position = EventPosition()
        self._stream: ReplyStream | None = None
        self._streaming = False
        self._opening = False
        # Why the GET stream ended, until the next attempt. A refusal stands for the whole session.
        self._stream_failure: Failure | None = None

    async def update(self, wanted: SubscriptionFilter) -> Refusals:
        """Returns when the server has confirmed the filter. It raises a `Failure` if the whole of it fails."""
        await self._open_stream()
        if self._stream_failure and (isinstance(self._stream_failure, Lost) or wanted != NOTHING):
            raise self._stream_failure
        uris, refusals = set(wanted.resource_subscriptions or []), {}
        for uri in sorted(self._subscribed - uris):
            self._subscribed.remove(uri)
            await self._send(operations.UNSUBSCRIBE_RESOURCE, uri)
        for uri in sorted(uris - self._subscribed):
            if refusal := await self._send(operations.SUBSCRIBE_RESOURCE, uri):
                refusals[uri] = refusal
            else:
                self._subscribed.add(uri)
        return refusals

    def close(self) -> None:
        self._streaming = False
        if self._stream:
            self._stream.drop()

    async def _open_stream(self) -> None:
        if self._streaming or isinstance(self._stream_failure, McpError):
            return
        self._streaming, self._opening, self._stream_failure = True, True, None
        self._stream = await self._session.wire.listen(self.link, self._position, self._on_stream_end)
        self._opening = False

    def _on_stream_end(self, failure: Failure) -> None:
        if not self._streaming:
            return
        self._streaming, self._stream_failure = False, failure
        if isinstance(failure, Lost) and failure.loss == "sessionExpired":
            # A 404 to the first GET is more often a missing route than an ended session.
            if self._stream:
                self._session.forget(self.link, failure.error)
            else:
                self._stream_failure = failure.error
        if not self._opening:
            self._on_end(end_of(self._stream_failure), error_of(failure), self._position.retry)

    async def _send(self, operation: Operation[Any], uri: str) -> McpError | None:
        """Returns the server's refusal, and raises any other failure."""
        try:
            await self._session.send(self.link, operation, {"uri": uri}, PLAIN_CALL)
        except McpError as error:
            if error.kind != "rpc":
                raise
            return error
        return None
