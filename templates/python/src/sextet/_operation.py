import re
from dataclasses import dataclass
from typing import Any, Generic, TypeAlias, TypeVar

from ._generated import messages
from ._model import Model

R = TypeVar("R", bound=Model)
Params: TypeAlias = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Paging:
    key: str
    attribute: str
    item: type[Model]


@dataclass(frozen=True, slots=True)
class CacheRule:
    option: str | None
    """The option that turns caching on, if it takes one."""
    cleared_by: tuple[str, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Operation(Generic[R]):
    """What the runtime knows of one method. The instances are generated."""

    method: str
    legacy_method: str | None
    modern_method: str | None
    result: type[R]
    repeatable: bool
    takes_input: bool
    may_be_task: bool = False
    timeout: str
    """The option that holds its idle timeout."""
    needs: str | None = None
    name_key: str | None = None
    """The parameter that the name header mirrors."""
    paging: Paging | None = None
    cache: CacheRule | None = None


def custom_operation(method: str) -> Operation[Model]:
    """An operation for a method that the spec lacks."""
    # A method goes into a header as it is.
    if not re.fullmatch(r"[\w$./:-]+", method, re.ASCII):
        raise messages.bad_method(repr(method))
    return Operation(
        method=method,
        legacy_method=method,
        modern_method=method,
        result=Model,
        repeatable=False,
        takes_input=False,
        timeout="timeout",
    )
