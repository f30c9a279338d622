"""The client for programs without asyncio. Any number of threads may share one."""

from typing import Any, Self, Unpack

from . import _client
from ._generated import operations
from ._generated.blocking_methods import BlockingMethods
from ._generated.options import ClientOptions
from ._portal import BlockingCallOptions, CancelToken, Portal
from ._transport import Command
from .types import Catalog, DiscoverResult, Era, LoggingLevel, Server

__all__ = ["BlockingCallOptions", "CancelToken", "Client", "connect"]


class Client(BlockingMethods):
    """A connection to one server, in whichever era it speaks. Callbacks run on worker threads."""

    def get_era(self) -> Era:
        """The era that the server turned out to speak."""
        return self._client.get_era()

    def get_server(self) -> Server:
        """The server's name, version, capabilities and instructions, as it gave them on connecting."""
        return self._client.get_server()

    def discover(self, **options: Unpack[BlockingCallOptions]) -> DiscoverResult | None:
        """Asks a modern server to describe itself. Returns None for a legacy one."""
        return self._portal.call(operations.DISCOVER.method, self._client.discover, options)

    def inspect_catalog(self, **options: Unpack[BlockingCallOptions]) -> Catalog:
        """Fetches every list that the server offers. The others come back empty."""
        return self._portal.call("inspect_catalog", self._client.inspect_catalog, options)

    def set_log_level(self, level: LoggingLevel, **options: Unpack[BlockingCallOptions]) -> None:
        """Sets the lowest level of log entry that the server should send from now on."""
        self._portal.call(operations.SET_LEVEL.method, self._client.set_log_level, options, level)

    def close(self) -> None:
        """Fails the calls in flight, and ends the session or the child process. Calling it again does nothing."""
        self._portal.stop(self._client.close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def connect(endpoint: str | Command, **options: Unpack[ClientOptions]) -> Client:
    """Reaches the server at a URL or starts a command, and finds out its era."""
    portal = Portal()
    adapted: Any = {name: portal.off_loop(value) if callable(value) else value for name, value in options.items()}
    try:
        return Client(portal, portal.run("connect", lambda: _client.connect(endpoint, **adapted)))
    except BaseException:
        portal.stop(None)
        raise
