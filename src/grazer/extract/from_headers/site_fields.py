"""Gathers the spots of a site's records into fields: those under one label, or at one place."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from statistics import fmean

from grazer.extract.from_headers.kinds import kind_of
from grazer.extract.from_headers.spots import Spot, spots_in
from grazer.extract.interpreter import Region
from grazer.extract.tree import ROOT, Tree
from grazer.records import Mark
from grazer.text.wording import words
from grazer.values import parse
from grazer.values.copies import copy_key
from grazer.values.units import unit_named

# Further on, the spots of one place are the items of a menu or of a list of other things.
MAX_RANK = 6
TELLING_VALUES = 4

_REMARK = re.compile(r"(?<=.) \([^()]*\)$")
_AMOUNT = re.compile(r"\D{0,4}(\d[\d., ']*?)(?:[.,]0+)?\D{0,4}")


@dataclass(eq=False)
class SiteField:
    spots: dict[int, Spot]
    """By the position of the record that has each."""
    rank: int
    """How many spots of the same label or place come before it in a record."""
    peers: int = 1
    """How many there are in all."""
    distance: float | None = None
    """The runs of text from the record's name to it, negative before the name. None if it is not shown."""
    is_heading: bool = False
    """Whether it is the whole heading of records that are known by their addresses."""
    in_title: float = 0
    """For those, the share of the page's title that it is."""
    types: frozenset[frozenset[str]] = frozenset()
    """The words for what the page's data says that it is about, such as "Product"."""

    @cached_property
    def first(self) -> Spot:
        return next(iter(self.spots.values()))

    @cached_property
    def texts(self) -> list[str]:
        return list(dict.fromkeys(spot.text for spot in self.spots.values()))[:TELLING_VALUES]

    @cached_property
    def kinds(self) -> list[str]:
        return [kind_of(text) for text in self.texts]

    @cached_property
    def label(self) -> str:
        return self._usual([spot.label for spot in self.spots.values()])

    @cached_property
    def is_labelled(self) -> bool:
        """Words that stay before a value that changes are a label, however they are set."""
        return bool(self.label) and (self.first.is_marked or len(self.texts) > 1)

    @property
    def is_shown(self) -> bool:
        return self.first.origin in ("element", "part")

    @cached_property
    def after(self) -> str:
        return self._usual([spot.after for spot in self.spots.values()])

    @property
    def nearness(self) -> float:
        """1 beside the name, and a half some ten runs of text on."""
        return 0 if self.distance is None else 10 / (10 + max(self.distance, -2 * self.distance))

    @staticmethod
    def _usual(texts: Sequence[str]) -> str:
        """What differs from record to record is another value, and no label."""
        text = max(texts, key=texts.count)
        return text if 2 * texts.count(text) > len(texts) else ""


def fields_in(records: Sequence[Region], names: Mapping[Region, str]) -> list[SiteField]:
    """The records are of one site. `names` has the name of each, unless it is known by its address."""
    spots = [sorted(spots_in(each), key=lambda spot: (spot.block, spot.sighting.node)) for each in records]
    recurring = Counter(label for own in spots for label in {spot.label for spot in own})
    fields: dict[tuple[object, int], SiteField] = {}
    for at, own in enumerate(spots):
        alike: dict[object, list[Spot]] = defaultdict(list)
        for spot in own:
            is_shown = spot.origin in ("element", "part") or spot.sighting.read in ("href", "src")
            if is_shown and spot.label and (spot.is_marked or recurring[spot.label] > 1):
                alike[spot.label, spot.origin, spot.sighting.read].append(spot)
            if not (is_shown and spot.label and spot.is_marked) or 2 * recurring[spot.label] < len(records):
                alike[spot.path].append(spot)
        for key, same in alike.items():
            for rank, spot in enumerate(same[:MAX_RANK]):
                field = fields.setdefault((key, rank), SiteField({}, rank, len(same)))
                field.spots[at] = spot
    anchors = [_name_block(each, names.get(each, "")) for each in records]
    types = [frozenset(map(words, {datum.type for datum in each.tree.page.data} - {""})) for each in records]
    distinct = {}
    for field in fields.values():
        if field.first.block >= 0:
            distances = sorted(spot.block - anchors[at] for at, spot in field.spots.items())
            field.distance = distances[len(distances) // 2]
        at, spot = next(iter(field.spots.items()))
        if not names.get(records[at]):
            tree = records[at].tree
            field.is_heading = _is_heading(tree, spot, ("h1",) if field.distance else ("h1", "h2"))
            field.in_title = fmean(
                _share_of_title(records[at].tree.page.title, spot.text) for at, spot in field.spots.items()
            )
            field.types = types[at]
        distinct[tuple((at, spot.sighting) for at, spot in field.spots.items())] = field
    return [
        each
        for each in distinct.values()
        if len(each.spots) > 1 or len(records) < MAX_RANK or each.first.is_marked
    ]


@lru_cache(maxsize=2**16)
def value_key(text: str) -> str:
    """Equal where a page repeats a value: "1.299,00 €" as "1299", or "1 hour" as "PT60M"."""
    text = _REMARK.sub("", text)
    if (kind := kind_of(text)) == "date" and (day := parse(text).date):
        return day
    if kind == "s" and (span := parse(text)).number and (unit := unit_named(span.unit)):
        return f"{span.number * unit.factor:g} s"
    amount = _AMOUNT.fullmatch(text)
    return re.sub(r"\D", "", re.sub(r"(?<=[.,]\d)0$", "", amount[1])) if amount else copy_key(text)


def _is_heading(tree: Tree, spot: Spot, tags: Container[str]) -> bool:
    span = spot.sighting.start, spot.sighting.end
    return spot.origin == "element" and any(
        tree.tag(each) in tags and tree.span(each) == span for each in tree.lineage(spot.sighting.node)
    )


def _share_of_title(title: str, text: str) -> float:
    """What stands after the start of a title is often the site's name, and counts half."""
    at = copy_key(title).find(key := copy_key(text)) if len(text) <= len(title) + 10 else -1
    return 0 if at < 0 or not title else len(key) / len(copy_key(title)) / (1 + bool(at))


def _name_block(record: Region, name: str) -> int:
    """The run of text that is likeliest to be the record's name: a heading that the title repeats."""
    tree: Tree = record.tree
    first, last = tree.block_range(record.node)
    title = (name or tree.page.title).lower()
    headings = {tree.block_range(each)[0] for each in tree.tagged("h1")} if record.node == ROOT else set()

    def likelihood(at: int) -> float:
        block = tree.blocks[at]
        text = tree.text[block.start : block.end].lower()
        share = len(text) / len(title) if text in title else len(title) / len(text) * (title in text)
        is_aside = block.marks & (Mark.FURNITURE | Mark.DATA) or (block.marks & Mark.LINK and not record.node)
        return (
            (share + 0.1)
            * (1 + (at in headings) + bool(block.marks & Mark.HEADING))
            / (1 + 2 * bool(is_aside))
        )

    return max(range(first, last), key=likelihood, default=first)
