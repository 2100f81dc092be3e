"""What changed in the data between two editions of a table.

Two editions also differ when the user edits the examples or the site is redesigned. So each difference is
checked against the pages, by reading the old page with the new extractors.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, Protocol

from grazer.fill.history.editions import Circumstances, SeenCell, SeenRow
from grazer.fill.history.wording import all_text, readings, says_the_same, stands_in, tells_of
from grazer.link.names import name_key
from grazer.records import Capture, Page
from grazer.values.copies import copy_key, is_address


@dataclass(frozen=True, slots=True)
class Change:
    table: str
    change: Literal["new", "gone", "changed"]
    entity: str
    attribute: str
    """Empty for a new or a gone row, whose values are summed up in `new` or `old`."""
    old: str
    new: str
    old_date: str = ""
    """When the old page was fetched."""
    new_date: str = ""
    """When the new page was fetched, or the old one was found gone."""
    old_url: str = ""
    new_url: str = ""
    old_capture: str = ""
    new_capture: str = ""


class PastPages(Protocol):
    """The pages as they were at the time of one edition."""

    def capture(self, id: str) -> Capture: ...

    def page(self, id: str) -> Page: ...

    def capture_at(self, url: str) -> Capture | None:
        """None if the address had no page then."""

    def pages_naming(self, site: str, names: Sequence[str]) -> Iterable[tuple[Page, Iterable[str]]]:
        """Each page of the site in whose text or title some of the names occur, with those."""


@dataclass(frozen=True, slots=True)
class Edition:
    date: str
    rows: Sequence[SeenRow]
    circumstances: Circumstances
    archive: PastPages


_Pair = tuple[SeenRow, SeenRow]


def changes_between(table: str, old: Edition, new: Edition) -> list[Change]:
    """New rows, gone rows, then changed cells, each by name."""
    pairs, gone, added = _paired(*(sorted(each.rows, key=lambda row: row.name) for each in (old, new)))
    comparison = _Comparison(table, old, new)
    return [*comparison.new_rows(added), *comparison.gone_rows(gone), *comparison.changed_cells(pairs)]


class _Comparison:
    def __init__(self, table: str, old: Edition, new: Edition) -> None:
        self._table, self._old, self._new = table, old, new
        self._reread = lru_cache(maxsize=None)(self._read_anew)

    def new_rows(self, rows: Sequence[SeenRow]) -> Iterator[Change]:
        known = {name_key(row.name) for row in self._old.rows}
        for row in self._absent(rows, self._new, self._old):
            now = self._new.archive.capture(row.capture_id)
            then = self._old.archive.capture_at(now.url)
            records = self._reread(then.id).get(_page_name(row), ()) if then else ()
            # Another record of the name may have been there before.
            was_there = any(
                name_key(row.name) not in known or set(_texts(row)) <= {*e.values()} for e in records
            )
            if not (was_there or (then and then.id == now.id)):
                yield self._change("new", row.name, "", "", _summary(row), then, now)

    def gone_rows(self, rows: Sequence[SeenRow]) -> Iterator[Change]:
        for row in self._absent(rows, self._old, self._new):
            then = self._old.archive.capture(row.capture_id)
            now = self._new.archive.capture_at(then.url)
            if not (now and now.id == then.id):
                yield self._change("gone", row.name, "", _summary(row), "", then, now)

    def changed_cells(self, pairs: Sequence[_Pair]) -> Iterator[Change]:
        columns = _same_columns(pairs)
        steady = {header for header, earlier in columns.items() if _is_steady(pairs, earlier, header)}
        places = {header: {_decimals(row.cells.get(header)) for _, row in pairs} for header in columns}
        for before, after in pairs:
            for header, earlier in columns.items():
                old, new = before.cells.get(earlier), after.cells.get(header)
                # While the column still has numbers like 1.1, one that becomes 1.10 was not just padded.
                decimals = _decimals(old)
                is_renumbered = 0 < decimals < _decimals(new) and decimals in places[header]
                if not (is_renumbered or _differ(old, new)):
                    continue
                then = self._source(old, new, self._old, self._new) or self._old.archive.capture(
                    before.capture_id
                )
                now = self._source(new, old, self._new, self._old) or self._new.archive.capture(
                    after.capture_id
                )
                if then.id != now.id and self._is_real(header, old, new, then, now, header in steady):
                    values = old.value if old else "", new.value if new else ""
                    yield self._change("changed", after.name, header, *values, then, now)

    def _is_real(
        self,
        header: str,
        old: SeenCell | None,
        new: SeenCell | None,
        then: Capture,
        now: Capture,
        is_steady: bool,
    ) -> bool:
        """Whether the pages differ in this value, and not only the rules that read them."""
        old_text, new_text = old.text if old else "", new.text if new else ""
        is_same_rule = self._are_same_rules(now.site)
        if then.url != now.url and self._are_untouched(then, now):
            return False
        if is_same_rule and old and new:
            return True
        name = copy_key(next(cell.record for cell in (old, new) if cell))
        reread = [values.get(header, "") for values in self._reread(then.id).get(name, ())]
        if any(says_the_same(text, new_text) for text in reread):
            return False
        is_comparable = any(says_the_same(text, old_text) for text in reread)
        if is_comparable and old and new:
            return True
        # The rules cannot be compared, or one of them found nothing: the pages' own text decides.
        came = bool(new) and not stands_in(new_text, all_text(self._old.archive.page(then.id)))
        went = bool(old) and not stands_in(old_text, all_text(self._new.archive.page(now.id)))
        if not (old and new) and is_address(old_text or new_text):  # It is in no page's text.
            return is_same_rule and is_comparable
        return (came or went) and (is_steady or (is_comparable and not self._new.circumstances.notes))

    def _are_same_rules(self, site: str) -> bool:
        old, new = (each.circumstances.extractors.get(site) for each in (self._old, self._new))
        return bool(old) and old == new

    def _are_untouched(self, then: Capture, now: Capture) -> bool:
        """Whether both pages were there both times, so that only another one won the vote."""
        later, earlier = self._new.archive.capture_at(then.url), self._old.archive.capture_at(now.url)
        return bool(later and earlier and (later.id, earlier.id) == (then.id, now.id))

    @staticmethod
    def _source(
        cell: SeenCell | None, other: SeenCell | None, own: Edition, others: Edition
    ) -> Capture | None:
        """The cell's page. For an empty cell, the version of the page that the other cell is from."""
        if cell:
            return own.archive.capture(cell.capture_id)
        return own.archive.capture_at(others.archive.capture(other.capture_id).url) if other else None

    def _absent(self, rows: Sequence[SeenRow], own: Edition, other: Edition) -> list[SeenRow]:
        """Of the rows that the other edition lacks, those that it asked for and that its pages lack too."""
        if (asked := other.circumstances.asked) is not None:
            wanted = set(map(name_key, asked))
            rows = [row for row in rows if name_key(row.name) in wanted]
        read = {other.archive.capture(id).site for id in {row.capture_id for row in other.rows}}
        namesakes = {name_key(row.name) for row in other.rows}
        if 2 * len(rows) > len(own.rows):  # Other rules may have read other things altogether.
            read = set(filter(self._are_same_rules, read))
        unread = set()
        by_site: dict[str, dict[str, SeenRow]] = defaultdict(dict)
        for row in rows:
            capture = own.archive.capture(row.capture_id)
            if name_key(row.name) in namesakes:
                continue
            if capture.site not in read:
                by_site[capture.site][row.name] = row
            if (counterpart := other.archive.capture_at(capture.url)) and self._is_unread(
                row, own.archive.page(capture.id), other.archive.page(counterpart.id), is_old=own is self._old
            ):
                unread.add(row.name)
        for site, named in by_site.items():
            for page, names in other.archive.pages_naming(site, list(named)):
                text = all_text(page) if names else ""
                unread |= {name for name in names if tells_of(page.url, text, name, _texts(named[name]))}
        return [row for row in rows if row.name not in unread]

    def _is_unread(self, row: SeenRow, page: Page, version: Page, *, is_old: bool) -> bool:
        """Whether another version of the row's page has it too, though it was not read there."""
        is_own = is_address(row.name) or all(stands_in(row.name, each.title) for each in (page, version))
        is_redesigned = not self._are_same_rules(page.site) and (
            self._new.circumstances.notes or not self._reread((page if is_old else version).capture_id)
        )
        if is_redesigned and re.search(rf"{re.escape(row.name)}(?!\w)", version.text):
            return True
        return bool(is_own or is_redesigned) and tells_of(
            version.url, all_text(version), row.name, _texts(row)
        )

    def _read_anew(self, capture_id: str) -> dict[str, list[dict[str, str]]]:
        page = self._old.archive.page(capture_id)
        found = readings(self._new.circumstances.extractors.get(page.site, ()), page)
        return {name: [values for values, _ in own] for name, own in found.items()}

    def _change(
        self,
        change: Literal["new", "gone", "changed"],
        entity: str,
        attribute: str,
        old: str,
        new: str,
        then: Capture | None,
        now: Capture | None,
    ) -> Change:
        dates = then.fetched if then else self._old.date, now.fetched if now else self._new.date
        urls = then.url if then else "", now.url if now else ""
        ids = then.id if then else "", now.id if now else ""
        return Change(self._table, change, entity, attribute, old, new, *dates, *urls, *ids)


