from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from ._callbacks import resolved
from ._errors import cause_of
from ._generated import constants, messages
from ._generated.decisions import InputKind, decide_input
from ._generated.options import Settings
from ._json import read
from ._model import dump
from .types import (
    ClientCapabilities,
    ElicitationCapability,
    ElicitRequestFormParams,
    ElicitRequestUrlParams,
    ElicitResult,
    ListRootsResult,
    Root,
    RootsCapability,
)

P = TypeVar("P")

_OPTIONS: dict[InputKind, str] = {"roots": "roots", "form": "elicitation", "url": "url_elicitation"}


class Input:
    """Answers a server's requests for input, in a round, in a task or on a legacy connection alike."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._roots = None if settings.roots is None else _check_roots(settings.roots)

    def set_roots(self, roots: Sequence[Root]) -> None:
        if self._roots is None:
            raise messages.roots_not_offered()
        self._roots = _check_roots(roots)

    @property
    def answers_anything(self) -> bool:
        """Whether a legacy server may have anything to ask."""
        return self.capabilities(modern=False) != ClientCapabilities()

    def capabilities(self, *, modern: bool) -> ClientCapabilities:
        form, url = self._settings.elicitation, self._settings.url_elicitation
        modes = ElicitationCapability(form={} if form else None, url={} if url else None)
        return ClientCapabilities(
            roots=None if self._roots is None else RootsCapability(list_changed=None if modern else True),
            elicitation=modes if form or url else None,
            extensions={constants.TASKS_EXTENSION: {}} if modern else None,
        )

    async def answer_all(self, requests: Mapping[str, object]) -> dict[str, Any]:
        """Answers the requests one after another, so that a user sees one question at a time."""
        plain = {key: dump(request) for key, request in requests.items()}
        return {key: await self.answer(str(item.get("method")), item.get("params")) for key, item in plain.items()}

    async def answer(self, method: str, params: object) -> dict[str, Any]:
        """Raises an McpError: `input_unavailable`, or `invalid_response` for malformed params."""
        kind = _classify(method, params)
        handler = getattr(self._settings, _OPTIONS[kind]) if kind in _OPTIONS else None
        match decide_input(kind=kind, has_handler=handler is not None, sampling_exists=constants.HAS_SAMPLING):
            case "failUnknown":
                raise messages.input_unknown(method)
            case "failSampling":
                raise messages.sampling_unsupported()
            case "failNoHandler":
                raise messages.input_unavailable(method, _OPTIONS[kind])
        answer: object = ListRootsResult(roots=self._roots or [])
        if kind == "url":
            answer = await _ask(method, handler, _read(method, ElicitRequestUrlParams, params))
        elif kind == "form":
            form = _read(method, ElicitRequestFormParams, params)
            answer = _with_defaults(form, await _ask(method, handler, form))
        return dict(dump(answer))


def _classify(method: str, params: object) -> InputKind:
    mode = (params.get("mode") if isinstance(params, dict) else None) or "form"
    match method, mode:
        case constants.LIST_ROOTS_REQUEST, _:
            return "roots"
        case constants.CREATE_MESSAGE_REQUEST, _:
            return "sampling"
        case constants.ELICIT_REQUEST, "form":
            return "form"
        case constants.ELICIT_REQUEST, "url":
            return "url"
    return "other"


def _read(method: str, model: type[P], params: object) -> P:
    try:
        return read(model, params)
    except ValueError as error:
        raise messages.malformed(method, cause_of(error)) from None


async def _ask(method: str, handler: Callable[[P], Any] | None, params: P) -> ElicitResult:
    assert handler
    try:
        return read(ElicitResult, dump(await resolved(handler(params))))
    except Exception as error:
        raise messages.handler_failed(method, cause_of(error)) from error


def _with_defaults(form: ElicitRequestFormParams, answer: ElicitResult) -> ElicitResult:
    if answer.action == "accept":
        fields = dump(form.requested_schema.properties)
        defaults = {name: field["default"] for name, field in fields.items() if "default" in field}
        answer.content = defaults | (answer.content or {})
    return answer


def _check_roots(roots: Sequence[Root]) -> list[Root]:
    for root in roots:
        if not root.uri.startswith(constants.ROOT_SCHEME):
            raise messages.bad_root(root.uri)
    return list(roots)
