"""The loop in which sites teach each other the columns that the user's examples do not teach on them."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Protocol

from msgspec.structs import replace

from grazer.extract.from_examples.lesson import Example, Lesson
from grazer.extract.from_headers.portrait import Portrait
from grazer.extract.from_headers.rows import MAX_RECORDS, RowsOnSite
from grazer.extract.language import Extractor
from grazer.extract.learning import Gap, Model
from grazer.extract.records import PageRecord
from grazer.link.names import name_key

# A cell is an example for other sites if it is this sure.
MIN_LENT_CONFIDENCE = 0.8
MAX_BORROWED = 30
# More sites than this add nothing to a column's portrait.
MAX_MODELS = 3

BySite = dict[str, list[Extractor]]


class Sites(Protocol):
    """Does the work that needs pages. Each result is by site."""

    @property
    def names(self) -> Collection[str]: ...

    def rows(self, sites: Collection[str]) -> Mapping[str, RowsOnSite]:
        """The table's rows that each of these sites has, and the pages to learn from."""

    def portraits(self, models: Mapping[str, Model]) -> Mapping[str, Mapping[str, Portrait]]:
        """By column, the labels and values that its rules read on each site."""

    def extractors(self, gaps: Mapping[str, Gap]) -> Mapping[str, Sequence[Extractor]]:
        """New extractors for the columns that each site lacks."""

    def records(self, extractors: BySite) -> Sequence[PageRecord]: ...


def close_gaps(lesson: Lesson, taught: BySite, sites: Sites) -> BySite:
    """The extractors that examples have `taught`, and more for the sites that have rows and lack columns."""
    lacking = {site for site in sites.names if _unread(lesson.columns, taught.get(site, ()))}
    rows = {site: own for site, own in sites.rows(lacking).items() if own.names} if lacking else {}
    wanted = _unrefuted(lesson, taught, rows)
    extractors = dict(taught)
    # First the headers and the portraits have their turn. What they find is then lent to the other sites.
    for by_meaning in (True, False):
        missing = {site: own for site in wanted if (own := _unread(wanted[site], extractors.get(site, ())))}
        if not missing:
            break
        records = sites.records(extractors)
        sure = {} if lesson.by_address else _sure_cells(records)
        portraits = _portraits(lesson, taught, records, sites) if by_meaning else None
        gaps = {}
        for site, columns in missing.items():
            examples = _borrowed(sure, site, rows[site].names, columns)
            if examples or by_meaning:
                asked = replace(lesson, columns=columns, examples=examples, names=rows[site].names)
                gaps[site] = Gap(rows[site].pages, asked, portraits)
        found = {site: own for site, own in sites.extractors(gaps).items() if own}
        if not found:
            break
        extractors |= {site: [*extractors.get(site, ()), *own] for site, own in found.items()}
    return extractors


def _unread(columns: Sequence[str], extractors: Sequence[Extractor]) -> tuple[str, ...]:
    return tuple(each for each in columns if all(each not in extractor.fields for extractor in extractors))


def _unrefuted(lesson: Lesson, taught: BySite, rows: Mapping[str, RowsOnSite]) -> dict[str, list[str]]:
    """The columns that each site may still have.

    Where an example's row is and its cell was not found, the column is not. If that is so somewhere, and
    no site has the cells, the column is the user's own.
    """
    refuted = {
        site: {
            column for each in lesson.examples if own.found.intersection(each.names) for column in each.cells
        }
        for site, own in rows.items()
    }
    nowhere = _unread(lesson.columns, [each for own in taught.values() for each in own])
    private = {column for own in refuted.values() for column in own if column in nowhere}
    return {
        site: [each for each in lesson.columns if each not in private | own] for site, own in refuted.items()
    }


def _sure_cells(records: Sequence[PageRecord]) -> dict[str, list[tuple[str, str, str]]]:
    """By `name_key`, each site, column and text. A name that a site gives two values is left out."""
    texts: dict[tuple[str, str, str], set[str]] = defaultdict(set)
    for record in records:
        for column, value in record.values.items():
            if min(value.confidence, record.name.confidence) >= MIN_LENT_CONFIDENCE:
                texts[name_key(record.name.text), record.site, column].add(value.text)
    cells: dict[str, list[tuple[str, str, str]]] = defaultdict(list)
    for (name, site, column), own in sorted(texts.items()):
        cells[name] += [(site, column, text) for text in own if len(own) == 1]
    return cells


def _borrowed(
    sure: Mapping[str, Sequence[tuple[str, str, str]]],
    site: str,
    names: Sequence[str],
    columns: Sequence[str],
) -> tuple[Example, ...]:
    """For the site's rows, what most other sites say, and of equals the shortest."""
    examples = []
    for name in names:
        said = Counter(
            (c, text) for other, c, text in sure.get(name_key(name), ()) if other != site and c in columns
        )
        if cells := dict(sorted(said, key=lambda each: (said[each], -len(each[1])))):
            examples.append(Example((name,), cells))
    return tuple(examples[:MAX_BORROWED])


def _portraits(
    lesson: Lesson, taught: BySite, records: Sequence[PageRecord], sites: Sites
) -> dict[str, Portrait]:
    """Of each column that has given cells, or is read somewhere."""
    pages: dict[str, dict[str, None]] = defaultdict(dict)
    for record in records:
        if record.values and len(pages[record.site]) < MAX_RECORDS:
            pages[record.site][record.capture_id] = None
    models = {
        site: Model(frozenset(pages[site]), taught[site])
        for column in lesson.columns
        for site in [each for each in sorted(pages) if not _unread([column], taught[each])][:MAX_MODELS]
    }
    portraits: dict[str, Portrait] = defaultdict(Portrait)
    for example in lesson.examples[: MAX_RECORDS * len(lesson.columns)]:
        for column, cell in example.cells.items():
            portraits[column] += Portrait((cell,))
    for _, own in sorted(sites.portraits(models).items()):
        for column, portrait in own.items():
            portraits[column] += portrait
    return dict(portraits)
