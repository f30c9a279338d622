"""Lets threads use the async client, which runs on an event loop in a thread of its own."""

import asyncio
import contextlib
import threading
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue
from typing import Any, TypeVar, cast

from ._call import CallOptions
from ._generated import messages
from ._paging import Items

T = TypeVar("T")

# A callback that calls the client holds its thread while the callbacks of that call need another.
_MAX_CALLBACK_THREADS = 1024

_worker = threading.local()


def abandoned() -> threading.Event:
    """In a handler of the blocking client: an event that is set when its answer is no longer wanted."""
    return cast(threading.Event, _worker.abandoned)


class CancelToken:
    """Cancels the blocking calls that it is given to, from any thread."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._cancelled = False
        self._calls: set[asyncio.Task[Any]] = set()

    def cancel(self) -> None:
        with self._lock:
            self._cancelled = True
            for call in self._calls:
                call.get_loop().call_soon_threadsafe(call.cancel)

    @contextlib.contextmanager
    def _watching(self) -> Iterator[None]:
        call = asyncio.current_task()
        with self._lock:
            if self._cancelled or call is None:
                raise asyncio.CancelledError
            self._calls.add(call)
        try:
            yield
        finally:
            with self._lock:
                self._calls.discard(call)


class BlockingCallOptions(CallOptions, total=False):
    """The settings of one blocking call."""

    cancel: CancelToken | None
    """Cancels the call: the server is told, and the call fails at once as `cancelled`."""


async def _perform(method: str, start: Callable[[], Awaitable[T]], token: CancelToken | None) -> T:
    if token is None:
        return await start()
    try:
        with token._watching():
            return await start()
    except asyncio.CancelledError as cancelled:
        if not token._cancelled:
            raise
        raise messages.call_cancelled(method)._with(**vars(cancelled)) from None


class Portal:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._stopped = False
        self._workers = ThreadPoolExecutor(_MAX_CALLBACK_THREADS, thread_name_prefix="sextet-callback")
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="sextet", daemon=True)
        self._thread.start()

    def off_loop(self, callback: Callable[[T], object]) -> Callable[[T], Awaitable[object]]:
        """Makes a user's callback run on a worker thread, where it may block or call the client."""

        def work(value: T, event: threading.Event) -> object:
            _worker.abandoned = event
            return callback(value)

        async def run(value: T) -> object:
            event = threading.Event()
            try:
                return await self._loop.run_in_executor(self._workers, work, value, event)
            except asyncio.CancelledError:
                event.set()
                raise

        return run

    def run(self, method: str, start: Callable[[], Awaitable[T]], token: CancelToken | None = None) -> T:
        # A queue and a plain task cost much less than run_coroutine_threadsafe and its two futures.
        finished: SimpleQueue[asyncio.Task[T]] = SimpleQueue()
        begun: list[asyncio.Task[T]] = []

        def begin() -> None:
            begun.append(self._loop.create_task(_perform(method, start, token)))
            begun[0].add_done_callback(finished.put)

        try:
            task = finished.get() if self._submit(begin) else None
        except BaseException:
            # After Ctrl-C the request is still out, and this tells the server.
            self._submit(lambda: begun and begun[0].cancel())
            raise
        if task is None or task.cancelled():
            raise messages.client_closed()
        return task.result()

    def call(self, method: str, function: Callable[..., Awaitable[T]], options: BlockingCallOptions, *args: Any) -> T:
        return self.run(method, lambda: function(*args, **self._async_options(options)), options.get("cancel"))

    def iterate(
        self, method: str, function: Callable[..., AsyncIterator[T]], options: BlockingCallOptions, *args: Any
    ) -> Iterator[T]:
        items = cast(Items, function(*args, **self._async_options(options)))
        while (item := self.run(method, lambda: anext(items, None), options.get("cancel"))) is not None:
            yield item
            # The rest of the page needs no trip to the loop.
            while items.fetched:
                yield items.fetched.popleft()

    def stop(self, close: Callable[[], Awaitable[None]] | None) -> None:
        with self._lock:
            if self._stopped:
                return
            self._stopped = True
        try:
            asyncio.run_coroutine_threadsafe(self._wind_down(close), self._loop).result()
        finally:
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._thread.join()
            self._loop.close()
            # This may be one of the workers.
            self._workers.shutdown(wait=False)

    def _submit(self, job: Callable[[], object]) -> bool:
        """Runs the job on the loop, unless that has been stopped."""
        with self._lock:
            if not self._stopped:
                self._loop.call_soon_threadsafe(job)
            return not self._stopped

    async def _wind_down(self, close: Callable[[], Awaitable[None]] | None) -> None:
        if close:
            await close()
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)
        await self._loop.shutdown_asyncgens()

    def _async_options(self, options: BlockingCallOptions) -> dict[str, Any]:
        given = {name: value for name, value in options.items() if name != "cancel"}
        return {name: self.off_loop(value) if callable(value) else value for name, value in given.items()}
