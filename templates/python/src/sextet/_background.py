import asyncio
from collections.abc import Coroutine
from typing import Any, TypeVar

T = TypeVar("T")


class Background:
    """Tasks that no caller owns. They all end when this is closed."""

    def __init__(self) -> None:
        self.tasks: set[asyncio.Task[Any]] = set()

    def start(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        task = asyncio.create_task(work)
        self.tasks.add(task)
        task.add_done_callback(self._forget)
        return task

    async def close(self, limit: float) -> None:
        others = self.tasks - {asyncio.current_task()}
        for task in others:
            task.cancel()
        if others:
            await asyncio.wait(others, timeout=limit)

    def _forget(self, task: asyncio.Task[Any]) -> None:
        self.tasks.discard(task)
        # Whoever waited for it may have been cancelled, and asyncio would log the error as never seen.
        if not task.cancelled():
            task.exception()
