import asyncio
from collections.abc import Generator, Mapping, Sequence
from functools import partial
from typing import Any, Self, Unpack

from ._call import CallOptions, with_call
from ._endpoint import Endpoint, create_wire
from ._generated import messages, operations
from ._generated.methods import Methods
from ._generated.options import POSITIVE_OPTIONS, ClientOptions, Settings
from ._operation import custom_operation
from ._result import read_json
from ._runtime import Runtime
from .types import (
    CallToolResult,
    Catalog,
    DetailedTask,
    DiscoverResult,
    Era,
    LoggingLevel,
    Root,
    Server,
    Task,
    ToolStart,
)


class Client(Methods):
    """A connection to one server, in whichever era it speaks. Any number of calls may be in flight."""

    def get_era(self) -> Era:
        """The era that the server turned out to speak."""
        return self._runtime.session.server.era

    def get_server(self) -> Server:
        """The server's name, version, capabilities and instructions, as it gave them on connecting."""
        return self._runtime.session.server

    async def discover(self, **options: Unpack[CallOptions]) -> DiscoverResult | None:
        """Asks a modern server to describe itself. Returns None for a legacy one."""
        return await self._runtime.invoke(operations.DISCOVER, {}, options) if self.get_era() == "modern" else None

    async def inspect_catalog(self, **options: Unpack[CallOptions]) -> Catalog:
        """Fetches every list that the server offers. The others come back empty."""
        lists = operations.CATALOG_LISTS
        tasks = [asyncio.create_task(self._runtime.collect(operation, options)) for operation in lists.values()]
        try:
            fields: dict[str, Any] = dict(zip(lists, await asyncio.gather(*tasks), strict=True))
        finally:
            for task in tasks:
                task.cancel()
        return Catalog(**fields)

    async def set_log_level(self, level: LoggingLevel, **options: Unpack[CallOptions]) -> None:
        """Sets the lowest level of log entry that the server should send from now on."""
        await with_call(operations.SET_LEVEL.method, options, partial(self._runtime.session.set_log_level, level))

    async def start_tool(
        self, name: str, arguments: dict[str, Any] | None = None, **options: Unpack[CallOptions]
    ) -> ToolStart:
        """Like `call_tool`, but if the call becomes a task, this returns the task instead of waiting for it."""
        params = {"name": name} if arguments is None else {"name": name, "arguments": arguments}
        tools = self._runtime.tools
        start = await with_call(operations.CALL_TOOL.method, options, lambda call: tools.call(params, call, True))
        return ToolStart(task=start) if isinstance(start, Task) else ToolStart(result=start)

    async def get_task(self, task_id: str, **options: Unpack[CallOptions]) -> DetailedTask:
        """The state of a task. Any client of the same server and user can ask, given the id."""
        return await with_call(operations.POLL_TASK.method, options, partial(self._runtime.tasks.get, task_id))

    async def wait_for_task(self, task_id: str, **options: Unpack[CallOptions]) -> CallToolResult:
        """Waits for a task's result, and answers its requests for input. Cancelling the wait leaves it running."""
        return await with_call(operations.POLL_TASK.method, options, partial(self._runtime.tasks.wait, task_id, None))

    async def subscribe(self, uri: str, **options: Unpack[CallOptions]) -> None:
        """Has `on_resource_updated` run when the resource changes. It returns once the server has agreed."""
        await with_call("subscribe", options, lambda _: self._runtime.subscriptions.subscribe(uri))

    async def unsubscribe(self, uri: str, **options: Unpack[CallOptions]) -> None:
        """Undoes one `subscribe`. The subscription ends when each has been undone."""
        await with_call("unsubscribe", options, lambda _: self._runtime.subscriptions.unsubscribe(uri))

    async def set_roots(self, roots: Sequence[Root]) -> None:
        """Replaces the `roots` option, and tells a legacy server."""
        await self._runtime.session.set_roots(roots)

    async def request(
        self, method: str, params: Mapping[str, Any] | None = None, **options: Unpack[CallOptions]
    ) -> Any:
        """Sends a method that the spec lacks, and returns its result as plain JSON."""
        operation, sent = custom_operation(method), dict(params or {})
        options["meta"] = {**sent.pop("_meta", {}), **(options.get("meta") or {})}
        session = self._runtime.session
        raw = await with_call(method, options, lambda call: session.exchange(operation, sent, call, False))
        return read_json(method, raw)

    async def close(self) -> None:
        """Fails the calls in flight, and ends the session or the child process. Calling it again does nothing."""
        await self._runtime.session.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()


class Connecting:
    """Await it for a client that you close yourself, or enter it with `async with`."""

    def __init__(self, endpoint: Endpoint, settings: Settings) -> None:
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
        if self._settings.sampling:
            raise messages.sampling_option()
        runtime = Runtime(self._settings, partial(create_wire, self._endpoint, self._settings))
        try:
            await runtime.session.connection()
            await runtime.subscriptions.start()
        except BaseException:
            await runtime.session.close()
            raise
        return Client(runtime)


def connect(endpoint: Endpoint, **options: Unpack[ClientOptions]) -> Connecting:
    """Reaches the server at a URL or starts a command, and finds out its era."""
    return Connecting(endpoint, Settings(**options))
