from collections import deque
from collections.abc import AsyncIterator
from typing import Any

from ._call import CallOptions
from ._generated import messages
from ._generated.decisions import decide_page
from ._operation import Operation, Params
from ._session import Session


class Items(AsyncIterator[Any]):
    """The items of every page. A page is fetched when the one before it is used up."""

    def __init__(self, session: Session, operation: Operation[Any], params: Params, options: CallOptions) -> None:
        self.fetched: deque[Any] = deque()
        self._pages = _pages(session, operation, params, options)

    async def __anext__(self) -> Any:
        while not self.fetched:
            self.fetched.extend(await anext(self._pages))
        return self.fetched.popleft()


async def _pages(
    session: Session, operation: Operation[Any], params: Params, options: CallOptions
) -> AsyncIterator[list[Any]]:
    assert operation.paging
    max_pages = session.settings.max_pages
    cursors: set[str | None] = {None}
    while True:
        page = await session.invoke(operation, params, options)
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
