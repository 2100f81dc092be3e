"""Lists the rules that give a column's examples, and what each reads from the records without any."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import islice

from grazer.extract.from_examples.cuts import Cut, any_ending, cuts, forms_of
from grazer.extract.from_examples.locators import KINDS, Locator, locators
from grazer.extract.from_examples.sightings import Finder, Sighting
from grazer.extract.interpreter import Member, Region, cut_from, joined, raw
from grazer.extract.language import TEXT, Rule
from grazer.extract.selectors import selector
from grazer.extract.selectors.axes import SelectorError
from grazer.extract.tree import ROOT, Tree
from grazer.extract.tree import TEXT as TEXT_NODE
from grazer.records import Mark
from grazer.text.wording import likeness
from grazer.values.copies import SEPARATORS

# Rules are made from this many places of each example, the likeliest first.
MAX_PLACES = 10
ENOUGH_PLACES = 4
MAX_LOCATORS = 32
# A selector that finds more nodes than this in one record says nothing about where the value is.
MAX_MATCHES = 60
# A value is cut from the elements around it while they are this much longer, and then only from the record.
MAX_SURROUNDINGS = 400
# Of the rules that agree on the examples and cut alike, the plainest few stand for the others.
MAX_ALIKE = 14
MAX_ALIKE_CUT = 4
MAX_CUTS = 20
# Looking at more records for a label, or at more sightings of a value, changes nothing.
MAX_SAMPLED = 3
MAX_CHECKED = 60
MAX_SPELLED = 30
MAX_JOINED_WORDS = 30

_POSITION = re.compile(r"\[(?!1\])(?:\d+|last\(\))]")

Reading = tuple[Member, ...]


@dataclass(frozen=True)
class Given:
    """An example's cell, and the record that it must be read from."""

    value: str
    region: Region
    finder: Finder
    is_name: bool = False
    others: tuple[str, ...] = ()
    """The example's cells in the other columns."""

    @cached_property
    def places(self) -> list[Sighting]:
        """The sightings that a rule may well lead to."""
        return _likeliest(
            self.region, (self.finder.copies if self.is_name else self.finder.sightings)(self.value)
        )

    def parts(self) -> list["Given"]:
        """The value as the fewest whole texts of the record; none if it is not made of such."""
        words, parts = re.findall(r"\S+\s*", self.value), []
        while 0 < len(words) <= MAX_JOINED_WORDS:
            starts = ("".join(words[:size]).strip(f" {SEPARATORS}") for size in range(len(words), 0, -1))
            for at, start in enumerate(starts):
                if start and any(each.is_whole for each in inside(self.region, self.finder.copies(start))):
                    parts.append(Given(start, self.region, self.finder))
                    words = words[len(words) - at :]
                    break
            else:
                return []
        return parts


@dataclass(frozen=True, slots=True)
class CandidateRule:
    locator: Locator
    read: str
    cut: Cut
    all: bool

    @property
    def rule(self) -> Rule:
        return Rule(self.locator.dialect, self.locator.selector, self.read, self.cut.pattern, self.all)

    @property
    def labels(self) -> list[str]:
        """The words that announce the value. A label in the cut is nearer to it than one in the selector."""
        is_announced = (
            self.cut.words and not self.cut.pattern.startswith("(") and self.locator.kind == "label"
        )
        return [words for words in (self.cut.words, "" if is_announced else self.locator.words) if words]

    def effort(self, header: str) -> float:
        """Lowest for what a person would write: short, with few positions, and worded like the header."""
        selector, pattern = self.locator.selector, self.cut.pattern
        steps = (
            selector.count("..")
            + selector.count("preceding-")
            + len(_POSITION.findall(selector))
            + (self.locator.kind in ("path", "whole"))
        )
        extras = bool(pattern) + self.all + (self.read != TEXT or self.locator.kind == "data")
        like = max((likeness(header, words) for words in self.labels), default=-0.5)
        return len(selector + pattern) / 40 + steps + 2 * extras - 2 * like


