from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypedDict

from .types import Progress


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


@dataclass(frozen=True, slots=True)
class Call:
    """`CallOptions` with defaults. Building one refuses a misspelt option."""

    timeout: float | None = None
    deadline: float | None = None
    on_progress: Callable[[Progress], object] | None = None
    meta: Mapping[str, Any] | None = None
    headers: Mapping[str, str] | None = None


PLAIN_CALL = Call()
