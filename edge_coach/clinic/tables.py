"""Writes an opened export as files for a spreadsheet or a script."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from pydantic_core import from_json

from edge_coach.clinic.contents import Contents
from edge_coach.clinic.csv_columns import CSV_SHEETS, SESSION_COLUMNS, Columns, Sheet
from edge_coach.records.rows import KINDS, SessionRow
from edge_coach.spreadsheet import write_sheet

JSON_FILE = "results.json"


def write_tables(contents: Contents, folder: Path) -> None:
    with (folder / JSON_FILE).open("wb") as file:
        file.writelines(contents.json_of(KINDS))
    sessions = {row.id: row.model_dump(include=set(SESSION_COLUMNS)) for row in contents.tables[SessionRow]}
    texts = {kind.table: table.texts for kind, table in contents.tables.items()}
    for name, sheet in CSV_SHEETS.items():
        _write_csv(folder / f"{name}.csv", sheet, texts[sheet.table], contents.summary.patient, sessions)


def _write_csv(
    path: Path, sheet: Sheet, texts: Iterable[bytes], patient: str | None, sessions: Mapping[str, Any]
) -> None:
    """Writes one sheet a row at a time, since years of rows are large."""
    found: dict[str, Any] = {}  # its keys are the columns of the lines so far

    def lines() -> Iterator[dict[str, Any]]:
        for row in map(from_json, texts):
            if time := row["date"]["time"]:
                row |= {"day": time[:10], "time_of_day": time[11:19]}
            row |= {"patient": patient, "session": sessions.get(row.get("session_id"))}
            for source in _with_each_part(row, sheet.parts) if sheet.parts else [row]:
                line = _line(source, sheet.columns)
                found.update(line)
                yield line

    header = list(next(lines(), sheet.columns))
    write_sheet(path, header, lines())
    if len(found) > len(header):  # a later row has a group with other members than the first row's
        write_sheet(path, list(found), lines())


def _with_each_part(row: dict[str, Any], field: str) -> Iterator[dict[str, Any]]:
    parts = row[field] or []
    keyed = parts.items() if isinstance(parts, dict) else enumerate(parts, 1)
    return (row | {"key": key, "part": part} for key, part in keyed)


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
