"""Every field that a set of records may have, with its values on a sample of them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise, product

from msgspec.structs import replace

from grazer.extract.from_templates.compounds import STEADY, affixes_of, cut_of_affixes
from grazer.extract.from_templates.data import learn_data, learn_meta
from grazer.extract.from_templates.findings import OWN_ADDRESS, Finding
from grazer.extract.from_templates.labelling import learn_labels
from grazer.extract.from_templates.layouts import LEARNED_RECORDS, some_of
from grazer.extract.from_templates.parts import Parting, cuts_of
from grazer.extract.from_templates.places import MAX_OWN_TEXTS, learn_places
from grazer.extract.from_templates.sample import AFTER_RECORD, MIN_CLASS_SHARE, Sample, spread_over
from grazer.extract.from_templates.tables import by_rows, headed_tables
from grazer.extract.interpreter import Member, Region, joined, label_rule, pattern, read, regions
from grazer.extract.language import Pairs, Rule
from grazer.extract.pairs import NESTING, LabelledValue, labelled
from grazer.extract.pairs.sweep import HEADINGS
from grazer.extract.tree import Tree
from grazer.records import Mark

_HOST = re.compile(r"https?://(?:www\.)?([\w.-]+)/")
_BOLD_LINES = ("preceding::strong[1]", "preceding::b[1]")
_GROUP_HEADINGS = (
    *(f"preceding::{tag}[1]" for tag in (*HEADINGS, "dt")),
    "ancestor::table[1]/caption",
    "preceding-sibling::tr[not(*[2])][1]",
    "ancestor::td[1]/../*[1]",
)


@dataclass(frozen=True, slots=True, eq=False)
class TriedField:
    finding: Finding
    members: Mapping[int, Sequence[Member]]
    """Its value, by the number of each record that has one."""
    texts: Mapping[int, str]
    whole: "TriedField | None" = None
    cut: Parting | None = None
    """For a part: the field that it is a part of, and how it is cut from that."""


@dataclass(frozen=True, slots=True, eq=False)
class TriedLayout:
    records: Rule | None
    pairs: Pairs | None
    sample: Sequence[Region]
    fields: Sequence[TriedField]


def try_layout(records: Rule | None, trees: Sequence[Tree], *, is_flat: bool = False) -> TriedLayout:
    """`records` selects the records on these pages. Without it, each page is one."""
    every = [each for tree in trees for each in regions(records, tree) if is_flat or tree.string(each.node)]
    chosen, pairs = some_of(every), None
    findings: list[Finding] = []
    if records and records.dialect == "data":
        lists = learn_data([tree.page for tree in trees])[1]
        findings += (
            each for layout in lists if layout.records == records for each in layout.findings.values()
        )
    else:
        sample = Sample(chosen, is_flat=is_flat)
        labelling = learn_labels(sample, keeps_titles=records is not None)
        if pairs := labelling.pairs:
            chosen = [
                each._replace(labelled=labelled(pairs, each.tree, each.node, each.limit)) for each in chosen
            ]
        findings += _headers(records, trees) if records else _of_pages(trees)
        findings += _labels(chosen)
        sure = [_sure_labels(each, is_listed=records is not None) for each in labelling.found]
        placed = learn_places(sample, sure, addresses=True)
        findings += (each.finding for each in placed)
        findings += (Finding(Rule("css", each.like, all=True), "look") for each in placed if each.like)
        findings += _firsts(sample)
        findings += _links_by_host(sample)
        findings += _group_headings(every) if records else ()
        findings += _followers(sample) if is_flat else ()
    wholes: dict[object, TriedField] = {}
    for finding in dict.fromkeys(findings):
        field = _field(finding, {at: read(finding.rule, record) for at, record in enumerate(chosen)})
        if len(set(field.texts.values())) > (finding.role != "label"):
            wholes.setdefault(
                finding.key
                if finding.role == "label"
                else (*field.texts.items(), finding.role.replace("look", "place")),
                field,
            )
    fields = [field for whole in wholes.values() for field in (whole, *_parts(whole, chosen))]
    return TriedLayout(records, pairs, chosen, fields)


def _sure_labels(pairs: Sequence[LabelledValue], *, is_listed: bool) -> list[LabelledValue]:
    """A word without a colon may be just a common value, if it is in a list or stands over other labels."""
    outer = {pair.outer for pair in pairs}
    return [pair for pair in pairs if pair.label.is_marked or not (is_listed or pair in outer)]


def _of_pages(trees: Sequence[Tree]) -> Iterator[Finding]:
    """Their addresses, titles and structured data."""
    pages = [tree.page for tree in trees]
    yield Finding(OWN_ADDRESS, "address", "Link")
    yield Finding(Rule("css", "h1"), "place")
    yield Finding(
        Rule("css", "title", cut=cut_of_affixes(affixes_of([page.title for page in pages]))), "title", "Title"
    )
    for each in (*learn_data(pages)[0], *learn_meta(pages)):
        yield Finding(replace(each.rule, all=False), "address", "Image") if each.name == "image" else each


def _headers(rows: Rule, trees: Sequence[Tree]) -> Iterable[Finding]:
    tables = (table for tree in trees for table in headed_tables(tree) if table.records == rows)
    return (
        by_rows(table).findings.values() if rows.dialect == "xpath" and (table := next(tables, None)) else ()
    )


def _labels(records: Sequence[Region]) -> Iterator[Finding]:
    """Each label, and the link in its value."""
    linked: dict[str, bool] = {}
    for tree, _, _, found in records:
        for label, spans in (found or {}).items():
            linked[label] = linked.get(label) or tree.blocks[tree.block_at(spans[0][0])].marks & Mark.LINK > 0
    for label, is_link in linked.items():
        yield Finding(label_rule(label), "label", label)
        if is_link:
            yield Finding(Rule("label", label, "href"), "address", f"{label.rpartition(NESTING)[2]} link")


def _links_by_host(sample: Sample) -> Iterator[Finding]:
    """Links to other sites come and go, so their hosts tell them apart better than their positions do."""
    counts = Counter[str]()
    for (tree, *_), elements in zip(sample.records, sample.slot_of, strict=True):
        links = (tree.attribute(node, "href") or "" for node in elements if tree.nodes[node].tag == "a")
        hosts = {match[1] for link in links if (match := _HOST.match(link))}
        counts.update(sorted(host for host in hosts if not host.endswith(tree.page.site)))
    for host, count in counts.items():
        if count >= MIN_CLASS_SHARE * sample.size:
            yield Finding(Rule("css", f'a[href*="{host}/"]', "href"), "address", host)
            yield Finding(Rule("css", f'a[href*="{host}/"]'), "place", f"{host} text")


def _firsts(sample: Sample) -> Iterator[Finding]:
    """The first element of each look that most records have, in its place and wherever it stands."""
    for slot, texts in sample.texts.items():
        if slot > AFTER_RECORD and len(texts) > 1:
            own = sample.slots[slot]
            if 2 * sample.presence[slot] > sample.size:
                yield Finding(Rule("css", sample.css(slot)), "look")
            if own.names and sample.spread[own.names[0]] > 1:
                yield Finding(Rule("css", own.tag + own.names[0]), "look")


def _followers(sample: Sample) -> Iterator[Finding]:
    """The texts and elements after a record's first element, each by its position."""
    tags = dict.fromkeys(
        slot.tag for slot in sample.slots if slot.parent == AFTER_RECORD and slot.tag != "br"
    )
    for test, rank in product(("text()", *tags), range(1, MAX_OWN_TEXTS + 1)):
        yield Finding(Rule("xpath", f"following-sibling::{test}[{rank}]"), "place")


