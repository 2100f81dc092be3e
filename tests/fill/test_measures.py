"""A number's unit and year may stand beside it, and not in it."""

from support.filling import NAMES, column_from, detail_pages, filled_rows

WEIGHTS = [str(110 + 22 * at) for at in range(12)]


def test_a_unit_in_the_label_is_converted_to_that_of_the_header():
    pages = detail_pages(f"<table><tr><th>Weight (lb)<td>{each}</table>" for each in WEIGHTS)
    rows = filled_rows(pages, [("Name", "Weight (kg)"), *((name, "") for name in NAMES)])
    assert [round(float(cell)) for _, cell in rows] == [50 + 10 * at for at in range(12)]


def test_a_number_for_another_year_than_the_header_names_stays_out():
    counts = [f"{12 + at},345" for at in range(12)]
    pages = detail_pages(
        f"<p><b>Stock:</b> {each} ({2010 if at == 7 else 2020})" for at, each in enumerate(counts)
    )
    assert column_from(pages, counts, "Stock 2020") == [each * (at != 7) for at, each in enumerate(counts)]
