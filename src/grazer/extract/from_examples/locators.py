"""Lists the selectors that lead from a record to a node: by class, by label, by column or by position."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Literal, NamedTuple

from grazer.extract.interpreter import Region
from grazer.extract.selectors import Dialect
from grazer.extract.selectors.columns import place_in_grid
from grazer.extract.tree import ROOT, TEXT, Tree
from grazer.records import Mark

# How many of the nearest ancestors, labels and classes are tried. More add time and no better rules.
NEAREST = 3
MAX_LABEL_LENGTH = 80
MAX_HOOK_LENGTH = 40

Kind = Literal["column", "label", "hook", "data", "heading", "path", "whole"]
KINDS: tuple[Kind, ...] = ("column", "label", "hook", "data", "heading", "path", "whole")
"""From the kind that outlives most changes to a page, to the kind that outlives fewest."""

_IDENTIFIER = re.compile(r"[^\W\d][\w-]*")
_NAMING = re.compile(r"itemprop|itemtype|property|name|rel|role|headers|title|aria-label|data-[\w-]+")
_Test = Callable[[str], bool]
# What links of one kind share: their scheme, their outside host, or their first folder.
_LINK_KIND = re.compile(r"(tel:|mailto:)|https?://(?:www\.)?([\w.-]+)|[./]*?(/?[\w-]+/)")
_LETTER = re.compile(r"[^\W\d_]")


class Locator(NamedTuple):
    dialect: Dialect
    selector: str
    kind: Kind
    words: str = ""
    """The label or the class that it relies on."""


class Hook(NamedTuple):
    """A test for one element, in both dialects."""

    css: str
    xpath: str
    words: str


def locators(region: Region, node: int, span: tuple[int, int], is_stable: _Test) -> Iterator[Locator]:
    """`span` is that of the value, which may be only a part of the node's text.

    `is_stable` tells whether other records have a text too, as they do a label.
    """
    tree, record = region.tree, region.node
    if tree.is_data(node):
        if tree.is_data(record) and not tree.holds(record, node):
            return
        keys = data_path(tree, record if tree.is_data(record) else tree.data_root, node)
        yield Locator("data", keys, "data", keys.rpartition(".")[2])
    elif node == record:
        yield Locator("xpath", ".", "whole")
    elif tree.holds(record, node):
        yield from _by_hook(tree, record, node)
        yield from _by_label(region, node, span, ".//", is_stable)
        yield from _by_column(tree, node)
        yield from (Locator("xpath", f".{path}", "path") for path in _ways_down(tree, record, node))
    elif not tree.is_data(record):
        yield from _outside(region, node, span, is_stable)


def data_path(tree: Tree, top: int, node: int) -> str:
    return ".".join(tree.tag(each) for each in _descent(tree, top, node))


def hooks(tree: Tree, node: int) -> list[Hook]:
    """The tests that tell this element from others of its tag."""
    if node >= TEXT or not _IDENTIFIER.fullmatch(tag := tree.tag(node)):
        return []
    element = tree.nodes[node]
    classes = [name for name in element.classes.split() if _IDENTIFIER.fullmatch(name)]
    rarest = sorted(classes, key=lambda name: len(tree.classed(name)))[:NEAREST]
    found = [Hook(f"{tag}.{name}", f"{tag}[has-class('{name}')]", name) for name in rarest]
    if _IDENTIFIER.fullmatch(element.id):
        found.append(Hook(f"#{element.id}", f"{tag}[@id='{element.id}']", element.id))
    for name, value in (element.attributes or {}).items():
        if (
            value
            and _NAMING.fullmatch(name)
            and len(value) <= MAX_HOOK_LENGTH
            and not set(value) & set("'\\\n")
        ):
            found.append(Hook(f"{tag}[{name}='{value}']", f"{tag}[@{name}='{value}']", value))
        elif name == "href" and (part := _LINK_KIND.match(value or "")):
            words = next(filter(None, part.groups()))
            found.insert(0, Hook(f"{tag}[href*='{words}']", f"{tag}[contains(@href, '{words}')]", words))
    return found[: 2 * NEAREST]


def way_down(tree: Tree, top: int, node: int) -> str:
    """The steps from an element down to a node. A first position is left out, so that a list is whole."""
    return "".join(f"/{_test(tree, each)}{_position(tree.rank(each))}" for each in _descent(tree, top, node))


def _by_hook(tree: Tree, record: int, node: int) -> Iterator[Locator]:
    own, tag = hooks(tree, node), tree.tag(node)
    yield from (Locator("css", hook.css, "hook", hook.words) for hook in own)
    if _IDENTIFIER.fullmatch(tag):
        yield Locator(
            "css",
            tag,
            "hook" if tag in ("h1", "title", "address", "time") else "path",
            tag * (tag != "title"),
        )
    hooked = ((above, hooks(tree, above)) for above in reversed(_descent(tree, record, node)[:-1]))
    for above, outer in islice((each for each in hooked if each[1]), NEAREST):
        for hook in outer:
            for inner in own[:NEAREST]:
                yield Locator("css", f"{hook.css} {inner.css}", "hook", f"{hook.words} {inner.words}")
            if _IDENTIFIER.fullmatch(tag):
                yield Locator("css", f"{hook.css} {tag}", "hook", hook.words)
            for path in _ways_down(tree, above, node):
                yield Locator(
                    "xpath", f".//{hook.xpath}{path}", "path" if "[" in path else "hook", hook.words
                )


def _by_label(
    region: Region, node: int, span: tuple[int, int], axis: str, is_stable: _Test
) -> Iterator[Locator]:
    tree, first = region.tree, "" if axis == ".//" else "[1]"
    for label, test, words in _labels(region, node, span):
        if tree.span(label)[0] < tree.span(label)[1] and not is_stable(words):
            continue
        start = f"{axis}{test}{first}"
        # A label with other words between it and the value only helps to find the place.
        # So does the label of the next line.
        is_apart = _LETTER.search(tree.text, tree.span(label)[1], span[0])
        if span[0] < span[1] and (is_apart or tree.text.find("\n", span[1], tree.span(label)[0] + 1) >= 0):
            words = ""
        yield from (Locator("xpath", start + way, "label", words) for way in _ways(tree, label, node))
        if node >= TEXT or tree.nodes[node].last - tree.nodes[node].first == 1:
            gap = tree.block_range(node)[0] - tree.block_range(label)[1]
            if 0 <= gap < NEAREST:
                yield Locator("xpath", f"{start}/following::text()[{gap + 1}]", "label", words)
        top = next((each for each in tree.lineage(node) if tree.parent(each) == tree.parent(label)), None)
        if top is not None and tree.tag(top) != tree.tag(label) != "" and tree.order(label) < tree.order(top):
            under = f"[preceding-sibling::{tree.tag(label)}[1][self::{test}]]"
            way = f"/following-sibling::{_test(tree, top)}{under}{way_down(tree, top, node)}"
            yield Locator("xpath", start + way, "label", words)


def _labels(region: Region, node: int, span: tuple[int, int]) -> Iterator[tuple[int, str, str]]:
    """The texts and icons near the value that may announce it, each with its test and its words."""
    tree = region.tree
    low, high = tree.block_range(region.node)[0], tree.nodes[ROOT].last
    if region.limit is not None:
        high = tree.block_range(region.limit)[0]
    first, last = tree.block_range(node)
    if span[0] < span[1]:
        first, last = tree.block_at(span[0]), tree.block_at(span[1] - 1) + 1
    openings = sorted({tree.block_range(each)[0] for each in tree.lineage(node)} - {first}, reverse=True)
    headings = [each - 1 for each in openings[:NEAREST]]
    for block in dict.fromkeys(
        [*range(first - 1, first - 1 - NEAREST, -1), *openings[:NEAREST], *headings, last]
    ):
        if low <= block < high:
            for label in _wrappers(tree, TEXT + block, region.node, span):
                text = tree.string(label)
                if len(text) <= MAX_LABEL_LENGTH and _LETTER.search(text) and not {"'", '"'} <= set(text):
                    quote = '"' if "'" in text else "'"
                    yield (
                        label,
                        f"{_test(tree, label)}[.={quote}{text}{quote}]{_innermost(tree, label)}",
                        text,
                    )
    stop = tree.first_element_after(TEXT + first)
    before = range(stop - 1, max(stop - 1 - 2 * NEAREST, region.node), -1) if span[0] < span[1] else ()
    icons = (each for each in before if tree.block_range(each) == (first, first) and hooks(tree, each))
    for icon in islice(icons, 1):
        yield from ((icon, hook.xpath, hook.words) for hook in hooks(tree, icon)[:2])


def _innermost(tree: Tree, label: int) -> str:
    """A test that rules out the label's parent, which has the very same text where the value is missing."""
    tag = tree.tag(label)
    return f"[not({_test(tree, label)})]" * (
        tree.tag(tree.parent(label)) == tag and not tree.elements_in(label, tag)
    )


