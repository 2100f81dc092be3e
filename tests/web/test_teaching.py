"""The whole job in a real browser: start, teach, inspect, keep and refresh."""

import csv
import shutil
import threading
from contextlib import contextmanager
from types import SimpleNamespace

import openpyxl
import pytest
from playwright.sync_api import expect
from support.lighthouses import LIGHTS
from support.serving import other_site, serving

from grazer import KnowledgeBase
from grazer.store.folder import writing
from grazer.web.access import Access

NAMES = [name for name, *_ in LIGHTS]
KEEPERS = [keeper for _, keeper, *_ in LIGHTS]
CRAWLING = {"allow_private": True, "delay": 0, "render": "never"}


@pytest.fixture
def coast():
    """A site with a list of lighthouses and a page for each. Its last page waits for `go_on`."""

    def page(path):
        if path == "/":
            links = (f'<li><a href="/light/{at}">{name}</a></li>' for at, name in enumerate(NAMES))
            return f"<title>Lights</title><ul>{''.join(links)}</ul>"
        if not path.startswith("/light/"):
            return None
        if path.endswith("9"):
            web.go_on.wait(60)
        name, keeper, height, built, coast = LIGHTS[int(path[-1])]
        return (
            f"<title>{name}</title><h1>{name}</h1><dl><dt>Keeper<dd>{web.keepers.get(name, keeper)}"
            f"<dt>Height<dd>{height} m</dl><p class=story>Lit in {built} on the coast of {coast}.</p>"
        )

    with other_site(page) as web:
        web.keepers, web.go_on = {}, threading.Event()
        web.go_on.set()
        yield web
        web.go_on.set()


@contextmanager
def new_site(path, **crawling):
    with writing(path):
        pass
    with serving(path, Access(), **crawling) as url:
        yield url


@pytest.fixture
def desk(tmp_path):
    with new_site(tmp_path / "new", **CRAWLING) as url:
        yield SimpleNamespace(url=url, kb=KnowledgeBase(tmp_path / "new"))


def start(tab, site, address="", table=None):
    tab.goto(site)
    tab.get_by_label("Address", exact=True).fill(address)
    if table:
        tab.get_by_label("With a spreadsheet").set_input_files(table)
    tab.get_by_role("button", name="Start").click()


def finish(tab):
    expect(tab.get_by_role("button", name="Refresh")).to_be_visible()


def cell(tab, name, header):
    expect(tab.locator(".worked th", has_text=header).first).to_be_attached()
    at = tab.locator(".worked th").all_inner_texts().index(header)
    return tab.locator(f'tr[data-name="{name}"] td').nth(at)


def page_of(tab, name):
    page = tab.frame_locator("iframe.ready")
    expect(page.locator("h1")).to_have_text(name)
    return page


def change_column(tab, field, value):
    tab.locator(".inspector:visible summary").click()
    tab.locator(".inspector:visible").get_by_label(field).fill(value)


def downloaded(tab, link):
    with tab.expect_download() as download:
        tab.get_by_role("link", name=link).click()
    return download.value


