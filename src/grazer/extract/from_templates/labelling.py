"""Writes a template's labels as `Pairs`, less those that belong to the site or to other things."""

from collections import Counter, defaultdict
from collections.abc import Collection, Container, Mapping, Sequence
from dataclasses import dataclass, field

from grazer.extract.from_templates.furniture import furniture_in
from grazer.extract.from_templates.sample import NEARLY_ALL, Sample
from grazer.extract.from_templates.wordings import LabelCensus, LabelPlace
from grazer.extract.language import LabelRule, Pairs
from grazer.extract.pairs import LabelledValue, pairs_in
from grazer.extract.tree import Tree
from grazer.records import Mark
from grazer.text.normal import normal

# A label that comes back with other values on this share of its records heads reviews, photos or offers.
MAX_REPEATING = 0.3
# A sidebar with so many changing fields is a box of facts, and no advert.
MIN_BOX_FIELDS = 3

_Key = tuple[int, str]
"""A slot, and a wording there."""


@dataclass(frozen=True, slots=True)
class Labelling:
    pairs: Pairs | None
    doubts: dict[str, str]
    """By wording, the group of a label that may only point to other things, as "See also" does."""
    found: list[list[LabelledValue]]
    """The labels of each record of the sample, with those that belong to other things marked as skipped."""


@dataclass(slots=True)
class _Seen:
    """One label in one slot, across the sample."""

    example: LabelledValue
    home: tuple[int, int]
    """Its look, and the slot around its scope. Labels that share both are one list of fields."""
    is_aside: bool
    values: Counter[str] = field(default_factory=Counter)
    """Once for each record in which it has any."""
    shapes: set[tuple[str, ...]] = field(default_factory=set)
    """The paths of tags in which its values start."""
    links: int = 0
    lists: int = 0
    repeats: int = 0
    names: int = 0
    inner: set[_Key] = field(default_factory=set)
    """The labels under it."""
    ends: set[_Key] = field(default_factory=set)
    """The labels that would take its value for theirs, if it were no label."""

    @property
    def changes(self) -> bool:
        return bool(self.values) and not 1 < max(self.values.values()) > NEARLY_ALL * self.values.total()

    def mostly(self, count: int) -> bool:
        return 2 * count > self.values.total()


def learn_labels(sample: Sample, *, keeps_titles: bool = False) -> Labelling:
    """With `keeps_titles`, a changing word before the colon of a record's heading is a value and no label."""
    wordings = LabelCensus(sample)
    places = {
        place: chosen
        for place, chosen in wordings.chosen.items()
        if not (keeps_titles and place.mark and _is_title(sample, wordings, place))
    }
    found = _read(sample, _pairs(sample, wordings, places))
    if weak := _within_values(sample, wordings, found):
        places = {place: chosen for place, chosen in places.items() if place not in weak}
        found = _read(sample, _pairs(sample, wordings, places))
    seen = _survey(sample, found)
    homes = Counter(each.home for each in seen.values() if each.changes)
    settings = {(each.home, shape) for each in seen.values() if each.changes for shape in each.shapes}
    skipped = {
        key
        for key, each in seen.items()
        if _is_of_others(each, homes[each.home], sample.size) or _is_the_sites(each, settings)
    }
    # A label that is skipped takes those under it along, so one with a fixed remark over true fields stays.
    skipped -= {
        key
        for key in skipped
        if seen[key].inner - skipped and not (seen[key].changes or seen[key].example.section)
    }
    used = {key for key, each in seen.items() if key not in skipped and (each.values or each.inner - skipped)}
    kept = {key[0] for key, each in seen.items() if key in used or each.ends & used}
    places = {p: chosen for p, chosen in places.items() if p.slot in kept and not _is_lone_heading(p, seen)}
    for (tree, *_), slots, each in zip(sample.records, sample.slot_of, found, strict=True):
        for pair in each:
            pair.is_skipped = (slots.get(_source(tree, pair), -1), pair.label.wording) in skipped
    if pairs := _pairs(sample, wordings, places, skipped):
        pairs = Pairs(pairs.labels, tuple(furniture_in(sample, found)))
    plain = {each.home for each in seen.values() if each.changes and not each.mostly(each.links)}
    doubts = {
        wording: wording if is_links else f"~{slot}"
        for (slot, wording), each in seen.items()
        if (is_links := _leads_away(each, each.home in plain)) or sample.size == 1
    }
    return Labelling(pairs, doubts, found)


