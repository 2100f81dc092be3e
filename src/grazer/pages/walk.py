"""One pass over a DOM tree that lays out its text and notes the structure as spans."""

import re
from functools import lru_cache

from selectolax.lexbor import LexborNode

from grazer.errors import UnreadableError
from grazer.records import Block, Datum, Link, Mark, Node

# Browsers stop nesting at about the same depth.
MAX_DEPTH = 512
# The HTML standard's own cap on colspan.
MAX_SPAN = 1000

# fmt: off
_UNSEEN = frozenset({
    "-comment", "script", "style", "template", "noscript", "svg", "iframe", "object", "canvas", "select",
    "textarea", "datalist", "audio", "video", "title", "rp", "annotation", None,
})
INLINE = frozenset({
    "a", "abbr", "acronym", "b", "bdi", "bdo", "big", "cite", "code", "data", "del", "dfn", "em", "font", "i",
    "img", "input", "ins", "kbd", "label", "link", "mark", "meta", "nobr", "q", "s", "samp", "small", "span",
    "strike", "strong", "sub", "sup", "time", "tt", "u", "var", "wbr", "ruby", "rt", "math", "mi", "mn", "mo",
    "mrow",
})
_MARKS = {
    **dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6"), Mark.HEADING),
    **dict.fromkeys(("b", "strong", "th", "dt"), Mark.BOLD),
    **dict.fromkeys(("pre", "code"), Mark.CODE),
    **dict.fromkeys(("nav", "footer", "aside", "button", "menu", "dialog"), Mark.FURNITURE),
}
# fmt: on
_KEPT_EMPTY = frozenset({"td", "th", "tr", "br", "hr", "dd", "body"})
# The parser moves any text out of these, so only white space is left.
_TEXTLESS = frozenset({"table", "thead", "tbody", "tr"})
# These matter only where they carry microdata.
_VOID = frozenset({"img", "input", "meta", "link", "wbr"})
_FURNITURE_ROLES = frozenset({"navigation", "banner", "contentinfo", "complementary", "search", "menu"})
_HIDING = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_EXPONENT = re.compile(r"[-−+]?\d{1,3}")
_RAISED = str.maketrans("0123456789-−+", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁺")
_FOOTNOTE = re.compile(r"\[.{1,24}\]|[*†‡§]+")

Attributes = dict[str, str | None]


class Walk:
    """The text and structure under `root`.

    With `trace`, `pieces` gives each text node with its span, so a span can be found in the tree again.
    """

    def __init__(self, root: LexborNode | None, *, trace: bool = False) -> None:
        self.parts: list[str] = []
        self.length = 0
        self.blocks: list[Block] = []
        self.nodes: list[Node] = []
        self.links: list[Link] = []
        self.data: list[Datum] = []
        self.pieces: list[tuple[LexborNode, int, int]] = []
        self.items = 0
        self._trace = trace
        self._gap = ""  # What will part the next text from the last: nothing, a space or a new line.
        self._line = 0
        self._scope: tuple[int, str, str] | None = None  # The open microdata item, its type and path.
        self._unshown: list[tuple[int, str, str, str]] = []
        if root is not None:
            self._element(root, "body", -1, 0, 0)
        for value in self._unshown:
            self.append_datum(*value)

    def append_datum(self, item: int, item_type: str, label: str, text: str) -> None:
        """Put a value that the page does not show at the end of the text, on a line of its own."""
        if text := " ".join(text.split()):
            self._gap = "\n"
            self._write(text, -1, Mark.DATA)
            self.data.append(Datum(item, item_type, label, self.length - len(text), self.length))

    def _write(self, text: str, node: int, marks: int, joins: bool = False) -> None:
        start = self.length
        if self._gap and start:
            self.parts.append(self._gap)
            start += 1
            if self._gap == "\n":
                self._line += 1
                joins = False
        self._gap = ""
        self.parts.append(text)
        self.length = start + len(text)
        if joins:
            start = self.blocks.pop().start
        self.blocks.append(Block(start, self.length, node, self._line, marks))

    def _write_lines(self, source: LexborNode, raw: str, node: int, marks: int) -> None:
        """Preformatted text keeps its line breaks."""
        first = len(self.blocks)
        for number, line in enumerate(raw.split("\n")):
            self._gap = "\n" if number else self._gap or " " * line[:1].isspace()
            if words := line.split():
                self._write(" ".join(words), node, marks)
        self._gap = self._gap or " " * raw[-1].isspace()
        if self._trace and len(self.blocks) > first:
            self.pieces.append((source, self.blocks[first].start, self.length))

    def _element(self, element: LexborNode, tag: str, parent: int, marks: int, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise UnreadableError("nested too deeply", f"over {MAX_DEPTH} levels")
        attributes = element.attributes
        inline = tag in INLINE
        if not inline:
            self._gap = "\n"
        elif "hidden" in attributes or ("style" in attributes and _hides(attributes["style"] or "")):
            # Hidden inline text is a sort key. Hidden blocks are tabs and folded sections, and are read.
            return
        raised = False
        if tag == "sup":
            text = element.text().strip()
            if _is_footnote(element, text):
                return
            raised = _EXPONENT.fullmatch(text) is not None
        elif tag in _MARKS:
            marks |= _MARKS[tag]
        scope = self._scope
        href = None
        if attributes:
            if tag in ("a", "area") and (href := attributes.get("href")) is not None:
                marks |= Mark.LINK
            if "role" in attributes and attributes["role"] in _FURNITURE_ROLES:
                marks |= Mark.FURNITURE
            if "itemscope" in attributes:
                self._open_item(attributes)

        nodes, blocks = self.nodes, self.blocks
        index, first = len(nodes), len(blocks)
        nodes.append(_OPEN)
        is_code = marks & Mark.CODE
        joins = False  # Only a comment lies between this text node and the last.
        for child in element.iter(include_text=tag not in _TEXTLESS):
            child_tag = child.tag
            if child_tag == "-text":
                raw = child.text_content or ""
                if is_code and "\n" in raw:
                    self._write_lines(child, raw, index, marks)
                elif raw.isspace() or not raw:
                    self._gap = self._gap or " "
                else:
                    text = " ".join(raw.split())
                    if not self._gap and raw[0].isspace():
                        self._gap = " "
                    self._write(text.translate(_RAISED) if raised else text, index, marks, joins)
                    joins = True
                    if self._trace:
                        self.pieces.append((child, self.length - len(text), self.length))
                    if raw[-1].isspace():
                        self._gap = " "
            elif child_tag not in _UNSEEN:
                if child_tag not in _VOID or self._scope:
                    self._element(child, child_tag, index, marks, depth + 1)  # type: ignore[arg-type]
                joins = False

        last = len(blocks)
        if not inline:
            self._gap = "\n"
        if href is not None or scope is not None:
            start = blocks[first].start if last > first else self.length
            if href is not None:
                nofollow = "nofollow" in (attributes.get("rel") or "").lower()
                self.links.append(Link(href, start, self.length, marks, nofollow))
            if scope is not None and "itemscope" not in attributes:
                self._note_property(scope, attributes, start)
        self._scope = scope
        if last == first and tag not in _KEPT_EMPTY and len(nodes) == index + 1:
            nodes.pop()
        elif not attributes:
            nodes[index] = Node(parent, tag, "", "", first, last)
        else:
            get = attributes.get
            rows, columns = (_span(get("rowspan")), _span(get("colspan"))) if tag in ("td", "th") else (1, 1)
            nodes[index] = Node(parent, tag, get("class") or "", get("id") or "", first, last, rows, columns)

    def _open_item(self, attributes: Attributes) -> None:
        if self._scope and (name := attributes.get("itemprop")):
            item, item_type, path = self._scope
            self._scope = (item, item_type, f"{path}{name} / ")
        else:
            self._scope = (self.items, (attributes.get("itemtype") or "").rpartition("/")[2], "")
            self.items += 1

    def _note_property(self, scope: tuple[int, str, str], attributes: Attributes, start: int) -> None:
        if name := attributes.get("itemprop"):
            item, item_type, path = scope
            if unshown := attributes.get("content") or attributes.get("datetime"):
                self._unshown.append((item, item_type, path + name, unshown))
            elif start < self.length:
                self.data.append(Datum(item, item_type, path + name, start, self.length))


# Holds an element's place in document order until its end is known.
_OPEN = Node(-1, "", "", "", 0, 0)


@lru_cache(maxsize=1024)
def _hides(style: str) -> bool:
    return _HIDING.search(style) is not None


def _is_footnote(sup: LexborNode, text: str) -> bool:
    if _FOOTNOTE.fullmatch(text) or sup.css_first("a[href]") is not None:
        return True
    link = sup.parent
    return link is not None and link.tag == "a" and link.text().strip() == text


@lru_cache(maxsize=1024)
def _span(written: str | None) -> int:
    if not written or not (digits := written.strip()).isdecimal():
        return 1
    return min(int(digits[:9]), MAX_SPAN) or MAX_SPAN  # Zero means "to the end".
