from collections.abc import Awaitable
from typing import Protocol


class ChannelSink(Protocol):
    """Where a channel delivers. Any thread may call it."""

    def message(self, text: str | bytes) -> None: ...

    def closed(self, cause: str) -> None:
        """Says that the channel has ended. Calls in flight are then lost."""


class Channel(Protocol):
    """An open connection. Its methods may be plain or async, and run on the client's event loop."""

    def send(self, message: str, /) -> object:
        """Sends one message. Raising ends the channel."""

    def close(self) -> object: ...


class Transport(Protocol):
    """A way of your own to reach a server: anything that carries whole JSON-RPC messages in both directions."""

    def open(self, sink: ChannelSink, /) -> Channel | Awaitable[Channel]:
        """Opens a channel. It is called again after one has ended, when a call or a subscription needs it."""
