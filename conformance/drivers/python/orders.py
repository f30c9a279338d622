"""What the async and the blocking driver share. docs/conformance.md describes the lines that they read and write."""

import itertools
import sys
import threading
from collections.abc import Callable
from typing import Any, Self

import msgspec
from dispatch import DURATIONS, KEYWORDS, METHODS, TYPED_OPTIONS

import sextet
from sextet._json import decode, read
from sextet._generated.readers import READERS

Order = dict[str, Any]

tunnels: dict[int, sextet.ChannelSink] = {}
questions: dict[int, Callable[[Order], object]] = {}
_asks = itertools.count()
_output = threading.Lock()


def report(line: dict[str, Any]) -> None:
    data = msgspec.json.encode(sextet.dump(line)) + b"\n"
    with _output:
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()


def report_error(order: Order, error: BaseException) -> None:
    details = vars(error) if isinstance(error, sextet.McpError) else {"kind": "driver", "message": repr(error)}
    details = details | {"taskId": details.get("task_id")}
    report({"id": order["id"], "error": {key: value for key, value in details.items() if value is not None}})


def reporter(event: str, **address: int) -> Callable[[object], None]:
    return lambda value: report({"event": event, "value": value, **address})


class Tunnel:
    """A transport over the driver's own lines."""

    def __init__(self, client: int) -> None:
        self._client = client

    def open(self, sink: sextet.ChannelSink) -> Self:
        tunnels[self._client] = sink
        report({"event": "tunnelOpen", "client": self._client})
        return self

    def send(self, message: str) -> None:
        report({"event": "tunnelSend", "client": self._client, "value": message})

    def close(self) -> None:
        pass


def ask(client: int, event: str, params: object, on_answer: Callable[[Order], object]) -> None:
    number = next(_asks)
    questions[number] = on_answer
    report({"event": event, "client": client, "value": params, "ask": number})


def answer_of(order: Order) -> sextet.types.ElicitResult:
    if "failure" in order:
        raise RuntimeError(order["failure"])
    return read(sextet.types.ElicitResult, order["result"])


def perform_in_order(order: Order) -> bool:
    """Carries out the orders that must not overtake each other. Returns whether this was one."""
    match order["op"]:
        case "deliver":
            tunnels[order["client"]].message(order["text"])
        case "hangUp":
            tunnels[order["client"]].closed("the runner hung up")
        case "answer":
            questions.pop(order["ask"])(order)
        case _:
            return False
    report({"id": order["id"], "result": None})
    return True


def endpoint(order: Order) -> sextet.Endpoint:
    given = order["endpoint"]
    if "tunnel" in given:
        return Tunnel(order["client"])
    if "url" in given:
        return str(given["url"])
    settings = {"env": given.get("env", {}), "inherit_env": given.get("inheritEnv", False), "cwd": given.get("cwd")}
    return sextet.Command(given["command"], given.get("args", ()), **settings)


def client_options(order: Order, handler: Callable[[int, str], object]) -> Any:
    options = {KEYWORDS[name]: _option(name, value) for name, value in order["options"].items()}
    options |= {KEYWORDS[name]: reporter(name, client=order["client"]) for name in order["callbacks"]}
    options |= {KEYWORDS[name]: handler(order["client"], name) for name in order["handlers"]}
    return options | ({"http_client": _marked_session} if "ownClient" in order["endpoint"] else {})


def _marked_session() -> object:
    import aiohttp

    return aiohttp.ClientSession(headers={"x-own-client": "yes"})


def _option(name: str, value: Any) -> object:
    if name == "resourceSubscriptions" and isinstance(value, dict):
        return lambda resource: resource.uri.startswith(value["prefix"])
    if name in TYPED_OPTIONS:
        model = TYPED_OPTIONS[name]
        return [read(model, item) for item in value] if isinstance(value, list) else read(model, value)
    return value / 1000 if name in DURATIONS else value


def start_call(client: Any, order: Order, **extra: object) -> tuple[Any, bool]:
    """Calls the method. Returns what it returned, and whether that is an iterator."""
    given = order["options"]
    options = {name: given[name] / 1000 for name in ("timeout", "deadline") if name in given}
    options |= {name: given[name] for name in ("meta", "headers", "refresh") if name in given} | extra
    if given.get("progress"):
        options["on_progress"] = reporter("onProgress", id=order["id"])
    wire = order["params"]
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
            return client.set_log_level(wire["level"], **options), False
        case "setRoots":
            return client.set_roots(_option("roots", wire["roots"])), False
        case "startTool":
            return client.start_tool(wire["name"], wire.get("arguments"), **options), False
        case "getTask":
            return client.get_task(wire["taskId"], **options), False
        case "waitForTask":
            return client.wait_for_task(wire["taskId"], **options), False
        case "subscribe" | "unsubscribe":
            return getattr(client, order["method"])(wire["uri"], **options), False
        case "request":
            return client.request(wire["method"], wire.get("params"), **options), False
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
