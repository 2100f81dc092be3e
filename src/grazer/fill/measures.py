"""What a page says beside a number, and the column may not mean: its unit, its scale and its year."""

import re
from collections.abc import Iterable

from grazer.extract.records import FieldValue
from grazer.values import parse
from grazer.values.labels import label_notation

_BRACKETED_YEAR = re.compile(r"\s*[(\[]\D{0,12}((?:19|20)\d\d)\b")


class Measures:
    """The units of a column's bare numbers: that of its header, or else those of its examples' labels."""

    def __init__(self, header: str, examples: Iterable[FieldValue]) -> None:
        own = _measure(header)
        self._meant = {own} if own[0] else {own, *(_measure(each.label) for each in examples)}
        self._is_open = self._meant == {_measure("")}

    def stated(self, value: FieldValue) -> str | None:
        """The text, with its label's unit where that is another. None if it is in another scale."""
        unit, scale = measure = _measure(value.label)
        if self._is_open or measure in (*self._meant, _measure("")) or parse(value.text).type != "number":
            return value.text
        return f"{value.text} {unit}" if scale == 1 else None


def is_of_year(value: FieldValue, year: int | None) -> bool:
    """Whether it may be for this year: its label and the brackets after it name no other."""
    if year is None:
        return True
    remark = _BRACKETED_YEAR.match(value.remark)
    return (int(remark[1]) if remark else label_notation(value.label).year or year) == year


def _measure(label: str) -> tuple[str, float]:
    notation = label_notation(label)
    return notation.unit, notation.scale
