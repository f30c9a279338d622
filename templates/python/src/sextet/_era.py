from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, cast

from ._call import PLAIN_CALL
from ._callbacks import Callbacks
from ._errors import Failure, Lost, McpError, error_of
from ._generated import constants, decisions, messages, operations
from ._generated.constants import LEGACY_VERSIONS, MODERN_VERSION
from ._generated.error_kind import ErrorKind
from ._generated.options import Settings
from ._input import Input
from ._json import read
from ._link import Link
from ._model import dump
from ._operation import Operation, Params, R
from ._result import read_result
from ._rpc import Rpc
from ._waiter import Attempt
from .types import (
    DiscoverResult,
    Era,
    Implementation,
    InitializeRequestParams,
    InitializeResult,
    Server,
    UnsupportedVersionData,
)


@dataclass(frozen=True, slots=True)
class Connection:
    link: Link
    server: Server


class Negotiation:
    """Finds out which era the server speaks, and opens a connection in it."""

    def __init__(self, rpc: Rpc, settings: Settings, callbacks: Callbacks, answers: Input) -> None:
        self._rpc = rpc
        self._settings = settings
        self._callbacks = callbacks
        self._info = settings.client_info or Implementation(name=constants.SDK_NAME, version=constants.SDK_VERSION)
        self._input = answers

    async def connect(self, remembered: Era | None) -> Connection:
        """`remembered` is the era of the previous connection to this endpoint."""
        await self._rpc.wire.open()
        if "legacy" in (self._settings.era, remembered):
            return await self._initialize("skipped", None)
        return await self._probe(modern_only=self._settings.era == "modern")

    async def _probe(self, *, modern_only: bool) -> Connection:
        is_http = self._rpc.wire.is_http
        link = Link.for_modern(self._info, self._input.capabilities(modern=True))
        probe_timeout = "http_probe_timeout" if is_http else "stdio_probe_timeout"
        # With no fallback to turn to, a slow server gets the usual time.
        timeout = operations.DISCOVER.timeout if modern_only else probe_timeout
        outcome = await self._send(operations.DISCOVER, {}, link, "probe", timeout)
        result = outcome if isinstance(outcome, DiscoverResult) else None
        error = None if isinstance(outcome, DiscoverResult) else error_of(outcome)
        versions = result.supported_versions if result else _supported_versions(error)
        reply = _probe_reply(outcome, is_http) if versions is None else "versions"

        action = decisions.decide_probe(reply=reply, overlap=_overlap(versions or []), modern_only=modern_only)
        match action:
            case "useModern":
                return Connection(link, _modern_server(result))
            case "initialize":
                return await self._initialize(_handshake_probe(reply), error)
            case "restartAndInitialize":
                await self._rpc.wire.open()
                return await self._initialize(_handshake_probe(reply), error)
            case "failVersions":
                raise _no_common_version(versions or [], (MODERN_VERSION, *(() if modern_only else LEGACY_VERSIONS)))
        assert error
        raise messages.not_modern(error.message)._caused_by(error) if action == "failNotModern" else error

    async def _initialize(self, probe: decisions.HandshakeProbe, probe_error: McpError | None) -> Connection:
        link = Link()
        params = InitializeRequestParams(
            protocol_version=constants.LEGACY_VERSION,
            capabilities=self._input.capabilities(modern=False),
            client_info=self._info,
        )
        operation = operations.INITIALIZE
        outcome = await self._send(operation, dump(params), link, "initialize", operation.timeout)
        legacy_only = self._settings.era == "legacy"
        action = decisions.decide_handshake(reply=_handshake_reply(outcome), probe=probe, legacy_only=legacy_only)
        if action == "fallBackToSse" and await self._fall_back():
            return await self._initialize(probe, probe_error)
        if action == "probeAgain":
            return await self._probe(modern_only=True)
        if not isinstance(outcome, InitializeResult):
            raise probe_error if probe_error and action == "reportProbe" else error_of(outcome)
        if action == "failVersions":
            raise _no_common_version([outcome.protocol_version], LEGACY_VERSIONS)

        link.version = outcome.protocol_version
        self._rpc.notify(link, constants.INITIALIZED_NOTIFICATION)
        await self._rpc.wire.flush()
        return Connection(link, _legacy_server(outcome))

    async def _fall_back(self) -> bool:
        """If the URL is no event stream either, the POST's failure says more than this one."""
        try:
            return await self._rpc.wire.fall_back()
        except McpError as error:
            if error.kind == ErrorKind.BLOCKED:
                raise
            return False

    async def _send(
        self,
        operation: Operation[R],
        params: Params,
        link: Link,
        handshake: Literal["probe", "initialize"],
        timeout_option: str,
    ) -> R | Failure:
        timeout = getattr(self._settings, timeout_option)
        attempt = Attempt(link, operation.method, params, PLAIN_CALL, timeout, timeout_option, handshake=handshake)
        try:
            return cast(R, read_result(operation, await self._rpc.request(attempt), self._callbacks))
        except (McpError, Lost) as failure:
            return failure


def _supported_versions(error: object) -> list[str] | None:
    """The versions that an unsupported-version error lists."""
    if not isinstance(error, McpError) or decisions.classify_error_code(error.code or 0) != "unsupportedVersion":
        return None
    try:
        return read(UnsupportedVersionData, error.data).supported
    except ValueError:
        return None


def _probe_reply(failure: object, is_http: bool) -> decisions.ProbeReply:
    match failure:
        case Lost() if not is_http:
            return "exit"
        case Lost(loss=loss):
            return "unreachable" if loss == "unsent" else "other"
        case McpError(code=int(code)):
            return "modernError" if decisions.classify_error_code(code) == "modernOnly" else "other"
        case McpError(kind=ErrorKind.AUTH):
            return "unauthorized"
        case McpError(kind=ErrorKind.TIMEOUT):
            return "silence"
        case McpError(kind=ErrorKind.CONNECT | ErrorKind.INVALID_RESPONSE):
            return "other"
    return "unreachable"


def _overlap(versions: list[str]) -> decisions.ProbeOverlap:
    if MODERN_VERSION in versions:
        return "modern"
    return "legacy" if any(version in LEGACY_VERSIONS for version in versions) else "none"


def _handshake_probe(reply: decisions.ProbeReply) -> decisions.HandshakeProbe:
    if reply == "silence":
        return "silent"
    return "unauthorized" if reply == "unauthorized" else "answered"


def _handshake_reply(outcome: InitializeResult | Failure) -> decisions.HandshakeReply:
    if isinstance(outcome, InitializeResult):
        return "accepted" if outcome.protocol_version in LEGACY_VERSIONS else "foreignVersion"
    if MODERN_VERSION in (_supported_versions(outcome) or []):
        return "wantsModern"
    error = error_of(outcome)
    if error.kind == ErrorKind.RPC:
        return "refused"
    return "noEndpoint" if decisions.classify_post_status(error.status or 0) == "noEndpoint" else "other"


def _modern_server(result: DiscoverResult | None) -> Server:
    server = Server(era="modern", protocol_version=MODERN_VERSION)
    if result:
        server.info = result.meta.server_info if result.meta else None
        server.capabilities = result.capabilities
        server.instructions = result.instructions
    return server


def _legacy_server(result: InitializeResult) -> Server:
    return Server(
        era="legacy",
        protocol_version=result.protocol_version,
        info=result.server_info,
        capabilities=result.capabilities,
        instructions=result.instructions,
    )


def _no_common_version(theirs: Sequence[str], ours: Sequence[str]) -> McpError:
    return messages.no_common_version(", ".join(theirs), ", ".join(ours))
