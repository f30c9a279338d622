import re
from collections.abc import Callable
from typing import Any, NoReturn, TypeAlias

from ._generated import messages

Validator: TypeAlias = Callable[[Any], str | None]
"""Says what is wrong with a value, or returns None."""

_DIALECT = re.compile(r"https?://json-schema\.org/(?:(draft-07)|draft/2020-12)/schema#?")


def compile_validator(schema: dict[str, Any]) -> Validator:
    """Raises if the schema cannot be used. The library is imported when the first schema needs it."""
    import jsonschema_rs

    declared = schema.get("$schema")
    dialect = _DIALECT.fullmatch(str(declared))
    if declared is not None and not dialect:
        raise ValueError(messages.dialect_unsupported(str(declared)))
    kind = jsonschema_rs.Draft7Validator if dialect and dialect[1] else jsonschema_rs.Draft202012Validator
    rest = {key: value for key, value in schema.items() if key != "$schema"}
    validator = kind(rest, validate_formats=False, retriever=_refuse)

    def validate(value: Any) -> str | None:
        if validator.is_valid(value):
            return None
        error = next(validator.iter_errors(value))
        return f"{'/'.join(['result', *map(str, error.instance_path)])}: {error.message}"

    return validate


def _refuse(uri: str) -> NoReturn:
    raise ValueError(f"a reference is never fetched: {uri}")
