"""A fast way to run the plainest CSS: tags, classes, ids and positions, joined by ">" or one space.

It starts from the elements that fit the last step, and so never walks the page. `css` reads all the rest.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain
from weakref import WeakKeyDictionary

from grazer.extract.selectors.axes import SelectorRun
from grazer.extract.tree import ROOT, Tree

# A page has a few hundred looks. Ids that differ on every page must not fill the memory.
MAX_REMEMBERED = 4096
# Up to so many elements, trying each is quicker than narrowing them down by their ancestors.
FEW = 8

_NAME = r"[.#][A-Za-z_][\w-]*"
_POSITION = r"(?::nth-of-type\(([1-9]\d{0,5})\)|:(first)-of-type)?"
_STEP = rf"([a-z][a-z\d-]*|\*|(?=[.#]))((?:{_NAME}|:not\({_NAME}\))*){_POSITION}"
_CHAIN = re.compile(
    rf"(:scope > )?(?!html|head\b)((?:{_STEP}(?: > | (?=\S)|(?=::text$)|$))+)(::text)?", re.ASCII
)

_Look = tuple[str, str, str]
"""An element's tag, classes and id."""


@dataclass(frozen=True, slots=True, eq=False)
class _Step:
    tag: str
    names: frozenset[str]
    excluded: frozenset[str]
    rank: int
    verdicts: dict[_Look, bool] = field(default_factory=dict)

    def fits(self, look: _Look) -> bool:
        if (verdict := self.verdicts.get(look)) is None:
            names = {f"#{look[2]}", *(f".{name}" for name in look[1].split())}
            verdict = self.tag in ("*", look[0]) and self.names <= names and self.excluded.isdisjoint(names)
            if len(self.verdicts) < MAX_REMEMBERED:
                self.verdicts[look] = verdict
        return verdict


class _LookIndex:
    def __init__(self, tree: Tree) -> None:
        self.looks = [(node.tag, node.classes, node.id) for node in tree.nodes[: tree.nodes[ROOT].stop]]
        self._elements: defaultdict[_Look, list[int]] = defaultdict(list)
        for at, look in enumerate(self.looks):
            self._elements[look].append(at)
        self._tagged: defaultdict[str, list[_Look]] = defaultdict(list, {"*": list(self._elements)})
        for look in self._elements:
            self._tagged[look[0]].append(look)
        self._fitting: dict[_Step, list[int]] = {}

    def fitting(self, step: _Step) -> list[int]:
        if (found := self._fitting.get(step)) is None:
            lists = (self._elements[look] for look in self._tagged[step.tag] if step.fits(look))
            found = self._fitting[step] = sorted(chain.from_iterable(lists))
        return found


_INDEXES: WeakKeyDictionary[Tree, _LookIndex] = WeakKeyDictionary()


def compile_chain(css: str) -> Callable[[SelectorRun, int], list[int]] | None:
    """The function that finds the nodes; None for a selector that is no such chain."""
    if not (match := _CHAIN.fullmatch(css)) or match[2].count(" ") - 2 * match[2].count(">") > 1:
        return None
    above, _, below = match[2].replace(" > ", ">").rpartition(" ")
    outer, inner = ([_step(each) for each in reversed(part.split(">")) if each] for part in (above, below))
    is_anchored, is_text = bool(match[1]), css.endswith("::text")

    def find(scope: SelectorRun, record: int) -> list[int]:
        tree, nodes = scope.tree, scope.tree.nodes
        if record >= nodes[ROOT].stop:
            return []
        index = _INDEXES.get(tree) or _INDEXES.setdefault(tree, _LookIndex(tree))

        def climb(node: int, steps: Sequence[_Step]) -> int | None:
            """The parent of the element that fits the outermost step; None if they do not fit."""
            for step in steps:
                if node < record or not step.fits(index.looks[node]):
                    return None
                if step.rank and step.rank != tree.rank(node):
                    return None
                node = nodes[node].parent
            return node

        def is_rooted(node: int | None) -> bool:
            return node is not None and (not is_anchored or node == record)

        def own(step: _Step) -> list[int]:
            fitting = index.fitting(step)
            return fitting[bisect_left(fitting, record) : bisect_left(fitting, nodes[record].stop)]

        def inside(tops: Sequence[int], found: list[int]) -> list[int]:
            """Those of the `found` elements that are in any of the `tops`. Both are in page order."""
            kept: list[int] = []
            done = 0
            for top in tops:
                start, stop = bisect_left(found, top + 1, done), bisect_left(found, nodes[top].stop, done)
                kept += found[start:stop]
                done = stop
            return kept

        found = own(inner[0])
        if (
            len(found) > FEW
            and inner[1:]
            and len(rarest := min(map(own, inner[1:]), key=len)) < len(found) / 2
        ):
            found = inside(rarest, found)
        if outer:
            tops = [top for top in own(outer[0]) if is_rooted(climb(top, outer))]
            holding = set(tops)
            parents = ((node, climb(node, inner)) for node in inside(tops, found))
            found = [
                node
                for node, parent in parents
                if parent is not None and (len(inner) == 1 or not holding.isdisjoint(tree.lineage(parent)))
            ]
        elif inner[1:] or inner[0].rank or is_anchored:
            found = [node for node in found if is_rooted(climb(node, inner))]
        return sorted(text for node in found for text in tree.texts_in(node)) if is_text else found

    return find


@lru_cache(maxsize=2**12)
def _step(text: str) -> _Step:
    match = re.fullmatch(_STEP, text, re.ASCII)
    assert match
    excluded = re.findall(rf":not\(({_NAME})\)", match[2])
    names = re.findall(rf"(?<!\(){_NAME}", match[2])
    return _Step(match[1] or "*", frozenset(names), frozenset(excluded), int(match[3] or bool(match[4])))
