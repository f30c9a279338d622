from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any, TypeAlias

from ._generated import messages
from ._generated.decisions import decide_page
from ._operation import Operation, Params

FetchPage: TypeAlias = Callable[[Params], Awaitable[Any]]


class Items(AsyncIterator[Any]):
    """The items of every page. A page is fetched when the one before it is used up."""

    def __init__(self, fetch: FetchPage, operation: Operation[Any], params: Params, max_pages: int) -> None:
        self.fetched: deque[Any] = deque()
        self._pages = _pages(fetch, operation, params, max_pages)

    async def __anext__(self) -> Any:
        while not self.fetched:
            self.fetched.extend(await anext(self._pages))
        return self.fetched.popleft()


async def _pages(
    fetch: FetchPage, operation: Operation[Any], params: Params, max_pages: int
) -> AsyncIterator[list[Any]]:
    assert operation.paging
    cursors: set[str | None] = {None}
    while True:
        page = await fetch(params)
        yield getattr(page, operation.paging.attribute)
        cursor = page.next_cursor
        match decide_page(has_cursor=cursor is not None, seen=cursor in cursors, pages_left=len(cursors) < max_pages):
            case "stop":
                return
            case "failLoop":
                raise messages.cursor_loop(operation.method)
            case "failLimit":
                raise messages.too_many_pages(operation.method, max_pages)
            case "fetchNext":
                cursors.add(cursor)
                params = {**params, "cursor": cursor}
