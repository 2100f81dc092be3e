"""The signs by which a site's records are told from its menus, its fields, and its groups of records."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate
from math import log, log1p
from statistics import fmean, median, pstdev

from grazer.extract.from_templates.lists import RecordSet, Stretch
from grazer.extract.from_templates.ranking import Signs
from grazer.extract.from_templates.sample import NEARLY_ALL, spread_over
from grazer.extract.pairs.labels import LETTER
from grazer.extract.tree import ROOT, Tree
from grazer.records import Block, Mark

# So many members show what a set is like. Of long ones fewer will do.
WEIGHED_MEMBERS, WEIGHED_BLOCKS = 24, 2000

# A longer list is no likelier to be the main one.
COUNTED_MEMBERS = 100

_DIGITS = re.compile(r"\d+")

_Field = tuple[object, ...]
"""The look of a run of text, the steady text before it, and how often the record has had both before."""


class SiteText:
    """How much each stretch of a site's pages says. Text that several pages have is shared out among them."""

    def __init__(self, trees: Sequence[Tree]) -> None:
        texts = {tree: [tree.text[block.start : block.end] for block in tree.blocks] for tree in trees}
        self._pages = Counter(text for each in texts.values() for text in set(each))
        # The root keeps one long paragraph from outweighing many short fields.
        self._sums = {
            tree: [0, *accumulate(len(text) ** 0.5 / self._pages[text] for text in each)]
            for tree, each in texts.items()
        }
        self._total = sum(map(self._shown, trees))

    def share(self, found: RecordSet) -> float:
        """Of all that their pages say."""
        return self._amount(found.members) / (sum(map(self._shown, found.trees)) or 1)

    def signs(self, found: RecordSet) -> Signs:
        members, is_list = found.members, not found.is_pages
        texts = [
            tree.text[tree.blocks[first].start : tree.blocks[last - 1].end]
            for tree, _, first, last in members
        ]
        pages = len({member.tree for member in members})
        # Pages with titles of their own are each about one thing. The pages of a list differ by a number.
        titles = len({_DIGITS.sub("", tree.page.title) for tree in found.trees})
        sizes = [log(last - first) for *_, first, last in members]
        size = WEIGHED_BLOCKS * len(members) // sum(last - first for *_, first, last in members)
        inner = self._inner_signs(spread_over(members, max(4, min(WEIGHED_MEMBERS, size))))
        # Any page has many fields, a heading and a link, so these say nothing of pages.
        inner = (
            inner
            if is_list
            else {f"pages {sign}": inner[sign] for sign in ("labels", "regular", "repeating")}
        )
        return inner | {
            "pages": found.is_pages,
            "flat": found.is_flat,
            "under a header": bool(found.given and found.given.dialect != "data"),
            "data": bool(found.given and found.given.dialect == "data"),
            "number": log(min(len(set(texts)), COUNTED_MEMBERS)),
            "few": 1 / len(set(texts)),
            "few pages": found.is_pages / pages,
            "copies": 1 - len(set(texts)) / len(texts),
            "share of the site": log(0.01 + min(1, self._amount(members) / (self._total or 1))),
            "share of its pages": is_list * min(1, self.share(found)),
            "on titled pages": is_list * log(min(titles, pages)),
            "on a page": is_list * log(min(len(members) / pages, COUNTED_MEMBERS)),
            "titled": found.is_pages * (titles - 1) / pages,
            "short": 1 / median(map(len, texts)) ** 0.5,
            "uneven": pstdev(sizes),
        }

    def _shown(self, tree: Tree) -> float:
        return self._sums[tree][tree.nodes[ROOT].last]

    def _amount(self, members: Iterable[Stretch]) -> float:
        return sum(
            sums[last] - sums[first]
            for tree, _, first, last in members
            if last < len(sums := self._sums[tree])
        )

    def _inner_signs(self, members: Sequence[Stretch]) -> Signs:
        """Records have several fields, each once. Groups of records have them again and again."""
        runs = [
            [(b, tree.text[b.start : b.end]) for b in tree.blocks[first:last]]
            for tree, _, first, last in members
        ]
        counts = Counter(text for each in runs for text in {text for _, text in each})
        half = len(members) / 2
        fields: defaultdict[_Field, list[tuple[Block, str]]] = defaultdict(list)
        amounts: defaultdict[_Field, float] = defaultdict(float)
        for member, each in zip(members, runs, strict=True):
            label, seen, uses = "", Counter[_Field](), Counter(text for _, text in each)
            for block, text in each:
                if counts[text] > half:
                    label = text if len(text) > 1 and uses[text] <= 2 else label
                    continue
                look = (*_look(member, block), label)
                seen[look] += 1
                fields[key := (*look, min(seen[look], 3))].append((block, text))
                amounts[key] += len(text) ** 0.5 / counts[text]
                label = ""
        total = sum(amounts.values()) or 1
        common = {key: each for key, each in fields.items() if key[-1] != 3 and len(each) > half}
        names = [
            (len({text for _, text in each if LETTER.search(text)}) / len(members), each)
            for each in common.values()
        ]

        def named(mark: int) -> float:
            return max(
                (share * fmean(b.marks & mark > 0 for b, _ in each) for share, each in names), default=0
            )

        has_figures = any(
            fmean(_DIGITS.search(text) is not None for _, text in each) >= NEARLY_ALL
            for each in common.values()
        )
        return {
            "fields": log1p(min(len(common), 12)),
            "one field": len(common) + has_figures < 2,
            "labels": log1p(sum(bool(key[-2]) for key in common)),
            "figures": has_figures,
            "regular": sum(amounts[key] for key in common) / total,
            "complete": fmean([len(each) / len(members) for each in common.values()] or [0]),
            "repeating": sum(amounts[key] for key in fields if len(fields.get((*key[:-1], 3), ())) > half)
            / total,
            "named": max((share for share, _ in names), default=0),
            "named first": names[0][0] if names else 0,
            "named by a heading": named(Mark.HEADING),
            "named by a link": named(Mark.LINK),
            "named in bold": named(Mark.BOLD),
            "furniture": sum(amounts[k] for k, each in fields.items() if each[0][0].marks & Mark.FURNITURE)
            / total,
            "opens as elsewhere": fmean(
                self._pages[each[0][1]] > 2 and m.node > 0 for m, each in zip(members, runs, strict=True)
            ),
        }


def fills_its_pages(signs: Signs) -> float:
    """From 0 to 1, how much of its pages a list with these signs explains as records."""
    return signs["share of its pages"] * signs["regular"] * signs["named"] * (1 - signs["one field"] / 2)


def _look(member: Stretch, block: Block) -> _Field:
    tree = member.tree
    if block.node == member.node:
        return ()
    node = tree.nodes[block.node]
    cell = next((each for each in (block.node, node.parent) if tree.tag(each) == "td"), 0)
    column = tree.rank(cell) if cell and cell != member.node else 0
    return node.tag, node.classes.partition(" ")[0], tree.tag(node.parent), column
