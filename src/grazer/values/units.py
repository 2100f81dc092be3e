"""Units as English and German pages spell them.

Common ones come from `units.tsv`, since pint takes most of a second to start and misreads prose ("mt" is
its millitonne). Pint is asked about the names that only it knows, and the tests hold the table to it.
A mole counts as a number, so that u is g/mol and eV converts to kJ/mol, as chemists have it.
"""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.metadata import distribution
from importlib.resources import files
from pathlib import Path
from typing import Any

from grazer.values.vocabulary import currency_named

MAX_LENGTH = 60

_PREFIXES = {
    "n": (1e-9, "nano"), "µ": (1e-6, "micro mikro"), "m": (1e-3, "milli"), "c": (1e-2, "centi zenti"),
    "d": (0.1, "deci dezi"), "h": (100, "hecto hekto"), "k": (1e3, "kilo"), "M": (1e6, "mega"),
    "G": (1e9, "giga"), "T": (1e12, "tera"), "P": (1e15, "peta"),
}  # fmt: skip
_COMPOUNDS = ("mi²", "ft²", "cm²", "m³", "km³", "ft³", "in³", "m/s", "km/s", "kg/m³", "g/cm³", "/km²", "/mi²")
# Pint knows these as units, but pages seldom mean them so.
_PLAIN_WORDS = {"quarter", "league", "section", "franklin", "gilbert", "maxwell", "rutherford"}
_LOOK_ALIKES = str.maketrans(
    {"μ": "µ", "º": "°", "˚": "°", "℃": "°C", "℉": "°F", "’": "'", "”": '"', "−": "-"}
)
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_LOWERED = str.maketrans("⁻¹²³", "-123")
_PER = re.compile(r"\s*/\s*|(?:^|\s)(?:per|pro|je)\s", re.IGNORECASE)
_POWER_BEFORE = re.compile(r"(?:(square|sq|quadrat)|cubic|cu|kubik)[ .-]*(.+)", re.IGNORECASE)
_POWER_AFTER = re.compile(r"(.+?) ?(?:\^?(-?[23]|-1|⁻?[²³]|⁻¹)|(squared|sq))")
_COUNTED = re.compile(r"(10+) ?(\D.*)")
_DIMENSION = re.compile(r"([^\s\d-]+)(-?\d*)")


@dataclass(frozen=True, slots=True)
class Unit:
    symbol: str
    factor: float
    dimension: str
    """Base units with their powers, in the order of their names: "kg m-3"."""
    offset: float = 0


@lru_cache(maxsize=20_000)
def unit_named(spelling: str) -> Unit | None:
    """The unit of "sq. km", "Einwohner pro km²" or "US$"; None for what is no unit."""
    if len(spelling) > MAX_LENGTH:
        return None
    text = " ".join(spelling.translate(_LOOK_ALIKES).split()).replace("° ", "°").removesuffix(".")
    if unit := _simple(text):
        return unit
    above, *below = _PER.split(text)
    divisors = [unit for unit in map(_divisor, below) if unit]
    if len(divisors) < len(below):
        return None
    if dividend := _product(above):
        symbol = dividend.symbol
    elif divisors and (not above or above.replace(".", "").isalpha()):
        symbol = above  # Something counted, as in "people/km²".
    else:
        return None
    powers = [(dividend, 1)] if dividend else []
    symbol = "/".join([symbol, *(unit.symbol for unit in divisors)])
    return _combined(symbol, powers + [(unit, -1) for unit in divisors])


def conversion(source: str, target: str) -> tuple[float, float] | None:
    """The (scale, offset) from one unit to another; None if they measure different things."""
    a, b = unit_named(source), unit_named(target)
    if not a or not b or a.dimension != b.dimension:
        return (1, 0) if source == target else None
    return a.factor / b.factor, (a.offset - b.offset) / b.factor


@lru_cache(maxsize=1000)
def units_like(symbol: str) -> tuple[str, ...]:
    """The common units that measure the same thing."""
    given = unit_named(symbol)
    units = [*_table()[0].values(), *filter(None, map(unit_named, _COMPOUNDS))]
    return tuple(dict.fromkeys(unit.symbol for unit in units if given and unit.dimension == given.dimension))


def _divisor(text: str) -> Unit | None:
    if (counted := _COUNTED.fullmatch(text)) and (unit := _product(counted[2])):
        return Unit(f"{counted[1]} {unit.symbol}", int(counted[1]) * unit.factor, unit.dimension)
    return _product(text, spaced=True)


