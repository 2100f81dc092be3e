"""Several seed tables in one knowledge base, and the evidence on which a row gets its records."""

from dataclasses import replace

import pytest
from support.sites import LIGHTS, document, fact_page, fields_of, site, write_seeds

from grazer.errors import NotFoundError
from grazer.store.fill_facts import facts_for
from grazer.store.folder import reading
from grazer.store.knowledge import knowledge
from grazer.store.table_limits import entities_of_rows
from grazer.tables.seeds import seed_id

BEACONS = site("beacons.example", lambda light: fact_page(light.name, fields_of(light)))
_BIRDS = (LIGHTS[0].name, "Gull", "Tern", "Petrel", "Skua", "Gannet", "Puffin", "Auk", "Fulmar")
SHIPS = {name: 1901 + 9 * n for n, name in enumerate(_BIRDS)}
FLEET = {
    f"fleet.example/{year}.html": fact_page(
        name, {"Launched": year, "Tonnage": f"{year * 7} t", "Yard": f"Y{year}"}
    )
    for name, year in SHIPS.items()
}
KEEPERS = [(light.name, light.keeper) for light in LIGHTS[:5]]


@pytest.fixture
def learn(kb, write_files, tmp_path):
    def run(files, **tables):
        kb.add([write_files(files)], workers=1)
        for name, rows in tables.items():
            kb.learn(write_seeds(tmp_path / f"{name}.csv", rows), workers=1)

    return run


def said(facts):
    return {(fact.attribute, fact.value) for fact in facts}


def pages_of(kb, name):
    return {row.url.removeprefix("http://") for row in kb.evidence(name)}


def test_two_tables_keep_their_own_kind_of_entity_and_their_own_column_of_one_header(learn, kb):
    ships = [("name", "Found"), *list(SHIPS.items())[:4]]
    learn(BEACONS | FLEET, lights=[("name", "Found"), *KEEPERS], ships=ships)
    both = LIGHTS[0].name
    assert said(kb.facts(both, table="lights", attribute="Found")) == {("Found", LIGHTS[0].keeper)}
    assert said(kb.facts(both, table="ships.csv", attribute="Found")) == {("Found", "1901")}
    assert {fact.entity for fact in kb.facts(table="ships")} == set(SHIPS)
    assert {row.site for row in kb.evidence(table="lights")} == {"beacons.example"}
    with knowledge(kb.path) as db:
        (ship,) = entities_of_rows(db, "ships.csv", [seed_id(both)]).values()
    assert pages_of(kb, ship) == {"fleet.example/1901.html"}
    with pytest.raises(NotFoundError, match=r"lights\.csv, ships\.csv"):
        list(kb.facts(table="boats"))


def test_a_cell_is_no_value_of_another_table_and_a_filled_copy_changes_nothing(learn, kb):
    first, last = LIGHTS[0], LIGHTS[-1]
    learn(BEACONS, v2=[("name", "keeper"), *KEEPERS[1:], (first.name, "")])
    before = list(kb.facts(table="v2"))
    filled = [("name", "keeper"), (first.name, "Typo"), *KEEPERS[1:]]
    learn({"beacons.example/0.html": BEACONS["beacons.example/0.html"]}, v3=filled)
    assert list(kb.facts(table="v2")) == before
    found = [(fact.value, fact.best) for fact in kb.facts(first.name, table="v3", attribute="keeper")]
    assert found == [(first.keeper, True), ("Typo", False)]
    assert len({fact.entity_id for fact in kb.facts()}) == len(LIGHTS)
    assert ("keeper", last.keeper) in said(kb.facts(last.name, table="v3"))


def test_a_qualified_name_gets_only_the_record_that_bears_it_out(learn, kb):
    north, south, ness, other_ness = (
        replace(light, name=name)
        for light, name in zip(LIGHTS[10:], ("North Head", "Head", "Ness", "Greater Ness"), strict=False)
    )
    lights = [north, south, ness, other_ness, *LIGHTS[:10]]
    rows = ["Head (North)", f"Ness ({other_ness.keeper})", f"{LIGHTS[6].name} (US state)"]
    learn(
        site("a.example", lambda x: fact_page(x.name, fields_of(x)), lights),
        seeds=[("name", "keeper"), *KEEPERS, *((name, "") for name in rows)],
    )
    assert [pages_of(kb, seed_id(name)) for name in rows] == [
        {"a.example/0.html"},
        {"a.example/3.html"},
        set(),
    ]