def csv_rows(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def test_rows_arrive_and_the_job_outlives_its_tab_stops_and_resumes(tab, desk, coast):
    coast.go_on.clear()
    start(tab, desk.url, coast.url)
    expect(cell(tab, "Alder Point", "Keeper")).to_have_text("Ingrid Halvorsen")
    first = tab.url

    start(tab, desk.url, coast.url + "/light/1")
    expect(tab.get_by_text("Waiting, as one job runs at a time")).to_be_visible()
    tab.goto(first)
    tab.get_by_role("button", name="Stop").click()
    expect(tab.get_by_text("Stopped. Nothing is lost.")).to_be_visible()
    coast.go_on.set()
    tab.get_by_role("button", name="Resume").click()
    finish(tab)
    expect(cell(tab, "Jetty Cairn", "Keeper")).to_have_text("Bram Tolliver")
    assert coast.paths.count("/light/0") == 1
    assert csv_rows(downloaded(tab, "CSV").path()) == desk.kb.extract().rows

    cell(tab, "Jetty Cairn", "Keeper").click()
    tab.keyboard.type("Vacant\n")
    expect(tab.locator(".trial b")).to_have_text("1 cell would change")


def test_columns_are_taught_by_pointing_and_kept_through_a_refresh(tab, desk, coast):
    start(tab, desk.url, coast.url)
    finish(tab)
    cell(tab, "Alder Point", "Keeper").click()
    expect(page_of(tab, "Alder Point").locator('mark[data-label="Height"]')).to_have_text("31 m")

    tab.get_by_label("New column").fill("Warden")
    tab.keyboard.press("Enter")
    expect(tab.locator("#prompt")).to_have_text("Warden of Alder Point")
    page_of(tab, "Alder Point").get_by_text("Ingrid Halvorsen").click()
    expect(tab.locator(".trial")).to_contain_text("10 cells would change")
    expect(tab.locator(".trial li").nth(1)).to_contain_text("Tobias Wren")
    tab.get_by_role("button", name="Discard").click()
    expect(tab.locator(".worked th", has_text="Warden")).to_have_count(0)

    tab.get_by_label("New column").fill("Since")
    tab.keyboard.press("Enter")
    expect(tab.locator("#prompt")).to_have_text("Since of Alder Point")
    story = page_of(tab, "Alder Point").locator("p")
    box = story.evaluate("""p => {
        const range = new Range(), texts = document.createTreeWalker(p, NodeFilter.SHOW_TEXT);
        while (!texts.nextNode().data.includes("1858"));
        range.setStart(texts.currentNode, texts.currentNode.data.indexOf("1858"));
        const [at, all] = [range.getClientRects()[0], p.getBoundingClientRect()];
        return {x: at.x - all.x + 12, y: at.y - all.y + 6};
    }""")
    story.dblclick(position=box)
    expect(cell(tab, "Harrow Spit", "Since")).to_have_text("1925")

    change_column(tab, "Name of the column", "Built")
    tab.keyboard.press("Enter")
    cell(tab, "Gannet Bar", "Built").click()
    tab.get_by_role("button", name="Not this kind").click()
    expect(tab.locator(".trial")).to_contain_text("1 row gone (Gannet Bar)")
    tab.locator("summary", has_text="Columns").click()
    tab.get_by_role("checkbox", name="Height").uncheck()
    tab.get_by_role("button", name="Drop the unticked").click()
    expect(tab.locator(".trial")).to_contain_text("Height is dropped")
    tab.get_by_role("button", name="Keep").click()
    expect(tab.locator(".trial")).to_have_count(0)
    finish(tab)

    coast.keepers["Islet Tor"] = "Nora Quill"
    tab.get_by_role("button", name="Refresh").click()
    expect(tab.locator("#refreshed li")).to_have_text(["Islet Tor Keeper Selma Voss Nora Quill"])
    rows = csv_rows(downloaded(tab, "CSV").path())
    assert "Height" not in rows[0]
    assert {row["Name"]: row["Built"] for row in rows} == {
        name: str(built) for name, _, _, built, _ in LIGHTS if name != "Gannet Bar"
    }


def test_a_workbook_is_filled_as_the_command_fills_it_and_outlasts_a_restart(tab, coast, tmp_path):
    book = openpyxl.Workbook()
    for row in [("Light", "Warden", "Shore"), *zip(NAMES[:3], KEEPERS, strict=False), *zip(NAMES[3:])]:
        book.active.append(row)
    book.create_sheet("Notes")["A1"] = "mine"
    book.save(table := tmp_path / "mine.xlsm")
    with new_site(tmp_path / "new", **CRAWLING) as site:
        start(tab, site, coast.url, table)
        finish(tab)
        by_command = KnowledgeBase(shutil.copytree(tmp_path / "new", tmp_path / "copy")).fill(
            table, workers=1
        )
        assert [list(row.values()) for row in csv_rows(downloaded(tab, "CSV").path())] == by_command.rows

        cell(tab, "Cobble Head", "Shore").click()
        tab.keyboard.type("Norland\n")
        expect(cell(tab, "Cobble Head", "Shore")).to_have_class("typed changed current")
        tab.keyboard.press("ArrowDown")
        tab.keyboard.type("Sudland\n")
        expect(cell(tab, "Dunmore Ness", "Shore")).to_have_class("typed changed current")
        expect(tab.locator("body[aria-busy]")).to_have_count(0)
        expect(cell(tab, "Harrow Spit", "Shore")).to_have_text("Eastmark")

        cell(tab, "Islet Tor", "Warden").click()
        extractor = tab.get_by_label("Extractor of Warden")
        expect(tab.locator(".inspector:visible")).to_contain_text("10 of 10 rows")
        head = extractor.input_value().partition("Warden =")[0]
        extractor.fill(head + 'Warden = { css = "dd[" }')
        tab.get_by_role("button", name="Try this extractor").click()
        expect(tab.get_by_role("alert")).to_contain_text("the selector cannot be read")
        extractor.fill(head + """Warden = { css = "dd", cut = '\\w+' }""")
        tab.get_by_role("button", name="Try this extractor").click()
        expect(cell(tab, "Islet Tor", "Warden")).to_have_text("Selma")
        tab.get_by_role("button", name="Keep").click()
        expect(tab.locator(".trial")).to_have_count(0)
        finish(tab)
        path = tab.url.removeprefix(site)
        tab.goto("about:blank")

    with new_site(tmp_path / "new") as site:
        tab.goto(site + path)
        download = downloaded(tab, "Download XLSM")
    assert download.suggested_filename == "mine-filled.xlsm"
    with download.path().open("rb") as file:
        filled = openpyxl.load_workbook(file)
    assert list(filled.worksheets[0].values)[9] == ("Islet Tor", "Selma", "Norland")
    assert filled["Notes"]["A1"].value == "mine"


def test_a_mistyped_match_loses_nothing_and_a_typed_one_is_in_the_download(
    tab, own_lights, site_of, tmp_path
):
    own_lights.correct("set", "Islet Tor", "Height", "dismantled")
    (table := tmp_path / "mine.csv").write_text(
        "Light,Height,Zone\nAlder Point,31 m,\nCobble Head,9 m,\nIslet Tor,,\n"
    )
    start(tab, site_of(own_lights), table=table)
    finish(tab)
    cell(tab, "Islet Tor", "Zone").click()
    change_column(tab, "Attribute", "Coats")
    tab.keyboard.press("Enter")
    expect(tab.get_by_role("alert")).to_contain_text("Did you mean 'Coast'")
    tab.locator("input:focus").fill("Coast")
    rows = csv_rows(downloaded(tab, "CSV").path())
    assert rows[2] == {"Light": "Islet Tor", "Height": "dismantled", "Zone": "Norland"}


def test_a_private_address_is_not_reached_unless_the_server_allows_it(tab, coast, tmp_path):
    with new_site(tmp_path / "new", delay=0) as site:
        start(tab, site, coast.url.replace("://", "://me:sesame@"))
        expect(tab.get_by_role("alert")).to_contain_text("private address")
        assert "sesame" not in tab.content()
    assert coast.connections == 0
    assert not any(b"sesame" in file.read_bytes() for file in tmp_path.glob("new/worksheets/*/*.json"))
