from dataclasses import dataclass
from typing import Any, Generic, TypeAlias, TypeVar

from ._model import Model

R = TypeVar("R", bound=Model)
Params: TypeAlias = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Paging:
    key: str
    attribute: str
    item: type[Model]


@dataclass(frozen=True, slots=True, kw_only=True)
class Operation(Generic[R]):
    """What the runtime knows of one method. The instances are generated."""

    method: str
    legacy_method: str | None
    modern_method: str | None
    result: type[R]
    repeatable: bool
    takes_input: bool
    timeout: str
    """The option that holds its idle timeout."""
    needs: str | None = None
    name_key: str | None = None
    """The parameter that the name header mirrors."""
    paging: Paging | None = None
