"""One HTTP request at a time, within caps on size and time, and never to a private address unasked."""

import socket
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from functools import lru_cache
from importlib.metadata import version
from urllib.request import getproxies, proxy_bypass

import aiohttp
from aiohttp.abc import AbstractResolver, ResolveResult
from yarl import URL

from grazer.crawl.robots import AGENT
from grazer.crawl.scope import is_private
from grazer.errors import GrazerError, UsageError

# Some sites send security policies far beyond aiohttp's 8 KB.
MAX_HEADER_BYTES = 64 * 2**10
# Enough of a body to tell its format.
TELLING_BYTES = 256

PRIVATE = "private address"
TOO_LARGE = "too large"

Cap = Callable[[str, bytes], int]
"""From a body's declared type and first bytes to the most bytes worth reading of it, once unpacked."""


@dataclass(frozen=True, slots=True)
class Reply:
    status: int
    headers: tuple[tuple[str, str], ...]
    body: bytes = b""
    whole: bool = True
    """False if the body ran past its cap, and holds only the beginning."""

    def header(self, name: str) -> str:
        return next((value for key, value in self.headers if key.lower() == name), "")

    @property
    def location(self) -> str:
        """Where it redirects to, if it does."""
        return self.header("location") if self.status in (301, 302, 303, 307, 308) else ""

    @property
    def retry_after(self) -> float:
        """The seconds that the server asks for, which it may give as a date."""
        written = self.header("retry-after").strip()
        if written.isdecimal():
            return float(written[:12])
        date = parsedate_tz(written)
        return max(0.0, mktime_tz(date) - time.time()) if date and date[0] <= 9999 else 0.0


@dataclass(frozen=True, slots=True)
class Failure:
    reason: str
    detail: str = ""
    passing: bool = False
    """Whether another try may succeed."""


class _PrivateAddressError(OSError):
    pass


class _PublicResolver(AbstractResolver):
    """Filters the very addresses that will be connected to, so a name cannot change after its check."""

    def __init__(self, inner: AbstractResolver, trusts: Callable[[str, int], bool]) -> None:
        self._inner = inner
        self._trusts = trusts

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        found = await self._inner.resolve(host, port, family)
        allowed = [each for each in found if self._trusts(host, port) or not is_private(each["host"])]
        if not allowed:
            raise _PrivateAddressError
        return allowed

    async def close(self) -> None:
        await self._inner.close()


def checked_proxy(proxy: str) -> URL:
    try:
        url = URL(proxy if "://" in proxy else f"http://{proxy}")
    except ValueError:
        url = URL()
    if url.scheme not in ("http", "https") or not url.host:
        raise UsageError(
            "The proxy is not an HTTP proxy's address.\nGive one such as --proxy http://host:3128."
        )
    return url


class Fetcher:
    """An HTTP client that keeps no cookies and follows no redirects. Make it inside the event loop.

    `trusts` says of a host, with its port unless that is the default, whether it may be private.
    """

    def __init__(
        self,
        trusts: Callable[[str], bool],
        *,
        timeout: float,
        proxy: str | None = None,
        contact: str | None = None,
        resolver: AbstractResolver | None = None,
    ) -> None:
        self._trusts = trusts
        self._timeout = timeout
        # aiohttp's own reading of the environment would also send the passwords of ~/.netrc.
        named = {"http": proxy, "https": proxy} if proxy else getproxies()
        self._proxies: dict[str, URL] = {
            key: checked_proxy(named[key]) for key in ("http", "https") if key in named
        }
        self._bypasses = lru_cache(10_000)(lambda host: not proxy and proxy_bypass(host))
        self._proxy_worked = False
        guard = _PublicResolver(resolver or aiohttp.ThreadedResolver(), self._may_be_private)
        agent = f"{AGENT}/{version('grazer')}" + (f" (+{' '.join(contact.split())})" if contact else "")
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(resolver=guard, limit=0),
            cookie_jar=aiohttp.DummyCookieJar(),
            headers={"User-Agent": agent, "Accept": "text/html,application/pdf;q=0.9,*/*;q=0.5"},
            timeout=aiohttp.ClientTimeout(total=timeout),
            max_line_size=MAX_HEADER_BYTES,
            max_field_size=MAX_HEADER_BYTES,
        )

    async def close(self) -> None:
        await self._session.close()

    async def get(self, url: str, cap: Cap, headers: Mapping[str, str] | None = None) -> Reply | Failure:
        try:
            return await self._get(URL(url, encoded=True), cap, headers)
        except TimeoutError:
            return Failure("timed out", f"not whole after {self._timeout:g} seconds", passing=True)
        except aiohttp.ClientProxyConnectionError as error:
            if not self._proxy_worked:
                raise GrazerError(
                    f"The proxy at {error.host}:{error.port} cannot be reached.\n"
                    "Check --proxy, or the HTTP_PROXY and HTTPS_PROXY variables."
                ) from None
            return Failure("connection failed", str(error), passing=True)
        except aiohttp.ClientHttpProxyError as error:
            return Failure("refused by the proxy", f"status {error.status}")
        except aiohttp.ClientSSLError as error:
            return Failure("TLS failed", str(error))
        except (aiohttp.ClientError, aiohttp.http.HttpProcessingError, OSError) as error:
            if isinstance(getattr(error, "os_error", error), _PrivateAddressError):
                return Failure(PRIVATE, "--allow-private permits it")
            return Failure("connection failed", " ".join(str(error).split())[:200], passing=True)
        except ValueError as error:
            return Failure("bad link", str(error))

    async def _get(self, url: URL, cap: Cap, headers: Mapping[str, str] | None) -> Reply:
        host = url.raw_host or ""
        # aiohttp asks no resolver about a numeric address, and none at all behind a proxy.
        if is_private(host) and not self._trusts(url.raw_authority):
            raise _PrivateAddressError
        proxy = self._proxies.get(url.scheme) if self._proxies and not self._bypasses(host) else None
        async with self._session.get(url, headers=headers, proxy=proxy, allow_redirects=False) as response:
            self._proxy_worked = True
            head = tuple(response.headers.items())
            if response.status not in (200, 203):
                return Reply(response.status, head)
            body = bytearray()
            while len(body) < TELLING_BYTES and (chunk := await response.content.readany()):
                body += chunk
            limit = cap(response.headers.get("Content-Type", ""), bytes(body[:TELLING_BYTES]))
            while len(body) <= limit and (chunk := await response.content.readany()):
                body += chunk
            return Reply(200, head, bytes(body), whole=len(body) <= limit)

    def _may_be_private(self, host: str, port: int) -> bool:
        if any((proxy.raw_host, proxy.port) == (host, port) for proxy in self._proxies.values()):
            return True
        return self._trusts(host if port in (80, 443) else f"{host}:{port}")
