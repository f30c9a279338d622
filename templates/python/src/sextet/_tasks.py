import asyncio
import copy
from dataclasses import dataclass, field
from typing import Any, TypeVar

from ._call import Call
from ._errors import McpError
from ._generated import messages, operations
from ._generated.constants import MIN_POLL_INTERVAL
from ._generated.decisions import classify_task_phase, decide_task
from ._json import read
from ._model import dump
from ._result import read_as, read_json
from ._session import Session
from .types import CallToolResult, DetailedTask, LegacyTask, LegacyTaskState, SubscriptionFilter, Task

T = TypeVar("T", Task, DetailedTask)


def from_legacy(task: LegacyTask | LegacyTaskState, model: type[T]) -> T:
    members = {key: value for key, value in dump(task).items() if key not in ("ttl", "pollInterval")}
    converted = read(model, members)
    converted.ttl_ms, converted.poll_interval_ms = task.ttl, task.poll_interval
    return converted


@dataclass(slots=True, eq=False)
class _Watch:
    """One wait for one task."""

    task_id: str
    call: Call
    changed: asyncio.Future[None] | None = None
    """Done when a notification says that the task has changed since the last poll began."""
    listening: asyncio.Task[Any] | None = None
    answered: set[str] = field(default_factory=set)

    def wake(self, _: object = None) -> None:
        if self.changed and not self.changed.done():
            self.changed.set_result(None)


class Tasks:
    """Follows tasks to their end, in both eras."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._watches: set[_Watch] = set()

    async def get(self, task_id: str, call: Call) -> DetailedTask:
        session, params = self._session, {"taskId": task_id}
        if session.server.era == "modern":
            return read(DetailedTask, dump(await session.invoke(operations.POLL_TASK, params, _follow_up(call))))
        return from_legacy(await session.invoke(operations.POLL_LEGACY_TASK, params, _follow_up(call)), DetailedTask)

    async def await_own(self, task: Task, call: Call) -> CallToolResult:
        """Waits for the task of a call. If the caller gives up, nobody else has its id, so it is cancelled."""
        try:
            return await self.wait(task.task_id, read(DetailedTask, dump(task)), call)
        except asyncio.CancelledError:
            self._session.send_and_forget(operations.CANCEL_TASK, {"taskId": task.task_id}, _follow_up(call))
            raise

    async def wait(self, task_id: str, seed: DetailedTask | None, call: Call) -> CallToolResult:
        """`seed` is the state that came with the task's creation."""
        watch = _Watch(task_id, _follow_up(call), asyncio.get_running_loop().create_future())
        self._watches.add(watch)
        try:
            task = seed or await self._poll(watch)
            while (result := await self._step(watch, task, polled=task is not seed)) is None:
                task = await self._poll(watch)
            return result
        except McpError as error:
            # The error may be shared with other calls, so the id goes on a copy.
            raise copy.copy(error)._with(task_id=task_id) from error.__cause__
        except asyncio.CancelledError as cancelled:
            vars(cancelled)["task_id"] = task_id
            raise
        finally:
            self._watches.remove(watch)
            if watch.listening:
                watch.listening.cancel()

    def on_changed(self, task_id: object) -> None:
        for watch in self._watches:
            if watch.task_id == task_id:
                watch.wake()

    async def _poll(self, watch: _Watch) -> DetailedTask:
        watch.changed = asyncio.get_running_loop().create_future()
        return await self.get(watch.task_id, watch.call)

    async def _step(self, watch: _Watch, task: DetailedTask, *, polled: bool) -> CallToolResult | None:
        """Returns None when it is time to poll again."""
        session, method = self._session, operations.POLL_TASK.method
        requests = {key: item for key, item in (task.input_requests or {}).items() if key not in watch.answered}
        phase, modern = classify_task_phase(task.status), session.server.era == "modern"
        match decide_task(phase=phase, modern=modern, polled=polled, unanswered=bool(requests)):
            case "fetchResult":
                return await self._fetch_legacy_result(watch)
            case "returnResult":
                if task.result is None:
                    raise messages.malformed(method, messages.no_task_result())
                return read_as(method, CallToolResult, task.result)
            case "raise":
                raise self._failure(task, watch.call)
            case "answerAndUpdate":
                params = {"taskId": watch.task_id, "inputResponses": await session.answer_all(requests)}
                await session.invoke(operations.PROVIDE_TASK_INPUT, params, watch.call)
                watch.answered.update(requests)
            case "waitThenPoll":
                if modern and watch.listening is None:
                    # Notifications only hasten the next poll, so any failure is ignored. The acknowledgment
                    # counts as one, since the task may have changed before the stream opened.
                    wanted = SubscriptionFilter(task_ids=[watch.task_id])
                    watch.listening = session.background.start(session.listen(wanted, watch.call, watch.wake))
                suggested = task.poll_interval_ms
                interval = session.settings.poll_interval if suggested is None else suggested / 1000
                await session.pause(max(interval, MIN_POLL_INTERVAL), watch.changed)
        return None

    async def _fetch_legacy_result(self, watch: _Watch) -> CallToolResult:
        operation = operations.FETCH_LEGACY_TASK_RESULT
        try:
            raw = await self._session.exchange(operation, {"taskId": watch.task_id}, watch.call, operation.repeatable)
        except McpError as error:
            if error.kind != "rpc":
                raise
            raise messages.task_failed(watch.task_id, "failed", error.message)._caused_by(error) from None
        return read_as(operation.method, CallToolResult, read_json(operation.method, raw))

    def _failure(self, task: DetailedTask, call: Call) -> McpError:
        told = dump(task.error) if task.error else {"message": task.status_message or ""}
        cause = self._session.rpc.without_secrets(told, call)
        error = messages.task_failed(task.task_id, task.status, cause["message"])
        return error._with(code=cause.get("code"), data=cause.get("data"))


def _follow_up(call: Call) -> Call:
    """A request about a task has the call's headers and timeout, but not its progress or metadata."""
    return Call(headers=call.headers, timeout=call.timeout)
