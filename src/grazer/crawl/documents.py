"""A response as the crawler sees it: some text, what it asks of robots, and where it leads."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from grazer.crawl.robots import directives
from grazer.crawl.urls import canonical, is_asset
from grazer.errors import UnreadableError
from grazer.pages.links import resolve
from grazer.pages.parsing import parse_html
from grazer.pages.reading import media_of, read_page
from grazer.records import Link, Page, Response
from grazer.text.decoding import decode

_REFRESH = re.compile(r"""url\s*=\s*['"]?([^'"]+)""", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Document:
    page: Page
    links: dict[str, Link]
    """The URLs that may be followed, each with the link that first names it."""
    bad_links: Sequence[str] = ()
    noindex: bool = False


def read_document(response: Response, *, skim: bool = False) -> Document:
    """With `skim`, HTML is read several times as fast, into a page whose text has no spans."""
    is_html = media_of(response.content_type, response.body) == "html"
    page = _skimmed(response) if skim and is_html else read_page(response)
    written = page.links
    if is_html and not written and not skim:
        written = _skimmed(response).links
    asked = directives(page.robots, response.headers)
    links: dict[str, Link] = {}
    bad, seen = [], set()
    for link in () if "nofollow" in asked else written:
        href = link.href.partition("#")[0]
        if link.nofollow or not href or href in seen:
            continue
        seen.add(href)
        if (resolved := resolve(page.base, href)) is None:
            bad.append(href)
        elif (url := canonical(resolved)) and url != page.url and not is_asset(url):
            links.setdefault(url, link)
    return Document(page, links, bad, "noindex" in asked)


def _skimmed(response: Response) -> Page:
    """A page without links may still lead on, by its frames or by a refresh."""
    url = response.url
    try:
        tree = parse_html(decode(response.body, response.content_type))
    except UnreadableError as error:
        return Page("", url, "", response.fetched, "html", problem=str(error))
    links, frames, robots, base, title = [], [], [], "", ""
    for element in tree.css("a[href], area[href], frame[src], iframe[src], meta[content], base[href], title"):
        tag, get = element.tag, element.attributes.get
        if tag in ("a", "area"):
            links.append(Link(get("href") or "", 0, 0, 0, "nofollow" in (get("rel") or "").lower()))
        elif tag == "title":
            title = title or element.text()
        elif tag == "base":
            base = base or resolve(url, get("href") or "") or url
        elif tag != "meta":
            frames.append(get("src") or "")
        elif (get("name") or "").lower() in ("robots", "grazer"):
            robots.append((get("content") or "").lower())
        elif (get("http-equiv") or "").lower() == "refresh":
            frames += _REFRESH.findall(get("content") or "")
    data = [script.text() for script in tree.css('script[type*="ld+json" i]')]
    tree.strip_tags(["script", "style"])
    return Page(
        *("", url, "", response.fetched, "html", title),
        text="\n".join([tree.body.text(separator="\n") if tree.body else "", *data]),
        links=links or [Link(href, 0, 0) for href in frames],
        base=base or url,
        robots=",".join(robots),
    )
