from dataclasses import replace

import pytest
from support.fusion import AREA, ISLANDS, LAST, PORT, WRONG_PORT, best, labels, learn, site, table

from grazer import KnowledgeBase
from grazer.store import fusing, ranges

SITES = {
    "a": site(Port=PORT, Area=lambda name: f"{AREA[name]:,} km²", Trees=lambda _: "Oak, Ash, Elm"),
    "b": site(Harbour=PORT | {LAST: WRONG_PORT[LAST]}, Size=AREA),
    "c": site(ISLANDS[4:], Port=PORT),
}


def everything(kb):
    return list(kb.facts()), list(kb.evidence())


def test_partitions_and_workers_change_nothing(kb, tmp_path, monkeypatch):
    whole = everything(learn(kb, SITES, table(kb, {"port": PORT})))
    monkeypatch.setattr(ranges, "MAX_TASK_ROWS", 40)
    parted = learn(KnowledgeBase(tmp_path / "parted"), SITES, table(kb, {"port": PORT}), workers=2)
    assert len(list((parted.path / "results" / "facts").glob("*.evidence.parquet"))) > 3
    assert everything(parted) == whole


def test_a_sample_is_enough_to_learn_the_fields(kb, tmp_path, monkeypatch):
    whole = learn(kb, SITES, table(kb, {"port": PORT}, examples=4))
    monkeypatch.setattr(fusing, "SAMPLE_ROWS", 100)
    sampled = learn(KnowledgeBase(tmp_path / "sampled"), SITES, table(kb, {"port": PORT}, examples=4))
    ours, theirs = ([replace(fact, confidence=0) for fact in each.facts()] for each in (whole, sampled))
    assert ours == theirs


def test_labels_merge_though_no_two_small_sites_share_enough_entities(kb, monkeypatch):
    monkeypatch.setattr("grazer.fuse.fields.MAX_ALIKE", 2)
    sites = {f"row{n}": site(ISLANDS[4 * n :][:4], Port=PORT) for n in range(6)}
    sites |= {f"column{n}": site(ISLANDS[n::6], Harbour=PORT) for n in range(6)}
    assert list(labels(learn(kb, sites)).values()) == [{"Port", "Harbour"}]


def test_only_a_changed_file_is_typed_again(kb):
    learn(kb, SITES)
    typed = {path: path.stat().st_mtime_ns for path in (kb.path / "results" / "claims").iterdir()}
    learn(kb, SITES | {"c": site(Port=PORT)})
    again = {path: path.stat().st_mtime_ns for path in (kb.path / "results" / "claims").iterdir()}
    assert len(again.items() - typed.items()) == 1


def test_nothing_observed_gives_the_seeds_alone(kb):
    assert everything(learn(kb, {"a": {}})) == ([], [])
    fact = best(learn(kb, {"a": {}}, table(kb, {"port": PORT})), ISLANDS[0], "port")
    assert (fact.seed, fact.sources) == (True, 0)


@pytest.mark.filterwarnings("error")
def test_odd_texts_are_kept_as_evidence(kb):
    odd = [
        ",",
        " ; ; ",
        "1e308 km",
        "-1e-300 mm",
        "9" * 40,
        "0",
        "3–5 m",
        "12 kg",
        "44 BC",
        "\x00'",
        "x, " * 3000,
    ]
    pages = {f"Thing {at}": {"Size": text, "(2)": text} for at, text in enumerate(odd)}
    facts, evidence = everything(learn(kb, {"a": pages, "b": pages}))
    assert {row.entity for row in evidence} == set(pages)
    assert {row.fact_id for row in evidence} == {fact.fact_id for fact in facts}
    assert sum(row.quoted for row in evidence) == len(facts)
    assert all(0 <= fact.confidence <= 1 for fact in facts)
