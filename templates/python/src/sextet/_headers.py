import re
from base64 import b64encode
from collections.abc import Mapping
from ipaddress import ip_address

from yarl import URL

from ._generated import constants, messages
from ._generated.decisions import decide_credentials

_TOKEN = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_FIELD_VALUE = re.compile(r"[\t -~]*")
_PLAIN_VALUE = re.compile(r"(?! )[ -~]*(?<! )")


def encode_header_value(value: str) -> str:
    """A value from the body as a header: itself if that is safe, or else in base64."""
    looks_encoded = value.startswith(constants.ENCODED_PREFIX) and value.endswith(constants.ENCODED_SUFFIX)
    if _PLAIN_VALUE.fullmatch(value) and not looks_encoded:
        return value
    return constants.ENCODED_PREFIX + b64encode(value.encode()).decode() + constants.ENCODED_SUFFIX


def display_url(url: URL) -> str:
    """A URL as errors show it. The query is left out, since it may hold a key."""
    return f"{url.origin()}{url.raw_path}"


def parse_endpoint(endpoint: str) -> URL:
    try:
        url = URL(endpoint)
    except ValueError:
        raise messages.bad_url() from None
    if url.scheme not in ("http", "https", "ws", "wss") or not url.host:
        raise messages.bad_url()
    if url.user or url.password:
        raise messages.url_with_credentials()
    return url


def is_header_name(name: str) -> bool:
    return _TOKEN.fullmatch(name) is not None


def is_encrypted(url: URL) -> bool:
    return url.scheme in ("https", "wss")


def is_loopback(url: URL) -> bool:
    try:
        return ip_address(url.host or "").is_loopback
    except ValueError:
        return url.host == "localhost"


def may_carry_credentials(url: URL, allowed: bool) -> bool:
    return decide_credentials(encrypted=is_encrypted(url), loopback=is_loopback(url), allowed=allowed) == "send"


def check_headers(headers: Mapping[str, str], url: URL, allow_insecure: bool) -> dict[str, str]:
    """A user's headers, checked and with their names in lower case."""
    for name, value in headers.items():
        if not is_header_name(name) or not _FIELD_VALUE.fullmatch(value):
            raise messages.bad_header(name)
        if name.lower() in constants.RESERVED_HEADERS or name.lower().startswith(constants.PARAM_HEADER_PREFIX):
            raise messages.reserved_header(name)
        if name.lower() in constants.CREDENTIAL_HEADERS and not may_carry_credentials(url, allow_insecure):
            raise messages.insecure_credentials(display_url(url))
    return {name.lower(): value for name, value in headers.items()}


def redact(text: str, sent: Mapping[str, str]) -> str:
    """Takes the secrets of a request out of text that a server wrote. A secret is a credential header's last word."""
    for name, value in sent.items():
        secret = value.strip().rpartition(" ")[2]
        # A very short value is no secret, and replacing it would garble the text.
        if name.lower() in constants.CREDENTIAL_HEADERS and len(secret) >= constants.MIN_SECRET_LENGTH:
            text = text.replace(secret, constants.REDACTED)
    return text


def split_credentials(headers: Mapping[str, str] | None) -> tuple[str, str]:
    """A call's own headers as two keys: those that say who is calling, and the rest."""
    lines = sorted((name.lower(), value) for name, value in (headers or {}).items())
    credentials = [f"{name}: {value}" for name, value in lines if name in constants.CREDENTIAL_HEADERS]
    others = [f"{name}: {value}" for name, value in lines if name not in constants.CREDENTIAL_HEADERS]
    return "\n".join(credentials), "\n".join(others)
