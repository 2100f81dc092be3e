import csv
import json
from datetime import date

import pyarrow.parquet as pq
import pytest
from openpyxl import load_workbook
from rdflib import PROV, RDF, RDFS, Graph, Literal
from support.lakes import DISPUTED, LAKES, lake_pages

from grazer import KnowledgeBase
from grazer.errors import NotFoundError, UsageError
from grazer.tables.rdf import address, literal, node, write_rdf
from grazer.tables.writing import replacing, write_csv, write_xlsx


@pytest.fixture(scope="module")
def lakes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("export")
    for name, page in lake_pages().items():
        (folder / "pages" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "pages" / name).write_text(page, "utf-8")
    rows = (f"{lake.name},{lake.town},{lake.depth},{lake.surveyed}\n" for lake in list(LAKES.values())[1:7])
    (folder / "seeds.csv").write_text("lake,town,depth (m),surveyed\n" + "".join(rows))
    kb = KnowledgeBase(folder / "kb")
    kb.add([folder / "pages"], workers=1)
    kb.learn(folder / "seeds.csv", workers=1)
    return kb


def records(path):
    if path.suffix == ".parquet":
        return pq.read_table(path).to_pylist()
    if path.suffix == ".xlsx":
        header, *rows = load_workbook(path).active.values
        return [dict(zip(header, row, strict=True)) for row in rows]
    lines = path.read_text("utf-8").splitlines()
    return list(map(json.loads, lines) if path.suffix == ".jsonl" else csv.DictReader(lines))


@pytest.mark.parametrize("ending", ["csv", "xlsx", "jsonl", "parquet"])
def test_long_form_has_every_fact_with_its_source(lakes, tmp_path, ending):
    result = lakes.export("facts", tmp_path / f"facts.{ending}")
    rows = records(result.path)
    assert sorted(row["fact_id"] for row in rows) == sorted(fact.fact_id for fact in lakes.facts())
    assert result.count == len(rows)
    row = next(row for row in rows if (row["entity"], row["attribute"]) == ("Arvo", "surveyed"))
    assert row["value"] == "1846-01-14"
    assert row["url"].endswith("/arvo.html")


@pytest.mark.parametrize("ending", ["csv", "xlsx", "jsonl", "parquet"])
def test_wide_form_has_a_row_for_each_entity(lakes, tmp_path, ending):
    rows = records(lakes.export("facts", tmp_path / f"facts.{ending}", wide=True).path)
    assert [row["entity"] for row in rows] == sorted(LAKES)
    assert (rows[0]["town"], rows[0]["depth (m)"]) == ("Oster", "31" if ending == "csv" else 31)


def test_rivals_and_doubtful_facts_can_be_left_out(lakes, tmp_path):
    def keepers(**options):
        rows = records(lakes.export("facts", tmp_path / "facts.jsonl", **options).path)
        return sum((row["entity"], row["attribute"]) == (DISPUTED, "Keeper") for row in rows)

    assert (keepers(), keepers(best=True), keepers(min_confidence=0.9)) == (3, 1, 0)


def test_text_from_pages_stays_text_in_a_spreadsheet(tmp_path):
    rows = [["a", "b", "c", "d"], ["= see above", "page\x0cbreak", "#N/A", -5]]
    write_xlsx(tmp_path / "out.xlsx", {"Facts": rows})
    cells = load_workbook(tmp_path / "out.xlsx").active[2]
    assert [cell.value for cell in cells] == ["= see above", "page break", "#N/A", -5]
    assert [cell.data_type for cell in cells] == ["s", "s", "s", "n"]
    write_csv(tmp_path / "out.csv", rows)
    assert list(records(tmp_path / "out.csv")[0].values()) == ["'= see above", "page break", "#N/A", "-5"]


def test_a_failed_export_leaves_the_earlier_file(tmp_path):
    (tmp_path / "out.csv").write_text("earlier")

    def interrupted():
        yield ["a"]
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), replacing(tmp_path / "out.csv") as draft:
        write_csv(draft, interrupted())
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


@pytest.mark.parametrize("ending", ["ttl", "nt"])
def test_the_graph_leads_from_a_fact_to_its_pages(lakes, tmp_path, ending):
    graph = Graph().parse(lakes.export("graph", tmp_path / f"graph.{ending}").path)
    arvo, surveyed = (graph.value(None, RDFS.label, Literal(name)) for name in ("Arvo", "surveyed"))
    assert graph.value(arvo, surveyed).toPython() == date(1846, 1, 14)
    (fact,) = set(graph.subjects(RDF.subject, arvo)) & set(graph.subjects(RDF.predicate, surveyed))
    quotes = {str(graph.value(each, PROV.value)) for each in graph.objects(fact, PROV.wasDerivedFrom)}
    assert quotes == {"14 January 1846", "01/14/1846", "14.01.1846"}
    assert any(str(url).endswith("/arvo.html") for url in graph.objects(None, PROV.wasQuotedFrom))


@pytest.mark.parametrize("turtle", [True, False])
def test_any_text_and_address_survive_in_the_graph(tmp_path, turtle):
    text = 'a "b" \\ \n\x0c\u2028 ^^ <ü> 𝄞'
    properties = {"rdfs:label": literal(text), "prov:wasQuotedFrom": address("http://a.example/<a b>")}
    write_rdf(tmp_path / "graph", [(node("term", text), properties)], turtle=turtle)
    graph = Graph().parse(tmp_path / "graph", format="turtle" if turtle else "nt")
    assert set(map(str, graph.objects())) == {text, "http://a.example/%3Ca%20b%3E"}


def test_wrong_calls_say_what_to_do(lakes, kb, write_files, tmp_path):
    with pytest.raises(UsageError, match=r"\.csv, \.tsv"):
        lakes.export("facts", tmp_path / "facts.doc")
    with pytest.raises(UsageError, match="--wide does not apply"):
        lakes.export("graph", tmp_path / "graph.ttl", wide=True)
    kb.add([write_files({"note.txt": "A note."})], workers=1)
    with pytest.raises(NotFoundError, match="grazer learn"):
        kb.export("graph", tmp_path / "graph.ttl")
