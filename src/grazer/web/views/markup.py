"""Turns an archived page, which is hostile input, into inert markup with some spans marked."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import nh3
from selectolax.lexbor import LexborHTMLParser, LexborNode

from grazer.pages.links import resolve
from grazer.pages.parsing import parse_html
from grazer.pages.walk import SOFT_HYPHEN, Walk
from grazer.records import Span
from grazer.web.views.styles import harmless_css, harmless_stylesheet

# The id of the first span's mark, so that a URL's fragment scrolls to it without any script.
ANCHOR = "grazer-value"

_TAGS = (nh3.ALLOWED_TAGS - {"map", "area"}) | {
    *("main", "section", "address", "tfoot", "fieldset", "legend", "label", "big", "font", "form", "button")
}
# No attribute that a browser takes for an address is let through, so nothing can be loaded or followed.
_STRUCTURE = {"dir", "lang", "hidden", "style", "id", "colspan", "rowspan", "start", "open", "alt"}
_OURS = {"data-span", "data-address"}
_LOOKS = {"class", "role", "width", "height", "align", "valign", "bgcolor", "color", "size", "border"}
_PLAIN = nh3.Cleaner(
    tags=_TAGS,
    clean_content_tags={"script", "style"},
    attributes={"*": _STRUCTURE | _OURS},
    filter_style_properties={"display", "visibility", "text-align", "font-weight", "font-style"},
    link_rel=None,
)
_STYLED = nh3.Cleaner(
    tags=_TAGS,
    clean_content_tags={"script", "style"},
    attributes={"*": _STRUCTURE | _OURS | _LOOKS | {"cellpadding", "cellspacing", "nowrap"}},
    attribute_filter=lambda tag, name, value: harmless_css(value) if name == "style" else value,
    link_rel=None,
)
# What these hold is not the page's text, and would turn into text once its tag is gone.
_UNSEEN = "noscript, template, svg, iframe, object, canvas, select, textarea, datalist, audio, video, title"
_WORD = re.compile(r"\S+")


@dataclass(frozen=True, slots=True)
class InertPage:
    body: str
    css: str
    """The site's own styles; empty if the page is shown plain."""
    attributes: dict[str, dict[str, str]]
    """The class and id of `html` and `body`, which styles often depend on."""


def inert_page(
    markup: str, url: str, spans: Sequence[Span], stylesheets: Sequence[str] | None = None
) -> InertPage:
    """The page with each span of its text in <mark> elements, whose `data-span` is its index.

    `stylesheets` are those of its links that the archive has. With None, or if it has none of them,
    the page is shown plain: half of its styles would look worse than none.
    """
    tree = parse_html(markup)
    if tree.body is None:
        return InertPage("", "", {})
    for posing in tree.css(f"#{ANCHOR}, [data-span], [data-address]"):
        for name in {"id", *_OURS} & set(posing.attributes):
            del posing.attrs[name]
    own_marks = tree.css("mark")
    for node, first, last in Walk(tree.body, trace=True).pieces:
        _mark(tree, node, last - first, [(start - first, end - first) for start, end in spans])
    if anchor := tree.css_first('[data-span="0"]') or tree.css_first("[data-span]"):
        anchor.attrs["id"] = ANCHOR
    for mark in own_marks:
        mark.unwrap(delete_empty=True)
    _note_addresses(tree, url)
    for folded in tree.css("details"):
        folded.attrs["open"] = ""
    for unseen in reversed(tree.css(_UNSEEN)):
        unseen.decompose()
    css = _styles(tree, stylesheets)
    attributes = {
        root.tag or "": {name: value for name in ("class", "id") if (value := root.attributes.get(name))}
        for root in tree.css("html, body")
    }
    return InertPage((_STYLED if css else _PLAIN).clean(tree.body.inner_html or ""), css, attributes)


def _styles(tree: LexborHTMLParser, stylesheets: Sequence[str] | None) -> str:
    if stylesheets is None or (not stylesheets and tree.css_first('link[rel~="stylesheet" i]')):
        return ""
    own = [for_media(style.text(), style.attributes.get("media") or "") for style in tree.css("style")]
    return "\n".join(map(harmless_stylesheet, [*stylesheets, *own]))


def for_media(css: str, media: str) -> str:
    return f"@media {media} {{{css}}}" if media.strip() else css


def _note_addresses(tree: LexborHTMLParser, url: str) -> None:
    """Keep the address of each link and picture as plain data, so that it can be pointed at."""
    written = tree.css_first("base[href]")
    base = (written and resolve(url, written.attributes["href"] or "")) or url
    for element in tree.css("a[href], img[src]"):
        address = resolve(base, element.attributes["href" if element.tag == "a" else "src"] or "")
        if address and address.startswith(("http://", "https://")):
            element.attrs["data-address"] = address


def _mark(tree: LexborHTMLParser, node: LexborNode, length: int, spans: Sequence[Span]) -> None:
    """Wrap the parts of a text node that lie in a span; where spans overlap, as the narrowest one's.

    The offsets count each run of white space as the page's text does.
    """
    near = sorted(
        (end - start, index, max(start, 0), min(end, length))
        for index, (start, end) in enumerate(spans)
        if max(start, 0) < min(end, length)
    )
    if not near:
        return
    raw = (node.text_content or "").replace(SOFT_HYPHEN, "")
    places = [at for word in _WORD.finditer(raw) for at in range(word.start(), word.end() + 1)]
    done = 0
    for left, right in pairwise(sorted({cut for *_, start, end in near for cut in (start, end)})):
        index = next((index for _, index, start, end in near if start <= left < end), None)
        if index is not None:
            first, last = places[left], places[right - 1] + 1
            mark = tree.create_node("mark")
            mark.attrs["data-span"] = str(index)
            mark.insert_child(raw[first:last])
            node.insert_before(raw[done:first])
            node.insert_before(mark)
            done = last
    node.replace_with(raw[done:])
