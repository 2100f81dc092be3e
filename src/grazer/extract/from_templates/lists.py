"""Proposes, generously, what the records on some pages may be. `record_signs` then tells the true ones."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from grazer.extract.from_templates.sample import NEARLY_ALL, names_of
from grazer.extract.interpreter import regions
from grazer.extract.language import Rule
from grazer.extract.tree import ROOT, Tree

MIN_MEMBERS = 3


class Stretch(NamedTuple):
    """One record: its element, or the first of its elements, and its runs of text."""

    tree: Tree
    node: int
    first: int
    last: int


@dataclass(frozen=True, slots=True, eq=False)
class RecordSet:
    trees: Sequence[Tree]
    """The pages that were searched."""
    members: Sequence[Stretch]
    step: str = ""
    """For like siblings, the CSS that each of them fits."""
    given: Rule | None = None
    """For the rows under a header and for structured data, what selects them."""
    is_flat: bool = False
    """Whether a record is an element with the siblings after it, as a heading with its paragraphs is."""

    @property
    def is_pages(self) -> bool:
        return not (self.step or self.given)

    def rule(self) -> Rule | None:
        return _selector(self) if self.step else self.given


def selected(rule: Rule | None, trees: Sequence[Tree]) -> RecordSet:
    """The records that a rule selects. Without one, the pages themselves."""
    members = [
        Stretch(tree, each.node, *tree.block_range(each.node))
        for tree in trees
        for each in regions(rule, tree)
    ]
    return RecordSet(trees, [each for each in members if each.last > each.first], given=rule)


def like_siblings(trees: Sequence[Tree]) -> Iterator[RecordSet]:
    """Each set of elements that look alike, of which some are siblings: alone, and with what follows each."""
    groups: defaultdict[tuple[object, str], list[tuple[Tree, list[int]]]] = defaultdict(list)
    for tree in trees:
        for place, step, children in _families(tree):
            groups[place, step].append((tree, children))
    seen = set()
    for (_, step), families in sorted(
        groups.items(), key=lambda group: (":" in group[0][1], "." not in group[0][1])
    ):
        sizes = [len(children) for _, children in families]
        if max(sizes) < 2 or sum(sizes) < MIN_MEMBERS:
            continue
        alone = [Stretch(tree, n, *tree.block_range(n)) for tree, children in families for n in children]
        # An element that is not closed holds the next ones.
        alone = [
            a._replace(last=b.first) if b and b.tree is a.tree and a.first < b.first < a.last else a
            for a, b in zip(alone, [*alone[1:], None], strict=True)
        ]
        if (same := tuple(alone)) in seen:
            continue
        seen.add(same)
        ends = [
            end
            for tree, (first, *others) in families
            for end in (*(tree.nodes[n].first for n in others), tree.nodes[tree.parent(first)].last)
        ]
        if len(filled := [each for each in alone if each.last > each.first]) >= MIN_MEMBERS:
            yield RecordSet(trees, filled, step)
        if sum(end > each.last for each, end in zip(alone, ends, strict=True)) > max(
            len(families), len(alone) / 2
        ):
            runs = [
                Stretch(*each[:3], end) for each, end in zip(alone, ends, strict=True) if end > each.first
            ]
            yield RecordSet(trees, runs, step, is_flat=True)


def _families(tree: Tree) -> Iterator[tuple[object, str, list[int]]]:
    """The children of one parent that share a tag, a class or their first child's tag, and where they stand.

    That is told in two ways: by the tags above them with their parent's class, and not at all.
    """
    nodes, paths = tree.nodes, {-1: ""}
    alike: defaultdict[tuple[int, str], list[int]] = defaultdict(list)
    for at, node in enumerate(nodes[: len(tree.page.nodes) or None]):
        paths[at] = f"{paths[node.parent]} {node.tag}"
        if at != ROOT and (node.last > node.first or node.tag == "hr"):
            tag = _plain(node.tag)
            for name in ("", *names_of(node.classes, "")):
                alike[node.parent, tag + name].append(at)
            if node.stop > at + 1 and not node.classes and nodes[at + 1].first == node.first:
                alike[node.parent, f"{tag}:has(> {_plain(nodes[at + 1].tag)})"].append(at)
    for (parent, step), children in alike.items():
        steady = next((name for name in names_of(nodes[parent].classes, "") if not name[-1].isdigit()), "")
        yield (paths[parent], steady), step, children
        if "." in step or step[0] == "h":
            yield None, step, children


def _selector(found: RecordSet) -> Rule:
    """The shortest chain of the members' ancestors that selects little else."""
    trees = list(dict.fromkeys(member.tree for member in found.members))[:MIN_MEMBERS]
    wanted = sum(member.tree in trees for member in found.members)
    parents = dict.fromkeys((member.tree, member.tree.parent(member.node)) for member in found.members)
    css, sizes = found.step, Counter[Rule]()
    for level in zip(
        *([(tree, node) for node in tree.lineage(parent)] for tree, parent in parents), strict=False
    ):
        names = [names_of(tree.nodes[node].classes, tree.nodes[node].id) for tree, node in level]
        shared = next((name for name in names[0] if all(name in each for each in names)), "")
        tags = {tree.tag(node) for tree, node in level}
        css = f"{_plain(tags.pop()) if len(tags) == 1 else '*'}{shared} > {css}"
        rule = Rule("css", css)
        sizes[rule] = len(selected(rule, trees).members)
        if wanted >= NEARLY_ALL * sizes[rule]:
            break
    return min(sizes, key=sizes.__getitem__)


def _plain(tag: str) -> str:
    return tag if tag.replace("-", "").isalnum() else "*"