class RuleReader:
    """Reads candidates, and remembers what their selectors found."""

    def __init__(self) -> None:
        self._found: dict[tuple[Locator, str, Region], Reading] = {}
        self._cut: dict[tuple[Reading, str, bool], Reading] = {}

    def found(self, locator: Locator, read: str, region: Region) -> Reading:
        if (texts := self._found.get(key := (locator, read, region))) is None:
            try:
                nodes = selector(locator.dialect, locator.selector).select(
                    region.tree, region.node, region.limit
                )
            except SelectorError:
                nodes = []
            texts = self._found[key] = tuple(
                raw(region.tree, node, read) for node in nodes[: MAX_MATCHES + 1]
            )
        return texts

    def cut(self, texts: Reading, pattern: str, every: bool) -> Reading:
        if (members := self._cut.get(key := (texts, pattern, every))) is None:
            try:
                members = tuple(cut_from(texts, pattern, every))
            except SelectorError:
                members = ()
            self._cut[key] = members
        return members

    def read(self, candidate: CandidateRule, region: Region) -> Reading:
        return self.cut(
            self.found(candidate.locator, candidate.read, region), candidate.cut.pattern, candidate.all
        )


def text_of(reading: Reading) -> str:
    return joined(reading, None) if reading else ""


class Search:
    """Collects the rules that give about the most examples."""

    def __init__(
        self,
        header: str,
        given: Sequence[Given],
        sample: Sequence[Region],
        is_hit: Callable[[str, str], bool],
        reader: RuleReader,
    ) -> None:
        self._header, self._given, self._is_hit, self._reader = header, given, is_hit, reader
        self._regions = [*(each.region for each in given), *sample[:MAX_SAMPLED]]
        self._forms = forms_of([each.value for each in given])
        seen = [(each.region.tree, each.places[0]) for each in given if each.places[0].read == TEXT]
        self._endings = any_ending([tree.text[own.end : tree.span(own.node)[1]] for tree, own in seen])
        self._trees = dict.fromkeys(region.tree for region in (*self._regions, *sample[:MAX_SPELLED]))
        self._spellings = cache(self._spellings_of)
        self._most = 1
        self.is_plain = False
        """Whether some rule gives every example without a cut."""
        # Selectors that find the same texts in all examples need their cuts tried only once.
        self._places: dict[tuple[Reading, ...], dict[tuple[Locator, str], None]] = defaultdict(dict)
        self._hits: dict[tuple[Reading, ...], dict[tuple[Cut, bool], int]] = defaultdict(dict)

    def add(self, source: Given) -> None:
        """Try the rules that lead to where this example is seen."""
        tree, is_first = source.region.tree, not self._places
        for at, sighting in enumerate(source.places[:MAX_PLACES]):
            if self._is_complete and at >= (ENOUGH_PLACES if is_first else 1):
                return
            span = (sighting.start, sighting.end) if sighting.read == TEXT else (0, 0)
            for node in _surroundings(source.region, sighting):
                own = None
                ways = dict.fromkeys(
                    map(self._in_any_spelling, locators(source.region, node, span, self._is_stable))
                )
                is_cut = sighting.read == TEXT and tree.span(node) != span
                count = MAX_LOCATORS // (4 if is_cut and self.is_plain else 2 if at else 1)
                for locator, _ in _varied([(way, "") for way in sorted(ways, key=self._effort)])[:count]:
                    if found := self._found(locator, sighting.read):
                        self._places[found][locator, sighting.read] = None
                        own = own or list(_cuts(tree, node, sighting, self._forms, self._endings))
                        self._try(found, own, is_cut and sighting.is_whole)

    @property
    def _enough(self) -> int:
        """A rule that misses an example may be right, if that one is wrong or laid out otherwise."""
        if self._most <= 2 or (self._most == 3 and self.is_plain):
            return self._most
        return self._most - 1 - self._most // 10

    @property
    def _is_complete(self) -> bool:
        """Whether some rule gives every example."""
        return self._most == len(self._given) and any(
            self._most in each.values() for each in self._hits.values()
        )

    def _effort(self, locator: Locator) -> float:
        return CandidateRule(locator, TEXT, Cut(), False).effort(self._header)

    def candidates(self) -> list[CandidateRule]:
        found = []
        for texts, places in self._places.items():
            fitting = [
                (-hits, cut.pattern.count("\\s*") + cut.is_counted, cut, every)
                for (cut, every), hits in self._hits[texts].items()
            ]
            plainest = _varied(sorted(places, key=lambda place: self._effort(place[0])))
            for at, (hits, _, cut, every) in enumerate(sorted(fitting)):
                if -hits >= self._enough and (at < MAX_CUTS or likeness(self._header, cut.words) == 1):
                    count = MAX_ALIKE_CUT if cut.pattern else MAX_ALIKE
                    found += [CandidateRule(locator, read, cut, every) for locator, read in plainest[:count]]
        return found

    def _in_any_spelling(self, locator: Locator) -> Locator:
        """With the other ways in which the records write its label."""
        if locator.kind != "label":
            return locator
        tests = " or ".join(f".='{each}'" for each in self._spellings(locator.words))
        return locator._replace(selector=locator.selector.replace(f"[.='{locator.words}']", f"[{tests}]"))

    def _spellings_of(self, label: str) -> list[str]:
        """The label, and where some record has it so: in the other number, or with another closing colon."""
        stem = label.rstrip(" :")
        forms = (
            f"{stem.removesuffix('s')}{plural}{colon}" for plural in ("", "s") for colon in ("", ":", " :")
        )
        return [
            label,
            *(
                each
                for each in forms
                if stem and each != label and any(tree.saying(each) for tree in self._trees)
            ),
        ]

    def _is_stable(self, text: str) -> bool:
        places = (
            any(
                is_inside(region, node) for each in self._spellings(text) for node in region.tree.saying(each)
            )
            for region in self._regions
        )
        return len(self._regions) < 2 or len(list(islice(filter(None, places), 2))) == 2

    def _found(self, locator: Locator, read: str) -> tuple[Reading, ...] | None:
        """What the selector finds in each example; None as soon as it misses too many of their values."""
        found, allowed = [], len(self._given) - self._enough
        for each in self._given:
            texts = self._reader.found(locator, read, each.region)
            allowed -= len(texts) > MAX_MATCHES or not any(
                seen.read == read and (read != TEXT or text.start <= seen.start < text.end)
                for seen in each.places
                for text in texts
            )
            if allowed < 0:
                return None
            found.append(texts)
        return tuple(found)

    def _try(self, found: tuple[Reading, ...], cuts: Sequence[Cut], is_wider: bool) -> None:
        """`is_wider` if the value is a whole run of text, and the selector finds an element around it."""
        tried = self._hits[found]
        for cut in cuts:
            # Beside a rule that needs no cut, a rival goes by a label. Or it takes the start of the wider
            # element, since other records may lack the markup that sets the value off.
            is_rival = cut.words or (is_wider and cut.pattern.startswith("^") and not cut.is_counted)
            if self.is_plain and cut.pattern and not is_rival:
                continue
            for every in (
                (False, True) if not cut.pattern or (cut.by_form and r"\S" not in cut.pattern) else (False,)
            ):
                if (cut, every) not in tried:
                    misses = (
                        None
                        for each, texts in zip(self._given, found, strict=True)
                        if not self._is_hit(each.value, text_of(self._reader.cut(texts, cut.pattern, every)))
                    )
                    allowed = len(self._given) - self._enough
                    tried[cut, every] = len(self._given) - len(list(islice(misses, allowed + 1)))
                    self._most = max(self._most, tried[cut, every])
            # Where a node is the whole value in every example, nothing shows that a cut is wanted.
            if tried[Cut(), False] == len(self._given):
                self.is_plain = True
                return


