"""Writes an opened export as files for a spreadsheet or a script."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from pydantic_core import from_json

from edge_coach.clinic.contents import Contents
from edge_coach.clinic.csv_columns import CSV_TABLES, SESSION_COLUMNS, Columns
from edge_coach.records.rows import KINDS, SessionRow
from edge_coach.spreadsheet import write_sheet

JSON_FILE = "results.json"


def write_tables(contents: Contents, folder: Path) -> None:
    with (folder / JSON_FILE).open("wb") as file:
        file.writelines(contents.json_of(KINDS))
    sessions = {row.id: row.model_dump(include=set(SESSION_COLUMNS)) for row in contents.tables[SessionRow]}
    for kind, table in contents.tables.items():
        if columns := CSV_TABLES.get(kind.table):
            _write_csv(folder / f"{kind.table}.csv", columns, table.texts, contents.summary.patient, sessions)


def _write_csv(
    path: Path, columns: Columns, texts: list[bytes], patient: str | None, sessions: Mapping[str, Any]
) -> None:
    """Writes one table a row at a time, since years of rows are large."""
    found: dict[str, Any] = {}  # its keys are the columns of the lines so far

    def lines() -> Iterator[dict[str, Any]]:
        for row in map(from_json, texts):
            row |= {"patient": patient, "session": sessions.get(row.get("session_id"))}
            line = _line(row, columns)
            found.update(line)
            yield line

    header = list(next(lines(), columns))
    write_sheet(path, header, lines())
    if len(found) > len(header):  # a later row has a group with other members than the first row's
        write_sheet(path, list(found), lines())


def _line(row: dict[str, Any], columns: Columns) -> dict[str, Any]:
    line: dict[str, Any] = {}
    for name, keys in columns.items():
        value: Any = row
        for key in keys:
            value = value.get(key) if value else None
        if isinstance(value, dict):
            line |= _flat(value, f"{name}_")
        else:
            line[name] = value
    return line


def _flat(values: dict[str, Any], prefix: str) -> dict[str, Any]:
    """Gives each value of a group a column, such as `peaks_forward_deg`."""
    flat: dict[str, Any] = {}
    for name, value in values.items():
        if isinstance(value, dict):
            flat |= _flat(value, f"{prefix}{name}_")
        else:
            flat[prefix + name] = value
    return flat
