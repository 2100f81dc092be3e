"""Real Chromium on small sites. For React and Vue: `npm install --no-save react@18 react-dom@18 vue@3`."""

import json
import re
import shutil
import sys
from pathlib import Path

import pytest
from support.scripted_web import Answer, ScriptedWeb, current, page, skips, stored, word
from support.sites import write_seeds
from warcio.archiveiterator import ArchiveIterator

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")

A = "http://a.example"
SITES = Path(__file__).parent / "sites"
LIBRARIES = Path(__file__).parents[3] / "node_modules"
ITEMS = [{"id": n, "name": word(n), "maker": word(-n), "price": f"${n + 10}.50"} for n in range(1, 13)]
NAMES = {item["name"] for item in ITEMS}
MENU = f"<nav>{''.join(f'<a href=#{n}>{word((0, n))}</a> ' for n in range(30))}</nav>"


def data(value):
    return Answer(json.dumps(value), headers={"Content-Type": "application/json"})


def script(source):
    return Answer(source, headers={"Content-Type": "text/javascript"})


def shell(source, body='<ul id="list"></ul>'):
    return f"<!doctype html><title>Shop</title>{MENU}{body}<script>{source}</script>"


def names_in(*markups):
    return {name for name in NAMES for markup in markups if f">{name}<" in markup}


@pytest.fixture
def shop(web):
    """Serves `sites/`, the libraries, and the items: all at once, and four at a time."""
    web.pages |= {f"{A}/{file.name}": file.read_text() for file in SITES.glob("*.html")}
    web.pages |= {f"{A}/items/{start}": data(ITEMS[start : start + 4]) for start in range(0, 16, 4)}
    web.pages[f"{A}/items"] = data(ITEMS)
    return web


def serve_libraries(web, *paths):
    if not all((LIBRARIES / path).exists() for path in paths):
        pytest.skip("needs React and Vue")
    web.pages |= {f"{A}/{Path(path).name}": script((LIBRARIES / path).read_bytes()) for path in paths}


def test_react_with_client_side_paging_and_routes_that_the_server_lacks(kb, shop, crawl):
    serve_libraries(shop, "react/umd/react.production.min.js", "react-dom/umd/react-dom.production.min.js")
    shop.pages[f"{A}/items"] = data(ITEMS[:5])
    assert crawl(f"{A}/react.html", exclude=["/item/2", "/item/3", "/item/4"]).stored == 3
    pages = current(kb)
    assert [len(names_in(pages[f"{A}/react.html{end}"])) for end in ("", "#:~:page=2", "#:~:page=3")] == [
        2,
        2,
        1,
    ]
    assert f"<dd>{ITEMS[4]['price']}</dd>" in pages[f"{A}/item/5"]
    assert shop.asked.count(f"{A}/react.production.min.js") == shop.asked.count(f"{A}/items") == 1


def test_vue_with_load_more_and_hash_routes(kb, shop, crawl):
    serve_libraries(shop, "vue/dist/vue.global.prod.js")
    crawl(f"{A}/vue.html", max_pages=2)
    listing, detail = current(kb).items()
    assert names_in(listing[1]) == NAMES
    assert detail[0] == f"{A}/vue.html#/item/1"
    assert ITEMS[0]["price"] in detail[1]


def test_endless_scrolling_is_archived_as_valid_warc_and_read_offline(kb, shop, crawl):
    crawl(f"{A}/scroll.html")
    assert [names_in(markup) for markup in current(kb).values()] == [NAMES]
    (segment,) = (kb.path / "archive").iterdir()
    with segment.open("rb") as file:
        records = [
            (record.rec_type, record.rec_headers, record.content_stream().read())
            for record in ArchiveIterator(file, check_digests="raise")
        ]
    assert [kind for kind, _, _ in records] == ["response", "conversion", *["response"] * 4]
    assert records[0][2].decode() == shop.pages[f"{A}/scroll.html"]
    assert records[1][1]["WARC-Refers-To"] == records[0][1]["WARC-Record-ID"]
    assert json.loads(records[2][2]) == ITEMS[:4]
    assert kb.search(ITEMS[-1]["name"])[0].url == f"{A}/scroll.html"


@pytest.mark.parametrize("shown", [0, 4])
def test_records_that_only_the_loaded_json_has_fill_the_table(kb, shop, crawl, tmp_path, shown):
    rows = f"all.slice(0, {shown}).map(i => `<li><b>${{i.name}}</b> <i>${{i.price}}</i></li>`).join('')"
    shop.pages[f"{A}/"] = shell(f"fetch('/items').then(r => r.json()).then(all => list.innerHTML = {rows})")
    crawl(A)
    table = [[item["name"], item["maker"], item["price"]] for item in ITEMS]
    write_seeds(tmp_path / "items.csv", [["Name", "Maker", "Price"], *table[:3]])
    filled = kb.fill(tmp_path / "items.csv", new_entities=True, workers=1)
    assert sorted(filled.rows) == sorted(table)
    assert {(cell.url, cell.quote == cell.value) for cell in filled.cells} == {(f"{A}/", True)}


