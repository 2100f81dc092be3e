"""Columns that no example teaches on a site: by their headers, and by what other sites hold."""

import csv
import re
import shlex

import pytest

from grazer.extract.from_examples.lesson import Lesson
from grazer.extract.from_headers import match_extractors
from grazer.extract.from_headers.kinds import kind_of
from grazer.extract.from_headers.meaning import meaning_of
from grazer.extract.from_headers.site_fields import value_key
from grazer.extract.records import read_records
from grazer.pages.reading import read_page
from grazer.records import Response
from grazer.text.label_encoder import load_label_encoder

MILLS = {
    "Aldwick": ("Ida Brandt", "14 m", "020 7946 0011"),
    "Birkett": ("Omar Haddad", "17 m", "020 7946 0342"),
    "Corran": ("Lena Voss", "21 m", "020 7946 0563"),
    "Dunlow": ("Piet Maas", "12 m", "020 7946 0784"),
    "Eskby": ("Ana Ruiz", "19 m", "020 7946 0905"),
    "Farrow": ("Tom Okafor", "23 m", "020 7946 0126"),
    "Garth": ("Mia Lund", "16 m", "020 7946 0247"),
    "Holme": ("Raj Mehta", "11 m", "020 7946 0468"),
}
NAMES = list(MILLS)


def page(name, body, head=""):
    menu = "<nav><a href='/'>Home</a> <a href='/about'>About us</a></nav>"
    return f"<html><head><title>{name}</title>{head}</head><body>{menu}<h1>{name}</h1>{body}</body></html>"


def labelled(host, names, labels=("Miller", "Height", "Telephone")):
    def rows(name):
        return "".join(f"<tr><th>{a}</th><td>{b}</td></tr>" for a, b in zip(labels, MILLS[name], strict=True))

    return {f"{host}/{name}.html": page(name, f"<table>{rows(name)}</table>") for name in names}


def unlabelled(host, names):
    return {
        f"{host}/{name}.html": page(
            name, "".join(f"<p class='{c}'>{v}</p>" for c, v in zip("abc", MILLS[name], strict=True))
        )
        for name in names
    }