def _paired(
    old: Sequence[SeenRow], new: Sequence[SeenRow]
) -> tuple[list[_Pair], list[SeenRow], list[SeenRow]]:
    """The rows that are in both, those only in the old, and those only in the new."""
    olds = _by_name(old)
    pairs = [pair for key, afters in _by_name(new).items() for pair in _best_pairs(olds[key], afters)]
    taken = {id(row) for pair in pairs for row in pair}
    return pairs, [row for row in old if id(row) not in taken], [row for row in new if id(row) not in taken]


def _by_name(rows: Sequence[SeenRow]) -> dict[str, list[SeenRow]]:
    named = defaultdict(list)
    for row in rows:
        named[name_key(row.name)].append(row)
    return named


def _best_pairs(befores: Sequence[SeenRow], afters: Sequence[SeenRow]) -> Iterator[_Pair]:
    """Namesakes pair up by their values. Those that share none are different things."""
    if len(befores) == len(afters) == 1:
        yield befores[0], afters[0]
        return
    having = defaultdict(list)
    for at, row in enumerate(befores):
        for text in {row.name, *_texts(row)}:
            having[text].append(at)
    shared = Counter(
        (i, j) for j, row in enumerate(afters) for text in {row.name, *_texts(row)} for i in having[text]
    )
    free_befores, free_afters = dict(enumerate(befores)), dict(enumerate(afters))
    for (i, j), count in shared.most_common():
        if i in free_befores and j in free_afters and (count > 1 or not afters[j].cells):
            yield free_befores.pop(i), free_afters.pop(j)


