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
    "us$": "USD", "us $": "USD", "$us": "USD", "dollar": "USD", "u.s. dollar": "USD",
    "yen": "JPY", "yuan": "CNY", "c$": "CAD", "au$": "AUD", "franken": "CHF", "rs": "INR",
    "usd": "USD", "eur": "EUR", "gbp": "GBP", "chf": "CHF", "jpy": "JPY",
}  # fmt: skip


def currency_named(text: str) -> str | None:
    """The ISO 4217 code for a code, a symbol or a name."""
    exact, names = _currencies()
    lower = text.lower()
    return exact.get(text) or names.get(lower) or names.get(lower.removesuffix("s"))


@cache
def _currencies() -> tuple[dict[str, str], dict[str, str]]:
    from babel import Locale

    english, german = Locale("en"), Locale("de")
    exact = {str(code): str(code) for code in english.currencies}
    exact |= {str(symbol): str(code) for code, symbol in english.currency_symbols.items()}
    named = (*german.currencies.items(), *english.currencies.items())
    # A code in lower case is mostly a word, such as "all" or "top".
    return exact, {str(name).lower(): str(code) for code, name in named if name != code} | _CURRENCIES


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
