"""Learns a table's extractors for one site from the table's given cells.

The examples are found on the pages, the rules that give them are listed, and the records without examples
choose among those rules.
"""

import dataclasses
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence, Set
from contextlib import suppress

from msgspec.structs import replace

from grazer.extract.from_examples.candidates import Given, RuleReader, inside, text_of
from grazer.extract.from_examples.fields import Field, learn_field
from grazer.extract.from_examples.lesson import Example, Lesson
from grazer.extract.from_examples.lists import records_rule
from grazer.extract.from_examples.sightings import Finder
from grazer.extract.from_examples.views import View, views_of
from grazer.extract.interpreter import Region, is_for, read, regions
from grazer.extract.language import URL, Extractor, FieldRule, Rule
from grazer.extract.selectors.axes import SelectorError
from grazer.extract.tree import Tree
from grazer.records import Page
from grazer.values.copies import copy_key

# Raise this with any change to what is learned, so that stored extractors are made again.
VERSION = 9

# The records that choose among the rules, and the examples that test them.
MAX_SAMPLE = 120
MAX_GIVEN = 30
# Rules are learned again if the selector of the records finds this share of them beyond those of the sample.
UNSEEN_SHARE = 0.1


def learn_extractors(lesson: Lesson, pages: Sequence[Page]) -> list[Extractor]:
    """One for each view of the examples' things that gives a column. The pages are of one site."""
    finders = {tree: Finder(tree) for tree in map(Tree, pages)}
    names = set(map(copy_key, lesson.names))
    extractors: list[Extractor] = []
    read_already: set[tuple[bool, int, str]] = set()
    homes: set[tuple[int, Tree]] = set()
    subjects: dict[Tree, str] = {}
    for view in views_of(lesson, list(finders.values()), names, subjects.get):
        places = {(id(example), given.region.tree) for example, given in view.examples}
        cells = [
            ((view.is_listed, id(example), column), given.region, finders[given.region.tree].sightings(cell))
            for example, given in view.examples
            for column, cell in example.cells.items()
        ]
        shown = {cell for cell, region, sightings in cells if inside(region, sightings)}
        learned = {column for extractor in extractors for column in extractor.fields}
        if places <= homes:
            continue
        if 2 * len(shown - read_already) > len(view.examples):
            wanted = lesson
        elif view.is_listed and any(sightings and cell[2] not in learned for cell, _, sightings in cells):
            # A list that adds no cell is a menu or an index, but its headings may be a column.
            wanted = replace(lesson, columns=tuple(each for each in lesson.columns if each not in learned))
        else:
            continue
        extractor = _extractor(wanted, view, finders, names)
        if extractor and (wider := _widened(view, extractor, finders)):
            extractor = _extractor(wanted, wider, finders, names) or extractor
        if extractor:
            extractors.append(extractor)
            read_already |= {each for each in shown if each[2] in extractor.fields}
            if not view.is_listed:
                homes |= places
                rule = extractor.fields[lesson.key][0].rule
                named = ((each.tree, text_of(tuple(read(rule, each)))) for each in view.records)
                subjects |= {tree: name for tree, name in named if name}
    return extractors


def _extractor(lesson: Lesson, view: View, finders: dict[Tree, Finder], names: Set[str]) -> Extractor | None:
    if not (key := learn_name(lesson, view, names)):
        return None
    columns = columns_in(lesson, view, key[0].rule, finders, names)
    fields = {lesson.key: key} | {each.header: layouts for each in columns if (layouts := learn_field(each))}
    return assembled(lesson, view, fields, list(finders), names)


def _widened(view: View, extractor: Extractor, trees: Iterable[Tree]) -> View | None:
    """With all the records that the extractor reads, if many had no say in the choice of its rules."""
    if not view.is_listed:
        return None
    name, found = next(iter(extractor.fields.values()))[0].rule, {}
    with suppress(SelectorError):
        named = (
            each
            for tree in trees
            if is_for(extractor, tree.page.url)
            for each in regions(extractor.records, tree)
        )
        found = {each[:2]: each for each in named if read(name, each)}
    if len(found.keys() - {each[:2] for each in view.records}) <= UNSEEN_SHARE * len(found):
        return None
    examples = [
        (each, dataclasses.replace(own, region=found.get(own.region[:2], own.region)))
        for each, own in view.examples
    ]
    return View(examples, list(found.values()))


