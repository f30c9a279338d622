from typing import Any, Self

from ._generated.decisions import RetryLoss
from ._generated.error_kind import ErrorKind
from .types import CallToolResult


class McpError(Exception):
    """Every failure of the client. `kind` says which."""

    code: int | None = None
    """The JSON-RPC error code."""
    data: Any = None
    """The JSON-RPC error data."""
    status: int | None = None
    """The HTTP status."""
    headers: dict[str, str] | None = None
    """The HTTP reply's headers, in lower case, without those that hold secrets."""
    body: str | None = None
    """The start of the HTTP reply's body."""
    task_id: str | None = None
    """The task that was being waited for. It may still be running."""
    result: CallToolResult | None = None
    """The tool's result, if its output schema is the cause."""

    def __init__(self, kind: ErrorKind, message: str) -> None:
        super().__init__(kind, message)
        self.kind = kind
        self.message = message

    def __str__(self) -> str:
        return self.message

    def _with(self, **details: Any) -> Self:
        vars(self).update(details)
        return self

    def _caused_by(self, cause: "McpError") -> Self:
        return self._with(**{key: getattr(cause, key) for key in ("code", "data", "status", "headers", "body")})


class Lost(Exception):
    """A request that ended without a response. The retry table decides what the caller sees."""

    def __init__(self, loss: RetryLoss, error: McpError, retry_after: float | None = None) -> None:
        self.loss = loss
        self.error = error
        self.retry_after = retry_after


Failure = McpError | Lost


def error_of(failure: Failure) -> McpError:
    return failure.error if isinstance(failure, Lost) else failure


def cause_of(error: BaseException) -> str:
    return str(error) or type(error).__name__
