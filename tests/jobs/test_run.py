import pytest

from grazer import GrazerError
from grazer.demo.proxy import serving

WEB = {"http://a.example/": b"<h1>Io</h1><table><tr><th>Planet<td>Jupiter<tr><th>Found<td>1610</table>"}


def test_a_web_without_prose_still_gives_its_facts(kb, write_files, caplog):
    seeds = write_files({"seeds.csv": "name,Planet\nIo,Jupiter\n"}) / "seeds.csv"
    with serving(WEB) as proxy:
        ran = kb.run("http://a.example/", seeds=seeds, proxy=proxy, delay=0, workers=1)
    assert ran.related is None
    assert "No relations were found" in caplog.text
    assert kb.status().crawl.finished
    assert [fact.value for fact in kb.facts("Io", attribute="Found")] == ["1610"]


def test_a_wrong_option_is_refused_before_anything_is_fetched(kb, tmp_path):
    with serving(WEB) as proxy, pytest.raises(GrazerError, match="--method paper"):
        kb.run("http://a.example/", proxy=proxy, rounds=2)
    assert not kb.path.exists()
