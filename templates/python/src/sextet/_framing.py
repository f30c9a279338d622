"""Cuts byte streams into messages. Both parsers take chunks that end anywhere, and work in linear time."""

from codecs import BOM_UTF8
from collections.abc import Callable
from dataclasses import dataclass


class Pending:
    """Bytes that wait for the rest of their message."""

    def __init__(self) -> None:
        self.size = 0
        self._chunks: list[bytes] = []

    def add(self, chunk: bytes) -> None:
        if chunk:
            self._chunks.append(chunk)
            self.size += len(chunk)

    def take(self, last: bytes = b"") -> bytes:
        if not self.size:
            return last
        whole = b"".join([*self._chunks, last])
        self._chunks.clear()
        self.size = 0
        return whole


class LineParser:
    """One message a line. Blank lines are skipped."""

    def __init__(self, limit: float, on_line: Callable[[bytes], object]) -> None:
        self.pending = Pending()
        self._limit = limit
        self._on_line = on_line

    def feed(self, chunk: bytes) -> bool:
        """Returns False once a line passes the limit."""
        *ends, rest = chunk.split(b"\n")
        for end in ends:
            if self.pending.size + len(end) > self._limit:
                return False
            self.flush(end)
        self.pending.add(rest)
        return self.pending.size <= self._limit

    def flush(self, end: bytes = b"") -> None:
        """Gives up the line so far."""
        if line := self.pending.take(end).removesuffix(b"\r").removeprefix(BOM_UTF8):
            self._on_line(line)


@dataclass(slots=True)
class EventPosition:
    """Where a stream of events can be resumed, and how many seconds the server wants the client to wait first."""

    last_event_id: str = ""
    retry: float | None = None


class EventParser:
    """Server-sent events, as the HTML standard defines them."""

    def __init__(
        self,
        limit: int,
        on_message: Callable[[bytes], object],
        position: EventPosition,
        on_other: Callable[[bytes, bytes], object] | None = None,
    ) -> None:
        self._limit = limit
        self._position = position
        self._on_other = on_other
        self._id: bytes | None = None
        self._on_message = on_message
        self._pending = Pending()
        self._data: list[bytes] = []
        self._data_bytes = 0
        self._type = b""
        self._after_cr = False
        self._at_start = True

    def feed(self, chunk: bytes) -> bool:
        """Returns False once an event passes the limit."""
        if not chunk:
            return True
        text = chunk.removeprefix(b"\n") if self._after_cr else chunk
        self._after_cr = chunk.endswith(b"\r")
        if b"\r" in text:
            text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        *ends, rest = text.split(b"\n")
        for end in ends:
            if self._data_bytes + self._pending.size + len(end) > self._limit:
                return False
            self._read_line(self._pending.take(end))
        self._pending.add(rest)
        return self._data_bytes + self._pending.size <= self._limit

    def _read_line(self, line: bytes) -> None:
        if self._at_start:
            line = line.removeprefix(BOM_UTF8)
            self._at_start = False
        field, _, value = line.partition(b":")
        value = value.removeprefix(b" ")
        if not line:
            self._dispatch()
        elif field == b"event":
            self._type = value
        elif field == b"id" and b"\0" not in value:
            self._id = value
        elif field == b"retry" and value.isdigit():
            self._position.retry = float(value) / 1000
        elif field == b"data":
            self._data.append(value)
            self._data_bytes += len(line)

    def _dispatch(self) -> None:
        data = b"\n".join(self._data)
        kind, self._type = self._type, b""
        self._data.clear()
        self._data_bytes = 0
        if self._id is not None:
            self._position.last_event_id = self._id.decode(errors="replace")
        if data and kind in (b"", b"message"):
            self._on_message(data)
        elif data and self._on_other:
            self._on_other(kind, data)
