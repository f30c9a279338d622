"""The checks that the lenient readers are made of. Each raises a ValueError that names the place."""

from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar

from ._model import UNSET, Model, Unknown

T = TypeVar("T")
Reader: TypeAlias = Callable[[object, str], T]


def string(value: object, place: str) -> str:
    if not isinstance(value, str):
        raise ValueError(f"{place} is not a string")
    return value


def enum(value: object, place: str) -> Any:
    return string(value, place)


def boolean(value: object, place: str) -> bool:
    if not isinstance(value, bool):
        raise ValueError(f"{place} is not a boolean")
    return value


def number(value: object, place: str) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise ValueError(f"{place} is not a number")
    return value


def integer(value: object, place: str) -> int:
    amount = number(value, place)
    if amount != int(amount):
        raise ValueError(f"{place} is not an integer")
    return int(amount)


def json(value: object, _place: str) -> Any:
    return value


def json_object(value: object, place: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError(f"{place} is not an object")
    return value


def array(read_item: Reader[T]) -> Reader[list[T]]:
    def read(value: object, place: str) -> list[T]:
        if not isinstance(value, list):
            raise ValueError(f"{place} is not a list")
        return [read_item(item, place) for item in value]

    return read


def mapping(read_item: Reader[T]) -> Reader[dict[str, T]]:
    return lambda value, place: {key: read_item(item, place) for key, item in json_object(value, place).items()}


def at(value: object, *path: str) -> object:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def unknown(members: dict[str, Any]) -> Unknown:
    return Unknown(members)


class Members:
    """The members of an object, taken one by one. What is left is unknown."""

    def __init__(self, value: object, place: str, model: type[Model]) -> None:
        self._owner = model.__name__
        self._left = {key: item for key, item in json_object(value, place).items() if key not in model._constants}

    def required(self, key: str, read: Reader[T]) -> T:
        if key not in self._left:
            raise ValueError(f"{self._owner}.{key} is missing")
        return read(self._left.pop(key), f"{self._owner}.{key}")

    def optional(self, key: str, read: Reader[T]) -> T | None:
        value = self._left.pop(key, None)
        return None if value is None else read(value, f"{self._owner}.{key}")

    def optional_json(self, key: str) -> Any:
        return self._left.pop(key, UNSET)

    def rest(self) -> dict[str, Any] | None:
        return self._left or None
