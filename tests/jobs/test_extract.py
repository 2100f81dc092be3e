"""`extract`, from pages or an address to a file that `fill` goes on from."""

import csv

import pytest
from support.scripted_web import ScriptedWeb
from support.sites import LIGHTS, document, fact_page, fields_of, site

from grazer.errors import NotFoundError, UsageError

FEW = LIGHTS[:10]
BEACONS = site("beacons.example", lambda light: fact_page(light.name, fields_of(light)), FEW)


def read(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_the_command_writes_the_table_and_its_sources(kb, write_files, tmp_path, command):
    kb.add([write_files(BEACONS | {"other.example/a.html": "<p>Hello</p>"})], workers=1)
    done = command("extract", kb.path, "-o", tmp_path / "lights.csv")
    assert "10 rows and 6 columns from beacons.example" in done.stdout
    assert "other.example" in done.stderr
    rows = read(tmp_path / "lights.csv")
    assert list(rows[0]) == ["Name", "Keeper", "Height", "Built", "Coast", "Link"]
    assert {row["Name"]: row["Keeper"] for row in rows} == {light.name: light.keeper for light in FEW}
    sources = {(row["entity"], row["column"]): row["url"] for row in read(tmp_path / "lights.sources.csv")}
    assert sources["Arvik", "Height"] == "http://beacons.example/0.html"


def test_fill_goes_on_from_the_output(kb, write_files, tmp_path):
    kb.add([write_files(BEACONS)], workers=1)
    rows = read(kb.extract(out=tmp_path / "lights.csv").out)
    with (tmp_path / "mine.csv").open("w", newline="") as file:
        kept = ((row["Name"], row["Height"] * (at < 3)) for at, row in enumerate(rows))
        csv.writer(file).writerows([("Name", "Height"), *kept])
    kb.extract(out=tmp_path / "filled.csv")  # Its sources make way for those of `fill`.
    kb.fill(tmp_path / "mine.csv", tmp_path / "filled.csv", workers=1)
    assert {row["Name"]: row["Height"] for row in read(tmp_path / "filled.csv")} == {
        light.name: light.height for light in FEW
    }


def test_an_address_is_fetched_first_and_no_request_leaves_its_site(kb):
    links = "".join(f'<p><a href="/{light.slug}">{light.name}</a></p>' for light in FEW)
    with ScriptedWeb() as web:
        web.pages = {f"http://a.example/{x.slug}": fact_page(x.name, fields_of(x)) for x in FEW}
        web.pages["http://a.example/"] = document("All", f'{links}<a href="http://b.example/">Friends</a>')
        table = kb.extract("http://a.example/", proxy=web.url, delay=0, render="never")
        assert all(url.startswith("http://a.example/") for url in web.asked)
    assert {row["Name"]: row["Built"] for row in table.rows} == {light.name: light.built for light in FEW}


def test_each_list_of_a_site_gives_its_own_table(kb):
    parts = {"north": LIGHTS[:6], "south": LIGHTS[6:12]}
    with ScriptedWeb() as web:
        web.pages = {f"http://a.example/{x.slug}": fact_page(x.name, fields_of(x)) for x in LIGHTS[:12]}
        for coast, lights in parts.items():
            links = "".join(f'<li><a href="/{x.slug}">{x.name}</a>' for x in lights)
            web.pages[f"http://a.example/{coast}/"] = document(coast, f"<ul>{links}</ul>")
        for coast, lights in parts.items():
            table = kb.extract(f"http://a.example/{coast}/", proxy=web.url, delay=0, render="never")
            assert sorted(row["Name"] for row in table.rows) == [x.name for x in lights]


def test_wrong_calls_name_the_fix(kb, write_files, tmp_path):
    kb.add([write_files(BEACONS | {"other.example/a.html": "<p>Hello</p>"})], workers=1)
    with pytest.raises(UsageError, match=r"Use \.csv"):
        kb.extract(out=tmp_path / "lights.pdf")
    with pytest.raises(UsageError, match="number from 1 to"):
        kb.extract(kind=9)
    with pytest.raises(NotFoundError, match=r"Choose from beacons\.example"):
        kb.extract(site="nowhere.example")
    with pytest.raises(NotFoundError, match="No records were found"):
        kb.extract(site="other.example")
    (tmp_path / "mine.sources.csv").write_text("rows of my own notes")
    with pytest.raises(UsageError, match="never overwritten"):
        kb.extract(out=tmp_path / "mine.csv")
