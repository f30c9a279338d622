"""What the async and the blocking driver share. docs/conformance.md describes the lines that they read and write."""

import sys
import threading
from collections.abc import Callable
from typing import Any

import msgspec
from dispatch import DURATIONS, KEYWORDS, METHODS, TYPED_OPTIONS

import sextet
from sextet._json import decode, read
from sextet._generated.readers import READERS

Order = dict[str, Any]

_output = threading.Lock()


def report(line: dict[str, Any]) -> None:
    data = msgspec.json.encode(sextet.dump(line)) + b"\n"
    with _output:
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()


def report_error(order: Order, error: BaseException) -> None:
    details = vars(error) if isinstance(error, sextet.McpError) else {"kind": "driver", "message": repr(error)}
    report({"id": order["id"], "error": {key: value for key, value in details.items() if value is not None}})


def reporter(event: str, **address: int) -> Callable[[object], None]:
    return lambda value: report({"event": event, "value": value, **address})


def endpoint(order: Order) -> str | sextet.Command:
    given = order["endpoint"]
    if "url" in given:
        return str(given["url"])
    settings = {"env": given.get("env", {}), "inherit_env": given.get("inheritEnv", False), "cwd": given.get("cwd")}
    return sextet.Command(given["command"], given.get("args", ()), **settings)


def client_options(order: Order) -> Any:
    options = {KEYWORDS[name]: _option(name, value) for name, value in order["options"].items()}
    return options | {KEYWORDS[name]: reporter(name, client=order["client"]) for name in order["callbacks"]}


def _option(name: str, value: Any) -> object:
    if name in TYPED_OPTIONS:
        return read(TYPED_OPTIONS[name], value)
    return value / 1000 if name in DURATIONS else value


def start_call(client: Any, order: Order, **extra: object) -> tuple[Any, bool]:
    """Calls the method. Returns what it returned, and whether that is an iterator."""
    given = order["options"]
    options = {name: given[name] / 1000 for name in ("timeout", "deadline") if name in given}
    options |= {name: given[name] for name in ("meta", "headers") if name in given} | extra
    if given.get("progress"):
        options["on_progress"] = reporter("onProgress", id=order["id"])
    match order["method"]:
        case "getEra":
            return client.get_era(), False
        case "getServer":
            return client.get_server(), False
        case "discover":
            return client.discover(**options), False
        case "inspectCatalog":
            return client.inspect_catalog(**options), False
        case "setLogLevel":
            return client.set_log_level(order["params"]["level"], **options), False
    method = METHODS[order["method"]]
    params: object = read(method.params, order["params"])
    return getattr(client, method.name)(*(getattr(params, arg) for arg in method.args), **options), method.is_iterator


def perform_offline(order: Order) -> object:
    if order["op"] == "expandTemplate":
        return sextet.expand_template(order["template"], order["variables"])
    model = getattr(sextet.types, order["type"])
    # A union that is a plain alias has no name of its own to find its reader by.
    if not isinstance(model, type):
        return READERS[order["type"]](order["value"], order["type"])
    return decode(model, msgspec.json.encode(order["value"]))
