"""The main text of a page: its paragraphs, without menus and other furniture."""

from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter

from grazer.records import Mark, Page

# A line that is mostly links is a menu, unless it ends as a sentence does.
MAX_LINK_SHARE = 0.5
# Shorter lines are labels, captions and buttons, unless they end as a sentence does.
MIN_WORDS = 8
MIN_SENTENCE_WORDS = 3

_NOT_PROSE = Mark.FURNITURE | Mark.DATA
_SENTENCE_ENDS = tuple(end + quote for end in ".!?。" for quote in ("", '"', "”", "“", "»", "«", ")"))


def paragraphs(page: Page) -> Iterator[tuple[int, int]]:
    """The spans of running text, in page order."""
    for _, group in groupby(page.blocks, attrgetter("line")):
        blocks = list(group)
        start, end = blocks[0].start, blocks[-1].end
        if blocks[0].marks & (_NOT_PROSE | Mark.HEADING) or all(block.marks & Mark.CODE for block in blocks):
            continue
        if page.media == "text":
            yield start, end
            continue
        words = page.text.count(" ", start, end) + 1
        linked = sum(block.end - block.start for block in blocks if block.marks & Mark.LINK)
        if page.text.endswith(_SENTENCE_ENDS, start, end) and not blocks[-1].marks & Mark.LINK:
            if words >= MIN_SENTENCE_WORDS:
                yield start, end
        elif words >= MIN_WORDS and linked <= MAX_LINK_SHARE * (end - start):
            yield start, end


def main_text(page: Page) -> str:
    """The paragraphs, one to a line."""
    return "\n".join(page.text[start:end] for start, end in paragraphs(page))