def test_a_refresh_renders_again_and_a_failed_load_loses_nothing(kb, shop, crawl):
    crawl(f"{A}/pages.html")
    assert (len(current(kb)), names_in(*current(kb).values())) == (3, NAMES)
    shop.pages[f"{A}/items"] = Answer(status=404)
    assert crawl(refresh=True).stored == 0
    assert names_in(*current(kb).values()) == NAMES
    shop.pages[f"{A}/items"] = data(ITEMS[:6])
    crawl(refresh=True)
    assert (len(current(kb)), len(names_in(*current(kb).values()))) == (2, 6)


def test_only_the_kinds_of_page_that_gain_are_rendered(kb, shop, crawl):
    counted = "<script>fetch('/seen' + location.pathname)</script>"
    articles = {
        f"{A}/news/{n}": page(n, text=" ".join(map(word, range(n, 99, 9))) * 3) + counted for n in range(6)
    }
    filled = (
        "fetch('/items').then(r => r.json()).then(all => list.innerHTML = all.map(i => `<li>${i.name}</li>`))"
    )
    prose = f"<p>{' '.join(map(word, range(200, 240)))}.</p>"
    shop.pages |= articles | {f"{A}/": page("home", *articles, "/news/all")}
    shop.pages[f"{A}/news/all"] = shell(filled, f'{prose}<ul id="list">Loading</ul>')
    crawl(A)
    assert sum("/seen" in url for url in shop.asked) == 1
    assert all(current(kb)[url] == markup for url, markup in articles.items())
    assert names_in(current(kb)[f"{A}/news/all"]) == NAMES


def test_the_browser_keeps_to_the_rules_of_the_crawl(kb, shop, crawl, monkeypatch):
    monkeypatch.setattr("grazer.crawl.subrequests.MAX_MARKUP_BYTES", 10_000)
    with ScriptedWeb() as inner:
        shop.pages[f"{A}/rules.html"] = shop.pages[f"{A}/rules.html"].replace("INNER", inner.url[7:])
        shop.pages |= {
            f"{A}/robots.txt": "User-agent: *\nDisallow: /closed",
            f"{A}/detour": Answer(status=302, headers={"Location": "/closed"}),
            f"{A}/large": data(["x"] * 5000),
            f"{A}/query": lambda request: data(json.loads(request.body)),
            "http://b.example/open": data(1),
        }
        crawl(f"{A}/rules.html", headers=["X-Key: mine"])
        assert inner.requests == []
    shown = dict(re.findall(r"<li>(\w+) (\w+)</li>", current(kb)[f"{A}/rules.html"]))
    assert {name for name, outcome in shown.items() if outcome == "came"} == {"query", "foreign"}
    assert len(shown) == 8
    assert set(shop.asked) == {f"{A}/{p}" for p in ("rules.html", "detour", "large", "query")} | {
        "http://b.example/open"
    }
    assert all(("X-Key" in request.headers) == request.url.startswith(A) for request in shop.requests)
    assert all(request.headers["User-Agent"].startswith("grazer/") for request in shop.requests)


def test_a_hung_page_costs_only_itself(kb, shop, crawl):
    shop.pages[f"{A}/hung"] = shell("for (;;);")
    crawl(f"{A}/hung", f"{A}/pages.html", timeout=3)
    assert skips(kb) == {f"{A}/hung": "not rendered"}
    assert names_in(*current(kb).values()) == NAMES


def test_a_list_without_end_is_cut_and_reported(kb, shop, crawl, monkeypatch):
    monkeypatch.setattr("grazer.crawl.browser.tab.MAX_STEPS", 3)
    adds = "more.onclick = () => list.innerHTML += `<li>№ ${list.children.length}</li>`"
    shop.pages[f"{A}/"] = shell(adds, '<ul id="list"></ul><button id="more">Load more</button>')
    assert crawl(A).skipped == {"rendered in part": 1}
    assert "№ 2" in current(kb)[f"{A}/"]


def test_without_the_extra_the_message_gives_the_command_and_the_page_waits(
    kb, shop, crawl, monkeypatch, caplog
):
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "playwright.async_api", None)
        assert crawl(f"{A}/pages.html").skipped == {"needs a browser": 1}
    assert "pip install playwright" in caplog.text
    crawl()
    assert (len(stored(kb)), names_in(*current(kb).values()), skips(kb)) == (4, NAMES, {})
