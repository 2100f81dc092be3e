import pytest
from support.sites import LIGHTS, document, fact_page, fields_of, site, write_seeds

from grazer import KnowledgeBase
from grazer.errors import NotFoundError

FILES = {
    **site("beacons.example", lambda light: fact_page(light.name, fields_of(light))),
    **{
        f"films.example/{n}.html": fact_page(f"Night {n}", {"Length": f"{n} min", "Year": n})
        for n in range(3)
    },
    "app.example/index.html": "<title>Arvik</title><div id=root></div><script src=app.js></script>",
    "band.example/a.html": document("Arvik", "<h1>Arvik</h1><p>A folk band, which has toured for years.</p>"),
}


def learned(folder, method):
    for name, content in FILES.items():
        (folder / "pages" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "pages" / name).write_text(content, encoding="utf-8")
    seeds = [("name", "keeper"), ("Nowhere", "Nobody"), *((light.name, light.keeper) for light in LIGHTS[:5])]
    kb = KnowledgeBase(folder / "kb")
    kb.add([folder / "pages"], workers=1)
    kb.learn(write_seeds(folder / "seeds.csv", seeds), method=method, workers=1)
    return kb


@pytest.fixture(scope="module")
def known(tmp_path_factory):
    return learned(tmp_path_factory.mktemp("explain"), "full")


@pytest.mark.parametrize(
    "url", ["http://beacons.example/0.html", "https://beacons.example/0.html#top", "beacons.example/0.html"]
)
def test_a_page_shows_its_entity_template_and_seeds(known, url):
    (page,) = known.explain(url).pages
    assert (page.entities, page.template, page.values) == (["Arvik"], "1 of beacons.example (24 pages)", 4)
    assert page.seeds == [f"Arvik: keeper = {LIGHTS[0].keeper}"]
    assert "'Keeper' holds keeper" in page.reason


@pytest.mark.parametrize(
    ("subject", "reason"),
    [
        ("http://app.example/", "empty shell for JavaScript"),
        ("http://films.example/1.html", "No page of its template names a known entity"),
        ("Night 2", "No page of its template names a known entity"),
        ("http://band.example/a.html", "none of that entity's known facts"),
    ],
)
def test_a_page_that_yields_nothing_says_why(known, subject, reason):
    (page,) = known.explain(subject).pages
    assert page.values == 0
    assert reason in page.reason


def test_a_name_shows_the_pages_that_were_read_and_those_that_were_not(known):
    explanation = known.explain("arvik")
    assert "a seed, with 1 of its 1 facts found" in explanation.summary
    assert [(page.url.split("/")[2], page.values) for page in explanation.pages] == [
        ("beacons.example", 4),
        ("app.example", 0),
        ("band.example", 0),
    ]
    assert "empty shell" in explanation.pages[1].reason
    assert "discovered" in known.explain("Yarnick").summary
    assert "No page's title" in known.explain("Nowhere").summary


@pytest.mark.parametrize(
    ("subject", "message"), [("Atlantis", "No seed is called"), ("http://x.example/", "not in the archive")]
)
def test_what_is_unknown_is_an_error(known, subject, message):
    with pytest.raises(NotFoundError, match=message):
        known.explain(subject)


def test_the_papers_method_is_explained_too(tmp_path):
    kb = learned(tmp_path, "paper")
    assert "relevant to Arvik" in kb.explain("http://beacons.example/0.html").pages[0].reason
    assert "No seed's name" in kb.explain("http://beacons.example/9.html").pages[0].reason


def test_a_page_that_is_new_says_so(kb, write_files):
    kb.add([write_files({"a.example/new.html": document("New", "<p>Words</p>")})], workers=1)
    assert "has not run" in kb.explain("a.example/new.html").pages[0].reason


def test_the_command_prints_each_page(known, command):
    output = command("explain", known.path, "Yarnick").stdout
    assert "http://beacons.example/23.html\n  entity   Yarnick\n  template 1 of beacons.example" in output
