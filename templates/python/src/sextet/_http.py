import asyncio
from collections.abc import Callable, Coroutine, Mapping
from typing import Any

from yarl import URL

from ._background import Background
from ._errors import Failure, Lost, McpError, error_of
from ._exchange import Route
from ._framing import EventPosition
from ._generated import constants, messages, operations
from ._generated.decisions import decide_resume
from ._headers import check_headers, display_url, encode_header_value
from ._json import Envelope
from ._link import Link
from ._reply import Reply
from ._wire import Outgoing, Receiver, Wire


class _Stream:
    """A reply that is read in a task of its own, so that it can outlast its call."""

    def __init__(self, task: asyncio.Task[None], reply: Reply) -> None:
        self._task = task
        self._reply = reply

    def drop(self) -> None:
        if self._task is not asyncio.current_task():
            self._task.cancel()

    def release(self) -> None:
        if not self._reply.is_over and not self._task.done():
            timer = asyncio.get_running_loop().call_later(constants.STREAM_DRAIN, self._task.cancel)
            self._task.add_done_callback(lambda _: timer.cancel())


class HttpWire(Wire):
    """
    Streamable HTTP: one POST for each message. After `fall_back` it is the HTTP+SSE transport of 2024-11-05,
    where every message from the server comes on one stream, whose first event says where to post.
    """

    is_http = True

    def __init__(self, route: Route, headers: dict[str, str], receiver: Receiver) -> None:
        self._route = route
        self._settings = route.settings
        self._headers = headers
        self._receiver = receiver
        self._streams = Background()
        self._posting = Background()
        self._uses_sse = False
        self._post_url: URL | None = route.url

    async def open(self) -> None:
        if self._post_url is None:
            await self._open_sse()

    async def fall_back(self) -> bool:
        if self._uses_sse:
            return False
        await self._open_sse()
        self._uses_sse = True
        return True

    def request(self, request_id: int, message: Outgoing) -> _Stream | None:
        try:
            headers = self._post_headers(message)
        except McpError as error:
            self._receiver.fail(request_id, error)
            return None

        def deliver(batch: list[Envelope], refusal: dict[str, Any] | None) -> None:
            self._receiver.receive(batch, request_id, refusal)

        reply = Reply(message.method or "", headers, self._settings.max_message_bytes, deliver)
        reply.opens = message.link if message.method == operations.INITIALIZE.method else None
        reply.is_answered_elsewhere = self._uses_sse
        return self._start(self._carry(request_id, message, reply), reply)

    def post(self, message: Outgoing) -> None:
        self._posting.start(self._send_aside("POST", self._post_headers(message), message.data))

    async def flush(self) -> None:
        if self._posting.tasks:
            await asyncio.wait(self._posting.tasks)

    async def listen(self, link: Link, position: EventPosition, on_end: Callable[[Failure], None]) -> _Stream | None:
        if self._uses_sse:
            return None
        started: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        reply = self._side_reply("GET", self._get_headers(link, position, None))
        reply.position = position
        reply.on_events = lambda: started.set_result(None)
        task = self._streams.start(self._hold(reply, on_end))
        stream = _Stream(task, reply)
        try:
            # What a server sends before the stream is open is lost, but some send no headers until their first event.
            await asyncio.wait([started, task], timeout=constants.STREAM_DRAIN, return_when=asyncio.FIRST_COMPLETED)
        except asyncio.CancelledError:
            stream.drop()
            raise
        return stream

    async def close(self, link: Link | None) -> None:
        limit = self._settings.close_timeout
        # As for a child process, the last quarter of the time is for letting go.
        await asyncio.wait([self._streams.start(self._farewell(link))], timeout=limit * 0.75)
        await self._posting.close(limit / 16)
        await self._streams.close(limit / 16)
        await self._route.close()

    def _start(self, work: Coroutine[Any, Any, None], reply: Reply) -> _Stream:
        return _Stream(self._streams.start(work), reply)

    async def _fetch(self, method: str, reply: Reply, body: bytes | None) -> Failure | None:
        url = (self._post_url if method == "POST" else None) or self._route.url
        try:
            await self._route.fetch(method, url, reply.sent, body, reply.read)
        except (McpError, Lost) as failure:
            return failure
        return None

    def _ended(self) -> Lost:
        return Lost("broken", messages.no_response(display_url(self._route.url)))

    async def _carry(self, request_id: int, message: Outgoing, reply: Reply) -> None:
        """Sends a request and reads its reply, which on a legacy connection may span several exchanges."""
        failure = await self._fetch("POST", reply, message.data)
        if failure is None and reply.is_answered_elsewhere:
            return
        position, resumed_from, attempts = reply.position, None, 0
        while self._receiver.is_waiting(request_id):
            failure = failure or self._ended()
            attempts = attempts + 1 if position.last_event_id == resumed_from else 0
            attempts_left = attempts < self._settings.max_attempts and isinstance(failure, Lost)
            modern, has_id = message.link.modern, position.last_event_id != ""
            if decide_resume(modern=modern, has_event_id=has_id, attempts_left=attempts_left) == "lose":
                # Once a stream has begun the request may have run, whatever became of the attempts to resume it.
                is_unknown = resumed_from is not None and error_of(failure).kind != "limit"
                return self._receiver.fail(request_id, Lost("broken", error_of(failure)) if is_unknown else failure)
            resumed_from = position.last_event_id
            await asyncio.sleep(self._settings.retry_delay if position.retry is None else position.retry)
            reply.sent, reply.is_resumed = self._get_headers(message.link, position, message.headers), True
            failure = await self._fetch("GET", reply, None)

    async def _hold(self, reply: Reply, on_end: Callable[[Failure], None]) -> None:
        on_end(await self._fetch("GET", reply, None) or self._ended())

    async def _open_sse(self) -> None:
        announced: asyncio.Future[str | Failure] = asyncio.get_running_loop().create_future()

        def on_event(outcome: str | Failure) -> None:
            if not announced.done():
                announced.set_result(outcome)
            elif not isinstance(outcome, str):
                self._post_url = None
                self._receiver.disconnect(Lost("broken", outcome.error) if isinstance(outcome, Lost) else outcome)

        reply = self._side_reply("GET", self._get_headers(None, EventPosition(), None))
        reply.on_endpoint = on_event
        stream = self._start(self._hold(reply, on_event), reply)
        try:
            await asyncio.wait([announced], timeout=self._settings.http_probe_timeout)
            address = announced.result() if announced.done() else self._ended()
            if not isinstance(address, str):
                raise error_of(address)
            self._post_url = self._route.resolve(self._route.url, address, 0)
        except BaseException:
            stream.drop()
            raise

    async def _farewell(self, link: Link | None) -> None:
        await self.flush()
        if link and link.session_id is not None:
            await self._send_aside("DELETE", self._link_headers(link, None), None)

    async def _send_aside(self, method: str, headers: dict[str, str], body: bytes | None) -> None:
        """Sends something whose reply does not matter."""
        started: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        reply = self._side_reply(method, headers)
        reply.on_events = lambda: started.set_result(None)
        task: asyncio.Task[Any] = self._streams.start(self._fetch(method, reply, body))
        await asyncio.wait([started, task], timeout=self._settings.timeout, return_when=asyncio.FIRST_COMPLETED)
        _Stream(task, reply).release()

    def _side_reply(self, method: str, headers: dict[str, str]) -> Reply:
        """A reply that belongs to no request."""

        def deliver(batch: list[Envelope], refusal: dict[str, Any] | None) -> None:
            if refusal is None:
                self._receiver.receive(batch)

        return Reply(method, headers, self._settings.max_message_bytes, deliver)

    def _link_headers(self, link: Link | None, own: Mapping[str, str] | None) -> dict[str, str]:
        headers = self._headers.copy()
        if own:
            headers |= check_headers(own, self._route.url, self._settings.allow_insecure_credentials)
        if link and link.version is not None:
            headers[constants.VERSION_HEADER] = link.version
        if link and link.session_id is not None:
            headers[constants.SESSION_HEADER] = link.session_id
        return headers

    def _get_headers(self, link: Link | None, position: EventPosition, own: Mapping[str, str] | None) -> dict[str, str]:
        headers = self._link_headers(link, own) | {"accept": constants.EVENTS_MEDIA_TYPE}
        if position.last_event_id and position.last_event_id.isprintable():
            headers[constants.LAST_EVENT_HEADER] = position.last_event_id
        return headers

    def _post_headers(self, message: Outgoing) -> dict[str, str]:
        headers = self._link_headers(message.link, message.headers)
        headers["accept"] = constants.ACCEPTED_MEDIA_TYPES
        headers["content-type"] = constants.JSON_MEDIA_TYPE
        if message.link.modern:
            if message.method is not None:
                headers[constants.METHOD_HEADER] = message.method
            if message.name is not None:
                headers[constants.NAME_HEADER] = encode_header_value(message.name)
            headers |= message.mirrored or {}
        return headers
