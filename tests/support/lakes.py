"""Three sites on invented lakes, each with its own labels, units and notation."""

from datetime import date
from typing import NamedTuple

from babel.dates import format_date
from babel.numbers import format_decimal


class Lake(NamedTuple):
    name: str
    town: str
    area: int
    """In km²."""
    depth: int
    """In metres."""
    surveyed: date
    fish: tuple[str, ...]


_NAMES = "Arvo Belun Cirrow Dunmar Elsk Fenwy Gorrel Hallin Isket Jorna Kelvi Lumet".split()  # noqa: SIM905
_TOWNS = "Oster Pellam Quarn Rooksby Sandel Tarvik Ulmby Verrin Wexel Yarrow Zollen Abney".split()  # noqa: SIM905
_FISH = ("pike", "perch", "trout", "char", "bream", "roach", "tench")

LAKES = {
    name: Lake(
        name, town, 1234 + 917 * n, 31 + 17 * n, date(1846 + 13 * n, n + 1, 14 + n), _FISH[n % 6 :][:2]
    )
    for n, (name, town) in enumerate(zip(_NAMES, _TOWNS, strict=True))
}
# Only the first site has mottos.
MOTTOS = {name: f"Still waters of {lake.town}" for name, lake in LAKES.items()} | {"Elsk": "= see above"}
# The sites name three different keepers for this lake.
DISPUTED = "Jorna"


def lake_pages():
    """For the `write_files` fixture."""
    pages = {}
    for number, (host, fields) in enumerate({"atlas": _metric, "guide": _imperial, "seen": _german}.items()):
        for lake in LAKES.values():
            keeper = (
                ("Ida Voss", "Tom Reed", "Eva Lund")[number]
                if lake.name == DISPUTED
                else f"Kai {lake.town}son"
            )
            pairs = {**fields(lake), "Keeper": keeper}
            rows = "".join(f"<tr><th>{label}</th><td>{value}</td></tr>" for label, value in pairs.items())
            pages[f"{host}.example/{lake.name.lower()}.html"] = (
                f"<meta charset=utf-8><title>{lake.name}</title><h1>{lake.name}</h1><table>{rows}</table>"
            )
    return pages


def _metric(lake):
    return {
        "Nearest town": lake.town,
        "Area": f"{lake.area:,} km²",
        "Depth (m)": lake.depth,
        "Surveyed": format_date(lake.surveyed, "d MMMM y", "en"),
        "Fish": ", ".join(lake.fish),
        "Motto": MOTTOS[lake.name],
    }


def _imperial(lake):
    return {
        "Town": lake.town,
        "Surface": f"{lake.area / 2.589988:,.1f} sq mi",
        "Deepest point": f"{lake.depth / 0.3048:.0f} ft",
        "First survey": format_date(lake.surveyed, "MM/dd/y", "en"),
        "Species": "; ".join(lake.fish),
    }


def _german(lake):
    return {
        "Ort": lake.town,
        "Fläche": f"{format_decimal(lake.area, '#,##0.0', 'de')} km²",
        "Tiefe": f"{lake.depth} m",
        "Vermessen": format_date(lake.surveyed, "dd.MM.y", "de"),
    }
