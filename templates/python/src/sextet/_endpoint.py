from typing import TypeAlias

from ._callbacks import Callbacks
from ._channel import ChannelWire
from ._generated.options import Settings
from ._headers import check_headers, parse_endpoint
from ._stdio import StdioWire
from ._transport import Transport
from ._wire import Command, Receiver, Wire

Endpoint: TypeAlias = str | Command | Transport
"""An http, https, ws or wss URL, a command that speaks on stdio, or a transport of your own."""


def create_wire(endpoint: Endpoint, settings: Settings, receiver: Receiver, callbacks: Callbacks) -> Wire:
    if isinstance(endpoint, Command):
        return StdioWire(endpoint, settings, receiver, callbacks)
    if not isinstance(endpoint, str):
        return ChannelWire(endpoint, settings, receiver)
    url = parse_endpoint(endpoint)
    headers = check_headers(settings.headers or {}, url, settings.allow_insecure_credentials)

    # Importing aiohttp takes longer than everything else here.
    from ._exchange import Route
    from ._http import HttpWire
    from ._websocket import WebSocketTransport

    route = Route(url, settings)
    if url.scheme.startswith("http"):
        return HttpWire(route, headers, receiver)
    return ChannelWire(WebSocketTransport(route, headers), settings, receiver, route.close)
