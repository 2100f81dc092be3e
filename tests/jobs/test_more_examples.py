"""What `fill` learns again when a table gains an example."""

import pytest
from support.sites import LIGHTS, fact_page, site, write_seeds

from grazer.jobs import columns

GIVEN = 10


def page(light):
    if light not in LIGHTS[-2:]:
        return fact_page(light.name, {"Keeper": light.keeper, "Built": light.built})
    return fact_page(light.name, {"Built": light.built}, f"<div class='old'><i>{light.keeper}</i></div>")


@pytest.fixture
def fill(kb, write_files, tmp_path, monkeypatch):
    """Fills with these rows given. Returns the new cells by name, and whether the site was learned."""
    kb.add([write_files(site("beacons.example", page))], workers=1)
    learn, calls = columns.extractors_for, []
    monkeypatch.setattr(columns, "extractors_for", lambda *given: calls.append(given) or learn(*given))

    def run(given):
        calls.clear()
        rows = [(light.name, light.keeper * (light in given)) for light in LIGHTS]
        filled = kb.fill(write_seeds(tmp_path / "lights.csv", [("Name", "Keeper"), *rows]), workers=1)
        return {cell.entity: cell.value for cell in filled.cells if cell.status == "filled"}, bool(calls)

    return run


def test_only_an_example_that_tells_something_new_is_learned_from(fill):
    first, _ = fill(LIGHTS[:GIVEN])
    assert LIGHTS[-2].name not in first
    second, learned = fill(LIGHTS[: GIVEN + 1])
    assert not learned
    assert second == {name: cell for name, cell in first.items() if name != LIGHTS[GIVEN].name}
    assert fill([*LIGHTS[: GIVEN + 1], LIGHTS[-1]])[1]


def test_a_table_that_lost_an_example_is_learned_again(fill):
    fill(LIGHTS[: GIVEN + 1])
    assert fill(LIGHTS[1 : GIVEN + 2])[1]
