"""Numbers, quantities, money and percentages, alone or as a range."""

import re
from functools import lru_cache
from typing import NamedTuple
from unicodedata import normalize

from msgspec.structs import replace

from grazer.values.numerals import MINUS, NUMERAL, read_numeral, scaled
from grazer.values.units import Unit, unit_named
from grazer.values.value import Notation, Type, Value
from grazer.values.vocabulary import LETTER_SCALES, currency_named, scale_named

# No unit has more words than this.
MAX_UNIT_WORDS = 6

# A code that is joined to plain digits, as in CVE-2020 or AMD64, begins an identifier.
_CURRENCY = r"(?:[A-Z]{0,3} ?[$£¥￥₠-₿]|[A-Z]{3}(?= |[0-9]+[.,])|Rs\.?|Rp|kr\.?|zł)"
_SIGN = f"[{MINUS}+]"
AMOUNT = re.compile(
    rf"(?P<sign>{_SIGN})? ?(?:(?P<currency>{_CURRENCY}) ?(?P<inner_sign>{_SIGN})?)?"
    rf"(?P<numeral>{NUMERAL})(?:,[-–]+)?(?: ?(?:±|\+/-) ?[0-9.,]+|\([0-9]{{1,2}}\))?(?P<tail>.*)"
)
_RANGE = re.compile(
    rf"(?:between |from |von |zwischen )?(.*?[0-9].*?)(?: ?[{MINUS}—] ?| (?:to|bis|and|und) )(.*[0-9].*)"
)
_RANGE_HINT = re.compile(rf"[{MINUS}—]| (?:to|bis|[au]nd) ")
_SECOND_PART = re.compile(r" ?([^0-9 ]+)[ -]?([0-9].*)")
# A telephone or part number, such as 246-9900.
_HYPHENATED = re.compile("[0-9]{3,}-[0-9]+|[0-9]+-[0-9]{3,}")
# Shops raise the cents: $19⁹⁹.
_RAISED_CENTS = re.compile("([^0-9]*)([0-9]{1,3}(?:[.,][0-9]{3})*|[0-9]+)[.,]?([⁰¹²³⁴-⁹]{2})([^0-9]*)")
_DECADE = re.compile("[12][0-9]{2}0s")
_PADDING = re.compile("^0(?=[0-9])")
FEET_AND_INCHES = re.compile("([4-7])-([0-9]|1[01])")
_ISO_DURATION = re.compile("PT(?:([0-9]{1,3})H)?(?:([0-9]{1,5})M)?")
_SCALE_WORD = re.compile(r"(mil millones|[万萬億亿만억]|[^\W\d_²³]+(?![\w/]))\.? ?(?:de |d['’])?(.*)")
# One word says what is counted: "320 pages", "12件". More words make a phrase, and a capital makes a name.
_NOUN = re.compile(r" [^\W\d_]{3,}(?:/[^\W\d_]+|/10[0,.]*(?: [^\W\d_]+)*)?| ?[\u3040-\ud7af]{1,2}")


class Tail(NamedTuple):
    """What follows a numeral."""

    scale: float
    unit: Unit | None
    rest: str
    """What is neither a scale nor a unit."""


def read_amount(text: str, notation: Notation) -> list[Value]:
    """What the text may mean as an amount. The values' `text` is the part that is no qualifier."""
    if notation.feet and (height := FEET_AND_INCHES.fullmatch(text)):
        return [Value("quantity", text, number=12 * int(height[1]) + int(height[2]), unit="in", step=1)]
    if text.startswith("PT") and (time := _ISO_DURATION.fullmatch(text)):
        return [
            Value("quantity", text, number=60 * int(time[1] or 0) + int(time[2] or 0), unit="min", step=1)
        ]
    if not text.isascii() and (cents := _RAISED_CENTS.fullmatch(text)):
        lowered = f"{cents[1]}{re.sub('[.,]', '', cents[2])}.{normalize('NFKC', cents[3])}{cents[4]}"
        if prices := [each for each in read_amount(lowered, Notation(".")) if each.type == "money"]:
            return [replace(each, text=text) for each in prices]
    if not notation.unit and _HYPHENATED.fullmatch(text):
        return []
    if (match := AMOUNT.fullmatch(text)) and not match["tail"]:
        return _single(match, notation)
    return (
        _range(text, notation) or (match and (_in_parts(match, notation) or _single(match, notation))) or []
    )


@lru_cache(maxsize=20_000)
def read_tail(tail: str, *, money: bool = False, decimal: str = "") -> Tail:
    words, scale = tail.strip(), 1.0
    if match := _SCALE_WORD.fullmatch(words):
        word, after = match.groups()
        if named := scale_named(word, decimal):
            words, scale = after, named
        elif word.lower() in LETTER_SCALES and (money or currency_named(after) or tail in ("k", "M")):
            words, scale = after, LETTER_SCALES[word.lower()]
    if decimal == "," and (code := currency_named(words)):
        return Tail(scale, unit_named(code), "")  # The forint, "Ft", is no foot.
    pieces = words.split(" ")
    if len(pieces) <= MAX_UNIT_WORDS:
        for length in range(len(pieces), 0, -1):
            unit, rest = unit_named(" ".join(pieces[:length])), " ".join(pieces[length:])
            # In "3 in 1" and "5 A Street" these are words.
            if unit and not (rest and (pieces[0] == "in" or pieces[0].isupper()) and len(pieces[0]) < 3):
                return Tail(scale, unit, rest)
    return Tail(scale, None, words)


