import asyncio
import math
from collections.abc import Callable, Mapping
from typing import Any

import msgspec

from ._call import Call
from ._callbacks import Callbacks
from ._errors import Failure, Lost, McpError, cause_of
from ._generated import constants, messages
from ._generated.decisions import decide_cancel, decide_inbound, decide_server_request
from ._generated.options import Settings
from ._headers import redact
from ._inbound import Inbound
from ._json import DECODE_ERRORS, Envelope, decode, encode, parse, read
from ._link import Link
from ._model import dump
from ._waiter import Attempt, ProgressQueue, Waiter
from ._wire import Outgoing, Receiver, Wire
from .types import CancelledNotificationParams, Progress, RpcError, SubscriptionsAcknowledgedNotificationParams


class Rpc:
    """JSON-RPC over one wire: pairs responses with requests, and routes everything else."""

    def __init__(
        self,
        settings: Settings,
        callbacks: Callbacks,
        inbound: Inbound,
        create_wire: Callable[[Receiver, Callbacks], Wire],
        on_notification: Callable[[str, msgspec.Raw], None],
        on_disconnect: Callable[[Failure], None],
    ) -> None:
        self._settings = settings
        self._callbacks = callbacks
        self._inbound = inbound
        self._on_notice = on_notification
        self._on_disconnect = on_disconnect
        self._closed: McpError | None = None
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
        self.wire = create_wire(self, callbacks)

    async def request(self, attempt: Attempt) -> msgspec.Raw:
        """Returns the raw result. Raises an McpError, or `Lost` if no response came."""
        if self._closed:
            raise self._closed
        message = self._outgoing(attempt)
        request_id, link, call = self._last_id, attempt.link, attempt.call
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
            waiter.stream = self.wire.request(request_id, message)
            if waiter.progress:
                await waiter.progress.deliver_until(waiter.outcome)
            return await waiter.outcome
        except BaseException:
            # If the request is still out, its task was cancelled or its progress callback failed.
            self._abandon(request_id)
            raise

    def post(self, attempt: Attempt) -> None:
        """Sends a request whose response is ignored."""
        self.wire.post(self._outgoing(attempt))

    def notify(self, link: Link, method: str, params: object = None, headers: Mapping[str, str] | None = None) -> None:
        message = {"jsonrpc": "2.0", "method": method} | ({} if params is None else {"params": dump(params)})
        self.wire.post(Outgoing(encode(message), link, method, headers=headers))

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
                    self._on_notification(message.method, message.params, owner)
                case "request":
                    self._on_request(message, owner)

    def is_waiting(self, request_id: int) -> bool:
        return request_id in self._waiters

    def fail(self, request_id: int, failure: Failure) -> None:
        waiter = self._remove(request_id)
        if waiter and waiter.stream:
            waiter.stream.drop()
        if waiter and not waiter.outcome.done():
            waiter.outcome.set_exception(failure)

    def disconnect(self, failure: Failure) -> None:
        self._fail_all(failure)
        self._on_disconnect(failure)

    def close(self, error: McpError) -> None:
        """Fails every request, now and from now on."""
        self._closed = error
        self._fail_all(error)

    def _fail_all(self, failure: Failure) -> None:
        self._inbound.cancel_all()
        for request_id in list(self._waiters):
            self.fail(request_id, failure)
        self._set_timer(math.inf)

    def _outgoing(self, attempt: Attempt) -> Outgoing:
        """Takes the next id."""
        self._last_id += 1
        link, call = attempt.link, attempt.call
        data = link.request(self._last_id, attempt.method, attempt.params, call)
        return Outgoing(data, link, attempt.method, attempt.name, call.headers, call.mirrored)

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
            waiter.outcome.set_exception(self._rpc_error(waiter.attempt, response.error)._with(**(details or {})))

    def without_secrets(self, value: object, call: Call) -> Any:
        """Servers quote the credential that they refuse. If no JSON is left without it, the text is the message."""
        text = redact(redact(encode(value).decode(), self._settings.headers or {}), call.headers or {})
        try:
            return parse(text)
        except DECODE_ERRORS:
            return {"message": text}

    def _rpc_error(self, attempt: Attempt, value: object) -> McpError:
        try:
            error = read(RpcError, self.without_secrets(value, attempt.call))
        except DECODE_ERRORS as problem:
            return messages.malformed(attempt.method, cause_of(problem))
        data = None if error.data is msgspec.UNSET else error.data
        return messages.rpc_failed(attempt.method, error.code, error.message)._with(code=error.code, data=data)

    def _on_notification(self, method: str, params: msgspec.Raw, owner: int | None) -> None:
        try:
            if method == constants.PROGRESS_NOTIFICATION:
                return self._on_progress(decode(Progress, params))
            if method == constants.SUBSCRIPTIONS_ACKNOWLEDGED_NOTIFICATION:
                return self._on_acknowledged(decode(SubscriptionsAcknowledgedNotificationParams, params), owner)
            if method == constants.CANCELLED_NOTIFICATION:
                return self._on_cancelled(decode(CancelledNotificationParams, params).request_id)
            self._on_notice(method, params)
            if method in self._listeners:
                model, callback = self._listeners[method]
                self._callbacks.push(callback, decode(model, params))
        except DECODE_ERRORS as error:
            self._callbacks.warn(messages.notification_ignored(method, cause_of(error)))

    def _find(self, request_id: object) -> Waiter | None:
        return self._waiters.get(request_id) if type(request_id) is int else None

    def _on_progress(self, report: Progress) -> None:
        waiter = self._find(report.progress_token)
        if waiter and waiter.progress:
            waiter.expires = self._loop.time() + waiter.attempt.timeout
            waiter.progress.push(report)

    def _on_acknowledged(self, params: SubscriptionsAcknowledgedNotificationParams, owner: int | None) -> None:
        waiter = self._find((params.meta or {}).get(constants.SUBSCRIPTION_ID_KEY, owner))
        if waiter and waiter.attempt.on_acknowledged and waiter.expires != math.inf:
            waiter.expires = math.inf
            waiter.attempt.on_acknowledged(params.notifications)

    def _on_cancelled(self, request_id: Any) -> None:
        """A modern server cancels only listen requests, and a legacy one only its own."""
        waiter = self._find(request_id)
        if waiter and waiter.attempt.on_acknowledged:
            self.fail(request_id, Lost("broken", messages.listener_ended()))
        elif request_id is not msgspec.UNSET:
            self._inbound.cancel(request_id)

    def _on_request(self, request: Envelope, owner: int | None) -> None:
        link = self._link
        if link is None:
            return

        def send(response: bytes) -> None:
            self.wire.post(Outgoing(response, link))

        # While the probe is out, the server may still turn out to be legacy.
        modern = link.modern and self._probe_id is None
        match decide_server_request(modern=modern, is_ping=request.method == constants.PING_REQUEST):
            case "pong":
                send(encode({"jsonrpc": "2.0", "id": request.id, "result": {}}))
            case "answer":
                self._inbound.start(request, owner, send).add_done_callback(self._resume_timeouts)

    def _resume_timeouts(self, _: object) -> None:
        """Nothing says which call a legacy server's question belongs to, so all timeouts rest while a handler runs."""
        for waiter in self._waiters.values():
            if waiter.expires != math.inf:
                waiter.expires = self._loop.time() + waiter.attempt.timeout
        self._expire()

    def _set_timer(self, due: float) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer_due = due
        self._timer = None if due == math.inf else self._loop.call_at(due, self._expire)

    def _expire(self) -> None:
        if self._inbound.is_busy:
            return self._set_timer(math.inf)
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
        if decide_cancel(modern=link.modern, http=self.wire.is_http, handshake=handshake) == "notifyAndDropStream":
            notice = CancelledNotificationParams(request_id=request_id)
            self.notify(link, constants.CANCELLED_NOTIFICATION, notice, waiter.attempt.call.headers)
        self._inbound.cancel_owned_by(request_id)
        if waiter.stream:
            waiter.stream.drop()

    def _remove(self, request_id: int) -> Waiter | None:
        if self._probe_id == request_id:
            self._probe_id = None
        return self._waiters.pop(request_id, None)