def _group_headings(records: Sequence[Region]) -> Iterator[Finding]:
    """What stands before the records, and is often the same for one and the next."""
    neighbours = spread_over(list(pairwise(records)), LEARNED_RECORDS)
    starts = {(tree, tree.span(node)[0]) for tree, node, *_ in records}
    for rule in (Rule("xpath", each) for each in (*_GROUP_HEADINGS, *_BOLD_LINES)):
        found = [
            (one.tree, ours, read(rule, other)) for one, other in neighbours if (ours := read(rule, one))
        ]
        # Bold text is a heading only if it stands right before a record.
        if rule.selector in _BOLD_LINES:
            found *= sum((tree, ours[-1].end + 1) in starts for tree, ours, _ in found) >= STEADY * len(found)
        if 3 * sum(ours == theirs for _, ours, theirs in found) > len(found):
            yield Finding(rule, "heading", "Group")


def _parts(whole: TriedField, records: Sequence[Region]) -> Iterator[TriedField]:
    rule = whole.finding.rule
    if (
        whole.finding.role == "address"
        or len(whole.texts) < MIN_CLASS_SHARE * len(records)
        or len(set(whole.texts.values())) < 2
    ):
        return
    texts = [
        _lines(read(replace(rule, cut=""), records[at]) if rule.cut else each, records[at])
        for at, each in whole.members.items()
    ]
    for cut in cuts_of(texts):
        found = zip(map(pattern(cut.pattern).search, texts), texts, strict=True)
        parts = [piece for match, text in found if match and (piece := match[1].strip()) not in ("", text)]
        if (
            2 * len(parts) >= len(texts)
            and len(set(parts)) > 1
            and (not rule.all or cut.form in ("figure", "measure"))
        ):
            own = Finding(replace(rule, cut=cut.pattern, all=False), "part", cut.name)
            if (
                part := _field(own, {at: read(own.rule, records[at]) for at in whole.texts}, whole, cut)
            ).texts:
                yield part


def _lines(members: Sequence[Member], record: Region) -> str:
    """The text that a pattern would meet."""
    text = "\n".join(each.text for each in members)
    written = record.tree.text[members[0].start : members[-1].end]
    return written if len(members) > 1 and len(written) < 2 * len(text) else text


def _field(
    finding: Finding,
    found: Mapping[int, Sequence[Member]],
    whole: TriedField | None = None,
    cut: Parting | None = None,
) -> TriedField:
    texts = {number: text for number, members in found.items() if members and (text := joined(members, None))}
    return TriedField(finding, {number: found[number] for number in texts}, texts, whole, cut)