def _same_columns(pairs: Sequence[_Pair]) -> dict[str, str]:
    """The old header of each column. `extract` may name a column anew."""
    olds = {header for before, _ in pairs for header in before.cells}
    news = dict.fromkeys(header for _, after in pairs for header in after.cells)
    columns = {header: header for header in news if header in olds}
    for header in (each for each in news if each not in columns):
        unused = sorted(olds - news.keys() - set(columns.values()))
        if earlier := next((each for each in unused if _is_steady(pairs, each, header)), None):
            columns[header] = earlier
    cells = (cell for pair in pairs for row in pair for cell in row.cells.items())
    ruled = dict.fromkeys(header for header, cell in cells if cell.rule)
    return columns | {header: header for header in ruled if header not in {*columns, *columns.values()}}


def _is_steady(pairs: Sequence[_Pair], earlier: str, header: str) -> bool:
    """Whether at least half of the column's cells are as they were."""
    cells = [(before.cells.get(earlier), after.cells.get(header)) for before, after in pairs]
    verdicts = [bool(old and new) and not _differ(old, new) for old, new in cells if old or new]
    return 2 * sum(verdicts) >= len(verdicts)


def _differ(old: SeenCell | None, new: SeenCell | None) -> bool:
    """A doubtful value is compared with nothing."""
    if not (old and new):
        return bool((cell := old or new) and cell.is_sure)
    if old.text == new.text or old.value == new.value or not (old.is_sure and new.is_sure):
        return False
    return not says_the_same(old.text, new.text)


def _decimals(cell: SeenCell | None) -> int:
    """The digits after the point of a cell that is surely a bare number."""
    number = re.fullmatch(r"\d+\.(\d+)", cell.value) if cell and cell.is_sure else None
    return len(number[1]) if number else 0


def _page_name(row: SeenRow) -> str:
    return copy_key(next((cell.record for cell in row.cells.values()), row.name))


def _texts(row: SeenRow) -> list[str]:
    return [cell.text for cell in row.cells.values()]


def _summary(row: SeenRow) -> str:
    return " | ".join(f"{header}: {cell.value}" for header, cell in row.cells.items() if cell.is_sure)
