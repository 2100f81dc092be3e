"""What a round of linking decided, as the tables that are stored."""

from collections.abc import Iterable, Sequence

import pyarrow as pa
from msgspec import Struct, msgpack

from grazer.link.outcomes import Outcome, RecordLink
from grazer.link.profiles import Profile
from grazer.link.rounds import Round
from grazer.link.vouching import TemplateTrial
from grazer.schemas import table_of
from grazer.text.digests import digest

TEMPLATES = pa.schema(
    {
        "template": pa.string(),
        "source": pa.string(),
        "attributes": pa.map_(pa.string(), pa.string()),
        **dict.fromkeys(("records", "named", "corroborated"), pa.int64()),
        "vouched": pa.string(),
        "trial": pa.binary(),
    }
)
_PROGRESS = pa.schema({"read": pa.int64(), "changed": pa.int64(), "labels": pa.list_(pa.string())})


class LinkDecisions(Struct, frozen=True):
    """How the records of one file are to be read."""

    links: list[RecordLink]
    columns: dict[str, dict[str, str]]
    """By template and field, the key of the column that it holds."""
    admitted: dict[str, frozenset[str]]
    """By template, the groups of doubtful values that are fields."""


def decisions_table(by_file: Sequence[Sequence[Profile]], done: Round) -> pa.Table:
    """A row for each file."""
    rows = []
    for records in by_file:
        links = [done.links[record] for record in records]
        read = {r.template for r, link in zip(records, links, strict=True) if link.outcome is Outcome.READ}
        trials = {template: done.trials[template] for template in read}
        decisions = LinkDecisions(
            links, {t: _columns(trial) for t, trial in trials.items()}, {t: trials[t].admitted for t in read}
        )
        packed = _ENCODER.encode(decisions)
        rows.append((digest(packed), packed))
    return table_of(rows, pa.schema({"key": pa.string(), "decisions": pa.binary()}))


def decisions_at(table: pa.Table, row: int) -> LinkDecisions:
    return msgpack.decode(table["decisions"][row].as_py(), type=LinkDecisions)


def templates_table(done: Round) -> pa.Table:
    rows = [
        (
            template,
            trial.sources[0] if trial.sources else "",
            list(_columns(trial).items()),
            len(done.templates[template]),
            trial.named,
            trial.corroborated,
            trial.vouched,
            _ENCODER.encode(trial) if trial.vouched and trial.rank else None,
        )
        for template, trial in sorted(done.trials.items())
    ]
    return table_of(rows, TEMPLATES)


def vouched_trials(tables: Iterable[pa.Table]) -> dict[str, TemplateTrial]:
    """By template. Of those that the parts of a site made, the earliest holds for all."""
    found: dict[str, TemplateTrial] = {}
    for table in tables:
        for template, packed in zip(table["template"].to_pylist(), table["trial"].to_pylist(), strict=True):
            if packed:
                trial = _TRIALS.decode(packed)
                found[template] = min(found.get(template, trial), trial, key=lambda each: each.rank)
    return found


def progress_table(done: Round, decisions: pa.Table, before: pa.Table | None) -> pa.Table:
    """One row: how many records are read, how many have another entity than before, and the labels read."""
    now, earlier = (_entities(table) if table else [] for table in (decisions, before))
    changed = sum(map(str.__ne__, now, earlier or [""] * len(now)))
    return table_of([(sum(map(bool, now)), changed, sorted(done.labels))], _PROGRESS)


def _entities(decisions: pa.Table) -> list[str]:
    links = (link for row in range(decisions.num_rows) for link in decisions_at(decisions, row).links)
    return [link.entity_id or "" if link.outcome is Outcome.READ else "" for link in links]


def _columns(trial: TemplateTrial) -> dict[str, str]:
    """A field that holds a column of several tables goes by the one that it fits best."""
    return {field: max(rates, key=rates.__getitem__) for field, rates in trial.alignment.columns.items()}


_ENCODER = msgpack.Encoder(order="deterministic")
_TRIALS = msgpack.Decoder(TemplateTrial)
