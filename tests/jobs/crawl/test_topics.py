import random
from xml.etree import ElementTree

import pytest
from support.scripted_web import page, rows, stored, word

from grazer import KnowledgeBase
from grazer.errors import GrazerError, UsageError

A, B = "http://a.example", "http://b.example"
WORDS = {
    "bird": "feather beak nest wing plumage egg perch migration flock songbird heron finch chick talon",
    "bank": "loan interest credit mortgage deposit account bond equity dividend broker audit invoice debt",
}
GERMAN = "Die Vögel bauen im Frühling ihre Nester und ziehen im Herbst wieder in den warmen Süden. "
ENGLISH = "The birds build their nests in the spring and move to the warm south again in the autumn. "


def prose(subject, seed):
    draw, words = random.Random(f"{subject}{seed}"), WORDS[subject].split()
    return " ".join(
        "The {} has a {} and the {} is in the {}.".format(*draw.choices(words, k=4)) for _ in range(12)
    )


@pytest.fixture
def birds(write_files):
    texts = {"one.txt": prose("bird", "a"), "two.html": page("Birds", text=prose("bird", "b"))}
    return write_files(texts, "reference")


@pytest.fixture
def two_subjects(web):
    """Pages of both subjects lie in one folder, and each links to both under names that say nothing."""
    subjects = {word((subject, n)): (subject, n) for subject in WORDS for n in range(200)}

    def answer(request):
        subject, number = subjects[request.path.rpartition("/")[2]]
        draw = random.Random(request.path)
        links = (
            f"<p>The {' '.join(draw.sample(WORDS[other].split(), 3))} of "
            f'<a href="{word((other, n))}">this</a>'
            " is in the list that was made for all of them in the year before.</p>"
            for other in draw.sample([*WORDS, *WORDS, subject], 5)
            for n in [draw.randrange(200)]
        )
        return page(word(number), text=prose(subject, number)) + "".join(links)

    web.otherwise = answer
    return lambda urls: sum(subjects[url.rpartition("/")[2]][0] == "bird" for url in urls) / len(urls)


OFF_TOPIC = f"{A}/{word(('bank', 0))}"


@pytest.mark.parametrize(
    ("strategy", "low", "high"),
    [("focused", 0.85, 1), ("perplexity", 0.45, 0.85), ("breadth-first", 0.2, 0.6)],
)
def test_a_strategy_finds_its_way_from_an_off_topic_start(
    kb, crawl, birds, two_subjects, strategy, low, high
):
    crawl(OFF_TOPIC, reference=birds, strategy=strategy, max_pages=50)
    assert low <= two_subjects(stored(kb)) <= high


def test_a_later_crawl_keeps_the_topic_and_what_was_learned(kb, crawl, birds, two_subjects):
    crawl(OFF_TOPIC, reference=birds, max_pages=20)
    crawl(max_pages=20)
    assert two_subjects(stored(kb)[20:]) >= 0.9


def test_perplexity_takes_the_links_of_the_least_surprising_parent_first(kb, web, crawl, birds):
    web.otherwise = lambda request: page(request.path)
    web.pages[f"{A}/bank"] = page("One", "/from-bank", text=prose("bank", 1))
    web.pages[f"{A}/bird"] = page("Two", "/from-bird", text=prose("bird", 1))
    crawl(f"{A}/bank", f"{A}/bird", reference=birds, strategy="perplexity")
    assert stored(kb)[2:] == [f"{A}/from-bird", f"{A}/from-bank"]
    (bank,), (bird,) = rows(kb, "SELECT perplexity FROM visits WHERE seq < 3")
    assert bird < bank


def catalogue(host, subject, names):
    """A hub without any text, and a page for each name."""
    pages = {
        f"{host}/items/{name}": page(name, text=f"Wingspan: {len(name)} cm. {prose(subject, name)}")
        for name in names
    }
    return pages | {f"{host}/": page("Index", *pages)}


def test_a_table_is_a_topic_that_leads_through_a_hub_and_off_an_idle_host(kb, web, crawl, write_files):
    names = [word(number) for number in range(60)]
    web.pages |= catalogue(A, "bird", names) | catalogue(
        B, "bank", [word(-number) for number in range(1, 60)]
    )
    table = "name,wingspan\n" + "".join(f"{name},{len(name)} cm\n" for name in names[-3:])
    crawl(B, A, seeds=write_files({"birds.csv": table}) / "birds.csv", max_pages=50)
    on_topic = [url.rpartition("/")[2] for url in stored(kb) if url.startswith(f"{A}/items")]
    assert set(on_topic[:3]) == set(names[-3:])
    assert len(on_topic) >= 34, "breadth-first gets 24, and the race between the hosts costs a few"


def test_a_crawl_spreads_over_hosts_that_are_equally_good(kb, web, crawl, birds):
    web.pages |= catalogue(A, "bird", map(word, range(50))) | catalogue(B, "bird", map(word, range(50, 100)))
    crawl(A, B, reference=birds, max_pages=50)
    assert 10 <= sum(url.startswith(A) for url in stored(kb)) <= 40


def test_one_language_is_kept_and_little_is_spent_on_others(kb, web, crawl):
    folders = {"en": ENGLISH, "plain": ENGLISH, "schlicht": GERMAN}
    pages = {
        f"{A}/{name}/{word(n)}": page(word(n), text=f"{text * 3}{word(n)} " * 2)
        for name, text in folders.items()
        for n in range(40)
    }
    web.pages |= pages | {f"{A}/": page("Home", *pages, text=ENGLISH * 3)}
    crawl(A, language="de", max_pages=40)
    assert all("/schlicht/" in url for url in stored(kb))
    assert len(web.asked) <= 47


def test_references_without_text_are_refused_by_name(crawl, write_files):
    with pytest.raises(GrazerError, match="holds no text"):
        crawl(A, reference=write_files({"empty.txt": " "}))


def test_compare_shows_the_focused_harvest_to_model_the_topic_better(
    kb, web, birds, two_subjects, write_files, tmp_path
):
    plain = KnowledgeBase(tmp_path / "plain & simple")
    for base, strategy in ((kb, "focused"), (plain, "breadth-first")):
        base.crawl([OFF_TOPIC], reference=birds, strategy=strategy, max_pages=40, delay=0, proxy=web.url)
    held_out = write_files({"test.txt": prose("bird", "unseen")}, "held-out")
    found = kb.compare([plain.path], held_out=held_out, plot=tmp_path / "plot.svg")
    assert [(row.kb, row.documents) for row in found] == [
        (name, size) for name in ("kb", "plain & simple") for size in (25, 40)
    ]
    assert found[0].perplexity < found[2].perplexity
    assert found[1].perplexity < found[3].perplexity
    dots = ElementTree.parse(tmp_path / "plot.svg").findall(".//{*}circle")
    assert len(dots) == 4 + 2 * 40
    with pytest.raises(UsageError, match=r"plot\.svg"):
        kb.compare(held_out=held_out, plot=tmp_path / "plot.png")


def test_compare_does_not_train_on_a_copy_of_the_held_out_text(kb, write_files, caplog):
    test = prose("bird", "unseen")
    kb.add(write_files({"copy.txt": f"{prose('bank', 1)} {test}", "other.txt": "The heron."}), workers=1)
    (found,) = kb.compare(held_out=write_files({"test.txt": test}, "held-out"))
    assert (found.documents, found.tokens) == (2, 2)
    assert "copy.txt in kb holds held-out text" in caplog.text
