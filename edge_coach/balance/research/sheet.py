"""The numbers in a force plate's export, with whatever it says of their units and rate."""

import re
from array import array
from collections.abc import Collection, Iterable
from itertools import chain, islice
from pathlib import Path

import numpy as np

from edge_coach.analysis.readers.table import Row, Table, plain_name
from edge_coach.balance.research.columns import name_and_unit, recognise
from edge_coach.body import Floats
from edge_coach.errors import CoachError

MAX_ROWS = 2_000_000  # half an hour at 1 kHz
STATED_RATE = re.compile(r"(?:rate|frequency)[\W_]*(?:hz)?\W*(\d+(?:[.,]\d+)?)", re.IGNORECASE)
NOT_SAMPLING = re.compile(r"filter|cut|pass", re.IGNORECASE)
STATED_UNIT = re.compile(r"\bunits?\W+(mm|cm|m)\b", re.IGNORECASE)
VOLTS = ("v", "mv")
WANTED = "COPx and COPy (the centre of pressure)"


class Sheet:
    def __init__(self, path: Path) -> None:
        self.path = path
        table = Table(path, _lacking)
        self.layout = layout = recognise(table.columns)
        rows = iter(table)
        first = list(islice(rows, 1))
        self.units = {column: name_and_unit(column)[1] for column in table.columns}
        if first and (units := _row_of_units(first[0])):
            self.units, first = self.units | units, []
        if not layout.readable or any(self.units[column] in VOLTS for column in layout.columns):
            cause = "it holds raw channels, which mean nothing without the plate's calibration"
            raise CoachError(path, cause, "Export the centre of pressure from the plate's own software")
        values = _numbers(path, chain(first, rows), layout.columns)
        self.rows = len(values)
        self._values: dict[str, Floats] = dict(zip(layout.columns, values.T, strict=True))
        self._preamble = [line for line in table.preamble if not NOT_SAMPLING.search(line)]

    def __getitem__(self, column: str) -> Floats:
        if np.isnan(self._values[column]).all():
            raise CoachError(self.path, f"its {column} column is empty", "Export it again, or remove it")
        return self._values[column]

    @property
    def stated_rate_hz(self) -> float | None:
        rate = self._stated(STATED_RATE)
        return float(rate.replace(",", ".")) if rate else None

    @property
    def stated_unit(self) -> str | None:
        return self._stated(STATED_UNIT)

    def _stated(self, pattern: re.Pattern[str]) -> str | None:
        """What the lines above the header say, if they agree."""
        found = {each.lower() for line in self._preamble for each in pattern.findall(line)}
        return found.pop() if len(found) == 1 else None


def _numbers(path: Path, rows: Iterable[Row], columns: list[str]) -> Floats:
    values = array("d")
    for count, row in enumerate(rows):
        if count == MAX_ROWS:
            raise CoachError(path, f"it has over {MAX_ROWS:,} rows", "Export one trial at a time")
        if row.is_short:
            raise row.error("it has fewer cells than the header", "Export the file again")
        values.extend([row.number(column) for column in columns])
    if not values:
        raise CoachError(path, "it has no samples under its header", "Export the file again")
    return np.reshape(values, (-1, len(columns)))


def _lacking(names: Collection[str]) -> set[str]:
    layout = recognise(names)
    return set() if layout.readable or layout.raw else {WANTED}


def _row_of_units(row: Row) -> dict[str, str]:
    """Some plates write the units under the names."""
    if any(character.isdigit() for cell in row.cells for character in cell):
        return {}
    units = {column: name_and_unit(f"x_{plain_name(row.text(column))}")[1] for column in row.table.columns}
    return {column: unit for column, unit in units.items() if unit}
