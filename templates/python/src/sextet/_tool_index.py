import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ._call import Call
from ._errors import McpError, cause_of
from ._generated import messages, operations
from ._generated.constants import MAX_TOOL_SCOPES
from ._generated.decisions import classify_task_need
from ._headers import split_credentials
from ._output import Validator, compile_validator
from ._param_headers import ParamHeaders, find_param_headers
from ._session import Session
from .types import ListToolsResult, Tool


class Definition:
    """What a call needs to know of its tool."""

    def __init__(self, tool: Tool, headers: ParamHeaders, warn: Callable[[str], None]) -> None:
        hints, execution = tool.annotations, tool.execution
        self.name = tool.name
        self.repeatable = bool(hints and (hints.read_only_hint or hints.idempotent_hint))
        self.task_need = classify_task_need((execution.task_support if execution else None) or "")
        self.headers = headers
        self.output_schema = tool.output_schema
        self._warn = warn

    @cached_property
    def validator(self) -> Validator | None:
        """None if the schema is unusable."""
        try:
            return compile_validator(self.output_schema or {})
        except Exception as error:
            self._warn(messages.schema_unusable(self.name, cause_of(error).partition("\n")[0]))
            return None


@dataclass(slots=True)
class _Scope:
    definitions: dict[str, Definition] = field(default_factory=dict)
    loading: asyncio.Task[Any] | None = None


class ToolIndex:
    """The tools that the client has seen listed, kept apart for each set of per-call credentials."""

    def __init__(self, session: Session, list_all: Callable[[Call], Awaitable[object]]) -> None:
        self._session = session
        self._list_all = list_all
        self._scopes: dict[str, _Scope] = {}

    def known(self, name: str, call: Call) -> Definition | None:
        return self._scope(call).definitions.get(name)

    async def load(self, name: str, call: Call) -> Definition | None:
        """Lists the tools, unless that has been tried. A list that fails or is slow does not stop the call."""
        session, scope = self._session, self._scope(call)
        if not session.offers(operations.LIST_TOOLS):
            return None
        if scope.loading is None:
            listing = session.background.start(self._list(Call(headers=call.headers)))
            scope.loading = session.background.start(asyncio.wait([listing], timeout=session.settings.background_wait))
        if not scope.loading.done():
            await asyncio.wait([scope.loading])
        return scope.definitions.get(name)

    async def learn(self, call: Call, fetch_page: Callable[[], Awaitable[ListToolsResult]]) -> ListToolsResult:
        """Learns from a page of tools, and takes out those whose headers are invalid."""
        # A page that a change notice overtakes goes to a scope that is no longer used.
        definitions = self._scope(call).definitions
        page = await fetch_page()
        warn, kept = self._session.callbacks.warn, []
        for tool in page.tools:
            headers = find_param_headers(tool.input_schema) if self._session.mirrors_headers else {}
            if isinstance(headers, str):
                warn(messages.tool_left_out(tool.name, headers))
            else:
                definitions[tool.name] = Definition(tool, headers, warn)
                kept.append(tool)
        page.tools = kept
        return page

    def clear(self) -> None:
        self._scopes.clear()

    async def _list(self, call: Call) -> None:
        try:
            await self._list_all(call)
        except McpError as error:
            # The call itself reports these.
            if error.kind not in ("closed", "config"):
                self._session.callbacks.warn(messages.tools_not_loaded(error.message))

    def _scope(self, call: Call) -> _Scope:
        key = split_credentials(call.headers)[0] if call.headers else ""
        if key not in self._scopes:
            if len(self._scopes) >= MAX_TOOL_SCOPES:
                del self._scopes[next(iter(self._scopes))]
            self._scopes[key] = _Scope()
        return self._scopes[key]
