"""Starts a browser that cannot reach the network. All that it shows is handed to it."""

import asyncio
import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from grazer.errors import GrazerError

if TYPE_CHECKING:
    from playwright.async_api import Browser, Playwright

CLOSING_SECONDS = 10

_FLAGS = (
    # Holds for numeric addresses too, and so for whatever slips past the interception of requests.
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    # An image that is refused fires `onerror`, on which many pages change its address. This fires nothing.
    "--blink-settings=imagesEnabled=false",
    "--disable-remote-fonts",
    "--disable-gpu",
)
_PROGRAMS = ("chromium", "chromium-browser")


class NoBrowserError(GrazerError):
    """The message is the command that installs one."""


class Chromium:
    """Started when it is first asked for, and again after a crash."""

    def __init__(self) -> None:
        self._playwright: Playwright | None = None
        self._browser: Browser | None = None
        self._starting = asyncio.Lock()

    async def get(self) -> "Browser":
        async with self._starting:
            if self._browser is None or not self._browser.is_connected():
                self._browser = await self._start()
            return self._browser

    async def close(self) -> None:
        if self._playwright:
            # Playwright takes its browsers with it.
            with suppress(Exception):
                await asyncio.wait_for(self._playwright.stop(), CLOSING_SECONDS)

    async def _start(self) -> "Browser":
        try:
            from playwright.async_api import Error, async_playwright
        except ImportError:
            raise NoBrowserError("pip install playwright") from None
        self._playwright = self._playwright or await async_playwright().start()
        for program, channel in _installations():
            # The sandbox cannot start as root, nor in many containers.
            for sandbox in (True, False)[hasattr(os, "getuid") and os.getuid() == 0 :]:
                with suppress(Error):
                    return await self._playwright.chromium.launch(
                        executable_path=program,
                        channel=channel,
                        args=_FLAGS,
                        chromium_sandbox=sandbox,
                        handle_sigint=False,
                    )
        raise NoBrowserError("python -m playwright install chromium")


def _installations() -> Iterator[tuple[str | None, str | None]]:
    """Each as a program or as one of Playwright's channels. The last is Playwright's own."""
    yield None, "chrome"
    yield from ((program, None) for program in map(shutil.which, _PROGRAMS) if program)
    yield None, "msedge"
    yield None, None