def assembled(
    lesson: Lesson,
    view: View,
    fields: dict[str, tuple[FieldRule, ...]],
    trees: Sequence[Tree],
    names: Set[str],
) -> Extractor | None:
    """With its pages and its records. None if it has only a name, or no selector finds the records."""
    if len(fields) == 1:
        return None
    records = records_rule(view, fields, trees, names) if view.is_listed else None
    if view.is_listed and not records:
        return None
    return Extractor(_pattern([region.tree.page for region in view.records]), fields, records, lesson.table)


def name_field(lesson: Lesson, view: View, names: Set[str]) -> Field:
    given = [given for _, given in view.examples]
    return Field(
        lesson.key, given, _spread(view.records, {each.region for each in given}), RuleReader(), names
    )


def columns_in(
    lesson: Lesson, view: View, name: Rule, finders: dict[Tree, Finder], names: Set[str]
) -> Iterator[Field]:
    """Each column with its examples in this view, which the rule for names finds more of."""
    keys = {region: key for region in view.records if (key := copy_key(text_of(tuple(read(name, region)))))}
    counts = Counter(keys.values())
    by_key = {key: region for region, key in keys.items() if counts[key] == 1}
    placed = {id(example): given.region for example, given in view.examples if read(name, given.region)}
    located = [
        (each, region) for each in lesson.examples if (region := placed.get(id(each)) or _own(each, by_key))
    ]
    of_rows = [region for region, key in keys.items() if key in names]
    # Where the table names many of the records, those are surely of its kind.
    records = of_rows if 2 * len(of_rows) >= len(keys) or len(of_rows) >= MAX_SAMPLE / 4 else list(keys)
    reader = RuleReader()
    for column in lesson.columns:
        given = [
            Given(example.cells[column], region, finders[region.tree], others=_beside(example, column))
            for example, region in located
            if column in example.cells
        ][:MAX_GIVEN]
        blanks = [
            region
            for example, region in located[:MAX_GIVEN]
            if column not in example.cells and 2 * len(example.cells) >= len(lesson.columns)
        ]
        yield Field(column, given, _spread(records, {each.region for each in given}), reader, blanks=blanks)


def learn_name(lesson: Lesson, view: View, names: Set[str]) -> tuple[FieldRule, ...]:
    if lesson.by_address and not view.is_listed:
        return (FieldRule(Rule(read=URL), by="examples"),)
    return learn_field(name_field(lesson, view, names))


def _beside(example: Example, column: str) -> tuple[str, ...]:
    return tuple(cell for other, cell in example.cells.items() if other != column)


def _own(example: Example, by_key: dict[str, Region]) -> Region | None:
    return next((by_key[key] for key in map(copy_key, example.names) if key in by_key), None)


def _spread(records: Sequence[Region], examples: Set[Region]) -> list[Region]:
    others = [region for region in records if region not in examples]
    return (
        others
        if len(others) <= MAX_SAMPLE
        else [others[at * len(others) // MAX_SAMPLE] for at in range(MAX_SAMPLE)]
    )


def _pattern(pages: Sequence[Page]) -> str:
    """No narrower than the first folder, since the site has pages that were not looked at."""
    places = [(page.url.partition("://")[2] or page.url).split("/", 2) for page in pages]
    hosts, folders = ({place[at] if len(place) > at + 1 else "" for place in places} for at in (0, 1))
    if len(hosts) > 1 or "" in hosts:
        return f"*{pages[0].site}*" if all(pages[0].site in place[0] for place in places) else "*"
    return "/".join([*hosts, *(folders if len(folders) == 1 and "" not in folders else ()), "*"])
