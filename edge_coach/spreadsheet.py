"""Writes tables that are safe to open in a spreadsheet."""

import csv
import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

FORMULA_MARKS = ("=", "+", "-", "@")
CONTROL_MARKS = ("\t", "\r")


def write_sheet(path: Path, columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> None:
    """Writes a CSV file. A value that is None, or that a row lacks, is an empty cell."""
    # Excel needs the mark to read accents, and a file's name may hold bytes that are no letter.
    with path.open("w", newline="", encoding="utf-8-sig", errors="replace") as file:
        writer = csv.writer(file)
        writer.writerow(columns)
        writer.writerows(map(_cell, map(row.get, columns)) for row in rows)


def _cell(value: object) -> object:
    """One value as a cell. An apostrophe keeps a spreadsheet from running text as a formula."""
    if value is None or isinstance(value, float):  # most cells
        return value
    if isinstance(value, list):
        value = " ".join(value) if all(isinstance(each, str) for each in value) else json.dumps(value)
    if isinstance(value, str) and (
        value.startswith(CONTROL_MARKS) or value.lstrip().startswith(FORMULA_MARKS)
    ):
        return f"'{value}"
    return int(value) if isinstance(value, bool) else value
