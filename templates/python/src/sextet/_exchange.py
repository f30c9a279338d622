import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

import aiohttp
from yarl import URL

from ._errors import Failure, Lost, McpError, cause_of
from ._generated import messages
from ._generated.constants import STREAM_DRAIN
from ._generated.decisions import classify_http_status, decide_redirect
from ._headers import display_url


@dataclass(frozen=True, slots=True)
class Route:
    session: aiohttp.ClientSession
    url: URL
    max_redirects: int
    running: set[asyncio.Task[None]]
    """Every exchange that has not ended."""


class Exchange:
    """One HTTP request and its redirects, in a task of its own so that the reply can outlast its call."""

    def __init__(
        self,
        route: Route,
        method: str,
        headers: dict[str, str],
        body: bytes | None,
        read: Callable[[aiohttp.ClientResponse], Awaitable[None]],
        fail: Callable[[Failure], None],
    ) -> None:
        self._route = route
        self._read = read
        self._fail = fail
        self._response: aiohttp.ClientResponse | None = None
        self._drain_timer: asyncio.TimerHandle | None = None
        self._task = asyncio.create_task(self._run(method, headers, body))
        route.running.add(self._task)

    def drop(self) -> None:
        self._task.cancel()
        # A task that is cancelled before it starts runs none of its code.
        self._task.add_done_callback(self._route.running.discard)

    def release(self) -> None:
        has_ended = self._task.done() or (self._response and self._response.content.is_eof())
        if not has_ended and not self._drain_timer:
            self._drain_timer = asyncio.get_running_loop().call_later(STREAM_DRAIN, self.drop)

    async def _run(self, method: str, headers: dict[str, str], body: bytes | None) -> None:
        session, url = self._route.session, self._route.url
        hops = 0
        try:
            while True:
                async with session.request(method, url, headers=headers, data=body, allow_redirects=False) as response:
                    if classify_http_status(response.status) != "redirect" or "location" not in response.headers:
                        self._response = response
                        return await self._read(response)
                    url = self._redirect(url, response.headers["location"], hops)
                    hops += 1
        except (McpError, Lost) as failure:
            self._fail(failure)
        except aiohttp.ClientConnectorError as error:
            self._fail(Lost("unsent", messages.unreachable(display_url(url), cause_of(error))))
        except (aiohttp.ClientError, OSError) as error:
            # A response error's own text has the whole URL, with its query.
            cause = error.message if isinstance(error, aiohttp.ClientResponseError) else cause_of(error)
            safe_cause = cause.replace(str(url), display_url(url))
            self._fail(Lost("broken", messages.connection_broke(display_url(url), safe_cause)))
        finally:
            self._route.running.discard(self._task)
            if self._drain_timer:
                self._drain_timer.cancel()

    def _redirect(self, url: URL, location: str, hops: int) -> URL:
        limit = self._route.max_redirects
        try:
            target = url.join(URL(location))
            same_origin = (target.scheme, target.host, target.port) == (url.scheme, url.host, url.port)
            shown = display_url(target)
        except ValueError:
            raise messages.foreign_redirect(display_url(url), location) from None
        match decide_redirect(same_origin=same_origin, hops_left=hops < limit):
            case "failOrigin":
                raise messages.foreign_redirect(display_url(url), shown)
            case "failLimit":
                raise messages.too_many_redirects(display_url(url), limit)
            case "follow":
                return target.with_user(None)
