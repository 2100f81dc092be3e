"""The few types that rooms hand each other. Tables with millions of rows are in `schemas`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final, Literal

from msgspec import Struct


@dataclass(frozen=True, slots=True)
class Response:
    """A document as it arrived, with its transfer and content encodings undone."""

    url: str
    fetched: str
    """UTC, as 2026-01-31T12:00:00Z."""
    content_type: str
    body: bytes
    headers: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True, slots=True)
class Capture:
    """One fetch of a URL, and where its record lies."""

    id: str
    """A digest of the URL and the body, so it is the same in every knowledge base."""
    url: str
    site: str
    fetched: str
    file: str
    offset: int


class Mark:
    """Bits of `Block.marks`. Plain integers, because they are tested millions of times."""

    LINK: Final = 1
    HEADING: Final = 2
    BOLD: Final = 4
    CODE: Final = 8
    FURNITURE: Final = 16
    """Inside a navigation bar, footer, sidebar or control, by the page's own markup."""
    DATA: Final = 32
    """Not shown on the page: a JSON-LD or microdata value, appended to the text."""
    ASIDE: Final = 64
    """In a PDF, beside the running text: a footnote, caption, table, formula or reference."""


class Node(Struct, frozen=True, array_like=True, gc=False):
    """An element, in document order. It holds `page.blocks[first:last]`, which may be none."""

    parent: int
    """An index into `page.nodes`; -1 for the body."""
    tag: str
    classes: str
    id: str
    first: int
    last: int
    rowspan: int = 1
    colspan: int = 1
    stop: int = 0
    """The index after that of its last descendant."""
    attributes: dict[str, str | None] | None = None
    """All but its class and id. One without a value has None."""


class Block(Struct, frozen=True, array_like=True, gc=False):
    """The text between two tags, `page.text[start:end]`. In PDF and plain text, a paragraph."""

    start: int
    end: int
    node: int
    """An index into `page.nodes`; -1 outside HTML."""
    line: int
    """Blocks that a browser would set in one run of text share a number."""
    marks: int = 0
    pdf_page: int = 0
    """Counted from 1; 0 outside PDF."""


class Link(Struct, frozen=True, array_like=True, gc=False):
    """A link as written, to be resolved against `page.base`. Its anchor is `page.text[start:end]`."""

    href: str
    start: int
    end: int
    marks: int = 0
    nofollow: bool = False


class Datum(Struct, frozen=True, array_like=True, gc=False):
    """A JSON-LD or microdata value, `page.text[start:end]`."""

    item: int
    """Values of one top-level item share a number."""
    type: str
    """The top-level item's type without its vocabulary, such as "Book"."""
    label: str
    """The property; a nested one is "author / name"."""
    start: int
    end: int


Span = tuple[int, int]
"""Where something starts and ends in a text."""

# More likely right than wrong. A value below it is not written, and a rule or match below it is not used.
LIKELY = 0.5

Media = Literal["html", "pdf", "text"]


@dataclass(frozen=True, slots=True)
class Page:
    """A document as one text, a line to each paragraph or cell, with its structure as spans over it."""

    capture_id: str
    url: str
    site: str
    fetched: str
    media: Media
    title: str = ""
    text: str = ""
    blocks: Sequence[Block] = ()
    nodes: Sequence[Node] = ()
    links: Sequence[Link] = ()
    data: Sequence[Datum] = ()
    head: Sequence[Node] = ()
    """The meta and link elements outside the body."""
    scripts: Sequence[tuple[str, str]] = ()
    """The id and the source of each script that may hold JSON or an object literal."""
    base: str = ""
    language: str = ""
    """As the page declares it, which is often wrong or missing."""
    robots: str = ""
    """The directives of its robots meta tags, in lower case and joined by commas."""
    problem: str = ""
    """Why there is no text, as "reason" or "reason: detail"."""
