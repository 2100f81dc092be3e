"""Chooses the selector of a list's records: the one that finds most things of the examples' kind."""

from collections.abc import Iterator, Mapping, Sequence, Set
from itertools import islice
from statistics import fmean

from grazer.extract.from_examples.locators import NEAREST, data_path, hooks
from grazer.extract.from_examples.views import View
from grazer.extract.interpreter import Region, read, regions
from grazer.extract.language import FieldRule, Rule
from grazer.extract.selectors.axes import SelectorError
from grazer.extract.tree import ROOT, TEXT, Tree
from grazer.values.copies import copy_key
from grazer.values.shapes import Looks

MAX_PAGES = 12
MAX_RECORDS = 300


def records_rule(
    view: View, fields: Mapping[str, Sequence[FieldRule]], trees: Sequence[Tree], names: Set[str]
) -> Rule | None:
    """None if no selector finds the examples' records."""
    examples = [given.region for _, given in view.examples]
    pages = list(dict.fromkeys([*(each.tree for each in examples), *trees]))[:MAX_PAGES]
    known = [region for region in view.records if region.tree in pages]
    on_first_page = sum(region.tree == pages[0] for region in known)
    stride = 1 + len(known) // MAX_RECORDS
    judge = _Judge(examples, known[::stride], fields, names)
    scores: dict[tuple[Region, ...], tuple[float, Rule]] = {}
    for rule in sorted(
        dict.fromkeys(rule for each in examples[:NEAREST] for rule in _rules(each)), key=_effort
    ):
        try:
            if len(regions(rule, pages[0])) > 5 * on_first_page + MAX_RECORDS / 4:
                continue
            found = tuple(region for tree in pages for region in regions(rule, tree))
        except SelectorError:
            continue
        held = {region[:2] for region in found}
        if found not in scores:
            missed = sum(each[:2] not in held for each in examples)
            tried = [region for region in found if hash((region.node,)) % stride == 0]
            scores[found] = judge.score(tried) - missed * len(known), rule
    score, best = max(scores.values(), key=lambda each: round(each[0], 3), default=(0, None))
    return best if score > -len(known) else None


def _effort(rule: Rule) -> tuple[bool, bool, int]:
    """Sorts first the selectors that a person would write, and that other lists are unlikely to match."""
    return rule.dialect != "css", not set(rule.selector) & set(".#["), len(rule.selector)


def _rules(region: Region) -> Iterator[Rule]:
    tree, node = region.tree, region.node
    if tree.is_data(node):
        yield Rule("data", path := data_path(tree, tree.data_root, node))
        keys = path.split(".")
        yield from (Rule("data", ".".join([*keys[:at], "*", *keys[at + 1 :]])) for at in range(len(keys)))
    elif node >= TEXT:
        yield from (Rule("css", f"{css}::text") for css in _selectors(tree, tree.parent(node)))
    else:
        yield from (Rule("css", css) for css in _selectors(tree, node))
        table = next((each for each in tree.lineage(node) if tree.tag(each) == "table"), None)
        heads = (each for each in tree.tagged("th") if table and tree.holds(table, each))
        for text in (
            filter(None, map(tree.string, islice(heads, 2 * NEAREST))) if tree.tag(node) == "tr" else ()
        ):
            if "'" not in text:
                yield Rule("xpath", f"//th[.='{text}']/ancestor::table[1]/*/tr[td]")


def _selectors(tree: Tree, node: int) -> Iterator[str]:
    line = tree.lineage(node)
    owns = [tree.tag(node), *(hook.css for hook in hooks(tree, node))]
    yield from owns
    hooked = ((at, hooks(tree, above)) for at, above in enumerate(line[1:], 1))
    for at, outer in [*islice((each for each in hooked if each[1]), NEAREST + 1), (len(line) - 1, [])]:
        between = "".join(f"{tree.tag(each)} > " for each in reversed(line[1:at]))
        for start in [hook.css for hook in outer[:2]] or [tree.tag(ROOT)]:
            yield from (f"{start} {own}" for own in owns)
            yield from (f"{start} > {between}{own}" for own in owns[:2])


class _Judge:
    """Tells how much an element is like the examples' records, by its values and its markup."""

    def __init__(
        self,
        examples: Sequence[Region],
        known: Sequence[Region],
        fields: Mapping[str, Sequence[FieldRule]],
        names: Set[str],
    ) -> None:
        self._rules = [layouts[0].rule for layouts in fields.values()]
        self._names = names
        self._markups = [_markup(each) for each in examples]
        self._looks = [
            Looks([member.text for each in examples for member in read(rule, each)] or [""])
            for rule in self._rules
        ]
        self._shares = [
            fmean(bool(read(rule, each)) for each in (*examples, *known[:40])) for rule in self._rules
        ]
        self._fits: dict[Region, tuple[int, float] | None] = {}

    def score(self, records: Sequence[Region]) -> float:
        """Each record counts once, for it if it is more like the examples than not, and else against it."""
        named = [(each.tree, fit) for each in records if (fit := self._fit(each))]
        distinct = {(tree, start): fit for tree, (start, fit) in named}
        repeats = len(named) - len(distinct)
        return sum(fit - 0.5 for fit in distinct.values()) - repeats / 2

    def _fit(self, region: Region) -> tuple[int, float] | None:
        """Where the record's name starts, and from 0 to 1 how well it fits."""
        if region not in self._fits:
            self._fits[region] = None
            if name := read(self._rules[0], region):
                readings = [name, *(read(rule, region) for rule in self._rules[1:])]
                values = sum(
                    share * (1 - looks.odd(own[0].text))
                    for share, looks, own in zip(self._shares, self._looks, readings, strict=True)
                    if own
                ) / sum(self._shares)
                own = _markup(region)
                markup = max(len(own & each) / len(own | each) for each in self._markups)
                fit = 1 if copy_key(name[0].text) in self._names else values * (1 + markup) / 2
                self._fits[region] = name[0].start, fit
        return self._fits[region]


def _markup(region: Region) -> set[str]:
    tree, node = region.tree, region.node
    inside = tree.nodes[node : tree.nodes[node].stop] if node < TEXT else []
    return {"", *(part for each in inside for part in (each.tag, *each.classes.split()))}