@pytest.fixture
def fill(kb, write_files, tmp_path):
    def run(pages, rows, **options):
        kb.add([write_files(pages)], workers=1)
        with (tmp_path / "table.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([*row, *[""] * (len(rows[0]) - len(row))] for row in rows)
        return kb.fill(tmp_path / "table.csv", workers=1, **options)

    return run


def test_headers_alone_find_labels_in_other_words_and_a_private_column_stays_empty(fill):
    filled = fill(labelled("mills.example", NAMES), [["Mill", "Phone", "Height (m)", "Notes"], *zip(NAMES)])
    assert filled.rows == [[name, phone, height[:2], ""] for name, (_, height, phone) in MILLS.items()]
    assert [column.by for column in filled.columns] == ["header", "header", ""]
    assert all(0.5 <= cell.confidence <= 0.9 and cell.url for cell in filled.cells if cell.status == "filled")


def test_one_page_of_each_site_is_enough(fill):
    item = '{"@type": "Product", "name": "Sieve", "sku": "SV-20417", "offers": {"price": "18.50"}}'
    pages = {
        "one.example/sieve.html": page(
            "Sieve", "<p>Fine.</p>", f'<script type="application/ld+json">{item}</script>'
        ),
        "two.example/scoop.html": page(
            "Scoop", "<div class='price'><del>€9.90</del> <b>€7.40</b></div><p>Item number: 550213</p>"
        ),
    }
    filled = fill(pages, [["Link", "Price", "SKU"], *([f"http://{each}"] for each in pages)])
    assert [row[1:] for row in filled.rows] == [["18.50", "SV-20417"], ["€7.40", "550213"]]


def test_examples_on_one_site_find_unlabelled_values_on_a_site_that_shares_no_row(fill):
    pages = labelled("mills.example", NAMES[:4]) | unlabelled("plain.example", NAMES[4:])
    given = [[name, MILLS[name][2]] for name in NAMES[:3]]
    filled = fill(pages, [["Mill", "X"], *given, *zip(NAMES[3:])])
    assert filled.rows == [[name, phone] for name, (*_, phone) in MILLS.items()]
    sure = {cell.entity: cell.confidence for cell in filled.cells}
    assert sure["Holme"] < sure["Dunlow"]


def test_cells_filled_on_one_site_are_the_examples_for_another(fill):
    pages = labelled("mills.example", NAMES[:6]) | unlabelled("plain.example", NAMES[2:])
    filled = fill(pages, [["Mill", "Miller"], *zip(NAMES)])
    assert filled.rows == [[name, miller] for name, (miller, *_) in MILLS.items()]


def test_a_column_whose_examples_the_pages_refute_is_matched_on_no_site(fill):
    pages = labelled("mills.example", NAMES[:4]) | labelled("more.example", NAMES[4:])
    given = [["Aldwick", "0113 496 0771"], ["Birkett", "0113 496 0552"], ["Corran", "0113 496 0333"]]
    filled = fill(pages, [["Mill", "Phone"], *given, *zip(NAMES[3:])])
    assert [row[1] for row in filled.rows[3:]] == [""] * 5


def test_the_rows_of_a_list_are_found_by_their_names(fill):
    rows = "".join(f"<tr><td>{'</td><td>'.join([name, *own])}</td></tr>" for name, own in MILLS.items())
    table = f"<table><tr><th>Mill</th><th>Miller</th><th>Height</th><th>Tel</th></tr>{rows}</table>"
    filled = fill({"list.example/all.html": page("Register", table)}, [["Name", "Phone"], *zip(NAMES[:5])])
    assert filled.rows == [[name, MILLS[name][2]] for name in NAMES[:5]]


def test_a_site_that_examples_teach_whole_is_not_searched_again(fill, kb):
    given = [[name, MILLS[name][0]] for name in NAMES[:3]]
    fill(labelled("mills.example", NAMES), [["Mill", "Miller"], *given, *zip(NAMES[3:])])
    steps = {each.name for each in kb.path.rglob("*")}
    assert "column_records" in steps
    assert not steps & {"rows_on_sites", "matched_extractors"}


def test_a_second_table_of_headers_is_filled_in_a_knowledge_base_that_has_facts(fill, kb, tmp_path):
    given = [[name, MILLS[name][0]] for name in NAMES[:3]]
    fill(labelled("mills.example", NAMES), [["Mill", "Miller"], *given, *zip(NAMES[3:])])
    (second := tmp_path / "second.csv").write_text("Name,Phone\n" + ",\n".join([*NAMES, ""]))
    assert kb.fill(second, workers=1).rows == [[name, phone] for name, (*_, phone) in MILLS.items()]


def test_a_doubtful_field_of_a_single_page_is_offered_and_one_option_confirms_it(
    kb, write_files, tmp_path, command
):
    body = "<p>Sails: 4</p><p>Cap: 14 m</p><p>Stage: 6 m</p>"
    kb.add([write_files({"one.example/mill.html": page("Aldwick", body)})], workers=1)
    (table := tmp_path / "table.csv").write_text("Link,Reach (m)\nhttp://one.example/mill.html,\n")
    said = command("fill", kb.path, table, "-o", out := tmp_path / "out.csv", "--workers", 1).stderr
    assert out.read_text("utf-8-sig").splitlines()[1] == "http://one.example/mill.html,"
    offers = {
        value: shlex.split(option)[0] for value, option in re.findall(r" \((.+)\), add: --match (.+)", said)
    }
    assert offers == {"14 m": "Reach (m)=Cap", "6 m": "Reach (m)=Stage"}
    filled = kb.fill(table, matches={"Reach (m)": "Stage"}, workers=1)
    assert filled.rows[0][1] == "6"
    assert (filled.columns[0].by, filled.cells[0].quote) == ("user", "6 m")


@pytest.mark.parametrize(
    ("header", "body", "head", "cell"),
    [
        (
            "Image",
            "<p>Fine.</p>",
            '<meta property="og:image" content="http://one.example/a.jpg">',
            "http://one.example/a.jpg",
        ),
        ("Price", "<p>Fine mesh.</p><p>€7.40</p><p>Made of steel.</p>", "", "€7.40"),
        ("Title", "<p>Fine mesh.</p>", '<meta property="og:title" content="Buy a Sieve now">', "Sieve"),
        ("Mesh", "<table><tr><td>Mesh<td>fine<tr><td>Frame<td>steel</table>", "", "fine"),
        ("Weight", "<p><b>Weight</b><i>310</i> <i>g</i> <i>light</i></p>", "", "310 g"),
        ("Published", "<p>Published on 3 May 2021 by the editors</p>", "", "3 May 2021"),
        ("Uses", "<b>Uses:</b><ul><li>flour<li>sugar<li>cocoa</ul>", "", "flour; sugar; cocoa"),
        ("Address", "<p class=address>4 Mill Lane<br>Eskby YO21 3AB</p>", "", "4 Mill Lane; Eskby YO21 3AB"),
        ("Rating", "<p>Rating count: 212</p>", "", None),
    ],
)
def test_one_page_gives_the_whole_value_that_a_header_means(header, body, head, cell):
    url = "http://one.example/sieve.html"
    one = read_page(Response(url, "2026-01-01T00:00:00Z", "text/html", page("Sieve", body, head).encode()))
    extractors = match_extractors(Lesson("table", "Link", (header,), (), (url,), True), {}, [one])
    found = [each.values[header].text for each in read_records(extractors, one) if header in each.values]
    assert found == [cell] * bool(cell)


def test_the_encoder_reads_labels_in_another_language(fill, monkeypatch):
    monkeypatch.delenv("GRAZER_ENCODER")
    if not load_label_encoder():
        pytest.skip("needs the encoder extra")
    pages = labelled("muehlen.example", NAMES, ("Eigentümer", "Höhe", "Rufnummer"))
    assert fill(pages, [["Mill", "Owner"], *zip(NAMES)]).rows == [
        [name, own[0]] for name, own in MILLS.items()
    ]


@pytest.mark.parametrize(
    ("header", "text"),
    [
        ("Tel", "+33 1 23 45 67 89"),
        ("Total price", "1 299,00 zł"),
        ("Span (ft)", "3.5 m"),
        ("Founded", "1874"),
    ],
)
def test_a_header_says_what_kind_of_value_it_takes(header, text):
    assert meaning_of(header).kinds[0] == kind_of(text)


def test_a_column_may_be_named_for_what_the_page_is_about(fill):
    item = '<script type="application/ld+json">{"@type": "Product", "name": "Fine Sieve"}</script>'
    body = "<p class=product-price>$18.50</p><ul><li>3 screens</li><li>Tin</li></ul>"
    rows = [["Link", "Screens", "Product"], ["http://one.example/sieve.html"]]
    assert fill({"one.example/sieve.html": page("Fine Sieve", body, item)}, rows).rows[0][2] == "Fine Sieve"


def test_one_value_in_two_notations_is_one_answer():
    assert value_key("1 hour 7 minutes") == value_key("PT67M") != value_key("7 minutes")
    assert value_key("Apr 16, 2026, 14:04") == value_key("2026-04-16T14:04:00+05:30")
