"""One round of linking, for the records of some sites. It needs only what the round before made known."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from itertools import chain
from typing import Any

from msgspec.structs import replace

from grazer.link.known import Blocks, Known, VisibleEntities
from grazer.link.linking import Linker
from grazer.link.members import NAME, EntityMember, TableColumn, blocks_of, name_blocks
from grazer.link.names import name_key
from grazer.link.outcomes import Outcome, RecordLink
from grazer.link.profiles import Profile, is_labelled
from grazer.link.vouching import TableSummary, TemplateTrial, as_asked, code_blocks, sample_of, vouch
from grazer.text.digests import digest

# Sites that only a long chain of others connects to the seeds have drifted to another subject.
MAX_ROUNDS = 6
# The rounds end when no more than this share of the records that are read change their entity.
SETTLED = 0.005


def summary_of(
    rows: Mapping[str, int],
    filled: frozenset[str],
    columns: Sequence[TableColumn],
    synonyms: Sequence[Sequence[str]],
) -> TableSummary:
    labels = [*(column.header for column in columns), *(name for names in synonyms for name in names)]
    return TableSummary(rows, filled, frozenset(map(name_key, labels)))


def seen_labels(summary: TableSummary, progress: Sequence[Mapping[str, Any]]) -> TableSummary:
    return replace(summary, labels=summary.labels.union(*(row["labels"] for row in progress)))


def is_settled(progress: Sequence[Mapping[str, Any]]) -> bool:
    """`progress` has a row for each task of the round."""
    return bool(sum(row["changed"] for row in progress) <= SETTLED * sum(row["read"] for row in progress))


class Round:
    """`earlier` has the trials that vouched before. A large site comes in numbered parts."""

    def __init__(
        self,
        records: Sequence[Profile],
        blocks: Blocks,
        summary: TableSummary,
        earlier: Mapping[str, TemplateTrial],
        number: int,
        part: int = 0,
    ) -> None:
        self.trials: dict[str, TemplateTrial] = {}
        self.links: dict[Profile, RecordLink] = {}
        self.members: list[tuple[str, EntityMember]] = []
        self.templates: defaultdict[str, list[Profile]] = defaultdict(list)
        self._summary, self._earlier, self._number, self._part = summary, earlier, number, part
        for record in sorted(records, key=lambda record: digest(record.url)):
            self.templates[record.template].append(record)
        asked: defaultdict[str, set[str]] = defaultdict(set)
        for record in (record for record in records if record.table and record.form != "listed"):
            asked[record.url].add(record.table)
        for record in (record for record in records if record.form == "page" and record.url in asked):
            record.confirmed = frozenset(asked[record.url])
        self._known = Known(blocks)
        self._known.load(self._first_blocks())
        own = [
            name for name, each in self.templates.items() if each[0].form != "listed" and not each[0].table
        ]
        self._link_all({name: self.templates[name] for name in own})
        self._link_all(dict(self._others(self.templates.keys() - own)))

    @property
    def labels(self) -> set[str]:
        """The keys of the labels that the templates now read have."""
        read = [trial for name, trial in self.trials.items() if self.templates[name][0].form != "lone"]
        return {name_key(f) for trial in read if trial.vouched for f in trial.typical if is_labelled(f)}

    def _first_blocks(self) -> Iterator[str]:
        for template, records in self.templates.items():
            before = self._earlier.get(template)
            yield from (NAME + record.address for record in records if record.address)
            if before and before.is_final and not records[0].table:
                names = {name for record in records for name in record.names_at(before.sources)}
            else:
                names = {name for record in records for name in record.names.values()}
            yield from chain.from_iterable(map(name_blocks if before else blocks_of, names))
            for record in () if before else sample_of(records):
                yield from code_blocks(record)

    def _others(self, templates: Set[str]) -> Iterator[tuple[str, list[Profile]]]:
        """Of the listed records and those of extractors, those that their page's record leaves open."""
        read = {record.url: record for record, link in self.links.items() if link.outcome is Outcome.READ}
        for template in sorted(templates):
            records, left = self.templates[template], []
            if records[0].table:
                self.trials[template] = as_asked(TemplateTrial(), records)
            for record in records:
                page = read.get(record.url)
                if not page or (record.table and record.table not in self.trials[page.template].tables):
                    left.append(record)
                else:
                    is_same = record.form != "listed"
                    self.links[record] = self.links[page] if is_same else RecordLink(None, Outcome.ASIDE)
            if left:
                yield template, left

    def _link_all(self, templates: Mapping[str, Sequence[Profile]]) -> None:
        linkers = {name: each for name, records in templates.items() if (each := self._vouch(name, records))}
        self._known.load(
            b for linker in linkers.values() for blocks in linker.sought.values() for b in blocks
        )
        for template, linker in linkers.items():
            linker.link(has_facts=not self._summary.filled.isdisjoint(self.trials[template].tables))
            self._note(linker, self._source(template))

    def _vouch(self, template: str, records: Sequence[Profile]) -> Linker | None:
        before = self._earlier.get(template)
        # The first template founds an entity, and is all that the second knows of it. So it must say much.
        size = sum(record.size for record in records)
        rank = before.rank if before else f"{self._number} {10**12 - size:012} {template}"
        visible = VisibleEntities(self._known, self._source(template), f"{rank} {self._part:06}")
        trial = vouch(records, visible, self._summary, rank, before)
        self.trials[template] = trial
        if trial.vouched:
            self.links |= dict.fromkeys(records, RecordLink(None, Outcome.OTHER_KIND))
            return Linker(records, replace(trial, rank=f"{rank} {self._part:06}"), visible)
        for record in records:
            self.links[record] = _unread(record, visible)
        return None

    def _source(self, template: str) -> str:
        return f"{template} {self._part}"

    def _note(self, linker: Linker, source: str) -> None:
        for subject in linker.subjects:
            if not (id := subject.entity_id):
                continue
            self.links |= dict.fromkeys(subject.records, RecordLink(id, Outcome.READ))
            self.members.append((id, linker.member(subject, source)))
            # Rows of two tables that are about one record are about one entity.
            for other in subject.entities:
                for member in other.rows:
                    if member.row and member.row.entity_id != id:
                        lent = replace(member, row=replace(member.row, is_lent=True))
                        self.members += [(id, member), (member.row.entity_id, lent)]


def _unread(record: Profile, visible: VisibleEntities) -> RecordLink:
    """A lone page that names one row is left to the paper's method, which looks for the row's cells in it."""
    if record.form != "lone":
        return RecordLink(None, Outcome.UNVOUCHED)
    named = next(filter(None, (visible.called(record, name) for name in record.names.values())), [])
    if len(named) != 1:
        return RecordLink(None, Outcome.UNNAMED)
    return RecordLink(named[0].id, Outcome.NAME_ONLY, named[0].facts)
