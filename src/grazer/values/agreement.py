"""Whether two values say the same, in whatever unit and notation."""

from functools import lru_cache
from math import isfinite

from msgspec.structs import replace

from grazer.values.amounts import type_of
from grazer.values.units import unit_named
from grazer.values.value import Value, in_base_units, text_key

# However coarsely a number is written, it does not stand for one that is further off than this.
MAX_ROUNDING = 0.05
# The error of a conversion in floating point.
_NOISE = 1e-14


def agree(a: Value, b: Value, tolerance: float = 0.0) -> bool:
    """Whether both can be true of one thing at one time, up to their rounding or a relative tolerance.

    A coarser date agrees with a finer one, and an ambiguous value if any of its readings does. So this is
    not transitive.
    """
    if a.readings or b.readings:
        return any(agree(x, y, tolerance) for x in a.readings or (a,) for y in b.readings or (b,))
    if a.date and b.date:
        return _same_date(a.date, b.date) and bool(a.until) == bool(b.until) and _same_date(a.until, b.until)
    if a.number is not None and b.number is not None:
        tolerance = 0 if a.date or b.date else tolerance
        if a.high is None or b.high is None:
            return a.high == b.high and _same_amount(a, a.number, b, b.number, tolerance)
        return _same_amount(a, a.number, b, b.number, tolerance) and _same_amount(
            a, a.high, b, b.high, tolerance
        )
    if a.items and b.items and _covers(a, b, tolerance) and _covers(b, a, tolerance):
        return True
    if (a.date or b.date) and (a.number is not None or b.number is not None):
        return (a.date or b.date)[:4] == (b if a.date else a).text and not (a.until or b.until)
    (words, letters), (other_words, other_letters) = _spelling(a.text), _spelling(b.text)
    return words == other_words or letters == other_letters


def convert(value: Value, unit: str) -> Value | None:
    """The value in another unit; None if it has no number, or measures something else."""
    source, target = unit_named(value.unit), unit_named(unit)
    if value.number is None:
        return None
    if value.unit == unit:
        return value
    if not source or not target or source.dimension != target.dimension:
        return None

    def converted(number: float) -> float:
        base = number * source.factor + source.offset
        shifted = round(base - target.offset, 10) if target.offset else base
        return float(f"{shifted / target.factor:.13g}")

    number = converted(value.number)
    high = None if value.high is None else converted(value.high)
    step = value.step * source.factor / target.factor
    result = replace(
        value, type=type_of(target.symbol), number=number, high=high, unit=target.symbol, step=step
    )
    return result if isfinite(number) else None


@lru_cache(maxsize=2**15)
def _spelling(text: str) -> tuple[str, str]:
    """The text without the order of its words, and without the spaces between them."""
    words = text_key(text).split()
    return " ".join(sorted(words)), "".join(words)


def _same_date(a: str, b: str) -> bool:
    return a.startswith(b) or b.startswith(a)


def _covers(a: Value, b: Value, tolerance: float) -> bool:
    return all(any(agree(x, y, tolerance) for x in a.items) for y in b.items)


def _same_amount(a: Value, x: float, b: Value, y: float, tolerance: float) -> bool:
    first, second = (unit_named(a.unit), unit_named(b.unit)) if a.unit != b.unit else (None, None)
    if first and second:
        if first.dimension != second.dimension:
            return False
        # Each may have been rounded from the same true amount.
        rounding = (a.step * first.factor + b.step * second.factor) / 2
        x, y = in_base_units(x, a.unit), in_base_units(y, b.unit)
    else:
        rounding = max(a.step, b.step) / 2
    size = max(abs(x), abs(y))
    return abs(x - y) <= max(min(rounding, MAX_ROUNDING * size), tolerance * size) + _NOISE * size
