"""A change of case or of separator that the examples show does not damage other values."""

import pytest
from support.filling import column_from, detail_pages

from grazer.fill.columns import Column
from grazer.fill.writing import writer_for
from grazer.values import style_of


def column(texts, examples):
    pages = detail_pages(f"<dl><dt>Value<dd>{text}</dl>" for text in texts)
    return column_from(pages, [*examples, *texts[3:]])[3:]


@pytest.mark.parametrize(
    ("text", "cell"),
    [
        ("KING'S LYNN", "King's Lynn"),
        ("O'FALLON", "O'Fallon"),
        ("3RD WARD", "3rd Ward"),
        ("McAllen", "McAllen"),
    ],
)
def test_title_case_knows_where_a_word_begins(text, cell):
    examples = ["Old Town", "New Haven", "East End"]
    assert column([*map(str.upper, examples), text], examples) == [cell]


def test_the_slash_of_a_fraction_or_an_abbreviation_is_not_taken_for_the_list_separator():
    texts = ["red/blue", "green/pink", "teal/grey", "50/50 grey/tan", "B/W"]
    assert column(texts, ["red; blue", "green; pink", "teal; grey"]) == ["50/50 grey; tan", "B/W"]


def test_a_thousands_comma_is_not_taken_for_the_list_separator():
    texts = ["red,blue", "green,pink", "teal,grey", "1,200 hues,tan"]
    assert column(texts, ["red; blue", "green; pink", "teal; grey"]) == ["1,200 hues; tan"]


@pytest.mark.parametrize(
    ("header", "given", "text", "cell"),
    [
        ("Price", ["10.50", "20.00", "30.25"], "$7.25", "7.25"),
        ("Price", ["10.50", "20.00", "30.25"], "¥500", "¥500"),
        ("Area (km²)", [], "250 ha", "2.5"),
        ("Weight (kg)", [], "3 kg (empty)", None),
    ],
)
def test_a_site_without_examples_loses_no_unit_or_qualifier(header, given, text, cell):
    column = Column(header, 1, [], style_of(header, given))
    assert writer_for(column, [], [text], [(f"${each}", each) for each in given])(text) == cell


def test_one_converted_example_does_not_restyle_dates_that_the_others_copy():
    copied = ["2011-05-03", "June 4, 2012", "5 July 2013"]
    column = Column("Date", 1, [], style_of("Date", [*copied, "2014-01-02"]))
    pairs = [*zip(copied, copied, strict=True), ("January 2, 2014", "2014-01-02")]
    assert writer_for(column, pairs, ["6 August 2014"])("6 August 2014") == "6 August 2014"
