"""Finds where the samples begin in a plate's table, and what its columns are called."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path

from edge_coach.analysis.readers.lines import open_sheets
from edge_coach.analysis.readers.table import Table
from edge_coach.balance.research.plates.columns import RAW_CHANNEL, column_names, recognise, split_name
from edge_coach.balance.research.plates.export import MAX_ROWS
from edge_coach.balance.research.plates.preamble import Preamble
from edge_coach.errors import CoachError

WANTED = "COPx and COPy (the centre of pressure)"
NAME_THEM = "If it has other headings or none, name its columns in order, as in --columns fx,fy,fz,mx,my,mz"
NUMERIC = re.compile(r"\s*[-+]?[.,]?\d[\w.,:+ -]*")
NEXUS_TITLE = re.compile(r"\W*devices\W*", re.IGNORECASE)
MAX_NEXUS_BLOCKS = 10
QUALISYS_COLUMNS = "sample,time,fx,fy,fz,mx,my,mz,copx,copy,copz"  # its header and first two are optional


def find_table(path: Path, columns: str | None) -> Table:
    """Finds the header, which Vicon Nexus may put in a later block, or the first row if there is none."""
    if columns:
        return _headless_table(path, columns)
    try:
        return Table(path, _lacking, naming=column_names)
    except CoachError as error:
        if WANTED not in error.cause:
            raise
        unnamed = CoachError(path, error.cause, NAME_THEM)
    with suppress(CoachError):
        return Table(path, _lacking, naming=_qualisys_names, headless=True)
    for line in islice(_nexus_blocks(path), MAX_NEXUS_BLOCKS):
        with suppress(CoachError):
            return Table(path, _lacking, naming=column_names, after_line=line)
    try:
        Table(path, lambda names: set() if sum(map(_is_raw, names)) > 1 else {WANTED})
    except CoachError:
        raise unnamed from None
    raise raw_channels(path)


def _headless_table(path: Path, columns: str) -> Table:
    names = column_names([columns.split(",")])
    if _lacking(names):
        raise CoachError(
            f"--columns {columns}", "they give no centre of pressure", "Name copx and copy, or fz, mx and my"
        )
    try:
        return Table(path, _lacking, naming=partial(_given_names, columns.split(",")), headless=True)
    except CoachError as error:
        if WANTED not in error.cause:
            raise
        cause = f"it has no row of {columns.count(',') + 1} numbers"
        raise CoachError(path, cause, "Give --columns one name for each of its columns") from error


def _given_names(headings: list[str], rows: Sequence[list[str]]) -> list[str]:
    """The headings' names, if the last row has as many numbers."""
    cells = [cell for cell in rows[-1] if cell.strip()]
    fits = len(cells) == len(headings) and all(map(NUMERIC.fullmatch, cells))
    return column_names([[heading or "unused" for heading in headings]]) if fits else []


def _qualisys_names(rows: Sequence[list[str]]) -> list[str]:
    headings = QUALISYS_COLUMNS.split(",")
    names = _given_names(headings, rows) or _given_names(headings[2:], rows)
    return names if names and Preamble(rows[:-1]).mentions("force plate corner") else []


def _nexus_blocks(path: Path) -> Iterator[int]:
    lines = islice(open_sheets(path)[0], MAX_ROWS)
    return (number for number, line in enumerate(lines) if NEXUS_TITLE.fullmatch(line))


def _lacking(names: Collection[str]) -> set[str]:
    return set() if recognise({name: split_name(name)[1] for name in names if name}).sources else {WANTED}


def _is_raw(column: str) -> bool:
    name, unit = split_name(column)
    return unit in ("v", "mv") or bool(RAW_CHANNEL.fullmatch(name))


def raw_channels(path: Path) -> CoachError:
    cause = "it holds raw channels, which mean nothing without the plate's calibration"
    return CoachError(path, cause, "Export the centre of pressure from the plate's own software")
