"""Digits to numbers, in either notation."""

import re
import unicodedata
from typing import NamedTuple

MINUS = "-−–‒"
_FRACTIONS = "½⅓⅔¼¾⅕⅛⅜⅝⅞"
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_LOWERED = str.maketrans(f"{_RAISED}⁻⁺−–", "0123456789-+--")
POWER = rf"(?:[⁻⁺]?[{_RAISED}]{{1,2}}|\^[-+−]?[0-9]{{1,2}})"
_DIGITS = r"[0-9]{1,3}(?:[ '’][0-9]{3}(?![0-9]))+(?:[.,][0-9]+)?|[0-9]+(?:[.,][0-9]+)*|\.[0-9]+"
_FRACTION = rf"(?:[0-9]+ ?)?[{_FRACTIONS}]|(?:[0-9]+ )?[1-7][/⁄](?:[2-48]|16)(?![0-9/])"

NUMERAL = rf"(?:{_FRACTION}|(?:{_DIGITS})(?:[eE][-+−]?[0-9]{{1,2}}(?!\w)| ?[×x*·⋅] ?10{POWER}|{POWER})?)"

_PARTS = re.compile(rf"({_DIGITS})(?:[eE](.+)| ?[×x*·⋅] ?10\^?(.+)|(\^?)(.+))?")
_FRACTION_PARTS = re.compile(rf"(?:([0-9]+) ?)??(?:([{_FRACTIONS}])|([0-9])[/⁄]([0-9]+))")
# With "," in groups, of three or in the Indian way, and "." before the decimals.
_ENGLISH = re.compile(
    r"(?:[1-9][0-9]{0,2}(?:,[0-9]{3})+|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}|[0-9]*)(?:\.[0-9]+)?"
)
_SWAPPED = str.maketrans(".,", ",.")
_SPACING = str.maketrans("", "", " '’")

# More digits than a float holds make a code, not an amount.
MAX_DIGITS = 24
# The zeros that end 5,352,000 are taken for rounding, as long as this many digits stay significant.
SIGNIFICANT_DIGITS = 3


class Numeral(NamedTuple):
    number: float
    step: float


def decimal_marks(digits: str) -> str:
    """The marks under which digits such as "1.234" are well formed: ".", ",", both or none."""
    return "." * bool(_ENGLISH.fullmatch(digits)) + "," * bool(_ENGLISH.fullmatch(digits.translate(_SWAPPED)))


def read_numeral(text: str, decimal: str) -> list[Numeral]:
    """What a match of NUMERAL may mean: nothing, one number, or more if it is ambiguous."""
    if text.isascii() and text.isdigit():
        return [_numeral(text)] if len(text) <= MAX_DIGITS else []
    if fraction := _FRACTION_PARTS.fullmatch(text):
        whole, sign, above, below = fraction.groups()
        part = unicodedata.numeric(sign) if sign else int(above) / int(below)
        return [Numeral(int(whole or 0) + part, 0.01)] if part < 1 and len(text) <= MAX_DIGITS else []
    parts = _PARTS.fullmatch(text)
    if not parts or len(parts[1]) > 2 * MAX_DIGITS:
        return []
    digits, exponent, times_ten, caret, raised = parts.groups()
    digits = digits.translate(_SPACING) if " " in digits or "'" in digits or "’" in digits else digits
    marks = decimal_marks(digits)
    if len(marks) == 2:
        # Nobody groups the thousands of a number that has an exponent.
        scientific = (exponent or times_ten) and ("," if "," in digits else ".")
        marks = "." if digits.isdigit() else scientific or decimal or marks
    found = [
        _numeral((digits if mark == "." else digits.translate(_SWAPPED)).replace(",", "")) for mark in marks
    ]
    if power := exponent or times_ten:
        scale = 10.0 ** int(power.translate(_LOWERED))
        return [Numeral(scaled(number, scale), step * scale) for number, step in found]
    return _raised(found, int(raised.translate(_LOWERED)), sure=bool(caret)) if raised else found


def scaled(number: float, scale: float) -> float:
    """The product, without the noise that makes 4.35 × 100 less than 435."""
    return number if scale == 1 else float(f"{number * scale:.15g}")


def _numeral(digits: str) -> Numeral:
    whole, _, decimals = digits.partition(".")
    if decimals:
        return Numeral(float(digits), 10.0 ** -len(decimals))
    zeros = min(len(whole) - len(whole.rstrip("0")), len(whole) - SIGNIFICANT_DIGITS) if len(whole) > 4 else 0
    return Numeral(float(digits), 10.0**zeros)


def _raised(bases: list[Numeral], power: int, *, sure: bool) -> list[Numeral]:
    """10⁴ is a power. The ² of 350² may as well be a footnote mark."""
    small = [base for base in bases if 0 < base.number < 1000]
    powers = [Numeral(number**power, number**power / 1000) for number, _ in small if abs(power) < 40]
    if sure or (powers and bases[0].number == 10):
        return powers
    return bases if power == 1 else bases + powers
