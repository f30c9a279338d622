import asyncio
from typing import cast

import aiohttp

from ._channel import Sink
from ._errors import cause_of
from ._exchange import Route
from ._generated import constants, messages
from ._headers import display_url
from ._transport import ChannelSink


class WebSocketTransport:
    """One message in each text frame."""

    def __init__(self, route: Route, headers: dict[str, str]) -> None:
        self._route = route
        self._headers = headers

    async def open(self, sink: ChannelSink) -> "_Socket":
        route = self._route
        try:
            socket = await route.session.ws_connect(
                route.url,
                protocols=[constants.WEB_SOCKET_PROTOCOL],
                headers=self._headers,
                max_msg_size=route.settings.max_message_bytes,
                proxy=route.proxy,
            )
        except (aiohttp.ClientError, OSError) as error:
            raise messages.unreachable(display_url(route.url), route.describe(error)) from None
        return _Socket(socket, cast(Sink, sink), route.settings.max_message_bytes)


class _Socket:
    def __init__(self, socket: aiohttp.ClientWebSocketResponse, sink: Sink, limit: int) -> None:
        self._socket = socket
        self._reader = asyncio.create_task(self._read(sink, limit))

    async def send(self, message: str) -> None:
        await self._socket.send_str(message)

    async def close(self) -> None:
        try:
            await self._socket.close()
        finally:
            self._reader.cancel()
            await asyncio.wait([self._reader])

    async def _read(self, sink: Sink, limit: int) -> None:
        async for frame in self._socket:
            if frame.type == aiohttp.WSMsgType.TEXT:
                sink.message(frame.data)
            elif getattr(frame.data, "code", None) == aiohttp.WSCloseCode.MESSAGE_TOO_BIG:
                sink.fail(messages.message_too_large(limit))
            elif frame.type == aiohttp.WSMsgType.ERROR:
                sink.closed(cause_of(frame.data))
        sink.closed(messages.web_socket_status(self._socket.close_code or aiohttp.WSCloseCode.ABNORMAL_CLOSURE))
