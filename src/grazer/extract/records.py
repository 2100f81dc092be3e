"""What a table's extractors read from a page, with the place and the rule of each value."""

import logging
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from msgspec import Struct

from grazer.extract.interpreter import Cutting, Member, is_for, run
from grazer.extract.language import TEXT, Extractor
from grazer.extract.notation import written
from grazer.extract.selectors.axes import SelectorError
from grazer.extract.tree import Tree
from grazer.pages.missing import says_missing
from grazer.records import Mark, Page

log = logging.getLogger(__name__)

MAX_LABELS = 20
MAX_LABEL_LENGTH = 40

_NUMBER = re.compile(r"\W{0,3}\d")
_NO_LABEL = Mark.FURNITURE | Mark.DATA | Mark.LINK


class FieldValue(Struct, frozen=True, array_like=True, gc=False):
    text: str
    quote: str
    """The page's text from `start` to `end`. For an attribute, the value, and the span is its element's."""
    start: int
    end: int
    members: Sequence[Member]
    """Empty unless it is a list."""
    confidence: float
    """0 if the extractor lists this reading as doubted."""
    rival: str
    """What another rule that fits the examples gives."""
    rule: str
    by: str
    label: str = ""
    """For a number, the text before it or its column's header, which may name its unit or year."""
    remark: str = ""
    """For a number, the rest of its line."""


class PageRecord(Struct, frozen=True, array_like=True, gc=False):
    site: str
    url: str
    capture_id: str
    fetched: str
    title: str
    """The page's; empty for a record in a list."""
    extractor: int
    """Its position among those of the site."""
    is_listed: bool
    name: FieldValue
    values: dict[str, FieldValue]
    labels: Sequence[str] = ()
    """Of a whole page: its first few, each after its tag and a space. They tell kinds of thing apart."""


def records_on_pages(extractors: Sequence[Extractor], pages: Iterable[Page]) -> list[PageRecord]:
    return [record for page in pages for record in read_records(extractors, page)]


def read_records(extractors: Sequence[Extractor], page: Page) -> Iterator[PageRecord]:
    """A selector that takes too long costs only this page."""
    tree = None
    for number, extractor in enumerate(extractors):
        if page.problem or not is_for(extractor, page.url):
            continue
        tree, is_listed = tree or Tree(page), extractor.records is not None
        try:
            found = [list(fields.items()) for _, fields in run(extractor, tree)]
        except SelectorError as error:
            log.warning("An extractor of %s skipped %s: %s.", extractor.table, page.url, error)
            continue
        for (_, name), *fields in found:
            if is_listed or not says_missing(page, _start([name, *(each for _, each in fields)])):
                values = {
                    column: _value(cutting, tree, (name.text, column, cutting.text) in extractor.doubted)
                    for column, cutting in fields
                }
                place = page.site, page.url, page.capture_id, page.fetched, "" if is_listed else page.title
                labels = [] if is_listed else list(islice(_labels(page), MAX_LABELS))
                yield PageRecord(*place, number, is_listed, _value(name, tree), values, labels)


def is_label(text: str) -> bool:
    """Whether it is short and ends in a colon."""
    return len(text) <= MAX_LABEL_LENGTH and text.endswith((":", "："))


def _start(cuttings: Sequence[Cutting]) -> int:
    """Where the record's first shown value stands."""
    shown = (each.members[0] for each in cuttings)
    return min((each.start for each in shown if each.start < each.end), default=sys.maxsize)


def _labels(page: Page) -> Iterator[str]:
    for block in page.blocks:
        if block.end - block.start <= MAX_LABEL_LENGTH and not block.marks & _NO_LABEL:
            tag = page.nodes[block.node].tag if page.nodes else ""
            if tag in ("dt", "th") or is_label(page.text[block.start : block.end]):
                yield f"{tag} {page.text[block.start : block.end]}"


def _value(cutting: Cutting, tree: Tree, is_doubted: bool = False) -> FieldValue:
    size, members = len(tree.page.text), cutting.members
    # The title and the values in scripts lie beyond the page's own text.
    placed = [each if each.end <= size else Member(each.text, 0, 0) for each in members]
    start, end = min(each.start for each in placed), max(each.end for each in placed)
    quote = tree.text[start:end] if cutting.rule.read == TEXT and start < end else cutting.text
    is_list = len(members) > 1 and (cutting.rule.all or "; " in cutting.text)
    return FieldValue(
        cutting.text, quote, start, end, placed if is_list else (), 0 if is_doubted else cutting.confidence,
        cutting.rival, written(cutting.rule), cutting.by, *_beside(cutting, tree, start, end),
    )  # fmt: skip


def _beside(cutting: Cutting, tree: Tree, start: int, end: int) -> tuple[str, str]:
    if start == end or not _NUMBER.match(cutting.text):
        return "", ""
    label = tree.text[max(0, start - MAX_LABEL_LENGTH) : start].rstrip().rpartition("\n")[2]
    remark = tree.text[end : end + MAX_LABEL_LENGTH].partition("\n")[0]
    return cutting.rule.selector if cutting.rule.dialect == "column" else label, remark
