import asyncio
from collections.abc import Callable
from typing import Any

from ._background import Background
from ._callbacks import Callbacks
from ._errors import McpError, cause_of
from ._generated import messages
from ._generated.constants import ELICIT_REQUEST, RELATED_TASK_KEY, RpcCode
from ._input import Input
from ._json import Envelope, encode, parse
from ._model import dump
from ._read import at
from .types import RpcError


class Inbound:
    """The requests of a legacy server that are being answered."""

    def __init__(self, answers: Input, callbacks: Callbacks, background: Background) -> None:
        self._input = answers
        self._callbacks = callbacks
        self._background = background
        # By the JSON of the request's id: the task, and the call on whose stream the request came.
        self._running: dict[bytes, tuple[asyncio.Task[None], int | None]] = {}

    @property
    def is_busy(self) -> bool:
        return bool(self._running)

    def start(self, request: Envelope, owner: int | None, send: Callable[[bytes], None]) -> asyncio.Task[None]:
        key = encode(request.id)
        task = self._background.start(self._respond(request, send))
        self._running[key] = (task, owner)
        task.add_done_callback(lambda _: self._running.pop(key, None))
        return task

    def cancel(self, request_id: object) -> None:
        if entry := self._running.get(encode(request_id)):
            entry[0].cancel()

    def cancel_owned_by(self, call: int) -> None:
        """Once a call's stream is dropped, the server can no longer withdraw what it asked there."""
        for task, owner in self._running.values():
            if owner == call:
                task.cancel()

    def cancel_all(self) -> None:
        for task, _ in self._running.values():
            task.cancel()

    async def _respond(self, request: Envelope, send: Callable[[bytes], None]) -> None:
        envelope = {"jsonrpc": "2.0", "id": request.id}
        try:
            params = parse(request.params)
            answer = await self._input.answer(request.method, params)
            response = encode({**envelope, "result": _with_related_task(answer, params)})
        except Exception as error:
            self._callbacks.warn(cause_of(error))
            response = encode({**envelope, "error": dump(_refusal(request.method, error))})
        send(response)


def _with_related_task(answer: dict[str, Any], params: object) -> dict[str, Any]:
    task = at(params, "_meta", RELATED_TASK_KEY)
    return answer if task is None else {**answer, "_meta": {**answer.get("_meta", {}), RELATED_TASK_KEY: task}}


def _refusal(method: str, error: Exception) -> RpcError:
    # The details of a handler's own failure are not for the server.
    if not isinstance(error, McpError) or error.__cause__:
        return RpcError(code=RpcCode.INTERNAL_ERROR, message=messages.handler_failed_for_server())
    # A mode that the client did not announce is a fault of the params.
    is_params = error.kind == "invalid_response" or method == ELICIT_REQUEST
    return RpcError(code=RpcCode.INVALID_PARAMS if is_params else RpcCode.METHOD_NOT_FOUND, message=error.message)
