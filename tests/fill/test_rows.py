"""A row is linked on evidence, and a column only where chance does not explain it."""

import pytest
from support.filling import NAMES, detail_pages, filled_rows, framed, planned

from grazer.link.names import name_key

PLACES = {
    "France": "Paris",
    "Japan": "Tokyo",
    "Peru": "Lima",
    "North Korea": "Pyongyang",
    "Korea": "Seoul",
    "Congo": "Brazzaville",
    "Georgia": "Tbilisi",
    "Côte d’Ivoire": "Yamoussoukro",
    "RES010612 DECKING BOARD": "Shed",
    "Upper Lake East": "Ost",
    "Upper Lake West": "Vest",
    "C++": "Murray Hill",
}
EXAMPLES = [("Name", "Capital"), *list(PLACES.items())[:3]]


def listing(rows):
    cells = "".join(f"<tr>{''.join(f'<td>{cell}' for cell in row)}" for row in rows)
    return {"/": framed(f"<table>{cells}</table>")}


@pytest.mark.parametrize(
    ("name", "capital"),
    [
        ("Korea (North)", "Pyongyang"),
        ("Korea, North", "Pyongyang"),
        ("cote d'ivoire", "Yamoussoukro"),
        ("Decking Board", "Shed"),
        ("Congo (Kinshasa)", ""),
        ("Georgia (US state)", ""),
        ("New Georgia", ""),
        ("Upper Lake", ""),
        ("C#", ""),
        ("Perou", ""),
    ],
)
def test_a_row_gets_its_own_record_or_none(name, capital):
    assert filled_rows(listing(PLACES.items()), [*EXAMPLES, (name, "")])[-1] == [name, capital]


def test_a_row_that_is_not_linked_lists_the_candidates():
    (cell,) = planned(listing(PLACES.items()), [*EXAMPLES, ("Upper Lake", "")]).cells
    assert cell.reason.endswith("Upper Lake East; Upper Lake West")


def test_a_record_that_another_row_names_is_not_taken_for_a_shorter_name():
    rows = filled_rows(
        listing(PLACES.items()), [*EXAMPLES, ("Decking Board", ""), ("RES010612 Decking Board", "")]
    )
    assert [cell for _, cell in rows[-2:]] == ["", "Shed"]


def test_a_name_may_repeat():
    rows = filled_rows(listing(PLACES.items()), [*EXAMPLES, ("Georgia", ""), ("Georgia", "")])
    assert rows[-2:] == [["Georgia", "Tbilisi"]] * 2


BODIES = [
    ("Io", "Jupiter", "3643"),
    ("Titan", "Saturn", "5150"),
    ("Triton", "Neptune", "2707"),
    ("Europa", "Jupiter", "3122"),
    ("Pandora", "Saturn", "81"),
    ("Pandora", "Main belt", "67"),
]
KNOWN = [("Name", "Orbit", "Size"), *BODIES[:3]]


@pytest.mark.parametrize(("orbit", "size"), [("Saturn", "81"), ("Main belt", "67"), ("", "")])
def test_namesakes_are_told_apart_by_the_rows_other_cells(orbit, size):
    assert filled_rows(listing(BODIES), [*KNOWN, ("Pandora", orbit, "")])[-1][2] == size


@pytest.mark.parametrize(("orbit", "size"), [("Jupiter", "3122"), ("Main belt", "")])
def test_a_second_column_of_the_name_must_be_borne_out(orbit, size):
    rows = filled_rows(listing(BODIES), [*KNOWN, ("Europa", orbit, "")], entity_columns=["Name", "Orbit"])
    assert rows[-1][2] == size


def test_a_folders_address_is_that_of_its_index_page():
    pages = detail_pages(f"<p>Height: {210 + 13 * at} cm</p>" for at in range(5))
    pages = {path.replace(".html", "/index.html"): text for path, text in pages.items()}
    rows = [(f"http://site.example/item/{at}/", f"{210 + 13 * at} cm" * (at < 3)) for at in range(5)]
    assert filled_rows(pages, [("Link", "Height"), *rows])[-1][1] == "262 cm"


