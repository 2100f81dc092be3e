"""The fields that are offered for a column whose match is in doubt, and the user's confirming one."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from grazer.extract.from_headers import MAX_TRUST, OFFERED, offered_for
from grazer.extract.records import PageRecord


class Sifted(NamedTuple):
    records: list[PageRecord]
    """With the confirmed fields under their columns' headers, and without the other offered ones."""
    confirmed: set[str]
    """The headers of the columns for which a field is confirmed."""
    offers: dict[str, dict[str, str]]
    """By header, the name and a value of each field that is still on offer, the likeliest first."""


def sift_offers(records: Sequence[PageRecord], matches: Mapping[str, str | None]) -> Sifted:
    """`matches` has, by header, the name that the user has given for a column."""
    kept, confirmed = [], set()
    weights: Counter[tuple[str, str]] = Counter()
    samples: dict[tuple[str, str], str] = {}
    for record in records:
        values = {name: value for name, value in record.values.items() if value.by != OFFERED}
        if len(values) == len(record.values):
            kept.append(record)
            continue
        for field, value in record.values.items():
            if value.by != OFFERED:
                continue
            header, name = offer = offered_for(field)
            if matches.get(header) == name:
                values[header] = replace(value, confidence=MAX_TRUST, by="user")
                confirmed.add(header)
            else:
                weights[offer] += round(100 * value.confidence)
                samples.setdefault(offer, value.text)
        kept += [replace(record, values=values)] * bool(values)
    offers: dict[str, dict[str, str]] = defaultdict(dict)
    for (header, name), _ in weights.most_common():
        offers[header][name] = samples[header, name]
    return Sifted(kept, confirmed, offers)
