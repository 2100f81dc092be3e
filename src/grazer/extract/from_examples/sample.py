"""Chooses the few pages of a site to learn from, by their text alone."""

from collections import defaultdict
from collections.abc import Iterable

from ahocorasick_rs import AhoCorasick

from grazer.extract.from_examples.lesson import Lesson
from grazer.records import Page
from grazer.text.digests import digest
from grazer.values.copies import copy_key

# More of each would take longer, and change no rule.
MAX_EXAMPLES = 12
PAGES_AN_EXAMPLE = 4
OTHER_PAGES = 100
# Among more sites than this, most are about other things.
MAX_SEARCHED_SITES = 20


def choose_pages(lesson: Lesson, pages: Iterable[Page], *, insists: bool) -> set[str]:
    """The capture ids of the pages that the examples are likeliest to be on, and of a fair sample of others.

    There are none if no example's name is in any text, unless the caller `insists` on a closer look.
    """
    if not lesson.examples:
        return set()
    homes, others = _ranked(lesson, pages)
    chosen = {own[0] for own in homes[: 3 * MAX_EXAMPLES]}
    chosen |= {id for own in homes[:MAX_EXAMPLES] for id in own[:PAGES_AN_EXAMPLE]}
    return {*chosen, *others[:OTHER_PAGES]} if chosen or insists else chosen


def likeliest_pages(lesson: Lesson, pages: Iterable[Page]) -> set[str]:
    """The capture id of the one page that each example is likeliest to be on."""
    return {own[0] for own in _ranked(lesson, pages)[0]}


def _ranked(lesson: Lesson, pages: Iterable[Page]) -> tuple[list[list[str]], list[str]]:
    """The pages that name each example which any does, best first; and all pages in a fair order."""
    names = [(name, at) for at, example in enumerate(lesson.examples) for name in example.names]
    addresses = {copy_key(name): at for name, at in names} if lesson.by_address else {}
    search = AhoCorasick([name.lower() for name, _ in names])
    homes: dict[int, list[tuple[float, str]]] = defaultdict(list)
    others = []
    for page in pages:
        if page.problem:
            continue
        others.append((digest(page.url), page.capture_id))
        if (own := addresses.get(copy_key(page.url))) is not None:
            homes[own].append((len(lesson.columns) + 2, page.capture_id))
        title = page.title.lower()
        text = "\n".join([title, page.text, *(source for _, source in page.scripts)]).lower()
        for at in {names[found][1] for found, *_ in search.find_matches_as_indexes(text, overlapping=True)}:
            example = lesson.examples[at]
            cells = sum(cell.lower() in text for cell in example.cells.values())
            titled = max(
                len(name) / len(title) if name and name.lower() in title else 0 for name in example.names
            )
            homes[at].append((cells + 2 * (titled > 0) + titled, page.capture_id))
    ranked = [[id for _, id in sorted(homes[at], reverse=True)] for at in sorted(homes)]
    return ranked, [id for _, id in sorted(others)]
