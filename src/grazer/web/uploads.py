"""Uploaded tables, each in a folder of its own under a name that cannot be guessed."""

import re
import secrets
import shutil
from pathlib import Path, PureWindowsPath

from fastapi import UploadFile

from grazer.errors import NotFoundError

# At four bytes a character this still fits a file name on every system.
MAX_NAME = 60


def keep_upload(uploads: Path, upload: UploadFile) -> str:
    """Store the file, and give its id."""
    base = PureWindowsPath(upload.filename or "").name
    name = re.sub(r"[^\w.() -]", "_", base)[-MAX_NAME:].strip(". ") or "table.csv"
    folder = uploads / secrets.token_hex(16)
    folder.mkdir()
    with (folder / name).open("wb") as file:
        shutil.copyfileobj(upload.file, file)
    return folder.name


def find_upload(uploads: Path, id: str) -> Path:
    if id.isalnum() and (file := next(uploads.glob(f"{id[:64]}/*"), None)):
        return file
    raise NotFoundError("This upload is gone, as uploads last only while the server runs.\nUpload it again.")
