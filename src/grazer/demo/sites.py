"""The demo's web: five sites about moons, each built differently, and one about cooking."""

import csv
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from babel.numbers import format_decimal
from jinja2 import Environment, FileSystemLoader

FILES = Path(__file__).parent
START = "http://stargazer.example/"

_DISHES = ("Onion soup", "Rye bread", "Plum cake", "Leek pie", "Baked apples")


@dataclass(frozen=True, slots=True)
class _Moon:
    name: str
    planet: str
    diameter: float
    period: float
    discoverer: str
    year: str


class _Web:
    def __init__(self) -> None:
        self.pages: dict[str, bytes] = {}
        self._templates = Environment(loader=FileSystemLoader(FILES / "web"), autoescape=True)
        self._templates.filters["decimal"] = lambda number, locale="en": format_decimal(number, locale=locale)

    def page(self, url: str, template: str, title: str, **content: object) -> tuple[str, str]:
        """Publish a page, and return a link to it."""
        rendered = self._templates.get_template(f"{template}.html").render(
            host=url.split("/")[2], title=title, **content
        )
        self.pages[url] = rendered.encode()
        return title, url


def example_web() -> dict[str, bytes]:
    """Every document, by its URL."""
    with (FILES / "moons.csv").open(encoding="utf-8") as file:
        _, *rows = csv.reader(file)
    moons = [_Moon(name, planet, float(size), float(days), *rest) for name, planet, size, days, *rest in rows]
    web = _Web()
    links = [web.page("http://orbits.example/", "orbits", "Moons and their orbits", moons=moons)]
    for site, title in (("almanac", "An almanac of moons"), ("skyatlas", "Satellites"), ("himmel", "Monde")):
        root = f"http://{site}.example/"
        listed = [web.page(f"{root}{moon.name.lower()}.html", site, moon.name, moon=moon) for moon in moons]
        links.append(web.page(root, "index", title, links=listed))
    for planet, own in groupby(moons, lambda moon: moon.planet):
        url = f"{START}{planet.lower()}.html"
        links.append(web.page(url, "stargazer", f"A night with {planet}", planet=planet, moons=list(own)))
    web.pages[f"{START}titan.pdf"] = (FILES / "web/titan.pdf").read_bytes()
    web.page(START, "index", "Watching moons", links=[*links, ("Titan", f"{START}titan.pdf")])
    recipes = [
        web.page(f"http://kitchen.example/{n}.html", "kitchen", dish) for n, dish in enumerate(_DISHES)
    ]
    web.page("http://kitchen.example/", "index", "Recipes", links=recipes)
    return web.pages
