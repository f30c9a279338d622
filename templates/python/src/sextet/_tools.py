from collections.abc import Callable
from dataclasses import replace

from ._call import Call
from ._errors import McpError
from ._generated import messages
from ._generated.constants import LEGACY_TOOL_TASKS, RpcCode
from ._generated.decisions import TaskNeed, decide_legacy_task, decide_output, decide_tool_error
from ._generated.operations import CALL_TOOL
from ._model import UNSET
from ._operation import Params
from ._param_headers import mirror
from ._read import at
from ._result import Interim, read_as
from ._rounds import converse
from ._session import Session
from ._tasks import Tasks, from_legacy
from ._tool_index import Definition, ToolIndex
from .types import CallToolResult, LegacyTask, Task


class Tools:
    """Everything that a tool call involves beyond a plain request."""

    def __init__(self, session: Session, index: ToolIndex, tasks: Tasks, forget: Callable[[], None]) -> None:
        """`forget` drops what the client knows of the tools, after a sign that it is out of date."""
        self._session = session
        self._index = index
        self._tasks = tasks
        self._forget = forget

    async def call(self, params: Params, call: Call, wants_handle: bool) -> CallToolResult | Task:
        """With `wants_handle`, a task is returned instead of awaited."""
        name, relisted = params["name"], False
        while True:
            definition = self._index.known(name, call) or await self._index.load(name, call)
            try:
                start = await self._send(params, call, definition, wants_handle)
                break
            except McpError as error:
                if (
                    decide_tool_error(header_mismatch=error.code == RpcCode.HEADER_MISMATCH, relisted=relisted)
                    == "report"
                ):
                    raise
            self._forget()
            relisted = True
        if isinstance(start, Task):
            if wants_handle:
                return start
            start = await self._tasks.await_own(start, call)
        if definition:
            self._check_output(definition, start)
        return start

    async def _send(
        self, params: Params, call: Call, definition: Definition | None, wants_handle: bool
    ) -> CallToolResult | Task:
        asks_for_task = definition is not None and self._asks_for_task(definition.task_need, wants_handle)
        if definition and definition.headers:
            call = replace(call, mirrored=mirror(definition.headers, params.get("arguments")))
        sent = {**params, "task": {}} if asks_for_task else params
        repeatable = definition is not None and definition.repeatable
        outcome = (await converse(self._session, CALL_TOOL, sent, call, repeatable)).outcome
        if isinstance(outcome, Interim):
            return read_as(CALL_TOOL.method, Task, outcome.value)
        if asks_for_task and (task := at(outcome.extra, "task")):
            return from_legacy(read_as(CALL_TOOL.method, LegacyTask, task), Task)
        return outcome

    def _asks_for_task(self, need: TaskNeed, wants_handle: bool) -> bool:
        server = self._session.server
        announced = server.capabilities.tasks if server.era == "legacy" and server.capabilities else None
        allows = announced is not None and at(announced, *LEGACY_TOOL_TASKS) is not None
        return decide_legacy_task(server_allows=allows, need=need, wants_handle=wants_handle) == "askForTask"

    def _check_output(self, definition: Definition, result: CallToolResult) -> None:
        mode, has_schema = self._session.settings.output_validation, definition.output_schema is not None
        if decide_output(enabled=mode != "off", has_schema=has_schema, is_error=bool(result.is_error)) == "skip":
            return
        if not (validate := definition.validator):
            return
        content = result.structured_content
        problem = messages.no_structured_content() if content is UNSET else validate(content)
        if problem is None:
            return
        error = messages.output_mismatch(definition.name, problem)._with(result=result)
        if mode == "warn":
            return self._session.callbacks.warn(error.message)
        self._forget()
        raise error
