"""Tool arguments that are mirrored into HTTP headers, so that a gateway can route without reading the body."""

from typing import Any, TypeAlias

from ._generated import constants, messages
from ._generated.decisions import decide_param_header
from ._headers import encode_header_value, is_header_name
from ._json import encode, parse
from ._read import at

ParamHeaders: TypeAlias = dict[str, tuple[str, ...]]
"""The path of the argument for each header name."""

_MAX_SAFE_INTEGER = 2**53 - 1
_PROBLEMS = {
    "failUnreachable": messages.header_unreachable,
    "failToken": messages.header_not_token,
    "failRepeated": messages.header_repeated,
    "failType": messages.header_wrong_type,
}


def find_param_headers(input_schema: dict[str, Any]) -> ParamHeaders | str:
    """Returns the headers of an input schema, or what is wrong with one of them."""
    headers: ParamHeaders = {}
    # Few schemas have any, and encoding one is far quicker than walking it.
    if constants.PARAM_HEADER_KEY.encode() not in encode(input_schema):
        return headers
    taken: set[str] = set()
    # A subschema has a path only while a chain of `properties` leads to it.
    waiting: list[tuple[object, tuple[str, ...] | None]] = [(input_schema, ())]
    for schema, path in waiting:
        if isinstance(schema, list):
            waiting += [(item, None) for item in schema]
        if not isinstance(schema, dict):
            continue
        for key, value in schema.items():
            if key == "properties" and isinstance(value, dict):
                waiting += [(member, None if path is None else (*path, name)) for name, member in value.items()]
            elif key == constants.PARAM_HEADER_KEY:
                name = value if isinstance(value, str) else ""
                action = decide_param_header(
                    reachable=bool(path),
                    is_token=is_header_name(name),
                    repeated=name.lower() in taken,
                    primitive=_is_primitive(schema.get("type")),
                )
                if action != "mirror":
                    return _PROBLEMS[action](repr(name))
                headers[name] = path or ()
                taken.add(name.lower())
            elif key not in constants.SCHEMA_DATA_KEYS:
                waiting.append((value, None))
    return headers


def _is_primitive(declared: object) -> bool:
    types = [name for name in (declared if isinstance(declared, list) else [declared]) if name != "null"]
    return len(types) == 1 and types[0] in constants.PARAM_HEADER_TYPES


def mirror(headers: ParamHeaders, arguments: object) -> dict[str, str]:
    """The headers for one call. An argument that is absent, null or no scalar has none."""
    try:
        # This gives enums, UUIDs and dataclasses the form that they have in the body.
        plain = parse(encode(arguments))
    except (TypeError, ValueError):
        # Encoding the request reports this.
        return {}
    mirrored = {}
    for name, path in headers.items():
        value = at(plain, *path)
        if isinstance(value, int | float) and abs(value) > _MAX_SAFE_INTEGER:
            raise messages.unsafe_header_integer(name)
        if isinstance(value, str | int | float):
            text = value if isinstance(value, str) else encode(value).decode().removesuffix(".0")
            mirrored[constants.PARAM_HEADER_PREFIX + name.lower()] = encode_header_value(text)
    return mirrored
