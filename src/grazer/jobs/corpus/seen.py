"""What an export has written so far, in a temporary file, so that memory does not grow with the corpus."""

import sqlite3
from hashlib import blake2b

from grazer.text.minhash import bands, resemblance

# Two words changed in a text of a hundred leave 0.81, and pages that only share a template stay far below.
MIN_RESEMBLANCE = 0.75


class Seen:
    def __init__(self) -> None:
        self._db = sqlite3.connect("")
        self._db.executescript("""
            CREATE TABLE paragraphs (hash INTEGER PRIMARY KEY);
            CREATE TABLE sketches (id INTEGER PRIMARY KEY, sketch BLOB);
            CREATE TABLE bands (hash INTEGER PRIMARY KEY, id INTEGER);
        """)

    def close(self) -> None:
        self._db.close()

    def is_new_document(self, sketch: bytes) -> bool:
        """Whether no earlier document is nearly the same. If so, it is now known."""
        keys = list(map(_hash, bands(sketch)))
        sql = "SELECT DISTINCT sketch FROM bands JOIN sketches USING (id) WHERE hash IN ({})"
        alike = self._db.execute(sql.format(", ".join("?" * len(keys))), keys)
        if any(resemblance(sketch, other) >= MIN_RESEMBLANCE for (other,) in alike.fetchall()):
            return False
        id = self._db.execute("INSERT INTO sketches VALUES (NULL, ?)", (sketch,)).lastrowid
        self._db.executemany("INSERT OR IGNORE INTO bands VALUES (?, ?)", ((key, id) for key in keys))
        return True

    def is_new_paragraph(self, text: str) -> bool:
        """Whether it comes for the first time. If so, it is now known."""
        return (
            self._db.execute("INSERT OR IGNORE INTO paragraphs VALUES (?)", (_hash(text.encode()),)).rowcount
            > 0
        )


def _hash(content: bytes) -> int:
    return int.from_bytes(blake2b(content, digest_size=8).digest(), signed=True)
