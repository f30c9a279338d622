from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from os import PathLike
from typing import Any, Protocol

from ._errors import Failure
from ._framing import EventPosition
from ._json import Envelope
from ._link import Link


@dataclass(frozen=True, slots=True)
class Command:
    """A server to run as a child process. No shell is involved."""

    command: str
    args: Sequence[str] = ()
    _: KW_ONLY
    env: Mapping[str, str] = field(default_factory=dict, repr=False)
    """Variables to add to the few that a child gets by default (path, home, locale, proxy and CA)."""
    inherit_env: bool = False
    """Gives the child this process's whole environment, secrets included."""
    cwd: str | PathLike[str] | None = None


@dataclass(slots=True)
class Outgoing:
    data: bytes
    link: Link
    method: str | None = None
    """Absent in a response."""
    name: str | None = None
    """What the name header mirrors."""
    headers: Mapping[str, str] | None = None
    """The caller's own headers."""
    mirrored: dict[str, str] | None = None


class ReplyStream(Protocol):
    """The reply to one request, on a wire that has one for each."""

    def drop(self) -> None:
        """Closes it now."""

    def release(self) -> None:
        """Says that the response has come, so nothing more is needed."""


class Receiver(Protocol):
    """Where a wire delivers."""

    def receive(self, batch: list[Envelope], owner: int | None = None, details: dict[str, Any] | None = None) -> None:
        """`owner` is the request in whose reply the messages came."""

    def is_waiting(self, request_id: int) -> bool: ...

    def fail(self, request_id: int, failure: Failure) -> None:
        """Fails a request, unless it has ended already."""

    def disconnect(self, failure: Failure) -> None:
        """Fails every request. The next one needs a new connection."""


class Wire(ABC):
    """What the runtime needs of stdio, HTTP or a channel."""

    is_http = False

    @abstractmethod
    async def open(self) -> None:
        """Makes it ready to send: starts the child process or opens the channel, if there is none."""

    @abstractmethod
    def request(self, request_id: int, message: Outgoing) -> ReplyStream | None: ...

    @abstractmethod
    def post(self, message: Outgoing) -> None:
        """Starts sending something whose reply does not matter."""

    @abstractmethod
    async def close(self, link: Link | None) -> None: ...

    async def flush(self) -> None:
        """Waits until what was posted has gone, on a wire where a later message could overtake it."""
        return None

    async def listen(
        self, link: Link, position: EventPosition, on_end: Callable[[Failure], None]
    ) -> ReplyStream | None:
        """Opens the stream for messages that belong to no request. `on_end` also gets a failure to open it."""
        return None

    async def fall_back(self) -> bool:
        """Switches to the HTTP+SSE transport. Returns False if it cannot, or had done so before."""
        return False
