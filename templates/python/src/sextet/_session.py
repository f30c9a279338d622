import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

import msgspec

from ._call import PLAIN_CALL, Call, CallOptions
from ._callbacks import Callbacks
from ._era import Negotiation
from ._errors import Lost, McpError
from ._generated import messages, operations
from ._generated.decisions import decide_retry
from ._generated.options import Settings
from ._link import Link
from ._operation import Operation, Params, R
from ._result import read_result
from ._rpc import Rpc
from ._transport import Receiver, Transport
from ._waiter import Attempt
from .types import Era, LoggingLevel, Server


class Session:
    """Keeps a connection to one endpoint, opens a new one when it is lost, and repeats requests when that is safe."""

    server: Server
    """What the latest connection learned. It is set before a client is handed out."""

    def __init__(self, settings: Settings, create_transport: Callable[[Receiver, Callbacks], Transport]) -> None:
        self.settings = settings
        self._callbacks = callbacks = Callbacks(settings)
        self._rpc = Rpc(settings, callbacks, lambda receiver: create_transport(receiver, callbacks), self._forget_link)
        self._link: Link | None = None
        self._era: Era | None = None
        self._log_level = settings.log_level
        self._opening: asyncio.Task[Link] | None = None
        self._closing: asyncio.Task[None] | None = None
        self._closed: asyncio.Future[None] = asyncio.get_running_loop().create_future()

    async def open(self) -> Link:
        """Opens a connection. Calls that need one at the same time share the work."""
        if not self._closed.done():
            if self._opening is None or self._opening.done():
                self._opening = asyncio.create_task(self._connect())
                # Its callers may all be cancelled before it fails.
                self._opening.add_done_callback(lambda task: task.cancelled() or task.exception())
            opening = self._opening
            await asyncio.wait([opening])
        if self._closed.done():
            raise messages.client_closed()
        return opening.result()

    def invoke(self, operation: Operation[R], params: Params, options: CallOptions) -> Awaitable[R]:
        call = Call(**options) if options else PLAIN_CALL
        if call.deadline is None:
            return self._run(operation, params, call)
        return self._run_until(call.deadline, operation, params, call)

    def offers(self, operation: Operation[Any]) -> bool:
        """Whether the server announced the operation's capability, or gave no capabilities to judge by."""
        capabilities = self.server.capabilities
        return operation.needs is None or capabilities is None or getattr(capabilities, operation.needs) is not None

    async def set_log_level(self, level: LoggingLevel, options: CallOptions) -> None:
        link = self._link or await self.open()
        if link.modern:
            link.set_log_level(level)
        else:
            await self.invoke(operations.SET_LEVEL, {"level": level}, options)
        self._log_level = level

    async def close(self) -> None:
        if self._closing is None:
            link = self._link
            self._closed.set_result(None)
            self._rpc.disconnect(messages.client_closed())
            self._closing = asyncio.create_task(self._close_transport(link))
        # A caller that is cancelled must not leave the child running.
        await asyncio.shield(self._closing)
        await self._callbacks.close(self.settings.close_timeout / 8)

    async def _close_transport(self, link: Link | None) -> None:
        if self._opening:
            self._opening.cancel()
            await asyncio.wait([self._opening])
        await self._rpc.transport.close(link)

    def _forget_link(self) -> None:
        self._link = None

    async def _run_until(self, deadline: float, operation: Operation[R], params: Params, call: Call) -> R:
        if deadline > 0:
            try:
                async with asyncio.timeout(deadline) as scope:
                    return await self._run(operation, params, call)
            except TimeoutError:
                if not scope.expired():
                    raise
        raise messages.deadline_passed(operation.method)

    async def _run(self, operation: Operation[R], params: Params, call: Call) -> R:
        attempt = 1
        while True:
            link = self._link or await self.open()
            try:
                return read_result(operation, await self._send(link, operation, params, call), self._callbacks)
            except Lost as failure:
                lost = failure
            if lost.loss == "sessionExpired" and self._link is link:
                self._link = None
            await self._prepare_retry(operation, lost, attempt)
            attempt += 1

    def _send(self, link: Link, operation: Operation[R], params: Params, call: Call) -> Awaitable[msgspec.Raw]:
        method = operation.modern_method if link.modern else operation.legacy_method
        if method is None:
            raise messages.not_in_era(operation.method, self.server.era)
        name = None if operation.name_key is None else str(params[operation.name_key])
        option = operation.timeout if call.timeout is None else "timeout"
        timeout = getattr(self.settings, option) if call.timeout is None else call.timeout
        if not timeout > 0:
            raise messages.bad_option(option)
        return self._rpc.request(Attempt(link, method, params, call, timeout, option, name))

    async def _prepare_retry(self, operation: Operation[R], lost: Lost, attempt: int) -> None:
        """Returns when the request may be sent again, and raises if it may not."""
        settings = self.settings
        can_retry = attempt < settings.max_attempts and (lost.retry_after or 0) <= settings.max_retry_after
        match decide_retry(loss=lost.loss, repeatable=operation.repeatable, can_retry=can_retry):
            case "failUnknown":
                raise messages.outcome_unknown(operation.method, lost.error.message)._caused_by(lost.error)
            case "report":
                raise lost.error
            case "waitAndResend":
                delay = settings.retry_delay * 2 ** (attempt - 1) if lost.retry_after is None else lost.retry_after
                await asyncio.wait([self._closed], timeout=delay)

    async def _connect(self) -> Link:
        connection = await Negotiation(self._rpc, self.settings, self._callbacks).connect(self._era)
        self.server = connection.server
        self._era = connection.server.era
        await self._restore(connection.link)
        self._link = connection.link
        return connection.link

    async def _restore(self, link: Link) -> None:
        """Gives a new connection the state that the user asked for."""
        if not link.modern and self.settings.notification_callbacks():
            await self._rpc.transport.listen(link)
        if self._log_level is None:
            return
        if link.modern:
            link.set_log_level(self._log_level)
        elif self.offers(operations.SET_LEVEL):
            try:
                await self._send(link, operations.SET_LEVEL, {"level": self._log_level}, PLAIN_CALL)
            except Lost as lost:
                raise lost.error from None
            except McpError as error:
                self._callbacks.warn(messages.log_level_refused(error.message))
