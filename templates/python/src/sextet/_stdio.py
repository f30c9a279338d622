import math

from ._callbacks import Callbacks
from ._child import Child
from ._errors import Failure, Lost
from ._framing import LineParser
from ._generated import messages
from ._generated.options import Settings
from ._json import try_parse_messages
from ._link import Link
from ._wire import Command, Outgoing, Receiver, Wire


class Stderr:
    """Keeps the end of a child's stderr, and hands each line to the user's callback."""

    def __init__(self, settings: Settings, callbacks: Callbacks) -> None:
        self._tail = b""
        self._limit = settings.stderr_tail_bytes
        self._lines: LineParser | None = None
        if on_stderr := settings.on_stderr:
            self._lines = LineParser(math.inf, lambda line: callbacks.push(on_stderr, line.decode(errors="replace")))

    def feed(self, chunk: bytes) -> None:
        self._tail = (self._tail + chunk)[-self._limit :]
        if self._lines:
            self._lines.feed(chunk)
            # A line with no end goes to the callback in pieces.
            if self._lines.pending.size > self._limit:
                self._lines.flush()

    def finish(self) -> str:
        if self._lines:
            self._lines.flush()
        return self._tail.decode(errors="replace").strip()


class StdioWire(Wire):
    """Messages as lines on a child process's stdin and stdout."""

    def __init__(self, command: Command, settings: Settings, receiver: Receiver, callbacks: Callbacks) -> None:
        self._command = command
        self._settings = settings
        self._receiver = receiver
        self._callbacks = callbacks
        self._child: Child | None = None
        self._lost_child: Child | None = None

    async def open(self) -> None:
        if self._child:
            return
        limit = self._settings.max_message_bytes
        lines = LineParser(limit, lambda line: self._receiver.receive(try_parse_messages(line)))
        stderr = Stderr(self._settings, self._callbacks)

        def on_stdout(chunk: bytes) -> None:
            # Nothing says whose response an oversized line is, or where the next one starts.
            if self._lost_child is not child and not lines.feed(chunk):
                self._lose(child, messages.message_too_large(limit))

        def on_end(status: str) -> None:
            lines.flush()
            self._lose(child, Lost("broken", messages.child_exited(status, stderr.finish())))

        child = Child(on_stdout, stderr.feed, on_end)
        await child.start(self._command)
        self._child = None if self._lost_child is child else child

    def request(self, request_id: int, message: Outgoing) -> None:
        if self._child:
            self.post(message)
        else:
            self._receiver.disconnect(Lost("unsent", messages.child_exited(messages.before_sending(), "")))

    def post(self, message: Outgoing) -> None:
        # A child that has closed its input is reported when it ends.
        if self._child and not self._child.stdin.is_closing():
            self._child.stdin.write(message.data + b"\n")

    async def close(self, link: Link | None) -> None:
        child, self._child = self._child, None
        if child:
            await child.stop(self._settings.close_timeout)
        elif self._lost_child:
            await self._lost_child.reaped(self._settings.close_timeout / 2)

    def _lose(self, child: Child, failure: Failure) -> None:
        self._child = None
        self._lost_child = child
        child.kill()
        self._receiver.disconnect(failure)
