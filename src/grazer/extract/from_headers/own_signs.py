"""The signs that hold whatever the column: whether a field is one that anybody would want."""

from collections.abc import Sequence
from math import log, log1p

from grazer.extract.from_headers.extents import Extents
from grazer.extract.from_headers.meaning import worded
from grazer.extract.from_headers.site_fields import SiteField, value_key
from grazer.extract.interpreter import Region
from grazer.records import Mark
from grazer.text.wording import words

Signs = dict[str, float]

# Words by which markup says that a value is not the record's own, or not its present one.
_ASIDE = words(
    "old was previous former original regular before strike crossed related similar recommended "
    "recommendations suggested other more carousel slider min max menu nav footer"
)


def own_signs(fields: Sequence[SiteField], records: Sequence[Region]) -> dict[SiteField, Signs]:
    shown = {
        (at, value_key(spot.text)) for each in fields if each.is_shown for at, spot in each.spots.items()
    }
    extents = Extents(fields)

    def signs(field: SiteField) -> Signs:
        (at, spot), size = next(iter(field.spots.items())), len(field.spots)
        marks = records[at].tree.blocks[spot.block].marks if field.is_shown else 0
        different = len({each.text for each in field.spots.values()})
        return {
            spot.origin: 1,
            "furniture": bool(marks & Mark.FURNITURE),
            "constant": (different == 1) * (1 - 1 / size),
            "constant, unlabelled": (different == 1 and not spot.is_marked) * (1 - 1 / size),
            "varied": (different - 1) / size,
            "marked label": field.is_shown and spot.is_marked and bool(field.label),
            "is a label": spot.text.endswith((":", "：")),
            "holds a label": ": " in spot.text,
            "repeated": log(field.peers),
            "near the name": field.nearness,
            "far from the name": log1p(abs(field.distance or 0)) / 5,
            "before the name": (field.distance or 0) < 0,
            "is the name": field.is_shown and field.distance == 0,
            "shown too": not field.is_shown and len(spot.text) > 2 and (at, value_key(spot.text)) in shown,
            "aside": bool(_ASIDE & worded(" ".join([spot.label, spot.outer, *spot.hooks]))),
            "empty": value_key(spot.text) in ("0", "true", "false", "null"),
            "prose": field.kinds[0] == "prose",
        }

    return {each: signs(each) | extents.signs(each, records) for each in fields}
