"""HTML to `Page`."""

from dataclasses import replace
from itertools import accumulate

from selectolax.lexbor import LexborHTMLParser, LexborNode

from grazer.pages.links import resolve
from grazer.pages.parsing import parse_html
from grazer.pages.structured import add_json_ld
from grazer.pages.walk import Walk
from grazer.records import Mark, Page

# A page that has scripts and less text than this is waiting for them to fill it.
MIN_STATIC_TEXT = 80


def read_html(blank: Page, markup: str) -> Page:
    tree = parse_html(markup)
    walk = Walk(tree.body)
    add_json_ld(walk, (script.text() for script in tree.css('script[type*="ld+json" i]')))
    title = tree.css_first("title:not(svg title)")
    return replace(
        blank,
        title=" ".join(title.text().split()) if title else "",
        text="".join(walk.parts),
        blocks=walk.blocks,
        nodes=walk.nodes,
        links=walk.links,
        data=walk.data,
        base=resolve(blank.url, _attribute(tree.css_first("base[href]"), "href")) or blank.url,
        language=_attribute(tree.root, "lang").partition("-")[0].lower(),
        robots=",".join(
            _attribute(meta, "content").lower()
            for meta in tree.css('meta[name="robots" i], meta[name="grazer" i]')
        ),
        problem="empty shell for JavaScript" if _is_shell(tree, walk) else "",
    )


def _is_shell(tree: LexborHTMLParser, walk: Walk) -> bool:
    """Whether there are scripts and next to no text. A menu is allowed beside an empty place to fill."""
    own = (block for block in walk.blocks if not block.marks & (Mark.LINK | Mark.FURNITURE))
    if walk.data or any(length >= MIN_STATIC_TEXT for length in accumulate(b.end - b.start for b in own)):
        return False
    is_unfilled = not walk.links or tree.css_first("body > div[id]:empty, main:empty") is not None
    return is_unfilled and tree.css_first("script") is not None


def _attribute(element: LexborNode | None, name: str) -> str:
    return (element.attributes.get(name) or "") if element else ""
