"""A workbook's sheet as the text that its user sees."""

from datetime import date, datetime, time
from io import BytesIO
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook

from grazer.errors import GrazerError
from grazer.tables.table import Row, within_limits


def read_workbook(
    path: Path, content: bytes, sheet: str | None
) -> tuple[str, list[Row], frozenset[tuple[int, int]]]:
    try:
        book = CalamineWorkbook.from_filelike(BytesIO(content))
        name = sheet or book.sheet_names[0]
        rows = book.get_sheet_by_name(name).to_python(skip_empty_area=False)
    except CalamineError as error:
        raise GrazerError(f"{path.name} cannot be read: {error}") from None
    return name, within_limits(path, ([_text(cell) for cell in row] for row in rows)), frozenset()


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"
    if isinstance(cell, date | datetime | time):
        return cell.isoformat()
    return str(cell)
