from typing import Any, Self

import msgspec

from ._call import Call
from ._errors import cause_of
from ._generated import messages
from ._generated.constants import MODERN_VERSION, PROGRESS_TOKEN_KEY
from ._json import encode
from ._model import dump
from ._operation import Params
from .types import ClientCapabilities, Implementation, LoggingLevel, RequestMeta


class Link:
    """The terms on which requests are written: an era, a version, and a session or a `_meta`."""

    def __init__(self) -> None:
        self.modern = False
        self.version: str | None = None
        self.session_id: str | None = None
        self._meta: dict[str, Any] = {}
        self._encoded_meta: msgspec.Raw | None = None

    @classmethod
    def for_modern(cls, info: Implementation, capabilities: ClientCapabilities) -> Self:
        link = cls()
        link.modern = True
        link.version = MODERN_VERSION
        link._add_meta(RequestMeta(protocol_version=MODERN_VERSION, client_info=info, client_capabilities=capabilities))
        return link

    def set_log_level(self, level: LoggingLevel) -> None:
        self._add_meta(RequestMeta(log_level=level))

    def request(self, request_id: int, method: str, params: Params, call: Call) -> bytes:
        """The bytes of a request. With a progress callback, its id is also its progress token."""
        meta: object = self._encoded_meta
        if call.meta or call.on_progress:
            token = {PROGRESS_TOKEN_KEY: request_id} if call.on_progress else {}
            meta = {**(call.meta or {}), **self._meta, **token}
        if meta is not None:
            params = {**params, "_meta": meta}
        try:
            return encode({"jsonrpc": "2.0", "id": request_id, "method": method, "params": params})
        except (TypeError, ValueError, RecursionError, msgspec.EncodeError) as error:
            raise messages.bad_params(method, cause_of(error)) from error

    def _add_meta(self, meta: RequestMeta) -> None:
        self._meta.update(dump(meta))
        self._encoded_meta = msgspec.Raw(encode(self._meta))
