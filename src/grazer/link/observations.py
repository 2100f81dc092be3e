"""Turns the values of linked records into observations."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

import pyarrow as pa

from grazer.link.decisions import LinkDecisions
from grazer.link.outcomes import Outcome
from grazer.records import Page
from grazer.schemas import OBSERVATIONS, table_of

_SOURCE = ("site", "capture_id", "url", "fetched")

PageLoader = Callable[[Collection[str]], Iterable[Page]]


def observations_of(
    values: pa.Table,
    records: pa.Table,
    decisions: LinkDecisions,
    pages: PageLoader,
    synonyms: Sequence[Sequence[str]],
) -> tuple[pa.Table, pa.Table]:
    """One file's observations, and what became of each record. `pages` loads pages by their capture ids."""
    records = records.select([*_SOURCE, "problem", "template", "form", "names"])
    records = records.append_column(
        "entity_id", pa.array([k.entity_id for k in decisions.links], pa.string())
    )
    counts: Counter[int] = Counter()
    observations = [_by_templates(values, records, decisions, counts)]
    if any(link.facts for link in decisions.links):
        observations.append(
            table_of(list(_by_paper(pages, records, decisions, synonyms, counts)), OBSERVATIONS)
        )
    outcomes = [
        Outcome.BY_PAPER if counts[number] and link.outcome != Outcome.READ else link.outcome
        for number, link in enumerate(decisions.links)
    ]
    readings = records.append_column("verdict", pa.array([each.value for each in outcomes], pa.string()))
    readings = readings.append_column(
        "values", pa.array([counts[n] for n in range(len(outcomes))], pa.int32())
    )
    return pa.concat_tables(observations), readings


def _by_templates(
    values: pa.Table, records: pa.Table, decisions: LinkDecisions, counts: Counter[int]
) -> pa.Table:
    templates = records["template"].to_pylist()
    columns = (values[name].to_pylist() for name in ("record", "field", "doubt"))
    kept, attributes = [], []
    for row, (record, field, doubt) in enumerate(zip(*columns, strict=True)):
        if decisions.links[record].outcome is Outcome.READ:
            template = templates[record]
            if not doubt or doubt in decisions.admitted[template]:
                kept.append(row)
                attributes.append(decisions.columns[template].get(field))
    values = values.take(pa.array(kept, pa.int64())).append_column(
        "attribute", pa.array(attributes, pa.string())
    )
    counts.update(values["record"].to_pylist())
    for name in ("entity_id", *_SOURCE):
        values = values.append_column(name, records[name].take(values["record"]))
    return values.select(OBSERVATIONS.names).cast(OBSERVATIONS)


def _by_paper(
    pages: PageLoader,
    records: pa.Table,
    decisions: LinkDecisions,
    synonyms: Sequence[Sequence[str]],
    counts: Counter[int],
) -> Iterator[tuple[object, ...]]:
    from grazer.extract.paper.page_facts import read_facts
    from grazer.extract.paper.rules import Rules

    rules = Rules.of([fact for link in decisions.links for fact in link.facts], synonyms)
    numbers = {records["capture_id"][n].as_py(): n for n, link in enumerate(decisions.links) if link.facts}
    for page in pages(numbers):
        number = numbers[page.capture_id]
        for seen in read_facts(page, decisions.links[number].facts, rules):
            counts[number] += 1
            who = (decisions.links[number].entity_id, page.site)
            what = (seen.label or f"@{seen.attribute}", seen.label, seen.attribute)
            where = (page.capture_id, page.url, page.fetched, seen.start, seen.end)
            yield *who, *what, page.text[seen.start : seen.end], seen.kind, *where
