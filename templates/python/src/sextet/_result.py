from dataclasses import dataclass
from typing import Any, TypeVar

import msgspec

from ._callbacks import Callbacks
from ._errors import cause_of
from ._generated import messages
from ._generated.decisions import ResultAction, classify_result_kind, decide_result
from ._json import DECODE_ERRORS, parse, read, typed_decoder
from ._operation import Operation, Paging, R

T = TypeVar("T")


@dataclass(slots=True)
class Interim:
    """A result that asks for input or hands over a task."""

    action: ResultAction
    value: object


def read_result(operation: Operation[R], raw: msgspec.Raw, callbacks: Callbacks) -> R | Interim:
    """Turns a raw result into the operation's type."""
    try:
        result = typed_decoder(operation.result).decode(raw)
        if _action_for(operation, getattr(result, "result_type", None)) == "deliver":
            return result
    except DECODE_ERRORS:
        pass
    return _read_leniently(operation, read_json(operation.method, raw), callbacks)


def read_json(method: str, raw: msgspec.Raw) -> Any:
    try:
        return parse(raw)
    except DECODE_ERRORS as error:
        raise messages.malformed(method, cause_of(error)) from None


def read_as(method: str, model: type[T], value: object) -> T:
    try:
        return read(model, value)
    except DECODE_ERRORS as error:
        raise messages.malformed(method, cause_of(error)) from None


def _action_for(operation: Operation[R], result_type: object) -> ResultAction:
    kind = classify_result_kind(result_type) if isinstance(result_type, str) else "complete"
    action = decide_result(kind=kind, takes_input=operation.takes_input, may_be_task=operation.may_be_task)
    if action == "failType":
        raise messages.unknown_result_type(operation.method, str(result_type))
    return action


def _read_leniently(operation: Operation[R], value: object, callbacks: Callbacks) -> R | Interim:
    if isinstance(value, dict):
        if (action := _action_for(operation, value.get("resultType"))) != "deliver":
            return Interim(action, value)
        paging = operation.paging
        if paging and isinstance(value.get(paging.key), list):
            page = read_as(operation.method, operation.result, {**value, paging.key: []})
            setattr(page, paging.attribute, _good_items(operation.method, paging, value[paging.key], callbacks))
            return page
    return read_as(operation.method, operation.result, value)


def _good_items(method: str, paging: Paging, items: list[Any], callbacks: Callbacks) -> list[Any]:
    """One bad item must not hide the rest of a list."""
    good = []
    for index, item in enumerate(items):
        try:
            good.append(read(paging.item, item))
        except ValueError as error:
            callbacks.warn(messages.item_left_out(index, method, cause_of(error)))
    return good