def _wrappers(tree: Tree, text: int, record: int, span: tuple[int, int]) -> list[int]:
    """The outermost node that holds only this text, and the short line around it that lacks the value."""
    line = [each for each in tree.lineage(text) if not tree.holds(each, record)]
    alone = [each for each in line if tree.span(each) == tree.span(text)]
    around = [
        each for each in line[len(alone) :][:1] if not tree.span(each)[0] <= span[0] < tree.span(each)[1]
    ]
    return alone[-1:] + around


def _by_column(tree: Tree, node: int) -> Iterator[Locator]:
    if tree.tag(node) in ("td", "th") and (place := place_in_grid(tree, node)):
        grid, column = place
        above = [
            cells[column] for row, cells in grid.items() if row < tree.parent(node) and column < len(cells)
        ]
        for cell in dict.fromkeys(above[:NEAREST]):
            if (
                cell is not None
                and (cell == above[0] or _is_header(tree, cell))
                and cell != node
                and 0 < len(header := tree.string(cell)) <= MAX_LABEL_LENGTH
            ):
                yield Locator("column", header, "column", header)


def _is_header(tree: Tree, cell: int) -> bool:
    first, last = tree.block_range(cell)
    return tree.tag(cell) == "th" or (first < last and bool(tree.blocks[first].marks & Mark.BOLD))