def test_a_record_that_contradicts_the_rows_only_cell_may_be_a_namesake():
    plan = planned(listing(BODIES), [*KNOWN, ("Europa", "Main belt", "")])
    assert [cell.status for cell in plan.cells] == ["contradicted", "doubtful"]


def test_a_name_is_not_cut_to_fit_a_row():
    names = [*NAMES[:5], "Europa Prima"]
    pages = {f"/{n}": framed(f"<h1>{n}</h1><p>Code: K{471 + 37 * at}</p>", n) for at, n in enumerate(names)}
    rows = [(name, f"K{471 + 37 * at}") for at, name in enumerate(NAMES[:3])]
    (cell,) = planned(pages, [("Name", "Code"), *rows, ("Europa", "")]).cells
    assert cell.confidence < 0.9


def test_http_and_https_are_one_address():
    pages = detail_pages(f"<p>Height: {210 + 13 * at} cm</p>" for at in range(5))
    rows = [
        (f"https://site.example{path}", f"{210 + 13 * at} cm" * (at < 3)) for at, path in enumerate(pages)
    ]
    assert filled_rows(pages, [("Link", "Height"), *rows])[-1][1] == "262 cm"


@pytest.mark.parametrize(
    ("header", "cells"), [("Mine", ["1", "2", "3"]), ("Mine", ["1"]), ("Mine", ["", "2", "", "4"])]
)
def test_a_private_column_of_small_numbers_is_left_alone(header, cells):
    pages = listing((at + 1, name, 40 - at) for at, name in enumerate(NAMES))
    plan = planned(pages, [("Name", header), *zip(NAMES, [*cells, *[""] * 12], strict=False)])
    assert not plan.changes
    assert "chance" in plan.columns[0].reason


def test_one_common_word_among_three_examples_matches_nothing():
    pages = detail_pages(f"<p>Stock: {'low' if at else 'open'}, as of May</p>" for at in range(12))
    assert not planned(
        pages, [("Name", "Mine"), *zip(NAMES, ["open", "done", "good", ""], strict=False)]
    ).changes


def test_small_numbers_are_matched_under_a_label_like_their_header():
    pages = listing([("Rank", "Tree"), *((at + 1, name) for at, name in enumerate(NAMES))])
    rows = filled_rows(pages, [("Name", "Rank"), *zip(NAMES, ["1", "2", "3", *[""] * 9], strict=True)])
    assert rows[-1] == ["Maple", "12"]


def test_a_code_is_not_matched_to_a_rounded_amount():
    pages = listing([("France", "32.7"), ("Peru", "50.9"), ("Japan", "81.2"), ("Chad", "43.3")])
    rows = [("Name", "Calling code"), ("France", "+33"), ("Peru", "+51"), ("Japan", "+81"), ("Chad", "")]
    assert not planned(pages, rows).changes


def test_one_wrong_example_does_not_move_a_column_to_another_field():
    capitals = ["Paris", "Tokyo", "Lima", "Vienna", "Canberra", "Bern", "Ankara"]
    largest = ["Paris", "Tokyo", "Lima", "Vienna", "Sydney", "Zurich", "Istanbul"]
    pages = detail_pages(
        f"<dl><dt>Capital<dd>{capital}<dt>Major Cities<dd>{city}</dl>"
        for capital, city in zip(capitals, largest, strict=True)
    )
    plan = planned(pages, [("Name", "Capital"), *zip(NAMES, [*largest[:5], "", ""], strict=False)])
    assert [(cell.status, cell.value) for cell in plan.cells] == [
        ("contradicted", "Canberra"),
        ("filled", "Bern"),
        ("filled", "Ankara"),
    ]


def test_a_question_mark_is_filled_and_a_mark_of_no_value_is_reported():
    plan = planned(listing(PLACES.items()), [*EXAMPLES, ("Georgia", "?"), ("Congo", "n/a")])
    assert [(cell.status, cell.value) for cell in plan.cells] == [
        ("filled", "Tbilisi"),
        ("kept", "Brazzaville"),
    ]
    assert list(plan.changes.values()) == ["Tbilisi"]


