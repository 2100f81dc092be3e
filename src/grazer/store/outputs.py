"""The one guard for the files that commands write for the user."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from grazer.errors import UsageError
from grazer.store.folder import Folder, is_knowledge_base, reading
from grazer.tables.writing import check_writable, is_same_file

# What a knowledge base keeps in its folder. Users may put other files beside these.
_OWN = re.compile(r"catalog\.(sqlite.*|draft)|job\.lock|archive|results|history|worksheets", re.IGNORECASE)
_SHEET = re.compile(r"\[.*\]$")


def check_outputs(path: Path, *outs: Path, inputs: Iterable[Path] = ()) -> None:
    """Refuse to write onto an input, part of any knowledge base, or a file that the one at `path` came from.

    A command calls this before it does any work. Links are followed.
    """
    inputs = list(inputs)
    for out in outs:
        check_writable(out, inputs)
        if role := _part_of_a_folder(out) or _source_of(path, out, inputs):
            raise UsageError(f"{out} is {role}, which is never overwritten.\nName another file.")


def _part_of_a_folder(out: Path) -> str | None:
    for spelling in (out.resolve(), out.parent.resolve() / out.name):
        for part in (spelling, *spelling.parents):
            if _OWN.fullmatch(part.name) and is_knowledge_base(part.parent):
                return f"part of the knowledge base {part.parent}"
    return None


def _source_of(path: Path, out: Path, inputs: list[Path]) -> str | None:
    if not out.exists() or not is_knowledge_base(path):
        return None
    with reading(path) as folder:
        return next(_roles(folder, out, inputs), None)


def _roles(folder: Folder, out: Path, inputs: list[Path]) -> Iterator[str]:
    # The folder's own files may be links to another disk.
    kept = folder.db.execute("SELECT path FROM segments UNION SELECT 'results/' || path FROM results")
    if any(is_same_file(out, folder.path / name) for (name,) in [("catalog.sqlite",), *kept]):
        yield f"part of the knowledge base {folder.path}"
    for name, file in folder.db.execute("SELECT name, path FROM seed_tables").fetchall():
        if _holds_table(out, name, Path(file) if file else None, inputs):
            yield f"the file of the seed table {name}"
    uri = out.resolve().as_uri()
    added = "SELECT 1 FROM captures WHERE url = ?1 OR url BETWEEN ?1 || '#' AND ?1 || '$'"
    if folder.db.execute(added, (uri,)).fetchone():
        yield "a document that was added to the knowledge base"


def _holds_table(out: Path, name: str, file: Path | None, inputs: list[Path]) -> bool:
    """A table of format 1, or one whose file has moved, is known only by the file's name."""
    if file and file.exists():
        return is_same_file(out, file)
    file_name = file.name if file else _SHEET.sub("", name)
    return file_name in (out.name, out.resolve().name) and all(each.name != file_name for each in inputs)