def _product(text: str, *, spaced: bool = False) -> Unit | None:
    if unit := _power(text):
        return unit
    # A space joins units only in the scientific style, "g cm⁻³" or "J/g K": "5 m in all" is no product.
    spaced = spaced or bool(re.search("(⁻.|-[123])$", text))
    words = re.split(" ?[·⋅*] ?| " if spaced else " ?[·⋅*] ?", text.strip("()"))
    factors = [unit for unit in map(_power, words) if unit]
    if len(factors) < len(words):
        return None
    return _combined("·".join(unit.symbol for unit in factors), [(unit, 1) for unit in factors])


def _power(text: str) -> Unit | None:
    if unit := _simple(text):
        return unit
    if (match := _POWER_BEFORE.fullmatch(text)) and (unit := _simple(match[2])):
        power = 2 if match[1] else 3
    elif (match := _POWER_AFTER.fullmatch(text)) and (unit := _simple(match[1])):
        power = 2 if match[3] else int(match[2].translate(_LOWERED))
    else:
        return None
    if power > 0 and unit.dimension not in ("m", "s"):
        return None  # A footnote mark, as in "kg²".
    return _combined(unit.symbol + str(power).translate(_RAISED), [(unit, power)])


def _combined(symbol: str, powers: list[tuple[Unit, int]]) -> Unit:
    factor, dimension = 1.0, Counter[str]()
    for unit, power in powers:
        factor *= unit.factor**power
        for base, exponent in _DIMENSION.findall(unit.dimension):
            dimension[base] += int(exponent or 1) * power
    return Unit(symbol, factor, _dimension(dimension))


def _dimension(powers: dict[str, int]) -> str:
    return " ".join(f"{base}{'' if n == 1 else n}" for base, n in sorted(powers.items()) if n)


def _simple(text: str) -> Unit | None:
    symbols, names = _table()
    lower = text.lower()
    if (
        unit := symbols.get(text)
        or names.get(lower)
        or (len(text) > 2 and names.get(lower.removesuffix("s")))
    ):
        return unit
    if code := currency_named(text):
        return Unit(code, 1, code)
    rare = _pint_names() & {lower, lower.removesuffix("s")}
    return _from_pint(min(rare)) if rare else None


@cache
def _table() -> tuple[dict[str, Unit], dict[str, Unit]]:
    """The units by their symbols, and by what may be written in any case."""
    symbols: dict[str, Unit] = {}
    names: dict[str, Unit] = {}
    for line in (files("grazer.values") / "units.tsv").read_text("utf-8").splitlines()[1:]:
        symbol, size, dimension, prefixes, others, words = (line.split("\t") + [""] * 3)[:6]
        factor, _, offset = size.partition("+")
        unit = Unit(symbol, float(factor), dimension, float(offset or 0))
        spellings = [symbol, *filter(None, others.split(", "))]
        called = list(filter(None, words.split(", ")))
        symbols.update(dict.fromkeys(spellings, unit))
        names.update(dict.fromkeys(called, unit))
        for prefix in prefixes:
            scale, spoken = _PREFIXES[prefix]
            scaled = Unit(prefix + symbol, scale * unit.factor, dimension)
            symbols.update({prefix + spelling: scaled for spelling in spellings})
            names.update({start + name: scaled for start in spoken.split() for name in called})
    # "KM" and "Kg" can only be one thing; "mw" could be two.
    cases: dict[str, set[str]] = {}
    for symbol, unit in symbols.items():
        cases.setdefault(symbol.lower(), set()).add(unit.symbol)
    caseless = {s.lower(): unit for s, unit in symbols.items() if len(s) > 1 and len(cases[s.lower()]) == 1}
    return symbols, caseless | names


@cache
def _pint_names() -> frozenset[str]:
    """Read from pint's definitions without importing it. Short names are too often plain words."""
    definitions = Path(str(distribution("pint").locate_file("pint/default_en.txt"))).read_text("utf-8")
    return (
        frozenset(re.findall(r"^ *([a-z]{6,}) =[^=#\n]*[*/][^=#\n;]*(?:[=#]|$)", definitions, re.MULTILINE))
        - _PLAIN_WORDS
    )


@cache
def _registry() -> Any:
    from pint import UnitRegistry

    return UnitRegistry()


def _from_pint(name: str) -> Unit | None:
    base = _registry().Quantity(1, name).to_base_units()
    powers = {_registry().get_symbol(unit): power for unit, power in base.unit_items()}
    if base.dimensionless or any(power % 1 for power in powers.values()):
        return None
    return Unit(name, float(base.magnitude), _dimension({unit: int(power) for unit, power in powers.items()}))
