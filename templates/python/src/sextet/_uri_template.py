from collections.abc import Mapping, Sequence

from stduritemplate import StdUriTemplate

from ._errors import cause_of
from ._generated import messages


def expand_template(template: str, variables: Mapping[str, str | Sequence[str]]) -> str:
    """Fills in an RFC 6570 template, such as a resource template's `uri_template`. Values are escaped."""
    values = {name: value if isinstance(value, str) else list(value) for name, value in variables.items()}
    try:
        return str(StdUriTemplate.expand(template, values))
    except ValueError as error:
        raise messages.bad_template(template, cause_of(error)) from error
