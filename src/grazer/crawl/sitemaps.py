"""Sitemaps in every form that the protocol allows: XML, indexes, text, RSS and Atom, packed or not."""

import html
import re
import zlib
from dataclasses import dataclass

from grazer.text.decoding import decode

# The protocol's limit on an unpacked file.
MAX_SITEMAP_BYTES = 50 * 2**20

_GZIP = b"\x1f\x8b"
# Patterns, not an XML parser: many sitemaps have a bare & or are cut short, and none needs entities.
_ROOT = re.compile(r"<(\w+:)?(urlset|sitemapindex|rss|feed|html)\b", re.IGNORECASE)
_CONTENT = r"\s*+(?:<!\[CDATA\[([^<>]*?)\]\]>|([^<]++))"
_FEED_LINK = re.compile(rf"""<link>{_CONTENT}|<link\s[^<>]*?href=["']([^"'<>]+)""")
_URL_LINE = re.compile(r"^[ \t]*(https?://\S+)[ \t\r]*$", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Sitemap:
    urls: list[str]
    is_index: bool = False
    """Whether the URLs are further sitemaps."""


def looks_like_sitemap(beginning: bytes) -> bool:
    """Whether a file that begins so is packed, is XML, or lists URLs."""
    return beginning.lstrip(b"\xef\xbb\xbf \t\r\n").startswith((_GZIP, b"<", b"http"))


def read_sitemap(body: bytes) -> Sitemap | None:
    """The sitemap that these bytes hold, whatever their name and declared type, or None."""
    if body.startswith(_GZIP):
        try:
            body = zlib.decompressobj(wbits=31).decompress(body, MAX_SITEMAP_BYTES)
        except zlib.error:
            return None
    text = decode(body, "text/plain; charset=utf-8")
    root = _ROOT.search(text)
    if root is None:
        urls = _URL_LINE.findall(text)
        return Sitemap(urls) if 2 * len(urls) > len(text.split()) else None
    prefix, kind = root[1] or "", root[2].lower()
    if kind == "html":
        return None
    # Under another prefix than the root's, <loc> names a picture or a video.
    entry = _FEED_LINK if kind in ("rss", "feed") else re.compile(f"<{prefix}loc>{_CONTENT}")
    urls = [(literal or _unescaped("".join(escaped))).strip() for literal, *escaped in entry.findall(text)]
    return Sitemap(urls, is_index=kind == "sitemapindex")


def _unescaped(text: str) -> str:
    """Only whole references are undone, so that a bare `&copy=1` stays a parameter."""
    return re.sub(r"&#?\w+;", lambda reference: html.unescape(reference[0]), text)
