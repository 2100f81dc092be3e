"""What a column holds on the sites where it is known, by which to find it on others."""

from collections.abc import Mapping, Sequence
from statistics import fmean

from msgspec import Struct

from grazer.extract.from_headers.site_fields import SiteField, value_key

MAX_VALUES = 24


class Portrait(Struct, frozen=True):
    values: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    """Its labels, keys and classes there."""
    is_title: bool = False
    """Whether it heads the pages there."""

    def __add__(self, other: "Portrait") -> "Portrait":
        values = tuple(dict.fromkeys(self.values + other.values))
        labels = tuple(dict.fromkeys(self.labels + other.labels))
        return Portrait(
            values[:: 1 + len(values) // (MAX_VALUES + 1)], labels, self.is_title or other.is_title
        )


def portrait_of(fields: Sequence[SiteField], cells: Mapping[int, str]) -> Portrait:
    """`cells` has the column's value in some of the fields' records, by their positions."""
    keys = {at: value_key(text) for at, text in cells.items()}
    own = [
        field
        for field in fields
        if keys
        and fmean(at in field.spots and value_key(field.spots[at].text) == keys[at] for at in keys) > 0.5
    ]
    labels = (field.label for field in own if field.first.is_marked or len(field.spots) > 1)
    hooks = (name for field in own for name in " ".join(field.first.hooks[:1]).split())
    # A heading that all the records have, or that the title does not start with, is a section's.
    title = max((each for each in fields if each.is_heading), key=lambda each: each.in_title, default=None)
    is_title = title in own and title is not None and len(title.texts) >= min(2, len(cells))
    return Portrait() + Portrait(
        tuple(cells.values()),
        tuple(filter(None, (*labels, *hooks))),
        is_title,
    )
