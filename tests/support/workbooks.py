import re
from zipfile import ZipFile


def parts_of(path):
    with ZipFile(path) as package:
        return {name: package.read(name) for name in package.namelist()}


def with_result(path, formula, result):
    """Store a formula's result, as a spreadsheet program does and openpyxl cannot."""
    parts = parts_of(path)
    empty = re.escape(f"<f>{formula}</f>").encode() + rb"<v ?(/>|></v>)"
    with ZipFile(path, "w") as package:
        for name, content in parts.items():
            package.writestr(name, re.sub(empty, f"<f>{formula}</f><v>{result}</v>".encode(), content))
