"""Whether two values say the same, in whatever unit and notation."""

from math import isfinite

from msgspec.structs import replace

from grazer.values.amounts import type_of
from grazer.values.units import unit_named
from grazer.values.value import Value, in_base_units, text_keys

# Sources measure and round differently, so amounts this close roughly agree.
TOLERANCE = 0.02
# However coarsely a number is written, it does not stand for one that is further off than this.
MAX_ROUNDING = 0.05
# The error of a conversion in floating point.
_NOISE = 1e-14


def agree(a: Value, b: Value, roughly: bool = False) -> bool:
    """Whether both can be true of one thing at one time, up to their rounding or `roughly` to TOLERANCE.

    A coarser date agrees with a finer one, and an ambiguous value if any of its readings does. So this is
    not transitive.
    """
    if a.readings or b.readings:
        return any(agree(x, y, roughly) for x in a.readings or (a,) for y in b.readings or (b,))
    if a.date and b.date:
        return _same_date(a.date, b.date) and bool(a.until) == bool(b.until) and _same_date(a.until, b.until)
    if a.number is not None and b.number is not None:
        roughly = roughly and not (a.date or b.date)
        if a.high is None or b.high is None:
            return a.high == b.high and _same_amount(a, a.number, b, b.number, roughly)
        return _same_amount(a, a.number, b, b.number, roughly) and _same_amount(a, a.high, b, b.high, roughly)
    if a.items and b.items and _covers(a, b, roughly) and _covers(b, a, roughly):
        return True
    if (a.date or b.date) and (a.number is not None or b.number is not None):
        return (a.date or b.date)[:4] == (b if a.date else a).text and not (a.until or b.until)
    return any(map(str.__eq__, text_keys(a.text), text_keys(b.text)))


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


def _same_date(a: str, b: str) -> bool:
    return a.startswith(b) or b.startswith(a)


def _covers(a: Value, b: Value, roughly: bool) -> bool:
    return all(any(agree(x, y, roughly) for x in a.items) for y in b.items)


def _same_amount(a: Value, x: float, b: Value, y: float, roughly: bool) -> bool:
    first, second = (unit_named(a.unit), unit_named(b.unit)) if a.unit != b.unit else (None, None)
    if first and second:
        if first.dimension != second.dimension:
            return False
        # Each may have been rounded from the same true amount.
        rounding = (a.step * first.factor + b.step * second.factor) / 2
        x, y = in_base_units(x, a.unit), in_base_units(y, b.unit)
    elif (first or second) and a.unit and b.unit:
        return False  # A measure is no count: 5 kg are not 5 pages.
    else:
        rounding = max(a.step, b.step) / 2
    size = max(abs(x), abs(y))
    return (
        abs(x - y)
        <= max(min(rounding, MAX_ROUNDING * size), TOLERANCE * size if roughly else 0) + _NOISE * size
    )
