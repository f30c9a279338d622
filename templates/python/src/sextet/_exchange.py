import ssl
from collections.abc import Awaitable, Callable
from urllib.request import getproxies, proxy_bypass

import aiohttp
from yarl import URL

from ._errors import Lost, cause_of
from ._generated import constants, messages
from ._generated.decisions import classify_http_status, decide_redirect
from ._generated.options import Settings
from ._headers import display_url, is_encrypted, is_loopback

# The client's own timers know about progress, and aiohttp's do not.
_NO_TIMEOUT = aiohttp.ClientTimeout(total=None)


class Route:
    """The way to one endpoint: a pool of connections, through a proxy if there is one."""

    def __init__(self, url: URL, settings: Settings) -> None:
        self.url = url
        self.settings = settings
        own = settings.http_client
        self.proxy = None if own else _choose_proxy(url, settings.proxy)
        self._is_borrowed = isinstance(own, aiohttp.ClientSession)
        self.session = own if isinstance(own, aiohttp.ClientSession) else own() if own else _new_session(settings)

    async def fetch(
        self,
        method: str,
        url: URL,
        headers: dict[str, str],
        body: bytes | None,
        read: Callable[[aiohttp.ClientResponse], Awaitable[None]],
    ) -> None:
        """Makes one request and follows its redirects. It raises an McpError or `Lost`."""
        hops = 0
        try:
            while True:
                async with self.session.request(
                    method,
                    url,
                    headers=headers,
                    data=body,
                    allow_redirects=False,
                    raise_for_status=False,
                    timeout=_NO_TIMEOUT,
                    proxy=self.proxy,
                ) as response:
                    if classify_http_status(response.status) != "redirect" or "location" not in response.headers:
                        return await read(response)
                    url = self.resolve(url, response.headers["location"], hops)
                    hops += 1
        except (aiohttp.ClientConnectorError, aiohttp.ClientHttpProxyError) as error:
            raise Lost("unsent", messages.unreachable(display_url(url), self.describe(error))) from None
        except (aiohttp.ClientError, OSError) as error:
            raise Lost("broken", messages.connection_broke(display_url(url), self.describe(error))) from None

    def resolve(self, url: URL, location: str, hops: int) -> URL:
        """The address that a server names, if the client may go there."""
        limit = self.settings.max_redirects
        try:
            target = url.join(URL(location))
            same_origin = (target.scheme, target.host, target.port) == (url.scheme, url.host, url.port)
            shown = display_url(target)
        except ValueError:
            raise messages.foreign_redirect(display_url(url), location) from None
        match decide_redirect(same_origin=same_origin, hops_left=hops < limit):
            case "failOrigin":
                raise messages.foreign_redirect(display_url(url), shown)
            case "failLimit":
                raise messages.too_many_redirects(display_url(url), limit)
            case "follow":
                return target.with_user(None)

    def describe(self, error: BaseException) -> str:
        """aiohttp's own texts have the whole URL, with its query."""
        cause = f"{error.status} {error.message}" if isinstance(error, aiohttp.ClientResponseError) else cause_of(error)
        return cause.replace(str(self.url), display_url(self.url))

    async def close(self) -> None:
        if not self._is_borrowed:
            await self.session.close()


def _choose_proxy(url: URL, given: str | None) -> URL | None:
    if given is None and not is_loopback(url) and not proxy_bypass(url.host or ""):
        given = getproxies().get("https" if is_encrypted(url) else "http")
    if given is None:
        return None
    try:
        proxy = URL(given)
    except ValueError:
        raise messages.bad_proxy() from None
    if proxy.scheme not in ("http", "https") or not proxy.host:
        raise messages.bad_proxy()
    return proxy


def _new_session(settings: Settings) -> aiohttp.ClientSession:
    connector = aiohttp.TCPConnector(limit=0, keepalive_timeout=constants.IDLE_CONNECTION, ssl=_tls(settings))
    return aiohttp.ClientSession(connector=connector, timeout=_NO_TIMEOUT, cookie_jar=aiohttp.DummyCookieJar())


def _tls(settings: Settings) -> ssl.SSLContext | bool:
    cert_file = settings.cert_file or settings.key_file
    if settings.ca_file is None and cert_file is None:
        return True
    try:
        context = ssl.create_default_context(cafile=settings.ca_file)
    except OSError as error:
        raise messages.bad_ca_file(settings.ca_file or "", cause_of(error)) from None
    try:
        if cert_file:
            # Without a password, OpenSSL would ask for one on the terminal.
            context.load_cert_chain(cert_file, settings.key_file, password="")
    except OSError as error:
        raise messages.bad_certificate(cause_of(error)) from None
    return context
