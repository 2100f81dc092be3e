import pytest

from grazer.values import rewrite_of

AREAS = [("1,000 sq mi", "2590"), ("10 sq mi", "26"), ("442 km²", "442")]
PRICES = [("2,50 € per kilo", "2.50"), ("11,00 € per kilo", "11.00"), ("0,99 € per kilo", "0.99")]
DATES = [("June 4, 1975", "04.06.1975"), ("May 25, 1990", "25.05.1990")]


@pytest.mark.parametrize(
    ("header", "examples", "text", "cell"),
    [
        ("Area (km²)", AREAS, "100 sq mi", "259"),
        ("Area (km²)", AREAS, "653.018 km²", "653.018"),
        ("Area", AREAS, "100 sq mi", "259"),
        ("Time", [("20 minutes", "20"), ("1 hour", "60")], "2h 15m", "135"),
        ("Price", PRICES, "3,50 € per kilo", "3.50"),
        ("Residents", [("23.410", "23410"), ("1.200", "1200")], "5.125", "5125"),
        ("Mass", [("23.410 kg", "23.41"), ("1.200 kg", "1.2")], "5.125 kg", "5.125"),
        ("Mass", [("1.25 u", "1.25"), ("4.10 u", "4.10"), ("9.01 u", "9.01")], "653.018 u", "653.018"),
        ("Mass", [("1.254 u", "1.25"), ("4.1 u", "4.10"), ("9.012 u", "9.01")], "653.018 u", "653.02"),
        ("Residents", [("2.5 million (2019)", "2,500,000")], "1.25 million", "1,250,000"),
        ("Born", DATES, "3 mars 2021", "03.03.2021"),
        ("Born", [("06/04/1975", "1975-04-06")], "01/02/2003", "2003-02-01"),
        ("Born", [("1975-06-04", "4 de junio de 1975")], "2021-03-09", "9 de marzo de 2021"),
        ("Born", [("1975-06-04", "1975年6月4日")], "2021-03-09", "2021年3月9日"),
        ("Born", [("1975-06-14", "14/06/75")], "2021-03-09", "09/03/21"),
        ("Woods", [("Oak, Ash", "Oak; Ash")], "Elm, Fir", "Elm; Fir"),
    ],
)
def test_what_the_examples_show_is_applied(header, examples, text, cell):
    assert rewrite_of(header, examples)(text) == cell


@pytest.mark.parametrize(
    ("header", "examples", "text"),
    [
        ("Price", PRICES, "3,50 € per stuk"),
        ("Price", PRICES, "3,50 €"),
        ("Price", [("2,50 per kilo", "2.5 per kilo"), ("1,25 per kilo", "1.25 per kilo")], "3,50 per stuk"),
        ("Size", [("100 × 1 × 5.5 in", "100 × 1 × 5.5 in")], "144 in"),
        ("Weight", [("2 kg", "2"), ("5 kg", "5")], "500 g"),
        ("Weight", [("2 kg", "2"), ("5 kg", "5")], "3 kg (empty)"),
        ("Users", [("12 percent", "12%"), ("7 percent", "7%")], "65.125 million"),
        ("Area (km²)", AREAS, "large"),
        ("Born", DATES, "06/04/1975"),
        ("Residents", [("12 people", "12"), ("7 people", "7")], "1.234 people"),
        ("Woods", [("Oak, Ash", "Oak; Ash")], "Elm (rare), Fir"),
    ],
)
def test_a_value_unlike_the_examples_is_left_alone(header, examples, text):
    assert rewrite_of(header, examples)(text) is None


@pytest.mark.parametrize(
    "examples", [[("5 km", "7 km")], [("20 minutes", "20 minutes"), ("2 hours", "2 hours")]]
)
def test_examples_that_show_no_change_give_no_rewrite(examples):
    assert rewrite_of("Length", examples) is None
