"""Finds the examples' records. A site may show each thing in several views: on its own page, and in lists."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from math import log2
from statistics import fmean

from grazer.extract.from_examples.candidates import Given, inside
from grazer.extract.from_examples.fields import is_named
from grazer.extract.from_examples.lesson import Example, Lesson
from grazer.extract.from_examples.sample import MAX_EXAMPLES
from grazer.extract.from_examples.sightings import Finder, Sighting
from grazer.extract.interpreter import Region
from grazer.extract.language import TEXT
from grazer.extract.tree import ROOT, Tree
from grazer.extract.tree import TEXT as TEXT_NODE
from grazer.records import Mark
from grazer.values.copies import copy_key
from grazer.values.shapes import Looks

MAX_VIEWS = 3
# What one more cell inside a record makes up for: it may then hold 2 ** (1 / this) times as many names.
CROWDING = 1.5
# So many examples at one position, among no more siblings than that, are there by the template.
FIXED_POSITION = 3
# A name that is on one page more often than this is looked at only in its first places.
MAX_NAME_SIGHTINGS = 20

_BESIDE = Mark.LINK | Mark.FURNITURE


@dataclass(frozen=True, slots=True)
class View:
    examples: Sequence[tuple[Example, Given]]
    """Each with its name, in its record."""
    records: Sequence[Region]
    """Those that are built like the examples', with theirs."""

    @property
    def is_listed(self) -> bool:
        return self.records[0].node != ROOT


@dataclass(frozen=True, slots=True)
class _Mention:
    """An example's name on a page."""

    example: Example
    name: str
    finder: Finder
    sighting: Sighting

    def given(self, region: Region) -> Given:
        return Given(self.name, region, self.finder, is_name=True, others=(*self.example.cells.values(),))

    def cells(self) -> list[Sequence[Sighting]]:
        return [self.finder.sightings(cell) for cell in self.example.cells.values()]


def views_of(
    lesson: Lesson,
    finders: Sequence[Finder],
    names: Set[str],
    subject_of: Callable[[Tree], str | None] = lambda _: None,
) -> Iterator[View]:
    """The examples' own pages, then lists. `names` has the `copy_key` of each of the table's.

    `subject_of` names the thing whose own page one is, as far as the caller knows from the views so far. Such
    a page only mentions other things, as neighbours or related items, and its lists are asides.
    """
    found = (list(_mentions(example, finders)) for example in lesson.examples)
    mentions = list(islice(filter(None, found), MAX_EXAMPLES))
    by_path: dict[int, list[_Mention]] = defaultdict(list)
    for mention in (each for own in mentions for each in own if each.sighting.node != ROOT):
        by_path[mention.finder.tree.path(mention.sighting.node)].append(mention)
    lists = [
        placing
        for alike in by_path.values()
        if len({id(each.example) for each in alike}) >= min(2, len(mentions))
        for placing in _List(alike, names).placings()
    ]
    lists.sort(key=lambda each: -each.cells)
    # A page that lists an example with its cells is not that example's own page.
    taken = {
        (id(example), given.region.tree)
        for each in lists
        if each.cells >= len(each.examples) and not lesson.by_address
        for example, given in each.examples
        if not _is_named_outside(given)
    }

    def is_free(mention: _Mention) -> bool:
        if (id(mention.example), tree := mention.finder.tree) in taken:
            return False
        return not (subject := subject_of(tree)) or any(is_named(n, subject) for n in mention.example.names)

    for _ in range(MAX_VIEWS):
        homes = [home for own in mentions if (home := _home(filter(is_free, own), lesson.by_address))]
        shared = Counter(home.finder for home in homes)
        # Names that share their page are in a list.
        homes = [home for home in homes if shared[home.finder] == 1]
        if not homes or len(homes) < len(shared) / 2 or (len(homes) == 1 < len(mentions) and lists):
            break
        examples = [(home.example, home.given(Region(home.finder.tree))) for home in homes]
        yield View(examples, _pages_like([home.finder.tree for home in homes], finders))
        taken |= {(id(home.example), home.finder.tree) for home in homes}
    seen: set[Region] = set()
    for each in lists[: 3 * MAX_VIEWS]:
        regions = [given.region for _, given in each.examples]
        if seen.isdisjoint(regions) and not all(subject_of(region.tree) for region in regions):
            seen.update(regions)
            yield View(each.examples, [record for finder in finders for record in each.records(finder.tree)])


def _is_named_outside(given: Given) -> bool:
    """Whether the page's title has the name, or the page has it alone and the record only in a text."""
    tree = given.region.tree
    if copy_key(given.value) in copy_key(tree.page.title):
        return True
    whole = [each for each in given.finder.copies(given.value) if each.is_whole and each.read == TEXT]
    is_shown = any(not tree.blocks[tree.block_at(each.start)].marks & _BESIDE for each in whole)
    return is_shown and not inside(given.region, whole)


