import asyncio
import math
from collections.abc import Callable
from typing import Any

import msgspec

from ._callbacks import Callbacks
from ._errors import Failure, McpError, cause_of
from ._generated import constants, messages, operations
from ._generated.decisions import decide_cancel, decide_inbound, decide_server_request
from ._generated.options import Settings
from ._json import DECODE_ERRORS, Envelope, decode, encode, read
from ._link import Link
from ._model import dump
from ._transport import Outgoing, Receiver, Transport
from ._waiter import Attempt, ProgressQueue, Waiter
from .types import CancelledNotificationParams, Progress, RpcError


class Rpc:
    """JSON-RPC over one transport: pairs responses with requests, and routes everything else."""

    def __init__(
        self,
        settings: Settings,
        callbacks: Callbacks,
        create_transport: Callable[[Receiver], Transport],
        on_disconnect: Callable[[], None],
    ) -> None:
        self._settings = settings
        self._callbacks = callbacks
        self._on_disconnect = on_disconnect
        self._listeners = settings.notification_callbacks()
        self._loop = asyncio.get_running_loop()
        self._waiters: dict[int, Waiter] = {}
        self._last_id = 0
        self._probe_id: int | None = None
        # The link of the latest request, on which the server's own requests are answered.
        self._link: Link | None = None
        # One timer serves all requests, which costs far less than one each.
        self._timer: asyncio.TimerHandle | None = None
        self._timer_due = math.inf
        self.transport = create_transport(self)

    async def request(self, attempt: Attempt) -> msgspec.Raw:
        """Returns the raw result. Raises an McpError, or `Lost` if no response came."""
        request_id = self._last_id = self._last_id + 1
        link, call = attempt.link, attempt.call
        data = link.request(request_id, attempt.method, attempt.params, call)
        waiter = Waiter(attempt, self._loop.create_future(), self._loop.time() + attempt.timeout)
        if call.on_progress:
            waiter.progress = ProgressQueue(call.on_progress, self._settings.max_queued_callbacks, self._callbacks)
        self._waiters[request_id] = waiter
        self._link = link
        if attempt.handshake == "probe":
            self._probe_id = request_id
        if waiter.expires < self._timer_due:
            self._set_timer(waiter.expires)
        try:
            message = Outgoing(data, link, attempt.method, attempt.name, call.headers)
            waiter.stream = self.transport.request(request_id, message)
            if waiter.progress:
                await waiter.progress.deliver_until(waiter.outcome)
            return await waiter.outcome
        except BaseException:
            # If the request is still out, its task was cancelled or its progress callback failed.
            self._abandon(request_id)
            raise

    def notify(self, link: Link, method: str, params: object = None) -> None:
        message = {"jsonrpc": "2.0", "method": method} | ({} if params is None else {"params": dump(params)})
        self.transport.post(Outgoing(encode(message), link, method))

    def receive(self, batch: list[Envelope], owner: int | None = None, details: dict[str, Any] | None = None) -> None:
        owner = owner or self._probe_id
        for message in batch:
            match decide_inbound(
                has_method=isinstance(message.method, str),
                has_id=message.id is not None,
                is_pending=type(message.id) in (int, float) and message.id in self._waiters,
                is_error=message.error is not None,
                has_owner=owner is not None,
            ):
                case "response":
                    self._settle(message.id, message, details)
                case "errorForOwner":
                    self._settle(owner or 0, message, details)
                case "notification":
                    self._on_notification(message.method, message.params)
                case "request":
                    self._on_request(message.id, message.method)

    def is_waiting(self, request_id: int) -> bool:
        return request_id in self._waiters

    def fail(self, request_id: int, failure: Failure) -> None:
        waiter = self._remove(request_id)
        if waiter and not waiter.outcome.done():
            waiter.outcome.set_exception(failure)

    def disconnect(self, failure: Failure) -> None:
        self._on_disconnect()
        for request_id in list(self._waiters):
            self.fail(request_id, failure)
        self._set_timer(math.inf)

    def _settle(self, request_id: int, response: Envelope, details: dict[str, Any] | None) -> None:
        waiter = self._remove(request_id)
        if not waiter:
            return
        if waiter.stream:
            waiter.stream.release()
        if waiter.outcome.done():
            return
        if response.error is None:
            waiter.outcome.set_result(response.result)
        else:
            waiter.outcome.set_exception(_rpc_error(waiter.attempt.method, response.error)._with(**(details or {})))

    def _on_notification(self, method: str, params: msgspec.Raw) -> None:
        try:
            if method == constants.PROGRESS_NOTIFICATION:
                self._on_progress(decode(Progress, params))
            elif method in self._listeners:
                model, callback = self._listeners[method]
                self._callbacks.push(callback, decode(model, params))
        except DECODE_ERRORS as error:
            self._callbacks.warn(messages.notification_ignored(method, cause_of(error)))

    def _on_progress(self, report: Progress) -> None:
        waiter = self._waiters.get(report.progress_token) if type(report.progress_token) is int else None
        if waiter:
            waiter.expires = self._loop.time() + waiter.attempt.timeout
            if waiter.progress:
                waiter.progress.push(report)

    def _on_request(self, request_id: object, method: str) -> None:
        link = self._link
        # While the probe is out, the server may still turn out to be legacy.
        modern = link is None or (link.modern and self._probe_id is None)
        action = decide_server_request(modern=modern, is_ping=method == operations.PING.method)
        if action == "ignore" or link is None:
            return
        refusal = RpcError(code=constants.RpcCode.METHOD_NOT_FOUND, message=messages.no_handler(method))
        outcome = {"result": {}} if action == "pong" else {"error": dump(refusal)}
        self.transport.post(Outgoing(encode({"jsonrpc": "2.0", "id": request_id, **outcome}), link))

    def _set_timer(self, due: float) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer_due = due
        self._timer = None if due == math.inf else self._loop.call_at(due, self._expire)

    def _expire(self) -> None:
        now = self._loop.time()
        for request_id, waiter in list(self._waiters.items()):
            if waiter.expires <= now:
                attempt = waiter.attempt
                self._abandon(request_id)
                if not waiter.outcome.done():
                    millis = round(attempt.timeout * 1000)
                    waiter.outcome.set_exception(messages.idle_timeout(attempt.method, millis, attempt.timeout_option))
        self._set_timer(min((waiter.expires for waiter in self._waiters.values()), default=math.inf))

    def _abandon(self, request_id: int) -> None:
        """Gives up a request that is still out, and tells the server."""
        waiter = self._remove(request_id)
        if not waiter:
            return
        link, handshake = waiter.attempt.link, waiter.attempt.handshake is not None
        if decide_cancel(modern=link.modern, http=self.transport.is_http, handshake=handshake) == "notifyAndDropStream":
            self.notify(link, constants.CANCELLED_NOTIFICATION, CancelledNotificationParams(request_id=request_id))
        if waiter.stream:
            waiter.stream.drop()

    def _remove(self, request_id: int) -> Waiter | None:
        if self._probe_id == request_id:
            self._probe_id = None
        return self._waiters.pop(request_id, None)


def _rpc_error(method: str, value: object) -> McpError:
    try:
        error = read(RpcError, value)
    except DECODE_ERRORS as problem:
        return messages.malformed(method, cause_of(problem))
    data = None if error.data is msgspec.UNSET else error.data
    return messages.rpc_failed(method, error.code, error.message)._with(code=error.code, data=data)