def _is_title(sample: Sample, wordings: LabelCensus, place: LabelPlace) -> bool:
    """Whether it is a heading that a record has only once, and that has no steady wording."""
    uses = wordings.uses[place].values()
    return (
        all(use.marks & Mark.HEADING for use in uses)
        and sum(use.count for use in uses) <= sample.presence[place.slot]
        and all(len(use.records) < NEARLY_ALL * sample.size for use in uses)
    )


def _read(sample: Sample, pairs: Pairs | None) -> list[list[LabelledValue]]:
    return [pairs_in(pairs, each.tree, each.node, each.limit) if pairs else [] for each in sample.records]


def _pairs(
    sample: Sample,
    wordings: LabelCensus,
    places: Mapping[LabelPlace, frozenset[str]],
    skipped: Collection[_Key] = (),
) -> Pairs | None:
    """A selector may cover several places, so long as it makes no label of a text that is none."""
    skips = defaultdict(set)
    for slot, wording in skipped:
        skips[slot].add(wording)

    def differs(place: LabelPlace, other: LabelPlace) -> bool:
        only, theirs = places[place], places.get(other)
        matched = wordings.uses[other].keys() & only if only else wordings.uses[other].keys()
        if theirs is None:
            return bool(matched)
        is_narrower = bool(theirs) and not matched <= theirs
        return is_narrower or not matched.isdisjoint(skips[place.slot] ^ skips[other.slot])

    rules: dict[tuple[str, str, bool], tuple[set[str], set[str]]] = {}
    for place, only in places.items():
        rivals = [other.slot for other in wordings.uses if other[1:] == place[1:] and differs(place, other)]
        if not place.mark and not only:
            rivals += (
                at
                for at in sample.tagged[sample.slots[place.slot].tag]
                if place._replace(slot=at) not in places
            )
        css = sample.css(place.slot, rivals) + place.pseudo
        wanted, skip = rules.setdefault((css, place.mark, bool(only)), (set(), set()))
        wanted |= only - skips[place.slot]
        skip |= skips[place.slot] & wordings.uses[place].keys()
    labels = tuple(
        LabelRule(css, mark, tuple(sorted(only or skip if is_closed else ())), tuple(sorted(skip)))
        for (css, mark, is_closed), (only, skip) in rules.items()
    )
    return Pairs(labels) if labels else None


def _within_values(
    sample: Sample, wordings: LabelCensus, found: Sequence[Sequence[LabelledValue]]
) -> set[LabelPlace]:
    """The places whose labels are no more than words in another's value, as in "Terrain: north: hills"."""
    under, beside = Counter[tuple[int, bool]](), Counter[tuple[int, bool]]()
    for (tree, *_), slots, pairs in zip(sample.records, sample.slot_of, found, strict=True):
        for pair in pairs:
            key, outer = (slots.get(pair.label.holder, -1), pair.label.is_marked), pair.outer
            under[key] += 1 if outer and not outer.section and pair.label.above is None else -1
            beside[key] += 1 if outer and "\n" not in tree.text[outer.label.start : pair.label.start] else -1
    return {
        place
        for place in wordings.chosen
        if under[key := (place.slot, bool(place.mark))] > 0
        and wordings.is_weak(place, is_beside=beside[key] > 0)
    }


def _survey(sample: Sample, found: Sequence[Sequence[LabelledValue]]) -> dict[_Key, _Seen]:
    seen: dict[_Key, _Seen] = {}
    for (tree, *_), slots, pairs in zip(sample.records, sample.slot_of, found, strict=True):
        keys = {pair: (slots.get(_source(tree, pair), -1), pair.label.wording) for pair in pairs}
        texts = {pair: " ".join([tree.text[start:end] for start, end in pair.spans]) for pair in pairs}
        scopes = Counter(pair.scope for pair in pairs)
        for previous, pair in zip([None, *pairs], pairs, strict=False):
            if (key := keys[pair]) not in seen:
                home = (
                    pair.look,
                    slots.get(pair.scope if scopes[pair.scope] > 1 else tree.parent(pair.scope), -1),
                )
                seen[key] = _Seen(pair, home, bool(_marks(tree, pair.label.start) & Mark.FURNITURE))
            if pair.outer:
                seen[keys[pair.outer]].inner.add(key)
            if ended := previous if previous and previous.end > pair.label.start else pair.outer:
                seen[key].ends.add(keys[ended])
        headings = {tree.string(node).casefold() for node in tree.tagged("h1")}
        for key, pair in {keys[pair]: pair for pair in reversed(pairs) if pair.spans}.items():
            links = sum(_marks(tree, start) & Mark.LINK for start, _ in pair.spans)
            seen[key].values[_unnamed(texts[pair], headings) if pair.section else texts[pair]] += 1
            seen[key].shapes.add(
                sample.shape(slots.get(tree.blocks[tree.block_at(pair.spans[0][0])].node, -1))
            )
            seen[key].links += 2 * links > len(pair.spans)
            seen[key].lists += links > 1
            seen[key].names += not pair.label.is_marked and texts[pair].casefold() in headings
        for key in _repeating(tree, keys, texts):
            seen[key].repeats += 1
    return seen


