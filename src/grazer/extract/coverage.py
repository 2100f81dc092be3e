"""How many pages and records each field of an extractor filled, as remarks on its text."""

from collections import defaultdict
from collections.abc import Sequence

from grazer.extract.from_headers import OFFERED
from grazer.extract.language import Extractor
from grazer.extract.records import PageRecord


def remarks_on(extractor: Extractor, records: Sequence[PageRecord]) -> dict[str, str]:
    """By field, and under "" for the extractor itself. The records are those that it read."""
    key, *columns = extractor.fields
    pages = defaultdict(list, {key: [record.url for record in records]})
    for record in records:
        for column in record.values:
            pages[column].append(record.url)

    def amount(urls: Sequence[str]) -> str:
        on = f"{len(set(urls)):,} page{'s' * (len(set(urls)) != 1)}"
        return f"{len(urls):,} record{'s' * (len(urls) != 1)} on {on}" if extractor.records else on

    is_pinned = extractor.fields[key][0].by == "user"
    by = extractor.fields[(columns or [key])[0]][0].by
    origin = "pinned" if is_pinned else by if by == OFFERED else f"learned from {by}"
    return {"": origin} | {name: amount(pages[name]) for name in extractor.fields}
