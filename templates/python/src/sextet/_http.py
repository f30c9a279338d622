import asyncio
import ssl

import aiohttp

from ._callbacks import Callbacks
from ._errors import McpError, cause_of
from ._exchange import Exchange, Route
from ._generated import constants, messages, operations
from ._generated.options import Settings
from ._headers import check_headers, encode_header_value, parse_endpoint
from ._link import Link
from ._reply import Reply, SideReply
from ._transport import Outgoing, Receiver


class HttpTransport:
    """Streamable HTTP: one POST for each message, over pooled connections."""

    is_http = True

    def __init__(self, endpoint: str, settings: Settings, receiver: Receiver, _: Callbacks) -> None:
        self._settings = settings
        self._receiver = receiver
        url = parse_endpoint(endpoint)
        self._headers = check_headers(settings.headers or {}, url, settings.allow_insecure_credentials)
        trust = True if settings.ca_file is None else _read_certificates(settings.ca_file)
        session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, keepalive_timeout=constants.IDLE_CONNECTION, ssl=trust),
            # The client's own timers know about progress, and aiohttp's do not.
            timeout=aiohttp.ClientTimeout(total=None),
            cookie_jar=aiohttp.DummyCookieJar(),
        )
        self._route = Route(session, url, settings.max_redirects, set())
        self._posting: set[asyncio.Task[None]] = set()
        self._listener: Exchange | None = None

    async def open(self) -> None:
        pass

    def request(self, request_id: int, message: Outgoing) -> Exchange | None:
        try:
            headers = self._post_headers(message)
        except McpError as error:
            self._receiver.fail(request_id, error)
            return None
        opens = message.link if message.method == operations.INITIALIZE.method else None
        limit = self._settings.max_message_bytes
        reply = Reply(request_id, message.method or "", headers, opens, self._receiver, limit)
        return Exchange(self._route, "POST", headers, message.data, reply.read, reply.fail)

    def post(self, message: Outgoing) -> None:
        sending = asyncio.create_task(self._send_aside("POST", self._post_headers(message), message.data))
        self._posting.add(sending)
        sending.add_done_callback(self._posting.discard)

    async def flush(self) -> None:
        if self._posting:
            await asyncio.wait(self._posting)

    async def listen(self, link: Link) -> None:
        if self._listener:
            self._listener.drop()
        reply = SideReply(self._receiver, self._settings.max_message_bytes)
        headers = {**self._link_headers(link), "accept": constants.EVENTS_MEDIA_TYPE}
        self._listener = Exchange(self._route, "GET", headers, None, reply.read, reply.fail)
        # What a server logs before the stream is open is lost, but some send no headers until their first event.
        await asyncio.wait([reply.started], timeout=constants.STREAM_DRAIN)

    async def close(self, link: Link | None) -> None:
        if self._listener:
            self._listener.drop()
        farewell = asyncio.create_task(self._farewell(link))
        # As for a child process, the last quarter of the time is for letting go.
        await asyncio.wait([farewell], timeout=self._settings.close_timeout * 0.75)
        tasks = [farewell, *self._posting, *self._route.running]
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
        await self._route.session.close()

    async def _farewell(self, link: Link | None) -> None:
        await self.flush()
        if link and link.session_id is not None:
            await self._send_aside("DELETE", self._link_headers(link), None)

    async def _send_aside(self, method: str, headers: dict[str, str], body: bytes | None) -> None:
        """Sends something whose reply does not matter."""
        reply = SideReply(self._receiver, self._settings.max_message_bytes)
        exchange = Exchange(self._route, method, headers, body, reply.read, reply.fail)
        await asyncio.wait([reply.started], timeout=self._settings.timeout)
        exchange.release()

    def _link_headers(self, link: Link) -> dict[str, str]:
        headers = self._headers.copy()
        if link.version is not None:
            headers[constants.VERSION_HEADER] = link.version
        if link.session_id is not None:
            headers[constants.SESSION_HEADER] = link.session_id
        return headers

    def _post_headers(self, message: Outgoing) -> dict[str, str]:
        headers = self._link_headers(message.link)
        if message.headers:
            headers |= check_headers(message.headers, self._route.url, self._settings.allow_insecure_credentials)
        headers["accept"] = constants.ACCEPTED_MEDIA_TYPES
        headers["content-type"] = constants.JSON_MEDIA_TYPE
        if message.link.modern and message.method is not None:
            headers[constants.METHOD_HEADER] = message.method
        if message.link.modern and message.name is not None:
            headers[constants.NAME_HEADER] = encode_header_value(message.name)
        return headers


def _read_certificates(path: str) -> ssl.SSLContext:
    try:
        return ssl.create_default_context(cafile=path)
    except OSError as error:
        raise messages.bad_ca_file(path, cause_of(error)) from None
