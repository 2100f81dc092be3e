from collections import Counter

import pytest

from grazer.errors import NotFoundError
from grazer.jobs.stages import Job

GIVEN = {"Peru": "Lima", "Spain": "Madrid", "Italy": "Rome", "Japan": "Tokyo", "Egypt": "Cairo"}
ASKED = {"Kenya": "Nairobi", "Norway": "Oslo", "Poland": "Warsaw"}


@pytest.fixture
def fill(kb, write_files, tmp_path):
    """Fill the seats from pages that have only this sentence, and return those that were asked for."""

    def fill(sentence):
        pages = {
            f"atlas.example/{country}.html": f"<meta charset=utf-8><title>{country}</title>"
            f"<p>{sentence.format(country=country, city=city)}</p>"
            for country, city in (GIVEN | ASKED).items()
        }
        kb.add([write_files(pages)], workers=1)
        rows = "".join(f"{country},{GIVEN.get(country, '')}\n" for country in GIVEN | ASKED)
        (tmp_path / "table.csv").write_text(f"Country,Seat\n{rows}")
        return [seat for _, seat in kb.fill(tmp_path / "table.csv", workers=1).rows[len(GIVEN) :]]

    return fill


def test_a_column_that_only_prose_gives_is_filled_in_one_pass(fill, monkeypatch):
    steps, run_step = Counter(), Job.map

    def counted(job, step, tasks):
        steps[step.name] += 1
        return run_step(job, step, tasks)

    monkeypatch.setattr(Job, "map", counted)
    assert fill("{city} is the capital of {country}.") == list(ASKED.values())
    assert [steps[name] for name in ("records", "aligned_fields", "prose", "fusion_model", "facts")] == [
        1
    ] * 5


def test_prose_that_gives_no_example_is_not_parsed(fill, kb):
    assert not any(fill("Tourists from Canada often visit {country} in the summer."))
    with pytest.raises(NotFoundError, match="grazer relate"):
        kb.relations()


def test_without_a_parser_model_the_table_still_comes_back(fill, caplog):
    turkish = (
        "{city} şehri ise {country} ülkesinin başkenti ve en kalabalık şehridir ve her yıl çok kişi gelir."
    )
    assert not any(fill(turkish))
    assert "from markup alone" in caplog.text