def test_a_name_from_two_columns_needs_both(kb, write_files, tmp_path):
    kb.add([write_files(BEACONS)], workers=1)
    rows = [("name", "coast"), *((x.name, x.coast) for x in LIGHTS[:5]), (LIGHTS[5].name, "Main belt")]
    kb.learn(write_seeds(tmp_path / "seeds.csv", rows), entity_columns=["name", "coast"], workers=1)
    assert pages_of(kb, f"{LIGHTS[1].name}, {LIGHTS[1].coast}") == {"beacons.example/1.html"}
    assert pages_of(kb, f"{LIGHTS[5].name}, Main belt") == set()


def test_a_repeated_row_shares_its_record_and_a_bare_name_gets_neither_of_two_namesakes(learn, kb):
    twins = [replace(light, name="Twin") for light in LIGHTS[10:12]]
    rows = [("name", "keeper", "visit"), *((*row, "") for row in KEEPERS), ("Twin", "", "")]
    rows += [(LIGHTS[6].name, "", day) for day in ("Monday", "Friday")]
    learn(site("a.example", lambda x: fact_page(x.name, fields_of(x)), [*LIGHTS[:10], *twins]), seeds=rows)
    assert len({fact.entity_id for fact in kb.facts(LIGHTS[6].name)}) == 1
    assert pages_of(kb, seed_id("Twin")) == set()


def test_a_row_of_an_address_is_about_that_page_by_either_scheme(learn, kb):
    address = "https://beacons.example/3.html"
    learn(BEACONS, seeds=[("page", "keeper"), (address, "")])
    assert ("keeper", LIGHTS[3].keeper) in said(kb.facts(address))
    assert pages_of(kb, LIGHTS[3].name) == {"beacons.example/3.html"}


def test_no_alias_is_the_name_of_another_entity(learn, kb):
    def misheaded(light):
        heading = LIGHTS[1].name if light is LIGHTS[0] else light.name
        return fact_page(light.name, fields_of(light)).replace(f"<h1>{light.name}", f"<h1>{heading}")

    learn(BEACONS | site("b.example", misheaded), seeds=[("name", "keeper"), *KEEPERS])
    assert pages_of(kb, LIGHTS[0].name) == {"beacons.example/0.html", "b.example/0.html"}
    with knowledge(kb.path) as db:
        assert db.sql("SELECT aliases FROM entities WHERE aliases != []").fetchall() == []


def test_without_seeds_every_site_is_read_and_joined(learn, kb):
    learn(BEACONS | FLEET | site("b.example", lambda x: fact_page(x.name, fields_of(x)), LIGHTS[4:]))
    assert kb.learn(workers=1).seeds == 0
    assert pages_of(kb, LIGHTS[4].name) == {"beacons.example/4.html", "b.example/0.html"}
    assert ("Launched", "1910") in said(kb.facts("Gull"))


def test_a_template_of_prose_is_read_where_a_tables_extractor_finds_its_cells(learn, kb):
    def make(light):
        intro = f"<p class=lead>The old tower was last kept by <i>{light.keeper}</i> and his family.</p>"
        story = f"<h2>History</h2><p>The people of {light.name} built it in {light.built} after a storm.</p>"
        return document(light.name, f"<h1>{light.name}</h1>{intro}{story}")

    learn(site("a.example", make), seeds=[("name", "keeper"), *KEEPERS, (LIGHTS[9].name, "")])
    assert {row.label for row in kb.evidence(LIGHTS[9].name)} >= {"History"}
    assert ("keeper", LIGHTS[9].keeper) in said(kb.facts(LIGHTS[9].name))


def test_rows_and_new_entities_are_of_their_own_tables_kind(learn, kb):
    learn(
        BEACONS | FLEET,
        lights=[("name", "keeper"), *KEEPERS],
        ships=[("name", "Launched"), *list(SHIPS.items())[1:5]],
    )
    with reading(kb.path) as folder, facts_for(folder, "lights.csv") as facts:
        assert facts.entity_ids([(seed_id("Gull"), "Gull"), (seed_id("Auk"), "Auk")]) == ["", ""]
        assert facts.others([], ["Launched"]) == []
        assert len(facts.others([], ["keeper"])) == len(LIGHTS)


def test_fill_learns_extractors_though_the_last_run_was_by_the_papers_method(kb, write_files, tmp_path):
    kb.add([write_files(BEACONS)], workers=1)
    table = write_seeds(tmp_path / "lights.csv", [("name", "keeper"), *KEEPERS, (LIGHTS[9].name, "")])
    kb.learn(table, method="paper", workers=1)
    assert kb.fill(table, workers=1).extractors
