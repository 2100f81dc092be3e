"""The English and German words inside values. Months and currencies come from CLDR, through Babel."""

from functools import cache
from typing import Literal

LANGUAGES = ("en", "de", "de_AT")

SCALES = {
    word: scale
    for scale, words in {
        1e3: "thousand thousands tausend tsd",
        1e5: "lakh",
        1e6: "million millions millionen mio mill mn mln",
        1e7: "crore",
        1e9: "billion billions bn bln milliarde milliarden mrd",
        1e12: "trillion trillions tn trn billionen bio",
    }.items()
    for word in words.split()
}
# These are scales beside a currency, and mostly units elsewhere.
LETTER_SCALES = {"k": 1e3, "m": 1e6, "mm": 1e6, "b": 1e9, "t": 1e12}

# A bare "$" is read as the US dollar, as CLDR's English does.
_CURRENCIES = {
    "us$": "USD", "us $": "USD", "$us": "USD", "dollar": "USD", "dollars": "USD", "u.s. dollars": "USD",
    "yen": "JPY", "yuan": "CNY", "c$": "CAD", "au$": "AUD", "franken": "CHF", "rs": "INR",
}  # fmt: skip


def currency_named(text: str) -> str | None:
    """The ISO 4217 code for a code, a symbol or a name."""
    exact, caseless = _currencies()
    return exact.get(text) or caseless.get(text.lower())


@cache
def _currencies() -> tuple[dict[str, str], dict[str, str]]:
    from babel import Locale
    from babel.numbers import get_currency_name

    english = Locale("en")
    exact = {code: code for code in english.currencies}
    exact |= {symbol: code for code, symbol in english.currency_symbols.items()}
    names = {
        get_currency_name(code, count, language).lower(): code
        for language in LANGUAGES[:2]
        for code in english.currencies
        for count in (1, 2)
    }
    return exact, {name: code for name, code in names.items() if name != code.lower()} | _CURRENCIES | {
        code.lower(): code for code in ("USD", "EUR", "GBP", "CHF", "JPY")
    }


@cache
def month_names(language: str, width: Literal["wide", "abbreviated"]) -> tuple[str, ...]:
    from babel.dates import get_month_names

    names = get_month_names(width, locale=language)
    return tuple(names[month].removesuffix(".") for month in range(1, 13))


@cache
def months() -> dict[str, int]:
    """Each month's number, by its names in lower case."""
    names = {
        name.lower(): month
        for language in LANGUAGES
        for form in (month_names(language, "wide"), month_names(language, "abbreviated"))
        for month, name in enumerate(form, 1)
    }
    return names | {name[:3]: month for name, month in names.items()} | {"mrz": 3, "maerz": 3}


@cache
def weekdays() -> frozenset[str]:
    from babel.dates import get_day_names

    return frozenset(
        name.lower().removesuffix(".")
        for language in LANGUAGES
        for width in ("wide", "abbreviated")
        for name in get_day_names(width, locale=language).values()
    )