def _varied(places: Sequence[tuple[Locator, str]]) -> list[tuple[Locator, str]]:
    """The first of each kind, then the second of each, and so on."""
    turns: dict[str, int] = defaultdict(int)

    def turn(place: tuple[Locator, str]) -> tuple[int, int]:
        turns[place[0].kind] += 1
        return turns[place[0].kind], KINDS.index(place[0].kind)

    return sorted(places, key=turn)


def varied(rules: Sequence[CandidateRule]) -> list[CandidateRule]:
    """In an order in which the first few differ in their kind, their cut and whether they take all."""
    turns: dict[object, int] = defaultdict(int)

    def turn(rule: CandidateRule) -> int:
        keys = (rule.locator.kind, rule.all), (rule.cut.pattern, rule.read), rule.locator
        for key in keys:
            turns[key] += 1
        return min(turns[key] for key in keys[:2]) + turns[rule.locator]

    return sorted(rules, key=turn)


def _likeliest(region: Region, sightings: Sequence[Sighting]) -> list[Sighting]:
    """Those in the record, or else the nearest before it. Whole texts go before parts."""
    tree = region.tree
    start = tree.span(region.node)[0]
    own = inside(region, sightings)
    before = [each for each in sightings if not tree.is_data(each.node) and tree.span(each.node)[0] <= start]
    above = sorted(before, key=lambda each: (each.read != TEXT, -tree.span(each.node)[0]))[:3]
    titles = [each for each in sightings if tree.tag(each.node) == "title"]
    own.sort(key=lambda each: _obscurity(tree, each))
    is_own = region.node == ROOT or any(each.is_whole for each in own)
    outside = [] if is_own else above[:1] if own else above + titles
    return list(dict.fromkeys(own[:2] + outside + own[2:MAX_CHECKED]))


