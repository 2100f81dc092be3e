"""The kinds of record on a site, each with its named fields and the extractors that read them."""

import heapq
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count, takewhile
from typing import NamedTuple

from grazer.extract.from_templates.columns import NAME, FoundField, columns_of, name_of
from grazer.extract.from_templates.data import learn_data
from grazer.extract.from_templates.findings import TEMPLATE
from grazer.extract.from_templates.grouping import Part, group_pages
from grazer.extract.from_templates.lists import MIN_MEMBERS, RecordSet, like_siblings, selected
from grazer.extract.from_templates.ranking import Signs, log_odds
from grazer.extract.from_templates.record_signs import SiteText, fills_its_pages
from grazer.extract.from_templates.site import MIN_OWN_FIELDS, SAMPLE_PAGES, distinct, sample_of
from grazer.extract.from_templates.sources import TriedField, TriedLayout, try_layout
from grazer.extract.from_templates.tables import headed_tables
from grazer.extract.interpreter import read, regions
from grazer.extract.language import Extractor, FieldRule
from grazer.extract.selectors.axes import SelectorError
from grazer.extract.tree import Tree
from grazer.records import Page
from grazer.text.digests import digest
from grazer.values.copies import copy_key

# So few pages may share only the site's frame, so each is searched alone too. So are as many of those that
# are like no other.
FEW_PAGES = 6
# A list that has less of what its pages say is not weighed.
MIN_SHARE = 0.03
# So many of the likeliest sets of records are read, of which no two overlap.
MAX_LAYOUTS = 10
# Two layouts are of one kind if this share of the smaller one's records, or of their fields, is the same.
MIN_SHARED = 0.5

LINK = "Link"


@dataclass(frozen=True, slots=True)
class RecordKind:
    """One sort of thing that a site describes, on pages of their own, in lists, or both."""

    fields: Sequence[FoundField]
    """The name, then the most useful first."""
    extractors: Sequence[Extractor]
    """Their fields have the names in `fields`. Those for whole pages come first."""
    cores: Sequence[frozenset[Part]]
    """For each extractor, what tells its pages from others of the same address pattern."""
    others: Sequence[frozenset[Part]]
    """The same for the site's other templates."""


class Proposal(NamedTuple):
    """What may be a site's records."""

    records: RecordSet
    core: frozenset[Part]
    """Of their template; empty for a page like no other."""
    pages: str
    """A pattern for the addresses of the pages that they are on."""
    signs: Signs


@dataclass(frozen=True, slots=True, eq=False)
class _Source:
    proposal: Proposal
    layout: TriedLayout
    columns: dict[TriedField, FoundField]
    sampled: dict[str, int]
    """The number of each record of the layout's sample, by its name and by its link."""
    known: set[str]
    """The names and links of all its records."""


def find_kinds(pages: Sequence[Page]) -> list[RecordKind]:
    """The kinds of record on these pages of one site, the main one first. A sample of them is looked at."""
    proposals = sorted(propose(pages), key=lambda each: -log_odds("records", each.signs))
    kinds: list[list[_Source]] = []
    taken: set[tuple[Tree, int]] = set()
    for proposal in proposals:
        found = proposal.records
        covered = {
            (tree, at)
            for tree, _, first, last in found.members
            for at in range(first, last)
            if not found.is_pages
        }
        if 2 * len(covered & taken) > len(covered) or not (source := _source(proposal)):
            continue
        taken |= covered
        kind = next((kind for kind in kinds if any(_is_same_kind(source, other) for other in kind)), None)
        if kind is None:
            kinds.append([source])
        elif not any(
            set(found.trees) & set(other.proposal.records.trees)
            and (found.is_pages or not other.layout.records)
            for other in kind
        ):
            kind.append(source)  # Unless one lists "related items" on the other's pages.
        if sum(map(len, kinds)) >= MAX_LAYOUTS:
            break
    cores = list(dict.fromkeys(each.core for each in proposals if each.core))
    return [_kind(kind, cores) for kind in kinds]


def worth_a_look(urls: Iterable[str]) -> set[str]:
    """The pages that `find_kinds` may look at: a sample, and those with short addresses, as an index has."""
    by_digest = sorted(urls, key=digest)
    return {
        *by_digest[:SAMPLE_PAGES],
        *heapq.nsmallest(FEW_PAGES, by_digest, key=lambda url: (len(url), url)),
    }


def propose(pages: Sequence[Page]) -> Iterator[Proposal]:
    """The pages of each template, and every list, table and type of structured data on them."""
    indexes = heapq.nsmallest(FEW_PAGES, pages, key=lambda page: (len(page.url), page.url))
    sample = distinct([*sample_of(pages), *indexes])
    trees = {page.url: Tree(page) for page in sample}
    site = SiteText(list(trees.values()))
    groups = group_pages(sample)
    cores = {page.url: core for core, group in groups for page in group}
    many = {page.url for _, group in groups if len(group) > FEW_PAGES for page in group}
    alone = heapq.nlargest(
        2 * FEW_PAGES, (page for page in sample if page.url not in many), key=lambda page: len(page.text)
    )
    for group in (*(group for _, group in groups), *([page] for page in alone)):
        core = cores.get(group[0].url, frozenset())
        is_singled_out = bool(core) and len(group) == 1
        pattern = _address(group[0]) if is_singled_out else _pattern_of(group)
        with suppress(SelectorError):  # Markup so tangled that a selector gives up costs only its template.
            own = [trees[page.url] for page in group]
            lists = {found: site.signs(found) for found in _lists(own, site)}
            for found, signs in lists.items():
                yield Proposal(found, core, pattern, signs | {"singled out": is_singled_out})
            if len(own) > 1:
                listed = max(map(fills_its_pages, lists.values()), default=0)
                yield Proposal(
                    found := selected(None, own),
                    core,
                    pattern,
                    site.signs(found) | {"pages of a list": listed},
                )