def _outside(region: Region, node: int, span: tuple[int, int], is_stable: _Test) -> Iterator[Locator]:
    """A node after the record's element, a heading above it, or something that the whole page shares."""
    tree, record, limit = region.tree, region.node, region.limit
    if tree.holds(node, record):
        tagged = [each for each in tree.lineage(record)[1:] if tree.tag(each) == tree.tag(node)]
        yield Locator("xpath", f"ancestor::{_test(tree, node)}[{tagged.index(node) + 1}]", "heading")
        return
    is_before = tree.order(node) < tree.order(record)
    is_own = not is_before and (limit is None or tree.order(node) < tree.order(limit))
    apart = [each for each in tree.lineage(node) if not tree.holds(each, record)]
    if is_before or is_own:
        axis = "preceding" if is_before else "following"
        for above in dict.fromkeys([*apart[:NEAREST], apart[-1]]):
            tests = [Hook("", _test(tree, above), ""), *hooks(tree, above)]
            if above < TEXT and tree.nodes[above].colspan > 1:
                tests.append(Hook("", f"{tree.tag(above)}[@colspan]", ""))
            for test in tests:
                path = f"{axis}::{test.xpath}[1]{way_down(tree, above, node)}"
                yield Locator(
                    "xpath", path, "heading" if is_before else "hook" if test.words else "path", test.words
                )
        for way in _ways(tree, record, node):
            # A far position would be that of one record, and the same for all.
            if (is_own and "following-sibling" in way) or not re.search(r"\[(?:[3-9]|\d\d+|last\(\))]", way):
                yield Locator("xpath", f".{way}".removeprefix("./"), "path")
        yield from _by_column(tree, node)
    if is_own:
        yield from _by_label(region, node, span, "following::", is_stable)
    else:
        tests = [Hook("", _test(tree, node), ""), *hooks(tree, node)] if node < TEXT else []
        yield from (Locator("xpath", f"//{test.xpath}", "heading", test.words) for test in tests)


def _ways(tree: Tree, start: int, node: int) -> Iterator[str]:
    """The paths from one node to another: up and down again, or across their siblings."""
    above = [each for each in tree.lineage(start) if not tree.holds(each, node)]
    shared = tree.parent(above[-1]) if above else start
    yield from ("/.." * len(above) + path for path in _ways_down(tree, shared, node))
    if above and node != shared:
        side, top = above[-1], _descent(tree, shared, node)[0]
        low, high = sorted((tree.order(side), tree.order(top)))
        passed = sum(low < tree.order(each) < high for each in tree.siblings(top))
        axis = "following" if tree.order(side) < tree.order(top) else "preceding"
        across = f"{'/..' * (len(above) - 1)}/{axis}-sibling::{_test(tree, top)}[{passed + 1}]"
        yield from (across + path for path in _ways_down(tree, top, node))


def _ways_down(tree: Tree, top: int, node: int) -> list[str]:
    """By position, by no position at all, by the node's class, and counted from the end."""
    steps = _descent(tree, top, node)
    ways = [way_down(tree, top, node), "".join(f"/{_test(tree, each)}" for each in steps)]
    ways += [f"//{hook.xpath}" for hook in hooks(tree, node)[:1] if steps]
    for step in steps[-2:]:
        if tree.rank(step) > 1 and tree.siblings(step)[-1] == step:
            start = way_down(tree, top, tree.parent(step))
            ways.append(f"{start}/{_test(tree, step)}[last()]{way_down(tree, step, node)}")
    if steps and tree.rank(node) == 1:
        ways.append(f"{ways[0]}[1]")
    return list(dict.fromkeys(ways))


def _descent(tree: Tree, top: int, node: int) -> Sequence[int]:
    """The nodes below `top` on the way down to this one."""
    line = tree.lineage(node)
    return line[: line.index(top)][::-1]


def _test(tree: Tree, node: int) -> str:
    return "text()" if node >= TEXT else tag if _IDENTIFIER.fullmatch(tag := tree.tag(node)) else "*"


def _position(rank: int) -> str:
    return f"[{rank}]" if rank > 1 else ""