def _mentions(example: Example, finders: Sequence[Finder]) -> Iterator[_Mention]:
    for finder in finders:
        for name in example.names:
            if finder.may_have(name):
                sightings = sorted(finder.copies(name), key=lambda each: not each.is_whole)
                yield from (_Mention(example, name, finder, each) for each in sightings[:MAX_NAME_SIGHTINGS])


def _home(mentions: Iterable[_Mention], by_address: bool) -> _Mention | None:
    """The mention on the page that is likeliest to be about the example alone."""

    def prominence(mention: _Mention) -> float:
        tree, (node, read, start, end, is_whole) = mention.finder.tree, mention.sighting
        if by_address or read != TEXT or tree.is_data(node):
            return float(node == ROOT)
        marks = tree.blocks[tree.block_at(start)].marks
        share = (end - start) / len(tree.string(node))
        if tree.tag(node) == "title" or any(tree.tag(each) == "h1" for each in tree.lineage(node)):
            return 2 + share + is_whole
        return 0 if marks & _BESIDE else share * (2 if marks & Mark.HEADING else 1)

    scores = [
        (own + 3 * fmean(map(bool, each.cells())), each) for each in mentions if (own := prominence(each)) > 0
    ]
    return max(scores, key=lambda each: each[0])[1] if scores else None


def _pages_like(homes: Sequence[Tree], finders: Sequence[Finder]) -> list[Region]:
    """The pages that have what sets the examples' pages apart from the site's others."""
    parts = {each.tree: {(node.tag, node.classes) for node in each.tree.page.nodes} for each in finders}
    counts = Counter(part for own in parts.values() for part in own)
    core = set.intersection(*(parts[tree] for tree in homes))
    # A part counts for more the fewer pages have it, and one that all have still counts a little.
    weights = {part: 1.05 - counts[part] / len(parts) for part in core}
    total = sum(weights.values())
    return [
        Region(tree) for tree, own in parts.items() if sum(map(weights.__getitem__, own & core)) >= total / 2
    ]


def _label(tree: Tree, node: int) -> str:
    return tree.string(node).partition(":")[0]


@dataclass(frozen=True, slots=True)
class _Placing:
    """The examples as records of a list."""

    cells: int
    """How many of their cells the records hold."""
    examples: Sequence[tuple[Example, Given]]
    records: Callable[[Tree], Iterable[Region]]


