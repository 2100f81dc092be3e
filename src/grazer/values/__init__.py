"""Text to numbers, quantities, dates and lists, and back in another notation."""

from grazer.values.agreement import agree, convert
from grazer.values.notation import notation_of
from grazer.values.parsing import parse
from grazer.values.units import conversion, units_like
from grazer.values.value import Notation, Value
from grazer.values.writing import Style, style_of, write

__all__ = [
    "Notation",
    "Style",
    "Value",
    "agree",
    "conversion",
    "convert",
    "notation_of",
    "parse",
    "style_of",
    "units_like",
    "write",
]
