import pytest

from grazer.errors import GrazerError
from grazer.jobs.seeds import import_seeds
from grazer.store.folder import writing
from grazer.store.seeds import load_seeds, seed_tables, seed_urls


@pytest.fixture
def folder(kb):
    with writing(kb.path) as folder:
        yield folder


@pytest.fixture
def seed(folder, tmp_path):
    """Import a table, and return all seeds by name, with their facts as pairs."""

    def seed(text, name="table.csv", **options):
        (tmp_path / name).write_text(text, "utf-8")
        import_seeds(folder, tmp_path / name, **options)
        rows = load_seeds(folder).to_pylist()
        for row in rows:
            row["facts"] = [tuple(fact.values()) for fact in row["facts"]]
        return sorted(rows, key=lambda row: (row["name"], row["facts"]))

    return seed


def test_wide_and_long_form_give_the_same_seeds(seed):
    wide = seed("Name,Aliases,Type,Moons,Rings\nMars,Red Planet | Ares,planet,2,\nVenus,,planet,n/a,no\n")
    long = seed(
        "ENTITY,Attribute,Value,Type\nMars,Moons,2,planet\nMars,alias,Red Planet; Ares,\n"
        "Venus,Rings,no,planet\n"
    )
    assert wide == long
    assert [(row["aliases"], row["type"], row["facts"]) for row in wide] == [
        (["Red Planet", "Ares"], "planet", [("Moons", "2")]),
        ([], "planet", [("Rings", "no")]),
    ]


def test_the_catalog_keeps_empty_columns(seed, folder):
    seed("Name,Moons,Rings\nMars,2,\n")
    assert [(table.name, table.columns) for table in seed_tables(folder)] == [
        ("table.csv", ("Moons", "Rings"))
    ]


def test_importing_again_replaces_a_table_and_keeps_the_ids(seed):
    before = seed("Name,Moons\nMars,3\nVenus,0\n")
    (mars,) = seed("Name,Moons\nMars,2\n")
    assert (mars["entity_id"], mars["facts"]) == (before[0]["entity_id"], [("Moons", "2")])


def test_a_name_in_two_tables_is_one_entity(seed):
    seed("Name,Moons\nMars,2\n", "a.csv")
    (mars,) = seed('{"day": "25 h", "name": "MARS"}\n', "b.jsonl")
    assert mars["facts"] == [("Moons", "2"), ("day", "25 h")]


def test_rows_that_share_a_name_are_namesakes_unless_they_are_alike(seed):
    rows = seed("Town,State\nAlton,Iowa\nAlton,Utah\nAlton,Iowa\n")
    assert len({row["entity_id"] for row in rows}) == len(rows) == 2


def test_several_columns_can_name_an_entity(seed):
    (row,) = seed("Size,Town,State\n9,Alton,Iowa\n", entity_columns=["town", "state"])
    assert (row["name"], row["aliases"]) == ("Alton, Iowa", ["Alton"])
    assert row["facts"] == [("Size", "9"), ("State", "Iowa")]


def test_row_numbers_are_not_names(seed):
    assert seed(",Planet\n0,Mars\n")[0]["name"] == seed("No.,Name\n1,Mars\n")[0]["name"] == "Mars"
    assert seed("Rank,Planet\n1,Mars\n", entity_columns="Planet")[0]["name"] == "Mars"
    with pytest.raises(GrazerError, match="--entity-column"):
        seed("Rank,Planet\n1,Mars\n")


def test_a_refused_table_leaves_the_earlier_one(seed, folder):
    seed("Name\nMars\n")
    with pytest.raises(GrazerError, match="names no entity"):
        seed("Name\n")
    assert load_seeds(folder).num_rows == 1


def test_rows_without_a_name_or_with_extra_cells_are_reported(seed, caplog):
    assert len(seed("Name,Moons,Day\nMars,2,25\n,1,3\nVenus,0,5,832\n")) == 2
    assert "row 3 has no name" in caplog.text
    assert "row 4 has cells without a header" in caplog.text


def test_url_columns_are_offered_to_the_crawler(seed, folder):
    seed("Name,Site,Note\nA,https://a.example/,http://c.example/\nB,www.b.example,new\n")
    assert sorted(seed_urls(folder)) == ["http://www.b.example", "https://a.example/"]
    seed("Page,Price\nhttps://d.example/1,3\n")
    assert "https://d.example/1" in seed_urls(folder)