def _lists(trees: Sequence[Tree], site: SiteText) -> Iterator[RecordSet]:
    rules = Counter(table.records for tree in trees for table in headed_tables(tree))
    rules.update(each.records for each in learn_data([tree.page for tree in trees])[1] if each.records)
    given = (selected(rule, trees) for rule, _ in rules.most_common(MAX_LAYOUTS))
    yield from (each for each in given if len(each.members) >= MIN_MEMBERS)
    yield from (each for each in like_siblings(trees) if site.share(each) >= MIN_SHARE)


def _source(proposal: Proposal) -> _Source | None:
    """None if its records have no name."""
    found = proposal.records
    with suppress(SelectorError):
        layout = try_layout(found.rule(), found.trees, is_flat=found.is_flat)
        if name := name_of(layout):
            columns = columns_of(layout, name)
            keys = [name, *[field for field, column in columns.items() if column.name == LINK][:1]]
            sampled = {copy_key(text): at for field in keys for at, text in field.texts.items()}
            every = [each for tree in found.trees for each in regions(layout.records, tree)]
            known = {
                copy_key(value.text)
                for field in keys
                for each in every
                for value in read(field.finding.rule, each)
            }
            return _Source(proposal, layout, columns, sampled, known | sampled.keys())
    return None


def _is_same_kind(one: _Source, other: _Source) -> bool:
    """Whether they have the same things, or the same fields."""
    for ours, theirs in ((one, other), (other, one)):
        shared = {at for key, at in ours.sampled.items() if key in theirs.known}
        if len(shared) >= max(2, MIN_SHARED * len(ours.layout.sample)):
            return True
    if (one.layout.records is None) != (other.layout.records is None):
        return False
    fields = [
        {
            field.finding.key: field.finding.role
            for field, column in each.columns.items()
            if column.filled >= MIN_SHARED and column.role in ("label", "place", "look", "data")
        }
        for each in (one, other)
    ]
    labels = [{key for key, role in each.items() if role == "label"} for each in fields]
    return len(labels[0] & labels[1]) >= max(MIN_OWN_FIELDS, MIN_SHARED * min(map(len, labels))) or len(
        fields[0].keys() & fields[1].keys()
    ) > max(1, MIN_SHARED * max(map(len, fields)))


def _kind(sources: Sequence[_Source], cores: Sequence[frozenset[Part]]) -> RecordKind:
    """The first of the `sources` is the main one, whose columns the others join."""
    columns: dict[str, FoundField] = {}
    headers: dict[_Source, dict[TriedField, str]] = {}
    for source in sources:
        own: dict[TriedField, str] = {}
        share = min(1, len(source.known) / len(sources[0].known))
        for field, column in sorted(source.columns.items(), key=lambda pair: -pair[1].worth):
            header = _known_header(source, field, headers) if own else NAME
            if header is None or header in own.values():
                taken = {each.casefold() for each in columns}
                header = next(each for each in _numbered(column.name) if each.casefold() not in taken)
            own[field] = header
            columns.setdefault(header, replace(column, name=header, worth=column.worth * share))
        headers[source] = own
    ordered = sorted(sources, key=lambda source: source.layout.records is not None)
    used = [source.proposal.core for source in ordered]
    return RecordKind(
        sorted(columns.values(), key=lambda column: (column.name != NAME, -column.worth)),
        [_extractor(source, headers[source]) for source in ordered],
        used,
        [core for core in cores if core not in used],
    )


def _known_header(
    source: _Source, field: TriedField, headers: dict[_Source, dict[TriedField, str]]
) -> str | None:
    """The one that an earlier layout gave to a field of the same rule, label or values."""
    column = source.columns[field]
    for other, known in headers.items():
        shared = {
            (other.sampled[key], copy_key(field.texts[at]))
            for key, at in source.sampled.items()
            if key in other.sampled and at in field.texts
        }
        for theirs, header in known.items():
            is_called_so = other.columns[theirs].name == column.name and (
                column.role == "label" or header == LINK
            )
            agreeing = sum(copy_key(theirs.texts.get(at, "")) == value for at, value in shared)
            if (
                is_called_so
                or theirs.finding.key == field.finding.key
                or agreeing > max(1, MIN_SHARED * len(shared))
            ):
                return header
    return None


def _extractor(source: _Source, headers: dict[TriedField, str]) -> Extractor:
    """Where the name is a part that a record lacks, the whole stands in for it, so that no record is lost."""
    fields = {
        header: tuple(
            FieldRule(each.finding.rule, by=TEMPLATE)
            for each in (field, header == NAME and field.whole)
            if each
        )
        for field, header in headers.items()
    }
    is_labelled = any(field.finding.rule.dialect == "label" for field in headers)
    return Extractor(
        source.proposal.pages,
        fields,
        source.layout.records,
        pairs=source.layout.pairs if is_labelled else None,
    )


def _address(page: Page) -> str:
    return page.url.partition("://")[2] or page.url


def _pattern_of(pages: Sequence[Page]) -> str:
    """The folder that the pages share. A single page may be the first of several."""
    folders = [_address(page).split("/")[:-1] for page in pages]
    shared = takewhile(lambda steps: len(set(steps)) == 1, zip(*folders, strict=False))
    return "".join(f"{steps[0]}/" for steps in shared) + "*"


def _numbered(name: str) -> Iterator[str]:
    yield name
    yield from (f"{name} {number}" for number in count(2))