def test_a_record_goes_to_the_one_of_two_namesake_rows_that_it_bears_out():
    rows = [*KNOWN, ("Europa", "Jupiter", ""), ("Europa", "Main belt", ""), ("Europa", "", "")]
    assert [row[2] for row in filled_rows(listing(BODIES), rows)[-3:]] == ["3122", "", "3122"]


@pytest.mark.parametrize(("orbit", "size"), [("Jupiter", "3122"), ("Main belt", "")])
def test_a_longer_name_is_not_taken_against_the_rows_cells(orbit, size):
    bodies = [(f"Moon {name}", *cells) for name, *cells in BODIES[:3]]
    pages = listing([*bodies, ("Icy Europa Prima", "Jupiter", "3122")])
    assert filled_rows(pages, [KNOWN[0], *bodies, ("Europa", orbit, "")])[-1][2] == size


def test_a_cell_that_all_records_share_does_not_outweigh_two_wrong_ones():
    finders = ["Galilei", "Huygens", "Lassell", "Marius"]
    bodies = [(*body, finder, "Solar System") for body, finder in zip(BODIES, finders, strict=False)]
    rows = [(*KNOWN[0], "Finder", "System"), *bodies[:3]]
    filled = filled_rows(listing(bodies), [*rows, ("Europa", "Main belt", "", "Goldschmidt", "Solar System")])
    assert filled[-1][2] == ""


@pytest.mark.parametrize(
    ("page", "row", "cell"),
    [
        ("Pipe 12 in", "Pipe 1/2 in", ""),
        ("MX 500", "MX500", "Shed"),
        ("978-0-14-032872-1", "9780140328721", "Shed"),
    ],
)
def test_digits_are_run_together_only_in_a_long_code(page, row, cell):
    assert filled_rows(listing([*EXAMPLES[1:], (page, "Shed")]), [*EXAMPLES, (row, "")])[-1][1] == cell


@pytest.mark.parametrize(("others", "price"), [([], "$9"), ([("Fone 14", "$5"), ("Fone 14 Max", "$6")], "")])
def test_a_longer_name_is_not_taken_where_its_added_words_tell_others_apart(others, price):
    known = [("Lamp", "$11"), ("Desk", "$23"), ("Sofa", "$37")]
    pages = listing([*known, *others, ("Fone 15 Max", "$9")])
    assert filled_rows(pages, [("Name", "Price"), *known, ("Fone 15", "")])[-1][1] == price


@pytest.mark.parametrize(("page", "price"), [("Case for Fone 15", ""), ("Fone 15 for students", "$9")])
def test_something_for_a_thing_is_not_the_thing(page, price):
    known = [("Lamp", "$11"), ("Desk", "$23"), ("Sofa", "$37")]
    assert (
        filled_rows(listing([*known, (page, "$9")]), [("Name", "Price"), *known, ("Fone 15", "")])[-1][1]
        == price
    )


def test_another_edition_is_told_by_its_code():
    books = [(name, f"97801404491{at}6", f"${at + 11}.50") for at, name in enumerate(NAMES[:5])]
    rows = [("Title", "ISBN", "Price"), *books[:3], (NAMES[3], "9780199537822", "")]
    assert filled_rows(listing(books), rows)[-1][2] == ""


def test_namesakes_are_new_rows_each():
    rows = filled_rows(listing([*BODIES, ("Io", "Main belt", "155")]), KNOWN, new_entities=True)
    assert sorted(map(tuple, rows)) == sorted([*BODIES, ("Io", "Main belt", "155")])


def test_a_value_that_only_one_of_two_namesakes_has_is_doubtful():
    pages = listing([*BODIES[:5], ("Pandora", "Main belt", "")])
    assert filled_rows(pages, [*KNOWN, ("Pandora", "", "")])[-1] == ["Pandora", "", ""]


def test_a_minus_sign_is_part_of_a_name():
    assert name_key("Grade B-") != name_key("Grade B")
    assert name_key("Model -5") != name_key("Model 5") == name_key("Model-5")
