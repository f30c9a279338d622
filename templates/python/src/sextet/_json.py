"""JSON to and from bytes. One typed pass decodes a well-formed value; anything else goes to the lenient readers."""

from typing import Any, TypeVar, cast

import msgspec

T = TypeVar("T")

DECODE_ERRORS = (ValueError, RecursionError)
"""What decoding raises. msgspec's errors and UnicodeDecodeError are ValueErrors."""

encode = msgspec.json.Encoder().encode
parse = msgspec.json.Decoder().decode


class Envelope(msgspec.Struct, gc=False):
    """A JSON-RPC message, with its params and result not yet decoded."""

    jsonrpc: Any = None
    id: Any = None
    method: Any = None
    params: msgspec.Raw = msgspec.Raw(b"{}")
    result: msgspec.Raw = msgspec.Raw(b"null")
    error: Any = None


_envelopes = msgspec.json.Decoder(Envelope | list[Envelope])


def parse_messages(data: bytes) -> list[Envelope]:
    """One message, or a batch."""
    parsed: Envelope | list[Envelope] = _envelopes.decode(data)
    return parsed if isinstance(parsed, list) else [parsed]


def try_parse_messages(data: bytes) -> list[Envelope]:
    """Nothing for what is no message, such as a banner on stdout."""
    try:
        return parse_messages(data)
    except DECODE_ERRORS:
        return []


def read(model: type[T], value: object) -> T:
    """Reads parsed JSON leniently."""
    from ._generated.readers import READERS

    return cast(T, READERS[model.__name__](value, model.__name__))


_decoders: dict[type, msgspec.json.Decoder[Any]] = {}


def typed_decoder(model: type[T]) -> msgspec.json.Decoder[T]:
    if model not in _decoders:
        _decoders[model] = msgspec.json.Decoder(model, dec_hook=read)
    return _decoders[model]


def decode(model: type[T], data: bytes | msgspec.Raw) -> T:
    try:
        return typed_decoder(model).decode(data)
    except msgspec.ValidationError:
        return read(model, parse(data))
