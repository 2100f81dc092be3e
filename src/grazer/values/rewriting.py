"""Learns from examples how a page's text becomes a cell in another unit, scale, date format or separator."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import product

from msgspec.structs import replace

from grazer.values.notation import MAJORITY, notation_of
from grazer.values.parsing import parse
from grazer.values.units import units_like
from grazer.values.value import Notation, Value
from grazer.values.writing import Style, style_of, write


@dataclass(frozen=True, slots=True)
class _Way:
    """One way to read the page's text and write the cell."""

    source: Notation
    style: Style
    rounded: bool

    def __call__(self, text: str) -> str | None:
        return write(parse(text, self.source), self.style, rounded=self.rounded)


@dataclass(frozen=True, slots=True)
class Rewrite:
    """The change from page to cell that some examples show."""

    ways: Sequence[_Way]
    """One for each notation of the page that fits the examples."""
    forms: frozenset[tuple[str, bool]]
    """What the change applies to: see `_forms`."""

    def __call__(self, text: str) -> str | None:
        """The cell; None if the text is unlike the examples', or if they leave its reading open."""
        cells = {
            way(text) if _forms(text, way.source, way.style) <= self.forms else None for way in self.ways
        }
        return cells.pop() if len(cells) == 1 else None


def rewrite_of(header: str, examples: Sequence[tuple[str, str]], texts: Iterable[str] = ()) -> Rewrite | None:
    """The change that turns each example's page text into its cell; None if there is none.

    `texts` are the field's other values on the pages, which help to settle its notation.
    """
    known = notation_of([*(text for text, _ in examples), *texts])
    cells = [cell for _, cell in examples]

    def score(way: _Way) -> int:
        return sum((way(text) or "").split() == cell.split() for text, cell in examples)

    sources = _settled(known)
    styles = list(dict.fromkeys(style_of(header, cells, each) for each in _settled(Notation())))
    if styles[0].bare and not styles[0].unit:  # Bare cells may be in any unit of what the page measures.
        units = units_like(parse(examples[0][0], known).unit)
        styles += [replace(styles[0], unit=unit) for unit in units]
    # Of the ways that fit alike the first is taken, so nothing is rounded unless an example is.
    ways = [
        max((_Way(source, style, rounded) for rounded, style in product((False, True), styles)), key=score)
        for source in sources
    ]
    best = max(map(score, ways))
    if best < MAJORITY * len(examples):
        return None
    ways = [way for way in ways if score(way) == best]
    shown = (_forms(text, way.source, way.style) for way in ways for text, _ in examples)
    forms = frozenset(
        each for some in shown for measure, cut in some for each in ((measure, cut), (measure, False))
    )
    return Rewrite(ways, forms)


def _settled(notation: Notation) -> list[Notation]:
    """Each way to decide what the notation leaves open."""
    orders = (False, True) if notation.day_first is None else (notation.day_first,)
    return [
        replace(notation, decimal=mark, day_first=order)
        for mark in notation.decimal or ".,"
        for order in orders
    ]


def _forms(text: str, source: Notation, style: Style) -> set[tuple[str, bool]]:
    """What each member measures, and whether writing it would drop a qualifier or a time of day."""
    value = parse(text, source)
    return {
        (_measure(each, style), bool(value.qualifier or each.qualifier or (each.date and ":" in each.text)))
        for each in value.members
    }


def _measure(value: Value, style: Style) -> str:
    """Its dimension if the column has a unit to convert to, or else its very unit."""
    if value.number is None or (value.date and style.kind != "amount"):
        return "date" if value.date else "text"
    return f"amount {(style.unit and value.dimension) or value.unit}"
