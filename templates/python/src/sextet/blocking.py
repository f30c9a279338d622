"""The client for programs without asyncio. Any number of threads may share one."""

from collections.abc import Mapping, Sequence
from typing import Any, Self, Unpack

from . import _client
from ._endpoint import Endpoint
from ._generated import operations
from ._generated.blocking_methods import BlockingMethods
from ._generated.options import CALLBACK_OPTIONS, ClientOptions
from ._portal import BlockingCallOptions, CancelToken, Portal, abandoned
from .types import CallToolResult, Catalog, DetailedTask, DiscoverResult, Era, LoggingLevel, Root, Server, ToolStart

__all__ = ["BlockingCallOptions", "CancelToken", "Client", "abandoned", "connect"]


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

    def start_tool(
        self, name: str, arguments: dict[str, Any] | None = None, **options: Unpack[BlockingCallOptions]
    ) -> ToolStart:
        """Like `call_tool`, but if the call becomes a task, this returns the task instead of waiting for it."""
        return self._portal.call(operations.CALL_TOOL.method, self._client.start_tool, options, name, arguments)

    def get_task(self, task_id: str, **options: Unpack[BlockingCallOptions]) -> DetailedTask:
        """The state of a task. Any client of the same server and user can ask, given the id."""
        return self._portal.call(operations.POLL_TASK.method, self._client.get_task, options, task_id)

    def wait_for_task(self, task_id: str, **options: Unpack[BlockingCallOptions]) -> CallToolResult:
        """Waits for a task's result, and answers its requests for input. Cancelling the wait leaves it running."""
        return self._portal.call(operations.POLL_TASK.method, self._client.wait_for_task, options, task_id)

    def subscribe(self, uri: str, **options: Unpack[BlockingCallOptions]) -> None:
        """Has `on_resource_updated` run when the resource changes. It returns once the server has agreed."""
        self._portal.call("subscribe", self._client.subscribe, options, uri)

    def unsubscribe(self, uri: str, **options: Unpack[BlockingCallOptions]) -> None:
        """Undoes one `subscribe`. The subscription ends when each has been undone."""
        self._portal.call("unsubscribe", self._client.unsubscribe, options, uri)

    def set_roots(self, roots: Sequence[Root]) -> None:
        """Replaces the `roots` option, and tells a legacy server."""
        self._portal.call("set_roots", self._client.set_roots, {}, roots)

    def request(
        self, method: str, params: Mapping[str, Any] | None = None, **options: Unpack[BlockingCallOptions]
    ) -> Any:
        """Sends a method that the spec lacks, and returns its result as plain JSON."""
        return self._portal.call(method, self._client.request, options, method, params)

    def close(self) -> None:
        """Fails the calls in flight, and ends the session or the child process. Calling it again does nothing."""
        self._portal.stop(self._client.close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def connect(endpoint: Endpoint, **options: Unpack[ClientOptions]) -> Client:
    """Reaches the server at a URL or starts a command, and finds out its era."""
    portal = Portal()
    given: dict[str, Any] = dict(options)
    adapted: Any = given | {name: portal.off_loop(given[name]) for name in CALLBACK_OPTIONS if given.get(name)}
    try:
        return Client(portal, portal.run("connect", lambda: _client.connect(endpoint, **adapted)))
    except BaseException:
        portal.stop(None)
        raise