def type_of(symbol: str) -> Type:
    unit = unit_named(symbol) if symbol else None
    if unit is None:
        return "quantity" if symbol else "number"
    if unit.dimension == "%":
        return "percent"
    return "money" if unit.symbol == currency_named(unit.dimension) else "quantity"


def _single(match: re.Match[str], notation: Notation, implied: Tail | None = None) -> list[Value]:
    sign, currency, inner_sign, numeral, after = match.groups()
    if (numeral[0] == "0" and numeral[1:2].isdecimal()) or _DECADE.fullmatch(numeral + after):
        return []
    symbol, scale, rest = "", 1.0, ""
    if after:
        scale, unit, rest = read_tail(after, money=bool(currency), decimal=notation.decimal)
        symbol = unit.symbol if unit else ""
        is_usual = rest == notation.noun or (symbol == "%" and rest.startswith("of "))
        if rest and not unit and not currency and (is_usual or _is_noun(rest, after)):
            symbol, rest = rest, ""
        if rest and not is_usual:
            return []
    if currency:
        if not (code := currency_named(currency.removesuffix("."))):
            return []
        symbol = code + symbol if symbol.startswith("/") else symbol if type_of(symbol) == "money" else code
    if implied:
        scale = scale if scale != 1 else implied.scale
        symbol = symbol or (implied.unit.symbol if implied.unit else implied.rest)
    # Millions under the label "%" are a count.
    symbol = symbol or ("" if scale != 1 and notation.unit == "%" else notation.unit)
    if scale == 1 and notation.unit in (symbol, ""):
        scale = notation.scale
    direction = -1 if (sign or inner_sign or "+") != "+" else 1
    text = match.string[: len(match.string) - len(rest)].rstrip()
    return [
        Value(
            type_of(symbol), text, number=direction * scaled(number, scale), unit=symbol,
            step=step * scale, qualifier=rest,
        )
        for number, step in read_numeral(numeral, notation.decimal)
    ]  # fmt: skip


def _is_noun(word: str, tail: str) -> bool:
    return not word[0].isupper() and bool(_NOUN.fullmatch(" " * tail.endswith(f" {word}") + word))


def _in_parts(match: re.Match[str], notation: Notation) -> list[Value]:
    """6 ft 2 in, 6'2" or 1h 30m, in the smaller unit."""
    parts = _SECOND_PART.fullmatch(match["tail"])
    large = parts and match["numeral"].isdecimal() and len(match["numeral"]) < 6 and unit_named(parts[1])
    if not parts or not large or match["sign"] or large.offset:
        return []
    second = _PADDING.sub("", parts[2])
    if large.symbol == "ft" and second[-1].isdigit():
        second += " in"
    elif large.symbol == "h" and second.endswith("m"):
        second += "in"
    return [
        Value(
            "quantity", match.string, unit=small.symbol, step=value.step,
            number=scaled(int(match["numeral"]), large.factor / small.factor) + value.number,
        )
        for value in read_amount(second, Notation(notation.decimal))
        if value.number is not None and value.high is None and not value.qualifier
        and (small := unit_named(value.unit)) and small.dimension == large.dimension
        and small.factor < large.factor and value.number * small.factor < large.factor
    ]  # fmt: skip


def _range(text: str, notation: Notation) -> list[Value]:
    """The upper end's scale and unit hold for the lower one too, as in "2–3 million km"."""
    ends = _RANGE.fullmatch(text) if _RANGE_HINT.search(text, 1) else None
    low, high = (AMOUNT.fullmatch(ends[1]), AMOUNT.fullmatch(ends[2])) if ends else (None, None)
    if not low or not high:
        return []
    tail = read_tail(high["tail"], money=bool(low["currency"] or high["currency"]), decimal=notation.decimal)
    highs = _single(high, notation) if high["currency"] or not low["currency"] else []
    highs = highs or _single(AMOUNT.fullmatch((low["currency"] or "") + high.string) or high, notation)
    for implied in (tail, tail._replace(scale=1)):
        lows = _single(low, notation, implied)
        count = max(len(lows), len(highs)) if lows and highs else 0
        ranges = [
            Value(b.type, text, number=a.number, high=b.number, unit=b.unit, step=min(a.step, b.step))
            for a, b in zip((lows * count)[:count], (highs * count)[:count], strict=True)
            if a.number is not None and b.number is not None and a.number < b.number and a.unit == b.unit
        ]
        if ranges:
            return ranges
    return []
