"""Reads HTTP replies as MCP messages or as failures."""

import asyncio
import time
from codecs import BOM_UTF8
from collections.abc import Callable
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Any

from aiohttp import ClientResponse

from ._errors import Failure, Lost, cause_of
from ._framing import EventParser, Pending
from ._generated import constants, messages
from ._generated.decisions import HttpReplyAction, HttpReplyMedia, classify_http_status, decide_http_reply
from ._headers import display_url, redact
from ._json import DECODE_ERRORS, Envelope, parse_messages, try_parse_messages
from ._link import Link
from ._transport import Receiver

_MEDIA: dict[str, HttpReplyMedia] = {constants.JSON_MEDIA_TYPE: "json", constants.EVENTS_MEDIA_TYPE: "events"}


@dataclass(slots=True)
class Reply:
    """The reply to a request."""

    request_id: int
    method: str
    sent: dict[str, str]
    opens: Link | None
    """The link that gets the reply's session id."""
    receiver: Receiver
    limit: int

    async def read(self, response: ClientResponse) -> None:
        action = _action_for(response, self.sent)
        if self.opens:
            self.opens.session_id = response.headers.get(constants.SESSION_HEADER)
        if action == "readEvents":
            await _read_events(response, self.limit, lambda batch: self.receiver.receive(batch, self.request_id))
        elif action == "readJson":
            self._deliver(response, await _read_body(response, self.limit))
        else:
            self._refuse(response, action, await _read_body(response, self.limit))
        if self.receiver.is_waiting(self.request_id):
            raise Lost("broken", messages.no_response(display_url(response.url)))

    def fail(self, failure: Failure) -> None:
        self.receiver.fail(self.request_id, failure)

    def _deliver(self, response: ClientResponse, body: bytes) -> None:
        try:
            batch = parse_messages(body) if body else []
        except DECODE_ERRORS as error:
            details = self._details(response, self._redacted(body))
            raise messages.malformed(self.method, cause_of(error))._with(**details) from None
        self.receiver.receive(batch, self.request_id)

    def _refuse(self, response: ClientResponse, action: HttpReplyAction, body: bytes) -> None:
        text = self._redacted(body)
        details = self._details(response, text)
        if action in ("rpcErrorOrBroken", "rpcErrorOrStatus"):
            errors = [message for message in try_parse_messages(text.encode()) if _is_rpc_error(message)]
            self.receiver.receive(errors, self.request_id, details)
        self.fail(_refusal(response, action, details))

    def _redacted(self, body: bytes) -> str:
        return redact(body.decode(errors="replace"), self.sent)

    def _details(self, response: ClientResponse, text: str) -> dict[str, Any]:
        shown = {name.lower() for name in response.headers}.difference(constants.CREDENTIAL_HEADERS)
        headers = {name: redact(", ".join(response.headers.getall(name)), self.sent) for name in sorted(shown)}
        return {"status": response.status, "headers": headers, "body": text[: constants.ERROR_BODY_BYTES]}


class SideReply:
    """The reply to anything else. No call depends on it, so only messages on an event stream count."""

    def __init__(self, receiver: Receiver, limit: int) -> None:
        self._receiver = receiver
        self._limit = limit
        self.started: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        """Done once the head has come, or cannot come."""

    async def read(self, response: ClientResponse) -> None:
        self.started.set_result(None)
        if _action_for(response, {}) == "readEvents":
            await _read_events(response, self._limit, self._receiver.receive)
        else:
            await _read_body(response, self._limit)

    def fail(self, _: Failure) -> None:
        if not self.started.done():
            self.started.set_result(None)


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


async def _read_events(response: ClientResponse, limit: int, deliver: Callable[[list[Envelope]], None]) -> None:
    events = EventParser(limit, lambda data: deliver(try_parse_messages(data)))
    while chunk := await response.content.readany():
        if not events.feed(chunk):
            raise messages.message_too_large(limit)


def _is_rpc_error(message: Envelope) -> bool:
    """Frameworks send bodies such as {"error": "not found"}, which are none."""
    return message.jsonrpc is not None and isinstance(message.error, dict) and type(message.error.get("code")) is int


def _refusal(response: ClientResponse, action: HttpReplyAction, details: dict[str, Any]) -> Failure:
    url = display_url(response.url)
    status_error = messages.http_status(url, response.status, details["body"])._with(**details)
    match action:
        case "failMediaType":
            return messages.wrong_media_type(url, response.headers.get("content-type", "no media type"))._with(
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
