import pytest

from grazer.fill.facts import Attribute, CellFact, Citation, Match
from grazer.fill.from_facts import MatchedColumn
from grazer.values import style_of


def facts(usual, other):
    """What most sites say, and what the one site says that they outvote."""

    def fact(text, site, best):
        source = Citation(f"http://{site}/", text, "", "", 0, 0)
        return CellFact(text, text, text, "text", "", None, 0.9 * best, 1, best, False, None, site, source)

    return [fact(usual, "most.example", True), fact(other, "one.example", False)]


SEATS = [("La Paz", "Sucre"), ("Abidjan", "Yamoussoukro"), ("Cotonou", "Porto-Novo")]


@pytest.mark.parametrize(
    ("sides", "cell"), [((1, 1, 1), "Dodoma"), ((1, 1, 0), "Dar es Salaam"), ((0, 0, 0), "Dar es Salaam")]
)
def test_cells_follow_the_site_that_the_examples_side_with(sides, cell):
    column = MatchedColumn(Match(Attribute("Capital", "", False, (), 4), "examples"), style_of("Seat", []))
    taught = column.taught((own[side], facts(*own)) for own, side in zip(SEATS, sides, strict=True))
    assert taught.decide(facts("Dar es Salaam", "Dodoma"), 0.5).value == cell
