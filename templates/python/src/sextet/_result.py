from typing import Any

import msgspec

from ._callbacks import Callbacks
from ._errors import cause_of
from ._generated import messages
from ._generated.decisions import classify_result_kind, decide_result
from ._json import DECODE_ERRORS, parse, read, typed_decoder
from ._operation import Operation, Paging, R


def read_result(operation: Operation[R], raw: msgspec.Raw, callbacks: Callbacks) -> R:
    """Turns a raw result into the operation's type."""
    try:
        try:
            result = typed_decoder(operation.result).decode(raw)
        except msgspec.ValidationError:
            return _read_leniently(operation, parse(raw), callbacks)
    except DECODE_ERRORS as error:
        raise messages.malformed(operation.method, cause_of(error)) from None
    _check_type(operation, getattr(result, "result_type", None))
    return result


def _check_type(operation: Operation[R], result_type: object) -> None:
    kind = classify_result_kind(result_type) if isinstance(result_type, str) else "complete"
    match decide_result(kind=kind, takes_input=operation.takes_input):
        case "failInput":
            raise messages.input_needed(operation.method)
        case "failType":
            raise messages.unknown_result_type(operation.method, str(result_type))


def _read_leniently(operation: Operation[R], value: object, callbacks: Callbacks) -> R:
    if isinstance(value, dict):
        _check_type(operation, value.get("resultType"))
        paging = operation.paging
        if paging and isinstance(value.get(paging.key), list):
            page = read(operation.result, {**value, paging.key: []})
            setattr(page, paging.attribute, _good_items(operation.method, paging, value[paging.key], callbacks))
            return page
    return read(operation.result, value)


def _good_items(method: str, paging: Paging, items: list[Any], callbacks: Callbacks) -> list[Any]:
    """One bad item must not hide the rest of a list."""
    good = []
    for index, item in enumerate(items):
        try:
            good.append(read(paging.item, item))
        except ValueError as error:
            callbacks.warn(messages.item_left_out(index, method, cause_of(error)))
    return good
