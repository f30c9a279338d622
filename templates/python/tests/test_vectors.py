import json
from pathlib import Path

import pytest
from yarl import URL

from sextet._framing import EventParser, EventPosition, LineParser
from sextet._headers import encode_header_value, may_carry_credentials
from sextet._param_headers import find_param_headers

VECTORS = json.loads(Path(__file__).with_name("vectors.json").read_text(encoding="utf-8"))


def each(kind):
    return pytest.mark.parametrize("vector", VECTORS[kind], ids=lambda vector: vector["name"])


def check_framing(parser_type, vector):
    data = vector["input"].encode()
    halves = [[data[:cut], data[cut:]] for cut in range(len(data) + 1)]
    for chunks in [*halves, [bytes([byte]) for byte in data]]:
        seen = []
        parser = parser_type(vector.get("limit", 1000), seen.append)
        fits = all(parser.feed(chunk) for chunk in chunks)
        assert [message.decode() for message in seen] == vector["output"]
        assert fits != vector.get("tooLarge", False)


@each("lines")
def test_lines(vector):
    check_framing(LineParser, vector)


@each("events")
def test_events(vector):
    check_framing(lambda limit, emit: EventParser(limit, emit, EventPosition()), vector)


@each("headerValues")
def test_header_values(vector):
    assert encode_header_value(vector["input"]) == vector["output"]


@each("credentialUrls")
def test_credential_urls(vector):
    assert may_carry_credentials(URL(vector["input"]), allowed=False) == vector["output"]
    assert may_carry_credentials(URL(vector["input"]), allowed=True)


@each("eventPositions")
def test_event_positions(vector):
    position = EventPosition(retry=-0.001)
    EventParser(1000, lambda _: None, position).feed(vector["input"].encode())
    assert {"id": position.last_event_id, "retry": round(position.retry * 1000)} == vector["output"]


@each("paramHeaders")
def test_param_headers(vector):
    found = find_param_headers(json.loads(vector["input"]))
    assert (None if isinstance(found, str) else {name: list(path) for name, path in found.items()}) == vector["output"]
