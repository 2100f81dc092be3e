import pytest

from grazer.errors import NotFoundError
from grazer.store.folder import reading
from grazer.store.learn_report import PageBand, Tally, learn_report
from grazer.store.results import current

PERU = {"Capital": "Lima", "Currency": "Sol", "Language": "Spanish"}


def sheet(head, facts=PERU):
    return head + "<ul>" + "".join(f"<li><b>{k}:</b> {v}</li>" for k, v in facts.items()) + "</ul>"


@pytest.fixture
def learn(kb, write_files, tmp_path):
    def run(pages, seeds="name,type,capital\nPeru,country,Lima\nChile,country,Santiago\n", **options):
        kb.add([write_files(pages)], workers=1)
        (tmp_path / "seeds.csv").write_text(seeds)
        kb.learn(tmp_path / "seeds.csv", **{"method": "paper", "workers": 1} | options)

    return run


def verdicts(kb):
    with reading(kb.path) as folder:
        rows = current(folder, "paper_pages")[0].read().to_pylist()
    return {(row["url"][7:], row["name"]): (row["verdict"], *row["clues"]) for row in rows}


def report(kb):
    with reading(kb.path) as folder:
        return learn_report(folder)


def test_pages_are_found_by_anchor_title_or_heading_and_ambiguous_ones_are_dropped(kb, learn):
    learn(
        {
            "a.example/index.html": '<a href="/pe/">PERU</a> <a href="ad.html">Chile</a>',
            "a.example/pe/index.html": sheet("<p>All about Peru</p>"),
            "a.example/ad.html": "<p>Buy now</p>",
            "b.example/1.html": sheet("<title>Perú | Atlas</title><h1>Peru</h1><h2>Chile</h2>"),
            "c.example/both.html": sheet("<h2>Peru</h2><h2>Chile</h2>"),
        }
    )
    assert verdicts(kb) == {
        ("a.example/pe/index.html", "Peru"): ("relevant", "anchor"),
        ("b.example/1.html", "Peru"): ("relevant", "heading", "title"),
        ("c.example/both.html", "Peru"): ("ambiguous", "heading"),
        ("c.example/both.html", "Chile"): ("ambiguous", "heading"),
    }
    assert {(row.entity, row.label, row.text, row.url[7]) for row in kb.evidence()} == {
        ("Peru", label, text, site) for label, text in PERU.items() for site in "ab"
    }


def test_cap_keeps_the_pages_with_the_highest_pagerank(kb, learn):
    pages = {f"{site}.example/peru.html": sheet(f"<h1>Peru</h1><p>{site}</p>") for site in "abc"}
    learn(
        pages | {"fan.example/x.html": '<a href="https://b.example/peru.html">here</a>'}, pages_per_entity=1
    )
    assert [url for (url, _), (verdict, _) in verdicts(kb).items() if verdict == "relevant"] == [
        "b.example/peru.html"
    ]
    assert {row.url for row in kb.evidence()} == {"http://b.example/peru.html"}


def test_namesakes_share_their_pages_and_not_their_facts(kb, learn):
    film = {"Director": "Roland Emmerich", "Rating": "PG-13"}
    holiday = {"Date": "July 4", "Custom": "Fireworks"}
    learn(
        {
            f"{n}.example/day.html": sheet("<h1>Independence Day</h1>", f)
            for n, f in zip("ab", (film, holiday), strict=True)
        },
        seeds="name,director,date\nIndependence Day,Roland Emmerich,\nIndependence Day,,July 4\n",
    )
    by_entity = {}
    for row in kb.evidence():
        by_entity.setdefault(row.entity_id, {})[row.label] = row.text
    assert sorted(by_entity.values(), key=sorted) == [holiday, film]


def test_report_counts_each_round_and_type_as_the_paper_does(kb, learn):
    opened_later = {"Currency": "Sol", "Language": "Spanish", "Motto": "Firm and happy"}
    learn(
        {"a.example/1.html": sheet("<h1>Peru</h1>", opened_later), "b.example/1.html": sheet("<h1>Peru</h1>")}
    )
    found = report(kb)
    assert found.rounds == [Tally("1", 2, 2, 1, 1, 1, 0, 0, 2), Tally("2", 2, 2, 1, 1, 1, 2, 4, 1)]
    assert found.types == [Tally("country", 2, 2, 1, 1, 1, 2, 4, 1)]
    assert (found.method, found.pages, found.pages_per_entity) == (
        "paper",
        2,
        [PageBand("0", 1), PageBand("2-3", 1)],
    )


def test_report_after_the_full_method_comes_from_the_fused_facts(kb, learn):
    learn({"a.example/1.html": sheet("<h1>Peru</h1>")})
    learn({}, method="full")
    found = report(kb)
    assert (found.method, found.rounds) == ("full", [Tally("all", 2, 2, 1, 1, 1, 0, 0, 2)])


def test_run_without_relevant_pages_keeps_the_seeds(kb, learn):
    learn({"a.example/1.html": "<p>Nothing here</p>"})
    assert {fact.value for fact in kb.facts()} == {"Lima", "Santiago"}
    assert report(kb).rounds == [Tally("1", 2, 2, 0, 0, 0, 0, 0, 0)]


def test_synonyms_file_opens_a_site_with_other_labels(kb, learn, tmp_path):
    (tmp_path / "synonyms.csv").write_text("capital,Hauptstadt\n")
    page = sheet("<h1>Peru</h1>", {"Hauptstadt": "Lima", "Sprache": "Spanisch"})
    learn({"de.example/1.html": page}, synonyms=tmp_path / "synonyms.csv")
    assert {(row.attribute, row.text) for row in kb.evidence()} == {
        ("capital", "Lima"),
        ("Sprache", "Spanisch"),
    }


INFOBOX = (
    '<h1>Peru</h1><table class="infobox geography"><tr><th>Capital<td>Lima<tr><th>Demonym<td>Peruvian</table>'
)


def test_infoboxes_seed_other_sites_and_are_not_their_own_new_sources(kb, write_files):
    pages = {
        "en.wiki.example/Peru.html": INFOBOX,
        "en.wiki.example/Republic_of_Peru.html": f"{INFOBOX}<p>Redirected</p>",
        "de.wiki.example/Chile.html": INFOBOX.replace("Peru", "Chile"),
        "a.example/1.html": sheet("<h1>Peru</h1>"),
    }
    kb.add([write_files(pages)], workers=1)
    kb.learn(infoboxes="en.wiki.example", method="paper", workers=1)
    assert {(fact.value, fact.seed) for fact in kb.facts("Peru")} == {
        ("Lima", True),
        ("Peruvian", True),
        ("Sol", False),
        ("Spanish", False),
    }
    assert report(kb).types == [Tally("geography", 1, 2, 1, 1, 1, 0, 0, 2)]
    assert kb.tables(forget="infoboxes of en.wiki.example") == []


@pytest.mark.parametrize(
    ("host", "cause"), [("wiki.example", "no pages from"), ("a.example", "has an infobox")]
)
def test_host_without_infoboxes_is_named(kb, write_files, host, cause):
    kb.add([write_files({"a.example/1.html": sheet("<h1>Peru</h1>")})], workers=1)
    with pytest.raises(NotFoundError, match=cause):
        kb.learn(infoboxes=host, method="paper", workers=1)
