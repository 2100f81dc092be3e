"""Learns the layout of one kind of record from a sample: its labels, its other fields and its name."""

import re
from collections import defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from statistics import median

from msgspec.structs import replace

from grazer.extract.from_templates.compounds import STEADY, affixes_of, cut_of_affixes
from grazer.extract.from_templates.findings import Finding, RecordLayout
from grazer.extract.from_templates.labelling import Labelling, learn_labels
from grazer.extract.from_templates.names import name_scores, outer_names
from grazer.extract.from_templates.parts import cuts_at_joints, cuts_of_citation
from grazer.extract.from_templates.places import PlacedField, learn_places
from grazer.extract.from_templates.sample import Sample, spread_over
from grazer.extract.interpreter import Region, label_rule, pattern
from grazer.extract.language import Rule
from grazer.extract.pairs import NESTING
from grazer.extract.tree import ROOT
from grazer.text.normal import normal

# Enough to tell what stays from what changes, also in a field that few records have. Of long pages fewer
# will do, down to the least number.
LEARNED_RECORDS, LEARNED_BLOCKS, LEAST_RECORDS = 64, 6000, 8
# The first labels of a record may give its name, and have parts that seeds would ask for.
MAIN_LABELS = 40

_BAR = re.compile("[|•·]")
_NAME_WORD = re.compile(r"(?: ?[^\Wa-z]\w*\.? ?)?")


def learn_layout(records: Rule | None, regions: Sequence[Region], *, is_flat: bool = False) -> RecordLayout:
    """`regions` are what `records` selects on some pages. From a single one, only labels are learned."""
    sample = Sample(some_of(regions), is_flat=is_flat)
    labelling = learn_labels(sample)
    placed = learn_places(sample, labelling.found, addresses=False) if sample.size > 1 else []
    labelled = _main_labels(sample, labelling)
    named, scores = _names(sample, placed, labelled)
    findings = []
    # A site with so many labels has one for all that matters, and has split its values already.
    is_exhaustive = median(map(len, labelling.found)) > 2 * MAIN_LABELS
    for each in placed:
        if not is_exhaustive or each.finding.key in scores:
            findings += [each.finding, *_parts(each.finding, list(each.texts.values()))]
    for label, texts in () if is_exhaustive else labelled.items():
        findings += _parts(Finding(label_rule(label), "label", label), list(texts.values()))
    findings += [each for each in named if each.role == "part"]
    if records and (cited := _citation(placed, scores)):
        findings += cited
        named.insert(0, cited[0])
    return RecordLayout(
        records,
        labelling.pairs and replace(labelling.pairs, every=True),
        {each.key: each for each in findings},
        tuple(each.key for each in named),
        labelling.doubts,
        max(scores.values(), default=0),
    )


def some_of(regions: Sequence[Region]) -> Sequence[Region]:
    """As many as it takes to learn their layout."""
    first, last = regions[0].tree.block_range(regions[0].node)
    return spread_over(
        regions, max(LEAST_RECORDS, min(LEARNED_RECORDS, LEARNED_BLOCKS // max(1, last - first)))
    )


def _main_labels(sample: Sample, labelling: Labelling) -> dict[str, dict[int, str]]:
    """The value of each of the first labels, by record."""
    labelled: defaultdict[str, dict[int, str]] = defaultdict(dict)
    for number, (region, pairs) in enumerate(zip(sample.records, labelling.found, strict=True)):
        for pair in [pair for pair in pairs if pair.spans and not pair.is_skipped][:MAIN_LABELS]:
            labelled[NESTING.join(pair.path)][number] = region.tree.text[pair.spans[0][0] : pair.spans[-1][1]]
    return labelled


def _names(
    sample: Sample, placed: Sequence[PlacedField], labelled: Mapping[str, Mapping[int, str]]
) -> tuple[list[Finding], dict[str, float]]:
    """The likeliest names first, each also without the words that all names share; and their scores."""
    short = {
        each.finding.key: each
        for each in placed
        if each.finding.role == "place" and not each.finding.is_prose and each.tree.string(each.node)
    }
    titles = [
        normal(" ".join(dict.fromkeys(outer_names(region.tree.page).values()))) if region.node == ROOT else ""
        for region in sample.records
    ]
    candidates = {key: (each.texts, each.marks) for key, each in short.items()}
    scores = name_scores(candidates | {label: (texts, 0) for label, texts in labelled.items()}, titles)
    named = []
    for key in scores:
        named.append(short[key].finding if key in short else Finding(label_rule(key), "label", key))
        if key in short and any(affixes := affixes_of(list(short[key].texts.values()))):
            bare = Finding(replace(named[-1].rule, cut=cut_of_affixes(affixes)), "part", whole=key)
            # One word around a name may be a part of it, as "Lake" is.
            named.insert(len(named) - (not all(map(_NAME_WORD.fullmatch, affixes))), bare)
    return named, scores


def _citation(placed: Sequence[PlacedField], names: Container[str]) -> list[Finding]:
    """Where no name stands out, a cited title is one. It comes first, then what stands around it."""
    if not any(each.marks for each in placed if each.finding.key in names):
        for each in placed:
            texts = list(each.texts.values()) if each.finding.role == "place" else []
            if cuts := cuts_of_citation(texts):
                return [
                    Finding(replace(each.finding.rule, cut=cut), "part", name) for name, cut in cuts.items()
                ]
    return []


def _parts(whole: Finding, texts: Sequence[str]) -> Iterator[Finding]:
    """What bars or bullets part is several fields in their own right."""
    rule = whole.rule
    # A sentence may deny what a part of it says, so it is left to the parser.
    are_sentences = 2 * sum(text.endswith(".") and text.count(" ") > 2 for text in texts) > len(texts)
    if rule.all or whole.is_prose or are_sentences or whole.role == "address":
        return

    def cut_from(cut: str) -> dict[str, str]:
        return {text: match[1].strip() for text in texts if (match := pattern(cut).search(text))}

    are_fields = whole.role == "place" and sum(map(bool, map(_BAR.search, texts))) >= STEADY * len(texts)
    known = [cut_from(rule.cut)] if rule.cut else []
    for cut, form, _ in cuts_at_joints(texts):
        parts = cut_from(cut)
        rests = {text.replace(part, "") for text, part in parts.items()}
        if form != "of a list" and min(len(set(parts.values())), len(rests)) > 1 and parts not in known:
            known.append(parts)
            own = replace(rule, cut=cut)
            yield Finding(own, "place") if are_fields else Finding(own, "part", whole=whole.key)
