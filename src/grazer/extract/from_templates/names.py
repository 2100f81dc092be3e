"""Where a record may carry its entity's name. The seeds later show which of these places is right."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from urllib.parse import unquote, urlsplit

from grazer.extract.from_templates.compounds import Affixes
from grazer.extract.pairs.labels import LETTER
from grazer.pages.links import resolve
from grazer.records import Mark, Page
from grazer.text.normal import normal

MAX_NAME = 250
MAX_SOURCES = 5
# The score from which on a field is more than a guess: it differs, and is a heading or is in the title.
GOOD_NAME = 2.5

DATA = "structured data"
ANCHORS = "incoming links"

_TITLE_PARTS = re.compile(r"\s+(?:[|–—•·»/-]|::)\s+|:\s+")
_FILE_ENDING = re.compile(r"\.[a-zA-Z]\w{1,4}$")


def outer_names(page: Page, affixes: Affixes = ("", "")) -> dict[str, str]:
    """The names in a page's title and address."""
    title = page.title.removeprefix(affixes[0]).removesuffix(affixes[1])
    # What all titles share may yet be part of the names, as "Lake" is, so the parts keep it.
    first, *others = _TITLE_PARTS.split(page.title)
    steps = [_FILE_ENDING.sub("", step) for step in urlsplit(page.url).path.split("/")]
    stem = next((step for step in reversed(steps) if LETTER.search(step) and step != "index"), "")
    names = {
        "title": title,
        "start of title": first,
        "first words of title": _TITLE_PARTS.split(title)[0] if affixes[0] else "",
        "end of title": others[-1] if others else "",
        "URL": re.sub(r"[-_+]", " ", unquote(stem)),
    }
    return {source: name.strip() for source, name in names.items() if name.strip()}


def anchors_of(page: Page) -> Iterator[tuple[str, str]]:
    """The (URL, text) of each link that may name the page it leads to."""
    for link in page.links:
        if 0 < link.end - link.start <= MAX_NAME and not link.marks & Mark.FURNITURE:
            url = resolve(page.base, link.href)
            if url and url != page.url:
                yield url, page.text[link.start : link.end].partition("\n")[0]


def name_scores(
    fields: Mapping[str, tuple[Mapping[int, str], int]], titles: Sequence[str]
) -> dict[str, float]:
    """How much each field looks like the records' name, for those that may be it, the likeliest first.

    `fields` has, in page order, each one's text by record and its `Mark` bits. `titles` has each record's
    title and address in normal form, or nothing for records that share a page.
    """
    copies = Counter(pair for texts, _ in fields.values() for pair in texts.items())
    scores: dict[str, float] = {}
    for field, (texts, marks) in fields.items():
        names = {
            at: text
            for at, text in texts.items()
            if len(text) <= MAX_NAME and LETTER.search(text) and text[0] != ":"
        }
        # Names differ from record to record, though a shop may have several editions of a book.
        if (different := len(set(names.values())) / len(titles)) < 1 / 3 or len(names) < 2:
            continue
        # A page's title and address repeat its name, and so do its breadcrumbs and captions.
        echoed = sum(echo(normal(text), titles[at]) for at, text in names.items()) / len(names)
        copied = sum(copies[pair] > 1 for pair in names.items()) / len(names)
        looks = 2 * bool(marks & Mark.HEADING) + 0.5 * bool(marks & Mark.BOLD)
        # In a list the name leads to its page. On that page, a link leads to the next thing.
        looks += bool(marks & Mark.LINK) * (-1 if titles[0] else 1)
        worded = sum(
            2 * len(LETTER.findall(text)) > len(text) and text[0].isalnum() and not text.islower()
            for text in names.values()
        ) / len(names)
        scores[field] = different * (3 * echoed + copied / 2 + looks + worded + 1 / (1 + len(scores)))
    return dict(Counter(scores).most_common(MAX_SOURCES))


def echo(name: str, title: str) -> float:
    """1 for a name that is all of the title, and less for one that is a few of its words."""
    return 0.6 + 0.4 * len(name) / len(title) if name and f" {name} " in f" {title} " else 0
