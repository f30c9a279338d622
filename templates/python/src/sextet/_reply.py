"""Reads HTTP replies as MCP messages or as failures."""

import time
from codecs import BOM_UTF8
from collections.abc import Callable
from email.utils import parsedate_to_datetime
from typing import Any

from aiohttp import ClientResponse

from ._errors import Failure, Lost, cause_of
from ._framing import EventParser, EventPosition, Pending
from ._generated import constants, messages
from ._generated.decisions import HttpReplyAction, HttpReplyMedia, classify_http_status, decide_http_reply
from ._headers import display_url, redact
from ._json import DECODE_ERRORS, Envelope, parse_messages, try_parse_messages
from ._link import Link

_MEDIA: dict[str, HttpReplyMedia] = {constants.JSON_MEDIA_TYPE: "json", constants.EVENTS_MEDIA_TYPE: "events"}


class Reply:
    """Reads one reply. `deliver` gets its messages, and the details of the reply if its status is a refusal."""

    opens: Link | None = None
    """The link that gets the reply's session id."""
    is_answered_elsewhere = False
    """On the HTTP+SSE transport, a good status is all that a reply has to bring."""
    is_resumed = False
    """The refusal of a GET that resumes a stream says nothing about the request."""
    is_over = False
    on_events: Callable[[], None] | None = None
    """Runs when the reply turns out to be an event stream."""
    on_endpoint: Callable[[str], None] | None = None
    """Gets the address in an HTTP+SSE server's first event."""

    def __init__(
        self,
        method: str,
        sent: dict[str, str],
        limit: int,
        deliver: Callable[[list[Envelope], dict[str, Any] | None], None],
    ) -> None:
        self.sent = sent
        self.position = EventPosition()
        self._method = method
        self._limit = limit
        self._deliver = deliver

    async def read(self, response: ClientResponse) -> None:
        """Returns at the end of a good reply, and raises an McpError or `Lost` for any other."""
        action = _action_for(response, self.sent)
        if self.opens and not self.is_resumed:
            self.opens.session_id = response.headers.get(constants.SESSION_HEADER)
        if action == "readEvents":
            return await self._read_events(response)
        body = await _read_body(response, self._limit)
        self.is_over = True
        if self.is_answered_elsewhere and classify_http_status(response.status) in ("ok", "empty"):
            return
        if action != "readJson":
            raise self._refuse(response, action, body)
        try:
            batch = parse_messages(body) if body else []
        except DECODE_ERRORS as error:
            details = self._details(response, self._redacted(body))
            raise messages.malformed(self._method, cause_of(error))._with(**details) from None
        self._deliver(batch, None)

    async def _read_events(self, response: ClientResponse) -> None:
        def on_other(kind: bytes, data: bytes) -> None:
            if self.on_endpoint and kind.decode(errors="replace") == constants.ENDPOINT_EVENT:
                self.on_endpoint(data.decode(errors="replace"))

        events = EventParser(
            self._limit, lambda data: self._deliver(try_parse_messages(data), None), self.position, on_other
        )
        if self.on_events:
            self.on_events()
        while chunk := await response.content.readany():
            if not events.feed(chunk):
                raise messages.message_too_large(self._limit)

    def _refuse(self, response: ClientResponse, action: HttpReplyAction, body: bytes) -> Failure:
        text = self._redacted(body)
        details = self._details(response, text)
        if action in ("rpcErrorOrBroken", "rpcErrorOrStatus") and not self.is_resumed:
            self._deliver([message for message in try_parse_messages(text.encode()) if _is_rpc_error(message)], details)
        return _refusal(response, action, details)

    def _redacted(self, body: bytes) -> str:
        return redact(body.decode(errors="replace"), self.sent)

    def _details(self, response: ClientResponse, text: str) -> dict[str, Any]:
        shown = {name.lower() for name in response.headers}.difference(constants.CREDENTIAL_HEADERS)
        headers = {name: redact(", ".join(response.headers.getall(name)), self.sent) for name in sorted(shown)}
        return {"status": response.status, "headers": headers, "body": text[: constants.ERROR_BODY_BYTES]}


def _action_for(response: ClientResponse, sent: dict[str, str]) -> HttpReplyAction:
    media_type = response.headers.get("content-type", "").partition(";")[0].strip().lower()
    return decide_http_reply(
        status=classify_http_status(response.status),
        media=_MEDIA.get(media_type, "other"),
        in_session=constants.SESSION_HEADER in sent,
    )


async def _read_body(response: ClientResponse, limit: int) -> bytes:
    body = Pending()
    while not response.content.at_eof():
        body.add(await response.content.readany())
        if body.size > limit:
            raise messages.message_too_large(limit)
    return body.take().removeprefix(BOM_UTF8)


def _is_rpc_error(message: Envelope) -> bool:
    """Frameworks send bodies such as {"error": "not found"}, which are none."""
    return message.jsonrpc is not None and isinstance(message.error, dict) and type(message.error.get("code")) is int


def _refusal(response: ClientResponse, action: HttpReplyAction, details: dict[str, Any]) -> Failure:
    url = display_url(response.url)
    status_error = messages.http_status(url, response.status, details["body"])._with(**details)
    match action:
        case "failMediaType":
            return messages.wrong_media_type(url, response.headers.get("content-type", messages.no_media_type()))._with(
                **details
            )
        case "failAuth":
            return messages.unauthorized(url, response.status)._with(**details)
        case "loseBroken":
            return Lost("broken", messages.no_response(url)._with(**details))
        case "loseSession":
            return Lost("sessionExpired", status_error)
        case "loseThrottled":
            return Lost("throttled", status_error, _retry_after(response.headers.get("retry-after", "")))
        case "rpcErrorOrBroken":
            return Lost("broken", status_error)
        case _:
            return status_error


def _retry_after(value: str) -> float | None:
    """Retry-After is a number of seconds or a date."""
    try:
        return float(value) if value.isdecimal() else max(parsedate_to_datetime(value).timestamp() - time.time(), 0)
    except ValueError:
        return None
