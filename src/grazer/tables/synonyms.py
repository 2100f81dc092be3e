"""A file of attribute synonyms: each row holds the names of one attribute."""

from pathlib import Path

from grazer.errors import GrazerError
from grazer.tables.reading import read_rows


def read_synonyms(path: Path) -> list[list[str]]:
    """The rows with two or more names. Any format of a seed table will do, and there is no header."""
    rows = ([name for cell in row if (name := cell.strip())] for row in read_rows(path))
    groups = [names for names in rows if len(names) > 1]
    if not groups:
        raise GrazerError(
            f"{path}: no row has two names.\n"
            "Put the names of one attribute side by side, such as: Birthday,Date of birth,Born"
        )
    return groups
