from collections.abc import Awaitable, Callable
from typing import Any, cast

import msgspec

from ._cache import Cache
from ._call import PLAIN_CALL, Call, CallOptions, with_call
from ._callbacks import Callbacks
from ._errors import McpError
from ._generated import constants, operations
from ._generated.options import Settings
from ._json import parse
from ._operation import Operation, Params, R
from ._paging import Items
from ._read import at
from ._result import read_result
from ._rounds import Answer, converse
from ._session import Session
from ._subscriptions import Subscriptions
from ._tasks import Tasks
from ._tool_index import ToolIndex
from ._tools import Tools
from ._wire import Receiver, Wire


class Runtime:
    """Puts the parts of a client together, and sends each call and each notice to those that it concerns."""

    def __init__(self, settings: Settings, create_wire: Callable[[Receiver, Callbacks], Wire]) -> None:
        self.settings = settings
        self.session = session = Session(settings, create_wire, self)
        self.tasks = Tasks(session)
        self._cache = Cache(settings.max_cache_bytes)
        self._index = ToolIndex(session, lambda call: self.collect(operations.LIST_TOOLS, {"headers": call.headers}))
        self.tools = Tools(session, self._index, self.tasks, lambda: self._forget(constants.TOOLS_CHANGED_NOTIFICATION))
        self.subscriptions = Subscriptions(
            session, lambda: self.collect(operations.LIST_RESOURCES, {}), self._forget_all
        )

    def invoke(self, operation: Operation[R], params: Params, options: CallOptions) -> Awaitable[R]:
        if not options:
            return self._route(operation, params, PLAIN_CALL)
        return with_call(operation.method, options, lambda call: self._route(operation, params, call))

    def items(self, operation: Operation[Any], params: Params, options: CallOptions) -> Items:
        return Items(lambda sent: self.invoke(operation, sent, options), operation, params, self.settings.max_pages)

    async def collect(self, operation: Operation[Any], options: CallOptions) -> list[Any]:
        """A whole list. It is empty if the server does not have it."""
        items: list[Any] = []
        if not self.session.offers(operation):
            return items
        try:
            async for item in self.items(operation, {}, options):
                items.append(item)
        except McpError as error:
            # Many servers announce resources and have no method for templates.
            if items or error.code != constants.RpcCode.METHOD_NOT_FOUND:
                raise
        return items

    def on_notification(self, method: str, params: msgspec.Raw) -> None:
        self._forget(method)
        if method == constants.RESOURCES_CHANGED_NOTIFICATION:
            self.subscriptions.on_resources_changed()
        if method in (constants.TASK_CHANGED_NOTIFICATION, constants.LEGACY_TASK_CHANGED_NOTIFICATION):
            self.tasks.on_changed(at(parse(params), "taskId"))

    def on_connected(self) -> None:
        self.subscriptions.on_connected()

    def on_disconnected(self, error: McpError) -> None:
        self._forget_all()
        self.subscriptions.on_disconnected(error)

    def _route(self, operation: Operation[Any], params: Params, call: Call) -> Awaitable[Any]:
        if operation is operations.CALL_TOOL:
            return self.tools.call(params, call, False)
        if operation is operations.LIST_TOOLS:
            return self._index.learn(call, lambda: self._fetch(operation, params, call))
        return self._fetch(operation, params, call)

    async def _fetch(self, operation: Operation[R], params: Params, call: Call) -> R:
        def load() -> Awaitable[Answer[R]]:
            return converse(self.session, operation, params, call, operation.repeatable)

        rule = operation.cache
        is_cached = rule is not None and (rule.option is None or getattr(self.settings, rule.option))
        answer = await (self._cache.fetch(operation, params, call, load) if is_cached else load())
        # Only a tool call can become a task.
        if isinstance(answer, Answer):
            return cast(R, answer.outcome)
        return cast(R, read_result(operation, answer, self.session.callbacks))

    def _forget(self, method: str) -> None:
        """Drops what a notification of this method puts out of date."""
        if method in operations.CHANGE_NOTICES:
            self._cache.clear(lambda operation: operation.cache is not None and method in operation.cache.cleared_by)
        if method == constants.TOOLS_CHANGED_NOTIFICATION:
            self._index.clear()

    def _forget_all(self) -> None:
        self._cache.clear(lambda _: True)
        self._index.clear()
