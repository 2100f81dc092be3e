import pytest

from grazer.values import Notation, parse, style_of, write

ENGLISH = Notation(decimal=".", day_first=False)


@pytest.mark.parametrize(
    ("header", "examples", "found", "written"),
    [
        ("Size (km2)", ["442", "86600", "60"], "652,230 sq km", "652230"),
        ("Size (km2)", ["442", "86600", "60"], "0.44 sq km", "0.44"),
        ("Size (km2)", ["442", "86600", "60"], "1,000 sq mi", "2590"),
        ("Size (sq mi)", [], "100 km²", "38.6"),
        ("Fläche", ["1.234,5 km²", "88,0 km²", "7,1 km²"], "652,230 sq km", "652.230,0 km²"),
        ("Melts (°C)", ["660", "-39", "1085"], "1811 K", "1538"),
        ("Population (millions)", ["83.2", "5.4", "10.0"], "38,137,000", "38.1"),
        ("GDP", ["$1.2 billion", "$30.5 billion"], "$700 million", "$0.7 billion"),
        ("Balance", ["$1,000.00", "$3.50", "$7.25"], "−420.5 USD", "-$420.50"),
        ("Share", ["12%", "7%"], "33 percent", "33%"),
        ("Height", ["6'2\"", "5'11\""], "1.98 m", "6'6\""),
        ("Height", ["6-2", "5-11", "7-0", "6-6", "6-1"], "1.98 m", "6-6"),
        ("Length", ["320 pages", "48 pages"], "96", "96 pages"),
        ("Depth", [], "4–7 metres", "4–7 m"),
        ("Born", ["09.03.2014", "25.12.1990"], "June 4, 1975", "04.06.1975"),
        ("Born", ["3/9/2014", "12/25/1990"], "4 June 1975", "6/4/1975"),
        ("Born", ["3. März 1951"], "June 4, 1975", "4. Juni 1975"),
        ("Born", ["Mar 3, 1951", "Dec 25, 1990"], "1975-06-04", "Jun 4, 1975"),
        ("Born", ["1951-03-09"], "June 4, 1975", "1975-06-04"),
        ("Born", ["1951", "1990"], "June 4, 1975", "1975"),
        ("Born", ["March 9, 1951"], "1988-05", "May 1988"),
        ("Born", ["09.03.2014"], "1962", "1962"),
        ("Born", [], "14 June 1846", "1846-06-14"),
        ("Woods", ["Oak; Ash"], "Elm, Fir", "Elm; Fir"),
        ("Code", ["DE", "FR", "IT"], "es", "ES"),
    ],
)
def test_a_value_is_written_like_its_column(header, examples, found, written):
    assert write(parse(found, ENGLISH), style_of(header, examples)) == written


@pytest.mark.parametrize(
    ("header", "examples", "found"),
    [
        ("Size (km2)", [], "5 kg"),
        ("Price", ["$5"], "€4"),
        ("Size", ["12", "7"], "large"),
        ("Size", [], "1.234"),
    ],
)
def test_what_does_not_fit_the_column_is_not_written(header, examples, found):
    assert write(parse(found), style_of(header, examples)) is None
