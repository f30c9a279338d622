import asyncio
import contextlib
import os
import signal
import sys
from collections.abc import Callable
from typing import cast

from ._errors import cause_of
from ._generated import messages
from ._generated.constants import EXIT_DRAIN, INHERITED_ENV
from ._wire import Command

_STDIN, _STDOUT = 0, 1


class Child(asyncio.SubprocessProtocol):
    """A server process, in a process group of its own so that its whole tree can be ended."""

    _process: asyncio.SubprocessTransport
    stdin: asyncio.WriteTransport

    def __init__(
        self, on_stdout: Callable[[bytes], None], on_stderr: Callable[[bytes], None], on_end: Callable[[str], None]
    ) -> None:
        """`on_end` is called when the child can no longer answer, with its exit status in words."""
        self._on_stdout = on_stdout
        self._on_stderr = on_stderr
        self._on_end: Callable[[str], None] | None = on_end
        self._loop = asyncio.get_running_loop()
        self._exited: asyncio.Future[None] = self._loop.create_future()
        self._drain_timer: asyncio.TimerHandle | None = None

    async def start(self, command: Command) -> None:
        inherited = {name: value for name, value in os.environ.items() if command.inherit_env or name in INHERITED_ENV}
        env = {**inherited, **command.env}
        try:
            await self._loop.subprocess_exec(
                lambda: self, command.command, *command.args, env=env, cwd=command.cwd, start_new_session=True
            )
        except (OSError, ValueError) as error:
            raise messages.cannot_start(command.command, cause_of(error)) from None

    async def stop(self, limit: float) -> None:
        """Closes its input, then asks it to terminate, then kills it."""
        self._on_end = None
        self.stdin.close()
        await asyncio.wait([self._exited], timeout=limit / 2)
        self._signal(force=False)
        await asyncio.wait([self._exited], timeout=limit / 4)
        self.kill()
        await self.reaped(limit / 8)

    async def reaped(self, limit: float) -> None:
        """Waits for a child that has been killed."""
        await asyncio.wait([self._exited], timeout=limit)
        # The pipes close on the loop's next turn.
        await asyncio.sleep(0)

    def kill(self) -> None:
        self._on_end = None
        if self._drain_timer:
            self._drain_timer.cancel()
        self._signal(force=True)
        if self.stdin.get_write_buffer_size():
            self.stdin.abort()
        # Closing earlier would reap the child behind the back of asyncio's watcher.
        self._exited.add_done_callback(lambda _: self._process.close())

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._process = cast(asyncio.SubprocessTransport, transport)
        self.stdin = cast(asyncio.WriteTransport, self._process.get_pipe_transport(_STDIN))

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        if fd == _STDOUT:
            self._on_stdout(data)
        else:
            self._on_stderr(data)

    def pipe_connection_lost(self, fd: int, exc: Exception | None) -> None:
        if fd == _STDOUT:
            self._end_soon()

    def process_exited(self) -> None:
        self._exited.set_result(None)
        self._end_soon()

    def connection_lost(self, exc: Exception | None) -> None:
        self._end()

    def _end_soon(self) -> None:
        if self._on_end:
            self._drain_timer = self._drain_timer or self._loop.call_later(EXIT_DRAIN, self._end)

    def _end(self) -> None:
        on_end, self._on_end = self._on_end, None
        if on_end:
            on_end(self._status())

    def _status(self) -> str:
        code = self._process.get_returncode()
        if code is None:
            return messages.output_closed()
        return messages.exit_status(code) if code >= 0 else messages.exit_signal(str(-code))

    def _signal(self, *, force: bool) -> None:
        # The whole group may have ended already.
        with contextlib.suppress(ProcessLookupError, PermissionError):
            if sys.platform == "win32":
                self._process.kill()
            else:
                os.killpg(self._process.get_pid(), signal.SIGKILL if force else signal.SIGTERM)
