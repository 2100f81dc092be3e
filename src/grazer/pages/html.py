"""HTML to `Page`."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate

from selectolax.lexbor import LexborHTMLParser, LexborNode

from grazer.pages.links import resolve
from grazer.pages.parsing import parse_html
from grazer.pages.structured import read_data
from grazer.pages.walk import Walk
from grazer.records import Mark, Node, Page

# A page that has scripts and less text than this is waiting for them to fill it.
MIN_STATIC_TEXT = 80

_OBJECT = re.compile(r"""\{\s*["']?[\w$@-]+["']?\s*:""")


def read_html(blank: Page, markup: str) -> Page:
    tree = parse_html(markup)
    walk = Walk(tree.body)
    data = read_data(tree, walk)
    title = tree.css_first("title:not(svg title)")
    return replace(
        blank,
        title=" ".join(title.text().split()) if title else "",
        text="".join(walk.parts),
        blocks=walk.blocks,
        nodes=walk.nodes,
        links=walk.links,
        data=data,
        head=[
            Node(0, element.tag or "", "", "", 0, 0, attributes=element.attributes)
            for element in (tree.head.css("meta[content], link[href]") if tree.head else ())
        ],
        scripts=list(_scripts(tree)),
        base=resolve(blank.url, _attribute(tree.css_first("base[href]"), "href")) or blank.url,
        language=_attribute(tree.root, "lang").partition("-")[0].lower(),
        robots=",".join(
            _attribute(meta, "content").lower()
            for meta in tree.css('meta[name="robots" i], meta[name="grazer" i]')
        ),
        problem="empty shell for JavaScript" if not data and _is_shell(tree, walk) else "",
    )


def _scripts(tree: LexborHTMLParser) -> Iterator[tuple[str, str]]:
    for script in tree.css('script:not([src]):not([type*="ld+json" i])'):
        if _OBJECT.search(source := script.text()):
            yield script.id or "", source


def _is_shell(tree: LexborHTMLParser, walk: Walk) -> bool:
    """Whether there are scripts and next to no text. A menu is allowed beside an empty place to fill."""
    own = (block for block in walk.blocks if not block.marks & (Mark.LINK | Mark.FURNITURE))
    if any(length >= MIN_STATIC_TEXT for length in accumulate(b.end - b.start for b in own)):
        return False
    is_unfilled = not walk.links or tree.css_first("body > div[id]:empty, main:empty") is not None
    return is_unfilled and tree.css_first("script") is not None


def _attribute(element: LexborNode | None, name: str) -> str:
    return (element.attributes.get(name) or "") if element else ""
