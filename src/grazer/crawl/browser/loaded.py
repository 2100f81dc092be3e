"""Puts the JSON that a page loaded into its rendered markup, where extractors read it by data paths."""

import json
import re
from collections.abc import Sequence, Set
from contextlib import suppress
from html import escape

from grazer.crawl.browser.need import WORD
from grazer.records import Response
from grazer.text.decoding import decode
from grazer.text.digests import digest
from grazer.text.sites import site_of

# With fewer objects, JSON that the page does not show is its settings or a counter, not a list of records.
MIN_RECORDS = 5

_NAME = re.compile(r"/([^\W\d]+)")


class LoadedData:
    """Many pages may load the same JSON. Only the first of a crawl keeps it."""

    def __init__(self) -> None:
        self._keepers: dict[str, str] = {}

    def kept_by(self, url: str, data: Sequence[Response], added: Set[str]) -> list[Response]:
        """The page's JSON that gave some of the words `added` by rendering, or has its own site's records."""
        return [
            each
            for each in {each.body: each for each in data}.values()
            if _is_content(each, url, added) and self._keepers.setdefault(digest(each.body), url) == url
        ]


def as_script(data: Response, page: str) -> bytes:
    """A script whose data path is `loaded.NAME`, after the last part of the address that the page's lacks.

    It is empty if the body is no JSON after all.
    """
    parts = reversed(_NAME.findall("/" + data.url.partition("?")[0].split("/", 3)[-1]))
    name = next((part for part in parts if f"/{part}" not in page), "data")
    with suppress(ValueError, RecursionError):
        # Numbers stay as they are spelled, and letters lose their escapes, so that a search finds them.
        value = json.loads(
            decode(data.body, "application/json"), strict=False, parse_float=str, parse_int=str
        )
        source = json.dumps({name: value}, ensure_ascii=False).replace("<", "\\u003c")
        script = (
            f'<script type="application/json" id="loaded" data-src="{escape(data.url)}">{source}</script>'
        )
        return script.encode("utf-8", "replace")
    return b""


def _is_content(data: Response, page: str, added: Set[str]) -> bool:
    if site_of(data.url) == site_of(page) and data.body.count(b"{") >= MIN_RECORDS:
        return True
    words = WORD.findall(data.body.decode("utf-8", "replace"))
    return len(added & set(words)) >= MIN_RECORDS
