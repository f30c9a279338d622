import asyncio
from collections.abc import Callable, Generator
from functools import partial
from typing import Any, Self, Unpack

from ._call import CallOptions
from ._callbacks import Callbacks
from ._errors import McpError
from ._generated import messages, operations
from ._generated.constants import RpcCode
from ._generated.methods import Methods
from ._generated.options import POSITIVE_OPTIONS, ClientOptions, Settings
from ._operation import Operation
from ._paging import Items
from ._session import Session
from ._stdio import StdioTransport
from ._transport import Command, Receiver, Transport
from .types import Catalog, DiscoverResult, Era, LoggingLevel, Server


class Client(Methods):
    """A connection to one server, in whichever era it speaks. Any number of calls may be in flight."""

    def get_era(self) -> Era:
        """The era that the server turned out to speak."""
        return self._session.server.era

    def get_server(self) -> Server:
        """The server's name, version, capabilities and instructions, as it gave them on connecting."""
        return self._session.server

    async def discover(self, **options: Unpack[CallOptions]) -> DiscoverResult | None:
        """Asks a modern server to describe itself. Returns None for a legacy one."""
        return await self._session.invoke(operations.DISCOVER, {}, options) if self.get_era() == "modern" else None

    async def inspect_catalog(self, **options: Unpack[CallOptions]) -> Catalog:
        """Fetches every list that the server offers. The others come back empty."""
        lists = operations.CATALOG_LISTS
        tasks = [asyncio.create_task(self._collect(operation, options)) for operation in lists.values()]
        try:
            fields: dict[str, Any] = dict(zip(lists, await asyncio.gather(*tasks), strict=True))
        finally:
            for task in tasks:
                task.cancel()
        return Catalog(**fields)

    async def set_log_level(self, level: LoggingLevel, **options: Unpack[CallOptions]) -> None:
        """Sets the lowest level of log entry that the server should send from now on."""
        await self._session.set_log_level(level, options)

    async def close(self) -> None:
        """Fails the calls in flight, and ends the session or the child process. Calling it again does nothing."""
        await self._session.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def _collect(self, operation: Operation[Any], options: CallOptions) -> list[Any]:
        items: list[Any] = []
        if not self._session.offers(operation):
            return items
        try:
            async for item in Items(self._session, operation, {}, options):
                items.append(item)
        except McpError as error:
            # Many servers announce resources and have no method for templates.
            if items or error.code != RpcCode.METHOD_NOT_FOUND:
                raise
        return items


class Connecting:
    """Await it for a client that you close yourself, or enter it with `async with`."""

    def __init__(self, endpoint: str | Command, settings: Settings) -> None:
        self._endpoint = endpoint
        self._settings = settings

    def __await__(self) -> Generator[Any, None, Client]:
        return self._open().__await__()

    async def __aenter__(self) -> Client:
        self._client = await self._open()
        return self._client

    async def __aexit__(self, *_: object) -> None:
        await self._client.close()

    async def _open(self) -> Client:
        for name in POSITIVE_OPTIONS:
            if not getattr(self._settings, name) > 0:
                raise messages.bad_option(name)
        session = Session(self._settings, self._transport_factory())
        try:
            await session.open()
        except BaseException:
            await session.close()
            raise
        return Client(session)

    def _transport_factory(self) -> Callable[[Receiver, Callbacks], Transport]:
        if isinstance(self._endpoint, Command):
            return partial(StdioTransport, self._endpoint, self._settings)
        # Importing aiohttp takes longer than everything else here.
        from ._http import HttpTransport

        return partial(HttpTransport, self._endpoint, self._settings)


def connect(endpoint: str | Command, **options: Unpack[ClientOptions]) -> Connecting:
    """Reaches the server at a URL or starts a command, and finds out its era."""
    return Connecting(endpoint, Settings(**options))