def _obscurity(tree: Tree, sighting: Sighting) -> int:
    if tree.tag(sighting.node) == "title":
        return 1
    if sighting.read != TEXT or tree.is_data(sighting.node):
        return 3 if sighting.is_whole else 6
    marks = tree.blocks[tree.block_at(sighting.start)].marks
    return (1 if sighting.is_whole else 4) - bool(marks & Mark.HEADING) + bool(marks & Mark.FURNITURE)


def inside(region: Region, sightings: Sequence[Sighting]) -> list[Sighting]:
    """Those in the record. The offsets rule most out at little cost."""
    tree, record, limit = region.tree, region.node, region.limit
    start, end = tree.span(record)[0], len(tree.text) if limit is None else tree.span(limit)[1]
    return [
        each
        for each in sightings
        if (record == ROOT or each.read != TEXT or start <= each.start <= end or tree.is_data(record))
        and is_inside(region, each.node)
    ]


def is_inside(region: Region, node: int) -> bool:
    """Whether the node is in the record's element, or after it and before the next record."""
    tree, record, limit = region.tree, region.node, region.limit
    if record == ROOT or tree.holds(record, node):
        return True
    if tree.is_data(record) or tree.is_data(node) or not tree.holds(tree.parent(record), node):
        return False
    return tree.order(record) < tree.order(node) and (limit is None or tree.order(node) < tree.order(limit))


def _surroundings(region: Region, sighting: Sighting) -> Iterator[int]:
    """The nodes to read the value from: the one that holds it, and some around that."""
    tree = region.tree
    if sighting.read != TEXT or tree.is_data(sighting.node) or tree.tag(sighting.node) == "title":
        yield sighting.node
        return
    sizes: set[int] = set()
    for node in tree.lineage(sighting.node):
        start, end = tree.span(node)
        if node != region.node and tree.holds(node, region.node):
            return
        sizes.add(end - start)
        is_near = len(sizes) == 1 or (
            len(sizes) <= 3 and end - start <= sighting.end - sighting.start + MAX_SURROUNDINGS
        )
        if (is_near or node == region.node) and not (node >= TEXT_NODE and _is_alone(tree, node, region)):
            yield node


def _is_alone(tree: Tree, text: int, region: Region) -> bool:
    return text != region.node and tree.span(tree.parent(text)) == tree.span(text)


def _cuts(
    tree: Tree, node: int, sighting: Sighting, forms: Sequence[str], endings: Sequence[Cut]
) -> Iterator[Cut]:
    text, offset, _ = raw(tree, node, sighting.read)
    offset *= sighting.read == TEXT
    start, end = sighting.start - offset, sighting.end - offset
    yield Cut()
    if text[:start].strip() or text[end:].strip():
        yield from cuts(
            text, start, end, forms, endings, needs_words=len(text) > end - start + MAX_SURROUNDINGS
        )
