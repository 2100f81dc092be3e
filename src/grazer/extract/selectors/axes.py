"""XPath's axes over a `Tree`. Each gives its nodes nearest first."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from heapq import merge
from typing import Final

from grazer.extract.tree import ROOT, TEXT, Tree

# A selector may visit every node of a page so many times. Only one that is quadratic needs more.
MAX_PASSES = 200

ANY_TEXT: Final = "text()"
ANY_NODE: Final = "node()"


class SelectorError(ValueError):
    """A selector cannot be read, or takes too long."""


class SelectorRun:
    """What one run of a selector may look at, and how much work it has left."""

    __slots__ = ("budget", "limit", "tree")

    def __init__(self, tree: Tree, limit: int | None) -> None:
        self.tree = tree
        self.limit = limit
        self.budget = MAX_PASSES * (len(tree.nodes) + len(tree.blocks))

    def spend(self, nodes: int) -> None:
        self.budget -= nodes
        if self.budget < 0:
            raise SelectorError("it visits the page's elements too many times")


Axis = Callable[[SelectorRun, int, str], Iterable[int]]
"""From a node and a test, which is a tag, "*", `ANY_TEXT` or `ANY_NODE`."""


def passes(tree: Tree, node: int, test: str) -> bool:
    if node >= TEXT:
        return test in (ANY_TEXT, ANY_NODE)
    return test in ("*", ANY_NODE) or tree.nodes[node].tag == test


def _child(scope: SelectorRun, node: int, test: str) -> Sequence[int]:
    tree = scope.tree
    if test == ANY_NODE:
        return sorted([*tree.elements_in(node), *tree.texts_in(node)], key=tree.order)
    return tree.texts_in(node) if test == ANY_TEXT else tree.elements_in(node, test)


def _between(tree: Tree, elements: range, blocks: range, test: str) -> Iterable[int]:
    """The elements and texts in these ranges of indexes. Both run the same way."""
    texts = range(TEXT + blocks.start, TEXT + blocks.stop, blocks.step)
    if test == ANY_TEXT:
        return texts
    if test == ANY_NODE:
        return merge(elements, texts, key=tree.order, reverse=blocks.step < 0)
    if test == "*" or not elements:
        return elements
    tagged, (low, high) = tree.tagged(test), sorted((elements[0], elements[-1]))
    return map(
        tagged.__getitem__, range(bisect_left(tagged, low), bisect_left(tagged, high + 1))[:: elements.step]
    )


def _descendant(scope: SelectorRun, node: int, test: str) -> Iterable[int]:
    if node >= TEXT:
        return ()
    element = scope.tree.nodes[node]
    return _between(scope.tree, range(node + 1, element.stop), range(element.first, element.last), test)


def _following(scope: SelectorRun, node: int, test: str) -> Iterable[int]:
    tree, limit = scope.tree, scope.limit
    stop, last = tree.nodes[ROOT].stop, tree.nodes[ROOT].last
    if limit is not None:
        stop, last = tree.first_element_after(limit) if limit >= TEXT else limit, tree.block_range(limit)[0]
    return _between(
        tree, range(tree.first_element_after(node), stop), range(tree.block_range(node)[1], last), test
    )


def _preceding(scope: SelectorRun, node: int, test: str) -> Iterable[int]:
    tree = scope.tree
    above, start = set(tree.lineage(node)), tree.first_element_after(node) if node >= TEXT else node
    before = _between(tree, range(start)[::-1], range(tree.block_range(node)[0])[::-1], test)
    return (each for each in before if each not in above)


def _following_sibling(scope: SelectorRun, node: int, test: str) -> Iterable[int]:
    tree = scope.tree
    siblings = _child(scope, tree.parent(node), test) if tree.parent(node) >= 0 else ()
    stop = (
        len(siblings)
        if scope.limit is None
        else bisect_left(siblings, tree.order(scope.limit), key=tree.order)
    )
    return map(siblings.__getitem__, range(bisect_right(siblings, tree.order(node), key=tree.order), stop))


def _preceding_sibling(scope: SelectorRun, node: int, test: str) -> Iterable[int]:
    tree = scope.tree
    siblings = _child(scope, tree.parent(node), test) if tree.parent(node) >= 0 else ()
    return map(siblings.__getitem__, reversed(range(bisect_left(siblings, tree.order(node), key=tree.order))))


def _upward(start: int, stop: int | None) -> Axis:
    return lambda scope, node, test: [
        each for each in scope.tree.lineage(node)[start:stop] if passes(scope.tree, each, test)
    ]


def _parent(scope: SelectorRun, node: int, test: str) -> list[int]:
    parent = scope.tree.parent(node)
    return [parent] if parent >= 0 and passes(scope.tree, parent, test) else []


def _self(scope: SelectorRun, node: int, test: str) -> list[int]:
    return [node] if passes(scope.tree, node, test) else []


AXES: dict[str, Axis] = {
    "child": _child,
    "descendant": _descendant,
    "descendant-or-self": lambda *where: [*_self(*where), *_descendant(*where)],
    "following": _following,
    "following-sibling": _following_sibling,
    "preceding": _preceding,
    "preceding-sibling": _preceding_sibling,
    "parent": _parent,
    "ancestor": _upward(1, None),
    "ancestor-or-self": _upward(0, None),
    "self": _self,
}