def _unnamed(text: str, headings: Collection[str]) -> str:
    """Running text less the words of the page's name, since "Plan your trip to Fiji." is on every page."""
    if ". " not in f"{text} " or any(map(str.isdigit, text)):
        return text
    named = set(normal(" ".join(headings)).split())
    return " ".join(word for word in normal(text).split() if word not in named)


def _repeating(
    tree: Tree, keys: Mapping[LabelledValue, _Key], texts: Mapping[LabelledValue, str]
) -> set[_Key]:
    """The labels that a record has again with another value, other than in its longest list of fields.

    Two rows "Author" are one list, and a copy is no repeat.
    """
    starts = []
    previous: LabelledValue | None = None
    for pair in keys:
        goes_on = previous and previous.path == pair.path and pair.label.above is None
        if pair.spans and not (
            goes_on and previous and tree.parent(previous.scope) == tree.parent(pair.scope)
        ):
            starts.append(pair)
        previous = pair
    sizes = Counter(slot for slot, _ in set(keys.values()))
    firsts: dict[tuple[str, ...], LabelledValue] = {}
    starts.sort(key=lambda pair: -sizes[keys[pair][0]])
    again = (pair for pair in starts if firsts.setdefault(pair.path, pair) is not pair)
    return {keys[p] for p in again if p.label.above is not None or texts[firsts[p.path]] != texts[p]}


def _leads_away(seen: _Seen, is_among_facts: bool) -> bool:
    """Whether it may be a heading such as "See also", or a "Next:" before one link."""
    if not seen.mostly(seen.links):
        return False
    if seen.example.label.is_marked:
        return not (is_among_facts or seen.lists)
    return bool(seen.example.section) or not is_among_facts


def _source(tree: Tree, pair: LabelledValue) -> int:
    """The element in which the label's wording stands, which for a cell of a grid is above it."""
    if pair.label.above is None:
        return pair.label.holder
    above = [node for node in tree.saying(pair.label.wording) if node < pair.label.holder]
    return next((node for node in reversed(above) if tree.tag(node) not in ("a", "")), pair.label.holder)


def _marks(tree: Tree, offset: int) -> int:
    return tree.blocks[tree.block_at(offset)].marks


def _is_of_others(seen: _Seen, neighbours: int, size: int) -> bool:
    """Whether it belongs to reviews or teasers, to an advert, or is the site's name over the page's."""
    return (
        seen.repeats >= max(min(2, size), MAX_REPEATING * seen.values.total())
        or (seen.is_aside and neighbours < MIN_BOX_FIELDS)
        or (seen.mostly(seen.names) and neighbours < 2)
    )


def _is_the_sites(seen: _Seen, settings: Container[tuple[object, object]]) -> bool:
    """Among changing fields "Language: English" is a fact, while "Phone: 555 0100" alone is the site's."""
    if seen.changes or not seen.values:
        return False
    return bool(seen.example.section) or not any((seen.home, shape) in settings for shape in seen.shapes)


def _is_lone_heading(place: LabelPlace, seen: Mapping[_Key, _Seen]) -> bool:
    """Whether it tells no fields apart, and has no value of its own."""
    own = [each for (slot, _), each in seen.items() if slot == place.slot]
    if len(own) != 1 or not own[0].example.section or (own[0].changes and not own[0].inner):
        return False
    return sum(each.example.look == own[0].example.look for each in seen.values()) == 1
