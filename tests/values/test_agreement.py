import re

import pytest

from grazer.values import agree, conversion, convert, parse, units_like
from grazer.values.units import _pint_names, _registry, _table, unit_named


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("06/04/1975", "June 4, 1975"),
        ("1,538 °C", "1811 K"),
        ("55.845 u", "55.845 g/mol"),
        ("7.902 eV", "762.5 kJ/mol"),
        ("7.874 g/cm3", "7874 kg m-3"),
        ("212 °F", "100 °C"),
        ("6 ft 2 in", "1.88 m"),
        ("5,352,000", "5352123"),
        ("5.4 million", "5 352 123"),
        ("28,748 sq km", "28748"),
        ("1975", "4 June 1975"),
        ("1538", "1538 °C"),
        ("Lomé", "LOME (capital)"),
        ("Twain, Mark", "Mark Twain"),
        ("oak, ash", "Ash; Oak"),
        ("978-0-306-40615-7", "9780306406157"),
        ("$19⁹⁹", "$19.99"),
        ("1.299⁹⁵ €", "€1299.95"),
        ("1–2 km", "1000 to 2000 m"),
    ],
)
def test_values_agree_across_notations(a, b):
    assert agree(parse(a), parse(b))
    assert agree(parse(b), parse(a))


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("5 km", "5 kg"),
        ("5 kg", "5 pages"),
        ("$19⁹⁹", "$19"),
        ("$5", "€5"),
        ("-5", "5"),
        ("100", "104"),
        ("1 million", "1.4 million"),
        ("1.5", "5.1"),
        ("June 4, 1975", "June 5, 1975"),
        ("2000", "2004"),
        ("9780306406157", "9780306406158"),
        ("C++", "C#"),
        ("दिल", "दाल"),
        (".de", "DE"),
        ("1.5 large onions", "15 large onions"),
        ("$", "€"),
        ("oak, ash", "oak"),
        ("1–2 km", "1 km"),
    ],
)
def test_different_values_do_not_agree(a, b):
    assert not agree(parse(a), parse(b))
    assert parse(a).key != parse(b).key


def test_a_tolerance_lets_measurements_differ_but_not_years():
    assert agree(parse("100 m"), parse("102 m"), roughly=True)
    assert not agree(parse("1962"), parse("1963"), roughly=True)


def test_one_amount_has_one_key_in_every_unit():
    assert parse("1.5 km").key == parse("1500 m").key


def test_conversion():
    assert convert(parse("32 °F"), "°C").number == 0
    assert convert(parse("2 sq mi"), "km²").number == pytest.approx(5.18, abs=0.001)
    assert convert(parse("2 kg"), "km") is None
    assert conversion("°C", "°F") == pytest.approx((1.8, 32))
    assert {"km²", "mi²", "ha"} <= set(units_like("m²"))


# Where pint has another name, or means something else by the symbol.
IN_PINT = {
    "ac": "43560 ft**2", "bbl": "oil_barrel", "fl oz": "floz", "st": "stone", "kn": "knot", "mpg": "mi/gal",
    "rpm": "1/min", "Nm": "N*m", "lb-ft": "lbf*ft", "PS": "metric_horsepower", "Å": "angstrom",
}  # fmt: skip


def test_the_table_of_units_agrees_with_pint():
    units = {unit for unit in _table()[0].values() if unit.dimension not in ("byte", "%", "°", "")}
    for unit in units:
        name = IN_PINT.get(unit.symbol, unit.symbol)
        quantity = _registry()(name) if " " in name else _registry().Quantity(1, name)
        base = quantity.to_base_units()
        assert base.magnitude == pytest.approx(unit.factor + unit.offset, rel=1e-8), unit
        assert base.check(_registry()(re.sub(r"-?\d", r"**\g<0>", unit.dimension)))


def test_every_name_left_to_pint_is_read_or_declined():
    assert sum(unit_named(name) is not None for name in _pint_names()) > 50
