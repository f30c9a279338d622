import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

import msgspec

from ._call import Call
from ._generated.decisions import decide_cache_read, decide_cache_write
from ._headers import split_credentials
from ._operation import Operation, Params, R
from ._rounds import Answer


@dataclass(slots=True)
class _Entry:
    operation: Operation[Any]
    data: bytes
    """The result as JSON, so that no caller can change it for the next."""
    expires: float
    shared: bool
    credentials: str


@dataclass(slots=True, eq=False)
class _Fetch:
    operation: Operation[Any]
    overtaken: bool = False


class Cache:
    """Results that a modern server lets the client keep for a while."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._entries: dict[str, _Entry] = {}
        self._size = 0
        self._fetching: set[_Fetch] = set()

    async def fetch(
        self, operation: Operation[R], params: Params, call: Call, load: Callable[[], Awaitable[Answer[R]]]
    ) -> Answer[R] | msgspec.Raw:
        """Returns the JSON of a cached result, or what `load` returns."""
        credentials, others = split_credentials(call.headers)
        key = repr((operation.method, params, call.meta, others))
        if entry := self._entries.get(key):
            fresh = not call.refresh and time.monotonic() < entry.expires
            same = entry.credentials == credentials
            if decide_cache_read(fresh=fresh, shared=entry.shared, same_credentials=same) == "serve":
                return msgspec.Raw(entry.data)
            self._remove(key)

        request = _Fetch(operation)
        self._fetching.add(request)
        try:
            answer = await load()
        except Exception:
            # The cursor may have come from a cached page that no longer holds.
            if "cursor" in params:
                self.clear(lambda cached: cached is operation)
            raise
        finally:
            self._fetching.remove(request)

        ttl = (getattr(answer.outcome, "ttl_ms", None) or 0) / 1000
        if decide_cache_write(has_ttl=ttl > 0, had_rounds=answer.had_rounds, overtaken=request.overtaken) == "keep":
            shared = getattr(answer.outcome, "cache_scope", None) == "public"
            self._add(key, _Entry(operation, bytes(answer.raw), time.monotonic() + ttl, shared, credentials))
        return answer

    def clear(self, is_affected: Callable[[Operation[Any]], bool]) -> None:
        for key in [key for key, entry in self._entries.items() if is_affected(entry.operation)]:
            self._remove(key)
        for request in self._fetching:
            request.overtaken |= is_affected(request.operation)

    def _add(self, key: str, entry: _Entry) -> None:
        self._remove(key)
        if len(key) + len(entry.data) <= self._limit:
            self._entries[key] = entry
            self._size += len(key) + len(entry.data)
        while self._size > self._limit:
            self._remove(next(iter(self._entries)))

    def _remove(self, key: str) -> None:
        if entry := self._entries.pop(key, None):
            self._size -= len(key) + len(entry.data)
