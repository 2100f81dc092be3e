"""An archived document, opened at one span of its text."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from grazer.errors import NotFoundError, UsageError
from grazer.extract.tree import Tree
from grazer.jobs.pages import load_page
from grazer.records import Capture, Mark, Media, Page, Span
from grazer.store.captures import capture_by_id
from grazer.store.folder import reading
from grazer.store.stylesheets import stylesheets_of
from grazer.store.warc import read_response
from grazer.text.decoding import decode
from grazer.web.views.markup import InertPage, for_media, inert_page

# Characters shown on either side of the span: about half a printed page.
CONTEXT = 1200


@dataclass(frozen=True, slots=True)
class ShownPassage:
    before: str
    text: str
    after: str
    pdf_page: int | None
    """Counted from 1."""
    data_label: str | None
    """For a value that the page holds as data and does not show: its property, if it has one."""


@dataclass(frozen=True, slots=True)
class ArchivedPage:
    capture_id: str
    url: str
    title: str
    fetched: str
    media: Media
    problem: str
    start: int
    end: int
    passage: ShownPassage
    in_markup: bool
    """Whether the page itself can be shown with the span on it. If not, there is only the passage."""


def archived_page(path: Path, capture_id: str, start: int = 0, end: int = 0) -> ArchivedPage:
    page = load_page(_capture(path, capture_id))
    if end > len(page.text) and not page.problem:
        page = _with_unseen_text(page)
    if not page.problem and not 0 <= start <= end <= len(page.text):
        raise UsageError(
            f"Characters {start} to {end} are not a span of this page, which has {len(page.text)}.\n"
            "Take start and end from `grazer evidence`."
        )
    passage = _passage(page, start, end)
    in_markup = page.media == "html" and not page.problem and passage.data_label is None
    return ArchivedPage(
        page.capture_id,
        page.url,
        page.title,
        page.fetched,
        page.media,
        page.problem,
        start,
        end,
        passage,
        in_markup,
    )


def archived_markup(path: Path, capture_id: str, spans: Sequence[Span], *, styled: bool = True) -> InertPage:
    """An HTML page with nothing in it that can act, and these spans of its text marked."""
    response = read_response(_capture(path, capture_id))
    with reading(path) as folder:
        sheets = [for_media(each.css, each.media) for each in stylesheets_of(folder, response)]
    markup = decode(response.body, response.content_type)
    return inert_page(markup, response.url, spans, sheets if styled else None)


def _capture(path: Path, capture_id: str) -> Capture:
    with reading(path) as folder:
        capture = capture_by_id(folder, capture_id)
    if capture is None:
        raise NotFoundError(f"The archive has no capture {capture_id}.\n`grazer evidence` lists their ids.")
    return capture


def _with_unseen_text(page: Page) -> Page:
    """A cell may come from the page's title or scripts, whose text follows the page's own."""
    tree = Tree(page)
    list(tree.data_values())
    return replace(page, text=tree.text, blocks=tree.blocks)


def _passage(page: Page, start: int, end: int) -> ShownPassage:
    block = next((block for block in page.blocks if block.end > start), None)
    if block and block.marks & Mark.DATA and start < end:
        return _data_passage(page, start, end)
    before, after = page.text[max(0, start - CONTEXT) : start], page.text[end : end + CONTEXT]
    if start > CONTEXT:
        before = "… " + before.partition(" ")[2]
    if end + CONTEXT < len(page.text):
        after = after.rpartition(" ")[0] + " …"
    return ShownPassage(before, page.text[start:end], after, (block and block.pdf_page) or None, None)


def _data_passage(page: Page, start: int, end: int) -> ShownPassage:
    """The value among the other properties of its item, a line to each."""
    own = next((datum for datum in page.data if datum.start <= start < datum.end), None)
    if own is None:
        return ShownPassage("", page.text[start:end], "", None, "")
    lines = [
        (datum.start, f"{datum.label}: {page.text[datum.start : datum.end]}")
        for datum in page.data
        if datum.item == own.item
    ]
    before = [*(line for at, line in lines if at < own.start), f"{own.label}: {page.text[own.start : start]}"]
    after = [page.text[end : own.end], *(line for at, line in lines if at > own.start)]
    return ShownPassage(
        "\n".join(before)[-CONTEXT:], page.text[start:end], "\n".join(after)[:CONTEXT], None, own.label
    )
