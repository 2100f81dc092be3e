import pytest

from grazer import KnowledgeBase

SEEDED = {"Peru": "Lima", "Spain": "Madrid", "Italy": "Rome", "Japan": "Tokyo", "Egypt": "Cairo"}
NEW = {"Kenya": "Nairobi", "Norway": "Oslo", "Poland": "Warsaw", "Ireland": "Dublin"}
FOUNDED = {"Peru": 1821, "Spain": 1479, "Italy": 1861, "Egypt": 1922, "Kenya": 1963}

PAGES = {
    **{
        country: f"{city} is the capital of {country}. Tourists from Canada often visit {country}."
        for country, city in SEEDED.items()
    },
    # No seed has this second wording: it is learned from the facts that the first one gives.
    **{
        country: f"The capital of {country} is {city}. Its government sits in {city}."
        for country, city in NEW.items()
    },
    "Austria": "The country is small and very rich. Its government sits in Vienna.",
    "Australia": "Sydney is not the capital of Australia. Perhaps Perth is the capital of Australia.",
    "Brazil": "Salvador is the former capital of Brazil. Recife might be the capital of Brazil.",
    "Bolivia": "Sucre is the capital of Bolivia. La Paz is the capital of Bolivia.",
}


def learned(folder, pages, table):
    for title, text in pages.items():
        page = folder / "pages" / "atlas.example" / f"{title}.html"
        page.parent.mkdir(parents=True, exist_ok=True)
        page.write_text(f"<meta charset=utf-8><title>{title} - Atlas</title><p>{text}</p>", "utf-8")
    (folder / "seeds.csv").write_text("\n".join(",".join(map(str, row)) for row in table), "utf-8")
    kb = KnowledgeBase(folder / "kb")
    kb.add([folder / "pages"], workers=1)
    kb.learn(folder / "seeds.csv", workers=1)
    kb.relate(workers=1)
    return kb


@pytest.fixture(scope="module")
def atlas(tmp_path_factory):
    pages = {
        c: text + (f" {c} was founded in {FOUNDED[c]}." if c in FOUNDED else "") for c, text in PAGES.items()
    }
    rows = [(c, SEEDED.get(c, ""), FOUNDED.get(c, "") if c in SEEDED else "") for c in PAGES]
    return learned(tmp_path_factory.mktemp("prose"), pages, [("Country", "Seat", "Since"), *rows])


def values(kb, attribute):
    return {fact.entity: fact.value for fact in kb.facts(attribute=attribute) if not fact.seed}


def test_wordings_of_known_facts_yield_new_ones_and_doubtful_or_disputed_ones_do_not(atlas):
    assert values(atlas, "Seat") == NEW | {"Austria": "Vienna"}


def test_numbers_are_facts_too(atlas):
    assert values(atlas, "Since") == {"Kenya": "1963"}


def test_evidence_from_prose_points_at_the_value(atlas):
    (evidence,) = atlas.evidence("Austria")
    assert (evidence.kind, evidence.url) == ("prose", "http://atlas.example/Austria.html")
    assert PAGES["Austria"][evidence.start : evidence.end] == evidence.text == "Vienna"


def test_known_facts_name_their_relation(atlas):
    assert any(each.attribute == "Seat" and "X be capital of Y" in each.paths for each in atlas.relations())


def test_german_prose_yields_facts(tmp_path):
    known = {"Frankreich": "Paris", "Spanien": "Madrid", "Italien": "Rom", "Japan": "Tokio"}
    pages = {
        land: f"{stadt} ist die Hauptstadt von {land} und hat viele Museen." for land, stadt in known.items()
    }
    pages["Polen"] = "Die Hauptstadt von Polen ist Warschau, und sie liegt an einem Fluss."
    pages["Australien"] = "Sydney ist nicht die Hauptstadt von Australien, aber es ist sehr groß."
    kb = learned(tmp_path, pages, [("Land", "Sitz"), *((land, known.get(land, "")) for land in pages)])
    assert values(kb, "Sitz") == {"Polen": "Warschau"}
