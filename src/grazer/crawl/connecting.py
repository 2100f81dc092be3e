"""Connections that reach no private address unasked, and take a response's head as leniently as a browser."""

import asyncio
import os
import re
import socket
import ssl
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any, cast

import aiohttp
import truststore
from aiohttp.abc import AbstractResolver, ResolveResult
from aiohttp.connector import Connection

from grazer.crawl.scope import is_private

# What Chromium accepts. Some sites send security policies far beyond aiohttp's 8 KB.
MAX_HEAD_BYTES = 256 * 2**10

_END_OF_HEAD = re.compile(rb"\n\r?\n")
_HEADER_NAME = re.compile(rb"([\w!#$%&'*+.^`|~-]+)[ \t]*:")


class PrivateAddressError(OSError):
    pass


class GuardedConnector(aiohttp.TCPConnector):
    """`trusts` says of a host and port whether it may be private. Certificates are the system's to judge."""

    def __init__(self, trusts: Callable[[str, int], bool], resolver: AbstractResolver | None = None) -> None:
        guard = _PublicResolver(resolver or aiohttp.ThreadedResolver(), trusts)
        super().__init__(resolver=guard, limit=0, ssl=_tls(os.environ.get("SSL_CERT_FILE")))

    async def connect(self, *args: Any, **options: Any) -> Connection:
        connection = await super().connect(*args, **options)
        if transport := connection.transport:
            reader = cast(asyncio.Protocol, transport.get_protocol())
            transport.set_protocol(_HeadMender(reader.inner if isinstance(reader, _HeadMender) else reader))
        return connection


@cache
def _tls(authorities: str | None) -> ssl.SSLContext:
    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    if authorities:
        with suppress(OSError):
            context.load_verify_locations(authorities)
    return context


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
            raise PrivateAddressError
        return allowed

    async def close(self) -> None:
        await self._inner.close()


class _HeadMender(asyncio.Protocol):
    """Mends the head of one response before aiohttp's parser, which has no setting for this, sees it."""

    def __init__(self, inner: asyncio.Protocol) -> None:
        self.inner = inner
        self._head: bytes | None = b""

    def connection_lost(self, exc: Exception | None) -> None:
        self.inner.connection_lost(exc)

    def eof_received(self) -> bool | None:
        return self.inner.eof_received()

    def data_received(self, data: bytes) -> None:
        if self._head is not None:
            data = self._head + data
            end = _END_OF_HEAD.search(data)
            if not end and len(data) < MAX_HEAD_BYTES:
                self._head = data
                return
            self._head = None
            data = _mended(data[: end.start()]) + data[end.end() :] if end else data
        self.inner.data_received(data)


def _mended(head: bytes) -> bytes:
    """A head without the lines that are no headers, and with each length once, or none if it is chunked."""
    status, *lines = head.splitlines() or [b""]
    kept, lengths, is_chunked = [status], set[bytes](), False
    for line in lines:
        if header := _HEADER_NAME.match(line):
            name, value = header[1].lower(), line[header.end() :]
            if name == b"content-length":
                lengths.update(map(bytes.strip, value.split(b",")))
            elif name == b"transfer-encoding":
                is_chunked = is_chunked or b"chunked" in value.lower()
            else:
                kept.append(header[1] + b":" + value)
    framing = [b"Transfer-Encoding: chunked"] if is_chunked else [b"Content-Length: " + n for n in lengths]
    return b"\r\n".join([*kept, *framing, b"", b""])
