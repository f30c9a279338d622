import asyncio
import random
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from ._errors import Lost, McpError, cause_of, error_of
from ._generated import messages
from ._generated.constants import MIN_POLL_INTERVAL
from ._generated.decisions import ListenerEnd, decide_listener
from ._listeners import NOTHING, LegacyListener, ModernListener, Refusals, end_of
from ._session import Session
from .types import Resource, SubscriptionFilter

# Past this many doublings, any delay has reached its ceiling.
_MAX_DOUBLINGS = 32


@dataclass(slots=True)
class _Pass:
    """One round of bringing the server in step with what is wanted."""

    outcome: asyncio.Task[Refusals]
    claimed: set[str]
    """The URIs whose refusal a caller will hear of, so that no warning is needed."""


@dataclass(slots=True)
class _Drop:
    cause: str
    delay: float


class Subscriptions:
    """Keeps the server's subscriptions in step with what the user wants, in the background, across any drop."""

    def __init__(
        self, session: Session, list_resources: Callable[[], Awaitable[list[Resource]]], on_gap: Callable[[], None]
    ) -> None:
        """`on_gap` drops what the client has cached, since changes may have been missed."""
        self._session = session
        self._settings = session.settings
        self._list_resources = list_resources
        self._on_gap = on_gap
        self._policy = policy = session.settings.resource_subscriptions
        self._follows_list = policy == "all" or callable(policy)
        self._picked = [] if policy is None or isinstance(policy, str) or callable(policy) else list(policy)
        self._must_pick = self._follows_list
        self._owners: Counter[str] = Counter()
        self._listener: ModernListener | LegacyListener | None = None
        self._next: _Pass | None = None
        self._turn = asyncio.Lock()
        self._warned: set[str] = set()
        self._drop: _Drop | None = None
        self._failures = 0
        self._up_since = 0.0

    async def start(self) -> None:
        """Gives the first subscriptions a while to be confirmed."""
        if self._is_wanted():
            await asyncio.wait([self._schedule().outcome], timeout=self._settings.background_wait)

    async def subscribe(self, uri: str) -> None:
        self._session.raise_if_closed()
        self._owners[uri] += 1
        current = self._schedule()
        current.claimed.add(uri)
        try:
            if refusal := (await self._session.result_of(current.outcome)).get(uri):
                raise refusal
        except BaseException:
            self._release(uri)
            raise

    async def unsubscribe(self, uri: str) -> None:
        """It cannot fail: the URI is no longer wanted, whether or not the server hears of it."""
        if current := self._release(uri):
            await asyncio.wait([current.outcome])

    def on_resources_changed(self) -> None:
        if self._follows_list:
            self._must_pick = True
            self._schedule()

    def on_connected(self) -> None:
        """A call has opened a new connection, which has no subscriptions."""
        if self._listener and self._is_wanted():
            self._schedule()

    def on_disconnected(self, error: McpError) -> None:
        if self._listener:
            self._listener.close()
            # Handlers and logs alone are no reason to start a server again.
            if self._filter() != NOTHING:
                self._on_end("lost", error, None)

    def _release(self, uri: str) -> _Pass | None:
        was_last = self._owners[uri] == 1
        self._owners -= Counter([uri])
        return self._schedule() if was_last and not self._session.is_closed else None

    def _is_wanted(self) -> bool:
        hears = bool(self._settings.notification_callbacks()) or self._session.input.answers_anything
        return self._filter() != NOTHING or (self._session.server.era == "legacy" and hears)

    def _filter(self) -> SubscriptionFilter:
        wanted = self._settings.list_filter()
        wanted.resources_list_changed = wanted.resources_list_changed or self._follows_list or None
        wanted.resource_subscriptions = sorted({*self._owners, *self._picked}) or None
        return wanted

    def _schedule(self) -> _Pass:
        """Passes run one at a time. Whatever changes before the next one starts shares it."""
        if self._next is None:
            claimed: set[str] = set()
            self._next = _Pass(self._session.background.start(self._run(claimed)), claimed)
        return self._next

    async def _run(self, claimed: set[str]) -> Refusals:
        async with self._turn:
            if self._drop:
                await self._session.pause(self._drop.delay)
            self._next = None
            end: ListenerEnd | None = "unreachable"
            try:
                link = await self._session.connection()
                end = None
                if self._listener is None or self._listener.link is not link:
                    if self._listener:
                        self._listener.close()
                    kind = ModernListener if link.modern else LegacyListener
                    self._listener = kind(link, self._session, self._on_end)
                return await self._update(self._listener, claimed)
            except (McpError, Lost) as failure:
                end = end or end_of(failure)
                if end != "refused" or not claimed:
                    self._on_end(end, error_of(failure), None)
                raise error_of(failure) from None

    async def _update(self, listener: ModernListener | LegacyListener, claimed: set[str]) -> Refusals:
        drop = self._drop
        if self._must_pick:
            self._must_pick = False
            await self._pick()
        refusals = await listener.update(self._filter())
        for subject in sorted(refusals.keys() - claimed - self._warned):
            self._warn(refusals[subject].message)
        self._warned = set(refusals)
        if drop and drop is self._drop:
            self._on_back(drop.cause)
        return refusals

    async def _pick(self) -> None:
        policy = self._policy
        try:
            self._picked = [item.uri for item in await self._list_resources() if not callable(policy) or policy(item)]
        except Exception as error:
            # The next change of the list, or the next reconnect, tries again.
            self._warn(cause_of(error))

    def _on_end(self, end: ListenerEnd, error: McpError, retry: float | None) -> None:
        if decide_listener(end=end) == "giveUp":
            if self._filter() != NOTHING:
                self._warn(error.message)
            return
        if self._session.is_closed or not self._is_wanted():
            return
        longest = self._settings.max_reconnect_delay
        # A server that accepts and then drops at once must not be asked ever faster.
        if not self._drop and time.monotonic() - self._up_since > longest:
            self._failures = 0
        ceiling = min(self._settings.reconnect_delay * 2 ** min(self._failures, _MAX_DOUBLINGS), longest)
        self._failures += 1
        delay = random.uniform(ceiling / 2, ceiling) if retry is None else max(retry, MIN_POLL_INTERVAL)
        self._drop = _Drop(self._drop.cause if self._drop else error.message, delay)
        self._schedule()

    def _on_back(self, cause: str) -> None:
        self._drop, self._up_since = None, time.monotonic()
        self._on_gap()
        self.on_resources_changed()
        if self._settings.on_reconnect:
            self._session.callbacks.push(self._settings.on_reconnect, cause)

    def _warn(self, cause: str) -> None:
        if not self._session.is_closed:
            self._session.callbacks.warn(messages.listener_refused(cause))
