"""Compares what two versions of a page say."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache

from grazer.extract.interpreter import is_for, run
from grazer.extract.language import Extractor
from grazer.extract.records import MAX_LABEL_LENGTH
from grazer.extract.selectors.axes import SelectorError
from grazer.extract.tree import Tree
from grazer.pages.links import resolve
from grazer.records import Block, Page
from grazer.values import Value, parse
from grazer.values.copies import blanked, copy_key, is_address, is_copy

_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")


def says_the_same(one: str, other: str) -> bool:
    """Whether two texts differ only in spacing, case, separators, or the notation of an amount or a date."""
    return is_copy(one, other) or not _meanings(parse(one)).isdisjoint(_meanings(parse(other)))


def stands_in(value: str, text: str) -> bool:
    """Whether the text has the value, and not only as a part of a longer word or number."""
    plain, within = _plain(value), _plain(text)
    edges = r"(?<![0-9a-z])(?<!\d\.){}(?![0-9a-z])(?!\.\d)"
    return bool(plain) and plain in within and bool(re.search(edges.format(re.escape(plain)), within))


def amounts_beside(value: str, text: str) -> list[str]:
    """The other amounts in the value's unit that stand within a label's length of it."""
    if (at := text.find(value)) < 0 or not parse(value).unit:
        return []
    form = _NUMBER.sub(lambda _: _NUMBER.pattern, re.escape(_NUMBER.sub("0", value)))
    found = (
        each for each in re.finditer(form, text) if abs(each.start() - at) <= len(value) + MAX_LABEL_LENGTH
    )
    return [each[0] for each in found if each[0] != value]


def all_text(page: Page) -> str:
    """The page's address, title, text, scripts and links, to look for values in."""
    scripts = (source for _, source in page.scripts)
    hrefs = {href for node in page.nodes if node.attributes and (href := node.attributes.get("href"))}
    links = (resolve(page.base, href) or "" for href in hrefs)
    return "\n".join([page.url, page.title, _both_ways(page.text, page.blocks), *scripts, *links])


def tells_of(url: str, text: str, name: str, values: Iterable[str]) -> bool:
    """Whether a page has the name or is at that address, and has at least half of the values."""
    if not (is_copy(name, url) or stands_in(name, text)):
        return False
    found = [stands_in(value, text) for value in values if not is_address(value)]
    return 2 * sum(found) >= len(found)


def readings(extractors: Sequence[Extractor], page: Page) -> dict[str, list[tuple[dict[str, str], str]]]:
    """By the `copy_key` of its name, each record's values and all of its text."""
    found = defaultdict(list)
    tree = Tree(page)
    for extractor in extractors:
        if is_for(extractor, page.url):
            with suppress(SelectorError):
                for region, fields in run(extractor, tree):
                    values = {column: cutting.text for column, cutting in fields.items()}
                    first, last = tree.block_range(region.node)
                    # What follows the record's element belongs to it too.
                    last = max(last, tree.block_range(region.limit)[0]) if region.limit else last
                    text = _both_ways(tree.text, tree.blocks[first:last])
                    found[copy_key(next(iter(values.values())))].append(
                        (values, "\n".join([text, *values.values()]))
                    )
    return found


def record_texts(extractors: Sequence[Extractor], page: Page) -> dict[str, str]:
    """By the `copy_key` of their name, the text of the records; empty for any other name."""
    found = readings(extractors, page)
    return defaultdict(str, {name: "\n".join(text for _, text in own) for name, own in found.items()})


def _both_ways(text: str, blocks: Sequence[Block]) -> str:
    """The blocks as they run on, and each on its own, since two badges side by side read as one word."""
    run_on = text[blocks[0].start : blocks[-1].end] if blocks else ""
    return "\n".join([run_on, *(text[block.start : block.end] for block in blocks)])


@lru_cache(maxsize=512)
def _plain(text: str) -> str:
    return " ".join(blanked(text).split())


def _meanings(value: Value) -> set[tuple[object, ...]]:
    return {
        (each.number, each.high, each.unit, each.date, each.until, each.qualifier)
        for each in value.readings or (value,)
        if each.number is not None or each.date
    }