class _List:
    """Mentions at one place of a template, which may be the names of the cards or rows of a list."""

    def __init__(self, mentions: Sequence[_Mention], names: Set[str]) -> None:
        tree, node = mentions[0].finder.tree, mentions[0].sighting.node
        self._names, self._path, self._tags = names, tree.path(node), [*map(tree.tag, tree.lineage(node))]
        self._by_example: dict[int, list[_Mention]] = defaultdict(list)
        for mention in mentions:
            self._by_example[id(mention.example)].append(mention)
        self._peers: dict[Tree, list[list[int]]] = {}
        self._regions: dict[tuple[Tree, int], dict[int, Region]] = {}

    def placings(self) -> Iterator[_Placing]:
        """There is none if the names do not repeat."""
        levels = []
        for level in range(len(self._tags) - 1):
            levels.append([[self._placed(each, level) for each in own] for own in self._by_example.values()])
            if all(len(self._records(each[3].tree, level)) < 2 for own in levels[-1] for each in own):
                break
        scores = [round(sum(max(each[0] for each in own) for own in tried), 6) for tried in levels]
        level = max(range(len(levels)), key=lambda at: (scores[at], at))
        # A page may list its things twice, under different headings.
        for order in (1, -1):
            placed = [max(own[::order], key=lambda each: each[:2])[2:] for own in levels[level]]
            regions = {region for _, region in placed}
            if self._is_template([region.tree for _, region in placed], level):
                return
            if len(regions) >= len(placed) / 2 and any(
                len(self._records(each.tree, level)) > 1 for each in regions
            ):
                yield _Placing(
                    sum(self._cells_in(*each) for each in placed),
                    [(mention.example, mention.given(region)) for mention, region in placed],
                    lambda tree: self._records(tree, level).values(),
                )

    def _is_template(self, trees: Sequence[Tree], level: int) -> bool:
        """Whether the examples' pages have mostly the same labels there, or at the starts of the records."""
        pages = list(dict.fromkeys(trees))
        places = [{_label(tree, line[0]) for line in self._lines(tree)} for tree in pages]
        starts = [{_label(tree, node) for node in self._records(tree, level)} for tree in pages]
        names = {copy_key(each.name) for each in self._firsts}

        def are_same(first: Set[str], other: Set[str]) -> bool:
            return 2 * len(first & other) > len(first) and not names & set(map(copy_key, first & other))

        # The records of a list may all start with one label, so it takes several.
        return len(pages) > 1 and any(
            all(are_same(first, other) for other in others)
            for first, *others in (places, starts)[: 1 + (len(starts[0]) > 1)]
        )

    def _placed(self, mention: _Mention, level: int) -> tuple[float, bool, _Mention, Region]:
        """The mention's record if that is so many steps above the name, after a score for it."""
        tree, node = mention.finder.tree, mention.sighting.node
        record = tree.lineage(node)[level]
        region = self._records(tree, level).get(record, Region(tree, record, record))
        own = {
            sighting.node
            for sightings in mention.cells()
            for sighting in sightings[:MAX_NAME_SIGHTINGS]
            if sighting.is_whole
        }
        held = [line[0] for line in self._lines(tree) if line[level] == record]
        others = sum(self._is_other_name(tree, each, mention, own) for each in held[:MAX_NAME_SIGHTINGS])
        score = self._cells_in(mention, region) - CROWDING * log2(1 + others)
        return score, mention.sighting.is_whole, mention, region

    def _is_other_name(self, tree: Tree, node: int, mention: _Mention, cells: Set[int]) -> bool:
        if node == mention.sighting.node:
            return False
        key = copy_key(text := tree.string(node))
        if key in self._names:
            return key != copy_key(mention.name)
        return (
            node not in cells
            and TEXT_NODE + tree.block_range(node)[0] not in cells
            and self._looks.odd(text or mention.name) < 0.5
        )

    @staticmethod
    def _cells_in(mention: _Mention, region: Region) -> int:
        return sum(bool(inside(region, sightings)) for sightings in mention.cells())

    def _records(self, tree: Tree, level: int) -> dict[int, Region]:
        if (tree, level) not in self._regions:
            nodes = list(dict.fromkeys(line[level] for line in self._lines(tree)))
            limits = zip(nodes, [*nodes[1:], None], strict=False)
            self._regions[tree, level] = {node: Region(tree, node, limit) for node, limit in limits}
        return self._regions[tree, level]

    def _lines(self, tree: Tree) -> list[list[int]]:
        """The lineage of each node that stands where the examples' names do."""
        if tree not in self._peers:
            tag, above = self._tags[:2]
            if not self._tags[-1]:
                nodes: Sequence[int] = [
                    at for at in range(tree.data_root, len(tree.nodes)) if tree.tag(at) == tag
                ]
            else:
                nodes = (
                    tree.tagged(tag)
                    if tag
                    else [text for each in tree.tagged(above) for text in tree.texts_in(each)]
                )
            lines = (tree.lineage(node) for node in nodes if tree.path(node) == self._path)
            self._peers[tree] = [line for line in lines if self._is_peer(tree, line)]
        return self._peers[tree]

    def _is_peer(self, tree: Tree, line: Sequence[int]) -> bool:
        if copy_key(tree.string(line[0])) in self._names:
            return True
        return all(
            (rank is None or tree.rank(node) == rank)
            and (not classes or classes <= set(tree.nodes[node].classes.split()))
            for node, (rank, classes) in zip(line, self._template, strict=False)
        )

    @cached_property
    def _firsts(self) -> list[_Mention]:
        """Of each example, the mention that has most of its cells nearby."""

        def nearness(mention: _Mention) -> tuple[bool, int]:
            tree, line = mention.finder.tree, mention.finder.tree.lineage(mention.sighting.node)
            return mention.sighting.is_whole, sum(
                self._cells_in(mention, Region(tree, node, node)) for node in line[:-1]
            )

        return [max(own, key=nearness) for own in self._by_example.values()]

    @cached_property
    def _template(self) -> list[tuple[int | None, set[str]]]:
        """The position and the classes that all examples share, for the name and the nodes above it."""
        lines = [
            [(each.finder.tree, node) for node in each.finder.tree.lineage(each.sighting.node)]
            for each in self._firsts
        ]
        template = []
        for tag, nodes in zip(self._tags[:4], zip(*lines, strict=True), strict=False):
            ranks = {tree.rank(node) for tree, node in nodes}
            are_few = all(len(tree.siblings(node)) <= FIXED_POSITION for tree, node in nodes)
            is_fixed = len(ranks) == 1 and ((len(nodes) >= FIXED_POSITION and are_few) or tag in ("td", "th"))
            classes = [set(tree.nodes[node].classes.split()) if tag else set() for tree, node in nodes]
            template.append((ranks.pop() if is_fixed else None, set.intersection(*classes)))
        return template

    @cached_property
    def _looks(self) -> Looks:
        return Looks([each.finder.tree.string(each.sighting.node) or each.name for each in self._firsts])
