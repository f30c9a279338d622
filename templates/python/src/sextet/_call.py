import asyncio
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypedDict, TypeVar

from ._generated import messages
from .types import Progress

T = TypeVar("T")


class CallOptions(TypedDict, total=False):
    """The settings of one call. Durations are in seconds. To cancel an async call, cancel its task."""

    timeout: float | None
    """How long the call may go without an answer or progress, in place of the client's setting."""
    deadline: float | None
    """How long the call may take in all, whatever progress it reports. An iterator gets this for each page."""
    on_progress: Callable[[Progress], object] | None
    """Receives progress reports, in order and before the call returns. What it raises fails the call."""
    meta: Mapping[str, Any] | None
    """Further members for the request's `_meta`."""
    headers: Mapping[str, str] | None
    """Further HTTP headers, which replace the client's of the same name."""
    refresh: bool
    """Asks the server even if the cache has a fresh result."""


@dataclass(frozen=True, slots=True)
class Call:
    """`CallOptions` with defaults. Building one refuses a misspelt option."""

    timeout: float | None = None
    deadline: float | None = None
    on_progress: Callable[[Progress], object] | None = None
    meta: Mapping[str, Any] | None = None
    headers: Mapping[str, str] | None = None
    refresh: bool = False
    mirrored: dict[str, str] | None = None
    """The headers that mirror a tool's arguments."""


PLAIN_CALL = Call()


async def with_call(method: str, options: CallOptions, work: Callable[[Call], Awaitable[T]]) -> T:
    """Runs `work` within the call's deadline."""
    call = Call(**options)
    if call.deadline is None:
        return await work(call)
    if not call.deadline > 0:
        raise messages.deadline_passed(method)
    try:
        async with asyncio.timeout(call.deadline) as scope:
            return await work(call)
    except TimeoutError as error:
        if not scope.expired():
            raise
        # The cancellation that ended the work says which task it was waiting for.
        raise messages.deadline_passed(method)._with(task_id=getattr(error.__context__, "task_id", None)) from None
