import asyncio
import contextlib
from collections.abc import Awaitable, Callable

from ._background import Background
from ._callbacks import resolved
from ._errors import Failure, Lost, McpError, cause_of
from ._generated import messages
from ._generated.options import Settings
from ._json import try_parse_messages
from ._link import Link
from ._transport import Channel, Transport
from ._wire import Outgoing, Receiver, Wire


class Sink:
    """Hands the events of one channel to the event loop."""

    def __init__(self, wire: "ChannelWire") -> None:
        self._wire = wire
        self._loop = asyncio.get_running_loop()

    def message(self, text: str | bytes) -> None:
        # The loop may have closed with its client.
        with contextlib.suppress(RuntimeError):
            self._loop.call_soon_threadsafe(self._wire.deliver, self, text.encode() if isinstance(text, str) else text)

    def closed(self, cause: str) -> None:
        self.fail(Lost("broken", messages.channel_closed(cause)))

    def fail(self, failure: Failure) -> None:
        with contextlib.suppress(RuntimeError):
            self._loop.call_soon_threadsafe(self._wire.lose, self, failure)


class ChannelWire(Wire):
    """Runs the client over a `Transport`: WebSocket, or one of the user's."""

    def __init__(
        self,
        transport: Transport,
        settings: Settings,
        receiver: Receiver,
        release: Callable[[], Awaitable[None]] | None = None,
    ) -> None:
        self._transport = transport
        self._settings = settings
        self._receiver = receiver
        self._release = release
        self._background = Background()
        self._sink: Sink | None = None
        self._outbox: asyncio.Queue[str | None] | None = None

    async def open(self) -> None:
        if self._outbox:
            return
        sink = self._sink = Sink(self)
        try:
            async with asyncio.timeout(self._settings.timeout):
                channel = await resolved(self._transport.open(sink))
        except McpError:
            raise
        except TimeoutError:
            millis = round(self._settings.timeout * 1000)
            raise messages.idle_timeout(messages.connecting(), millis, "timeout") from None
        except Exception as error:
            raise messages.cannot_open(cause_of(error)) from error
        outbox: asyncio.Queue[str | None] = asyncio.Queue()
        self._background.start(self._write(channel, sink, outbox))
        self._outbox = outbox
        if self._sink is not sink:
            self._end_channel()

    def request(self, request_id: int, message: Outgoing) -> None:
        if self._outbox:
            self.post(message)
        else:
            self._receiver.disconnect(Lost("unsent", messages.channel_closed(messages.before_sending())))

    def post(self, message: Outgoing) -> None:
        if self._outbox:
            self._outbox.put_nowait(message.data.decode())

    async def close(self, link: Link | None) -> None:
        self._end_channel()
        if self._background.tasks:
            await asyncio.wait(self._background.tasks, timeout=self._settings.close_timeout / 2)
        await self._background.close(self._settings.close_timeout / 4)
        if self._release:
            await self._release()

    def deliver(self, sink: Sink, data: bytes) -> None:
        if len(data) > self._settings.max_message_bytes:
            self.lose(sink, messages.message_too_large(self._settings.max_message_bytes))
        elif self._sink is sink:
            self._receiver.receive(try_parse_messages(data))

    def lose(self, sink: Sink, failure: Failure) -> None:
        if self._sink is sink:
            self._end_channel()
            self._receiver.disconnect(failure)

    def _end_channel(self) -> None:
        if self._outbox:
            self._outbox.put_nowait(None)
        self._sink = self._outbox = None

    async def _write(self, channel: Channel, sink: Sink, outbox: asyncio.Queue[str | None]) -> None:
        """Sends the messages in order, and closes the channel after the last."""
        try:
            while (text := await outbox.get()) is not None:
                await resolved(channel.send(text))
        except Exception as error:
            sink.closed(cause_of(error))
        finally:
            # The client is done with it either way.
            with contextlib.suppress(Exception):
                await resolved(channel.close())
