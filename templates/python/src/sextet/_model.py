"""What the generated types are built on."""

from abc import ABCMeta
from dataclasses import dataclass
from functools import cache
from typing import Any, ClassVar
from urllib.parse import unquote

import msgspec

UNSET = msgspec.UNSET
"""Stands for an absent member of free-form JSON, where None means null. It is false."""


class Model(msgspec.Struct, kw_only=True, forbid_unknown_fields=True, repr_omit_defaults=True):
    """A JSON object of the protocol."""

    _constants: ClassVar[dict[str, str]] = {}

    # The typed decoder refuses unknown members, and the lenient reader then puts them here.
    extra: dict[str, Any] | None = msgspec.field(default=None, name="sextet:extra")
    """The members that this SDK does not know."""


@dataclass(frozen=True, slots=True)
class Unknown:
    """A variant that this SDK does not know."""

    value: dict[str, Any]

    @property
    def type(self) -> Any:
        """Its `type` member, if it has one."""
        return self.value.get("type")


def keyed_union(name: str, *variants: type) -> type:
    """A union that msgspec cannot decide by one tag. It sees an opaque class, and asks the lenient reader."""
    union = ABCMeta(name, (), {})
    for variant in (*variants, Unknown):
        union.register(variant)
    return union


def dump(value: object) -> Any:
    """Turns a value of the protocol's types into plain dicts and lists, as it is on the wire."""
    if isinstance(value, Model):
        fields = ((key, getattr(value, name), absent) for name, key, absent in _wire_fields(type(value)))
        known = {key: dump(member) for key, member, absent in fields if member is not absent}
        return {**value._constants, **known, **(value.extra or {})}
    if isinstance(value, Unknown):
        return value.value
    if isinstance(value, list):
        return [dump(item) for item in value]
    if isinstance(value, dict):
        return {key: dump(item) for key, item in value.items()}
    return value


@cache
def _wire_fields(model: type[Model]) -> list[tuple[str, str, object]]:
    fields = msgspec.structs.fields(model)
    return [(field.name, unquote(field.encode_name), field.default) for field in fields if field.name != "extra"]
