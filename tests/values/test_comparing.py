import pytest

from grazer.values.comparing import bears_out


@pytest.mark.parametrize(
    ("text", "cell"),
    [("Paris, France", "paris"), ("652,230 sq km", "652864"), ("4 June 1975", "1975"), ("10115", "10115")],
)
def test_a_text_bears_out_a_part_or_a_near_amount(text, cell):
    assert bears_out(text, cell)


@pytest.mark.parametrize(
    ("text", "cell"),
    [
        ("9780199537822", "9780140449136"),
        ("10247", "10115"),
        ("-5", "5"),
        ("Paris", "?"),
        ("West Virginia", "Virginia"),
    ],
)
def test_a_near_code_or_another_sign_is_another_value(text, cell):
    assert not bears_out(text, cell)
