import asyncio
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol, TypeVar, cast

import msgspec

from ._background import Background
from ._call import PLAIN_CALL, Call
from ._callbacks import Callbacks
from ._era import Negotiation
from ._errors import Failure, Lost, McpError, error_of
from ._generated import constants, messages, operations
from ._generated.decisions import decide_retry
from ._generated.options import Settings
from ._inbound import Inbound
from ._input import Input
from ._link import Link
from ._model import dump
from ._operation import Operation, Params, R
from ._result import read_result
from ._rpc import Rpc
from ._waiter import Attempt
from ._wire import Receiver, Wire
from .types import Era, LoggingLevel, Root, Server, SubscriptionFilter

T = TypeVar("T")


class SessionEvents(Protocol):
    def on_notification(self, method: str, params: msgspec.Raw) -> None:
        """Runs before the user's callback for the notification is queued."""

    def on_connected(self) -> None: ...

    def on_disconnected(self, error: McpError) -> None: ...


class Session:
    """Keeps a connection to one endpoint, opens a new one when it is lost, and repeats requests when that is safe."""

    server: Server
    """What the latest connection learned. It is set before a client is handed out."""

    def __init__(
        self, settings: Settings, create_wire: Callable[[Receiver, Callbacks], Wire], events: SessionEvents
    ) -> None:
        self.settings = settings
        self.callbacks = Callbacks(settings)
        self.input = Input(settings)
        self.background = Background()
        self._events = events
        inbound = Inbound(self.input, self.callbacks, self.background)
        self.rpc = Rpc(settings, self.callbacks, inbound, create_wire, events.on_notification, self._on_disconnected)
        self.wire = self.rpc.wire
        self._link: Link | None = None
        self._era: Era | None = None
        self._log_level = settings.log_level
        self._opening: asyncio.Task[Link] | None = None
        self._closing: asyncio.Task[None] | None = None
        self._closed: asyncio.Future[None] = asyncio.get_running_loop().create_future()

    @property
    def is_closed(self) -> bool:
        return self._closed.done()

    @property
    def mirrors_headers(self) -> bool:
        return self.wire.is_http and self._era == "modern"

    def raise_if_closed(self) -> None:
        if self.is_closed:
            raise messages.client_closed()

    async def result_of(self, task: asyncio.Task[T]) -> T:
        """Waits for a background task without owning it."""
        either: list[asyncio.Future[Any]] = [task, self._closed]
        await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        self.raise_if_closed()
        return task.result()

    async def pause(self, delay: float, wake: asyncio.Future[None] | None = None) -> None:
        await asyncio.wait([self._closed, wake or self._closed], timeout=delay, return_when=asyncio.FIRST_COMPLETED)
        self.raise_if_closed()

    async def answer_all(self, requests: Mapping[str, object]) -> dict[str, Any]:
        """Runs the user's handlers. Cancelling or closing ends the wait at once, and cancels the handler."""
        self.raise_if_closed()
        answering = self.background.start(self.input.answer_all(requests))
        try:
            return await self.result_of(answering)
        finally:
            answering.cancel()

    async def connection(self) -> Link:
        """The current link, or a new one. Calls that need one at the same time share the work."""
        self.raise_if_closed()
        if self._link:
            return self._link
        if self._opening is None or self._opening.done():
            self._opening = self.background.start(self._connect())
        return await self.result_of(self._opening)

    def forget(self, link: Link | None, error: McpError) -> None:
        """Gives up a link that the server no longer knows."""
        if link and self._link is link:
            self._link = None
            self._events.on_disconnected(error)

    def offers(self, operation: Operation[Any]) -> bool:
        """Whether the server announced the operation's capability, or gave no capabilities to judge by."""
        capabilities = self.server.capabilities
        return operation.needs is None or capabilities is None or getattr(capabilities, operation.needs) is not None

    async def invoke(self, operation: Operation[R], params: Params, call: Call) -> R:
        """A request that has no rounds and no cache."""
        raw = await self.exchange(operation, params, call, operation.repeatable)
        return cast(R, read_result(operation, raw, self.callbacks))

    async def exchange(self, operation: Operation[R], params: Params, call: Call, repeatable: bool) -> msgspec.Raw:
        """Returns the raw result. It sends the request as often as the retry table says."""
        count = 1
        while True:
            link = self._link or await self.connection()
            try:
                return await self.rpc.request(self._attempt(link, operation, params, call))
            except Lost as failure:
                lost = failure
            self._note_loss(link, lost)
            await self._prepare_retry(operation.method, repeatable, lost, count)
            count += 1

    async def send(self, link: Link, operation: Operation[R], params: Params, call: Call) -> msgspec.Raw:
        """Sends once, on this link. It raises a `Failure`."""
        try:
            return await self.rpc.request(self._attempt(link, operation, params, call))
        except Lost as lost:
            self._note_loss(link, lost)
            raise

    def send_and_forget(self, operation: Operation[R], params: Params, call: Call) -> None:
        """Sends a request whose outcome nobody waits for. Closing lets it go out first."""
        if self._link:
            self.rpc.post(self._attempt(self._link, operation, params, call))

    async def listen(
        self, wanted: SubscriptionFilter, call: Call, on_acknowledged: Callable[[SubscriptionFilter], None]
    ) -> None:
        """Holds a modern listen request open, until it ends or is cancelled. It raises a `Failure`."""
        attempt = self._attempt(await self.connection(), operations.LISTEN, {"notifications": dump(wanted)}, call)
        attempt.on_acknowledged = on_acknowledged
        await self.rpc.request(attempt)

    async def set_log_level(self, level: LoggingLevel, call: Call) -> None:
        link = await self.connection()
        if link.modern:
            link.set_log_level(level)
        else:
            await self.invoke(operations.SET_LEVEL, {"level": level}, call)
        self._log_level = level

    async def set_roots(self, roots: Sequence[Root]) -> None:
        self.raise_if_closed()
        self.input.set_roots(roots)
        # A modern server asks each time, and so does a new session.
        if self._link and not self._link.modern:
            self.rpc.notify(self._link, constants.ROOTS_CHANGED_NOTIFICATION)
            await self.wire.flush()

    async def close(self) -> None:
        if self._closing is None:
            link, error = self._link, messages.client_closed()
            self._closed.set_result(None)
            self.rpc.close(error)
            self.forget(link, error)
            self._closing = asyncio.create_task(self._release(link))
        # A caller that is cancelled must not leave the child running.
        await asyncio.shield(self._closing)
        await self.callbacks.close(self.settings.close_timeout / 16)

    async def _release(self, link: Link | None) -> None:
        await self.background.close(self.settings.close_timeout / 16)
        await self.wire.close(link)

    def _on_disconnected(self, failure: Failure) -> None:
        self.forget(self._link, error_of(failure))

    def _note_loss(self, link: Link, lost: Lost) -> None:
        if lost.loss == "sessionExpired":
            self.forget(link, lost.error)

    def _attempt(self, link: Link, operation: Operation[R], params: Params, call: Call) -> Attempt:
        method = operation.modern_method if link.modern else operation.legacy_method
        if method is None:
            raise messages.not_in_era(operation.method, self.server.era)
        name = None if operation.name_key is None else str(params[operation.name_key])
        option = operation.timeout if call.timeout is None else "timeout"
        timeout = getattr(self.settings, option) if call.timeout is None else call.timeout
        if not timeout > 0:
            raise messages.bad_option(option)
        return Attempt(link, method, params, call, timeout, option, name)

    async def _prepare_retry(self, method: str, repeatable: bool, lost: Lost, count: int) -> None:
        """Returns when the request may be sent again, and raises if it may not."""
        settings = self.settings
        can_retry = count < settings.max_attempts and (lost.retry_after or 0) <= settings.max_retry_after
        match decide_retry(loss=lost.loss, repeatable=repeatable, can_retry=can_retry):
            case "failUnknown":
                raise messages.outcome_unknown(method, lost.error.message)._caused_by(lost.error)
            case "report":
                raise lost.error
            case "waitAndResend":
                backoff = settings.retry_delay * 2 ** (count - 1)
                await self.pause(backoff if lost.retry_after is None else lost.retry_after)

    async def _connect(self) -> Link:
        connection = await Negotiation(self.rpc, self.settings, self.callbacks, self.input).connect(self._era)
        self.server = connection.server
        self._era = connection.server.era
        await self._restore_log_level(connection.link)
        self._link = connection.link
        self._events.on_connected()
        return connection.link

    async def _restore_log_level(self, link: Link) -> None:
        if self._log_level is None:
            return
        if link.modern:
            link.set_log_level(self._log_level)
        elif self.offers(operations.SET_LEVEL):
            try:
                await self.send(link, operations.SET_LEVEL, {"level": self._log_level}, PLAIN_CALL)
            except Lost as lost:
                raise lost.error from None
            except McpError as error:
                self.raise_if_closed()
                self.callbacks.warn(messages.log_level_refused(error.message))
