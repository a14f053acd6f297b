"""Reads a force plate's export, recognising its columns by the names that plates and people give them."""

import re
from array import array
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from itertools import chain, islice, permutations
from pathlib import Path

import numpy as np

from edge_coach.analysis.readers.table import Row, Table, plain_name
from edge_coach.body import Floats
from edge_coach.errors import CoachError

UNITS = {
    "m": "m|met(re|er)s?",
    "cm": "cm|centimet(re|er)s?",
    "mm": "mm|millimet(re|er)s?",
    "in": "in|inch(es)?",
    "s": "s|secs?|seconds",
    "ms": "ms|msecs?|milliseconds",
    "us": "us|microseconds",
    "min": "min|minutes",
    "n": "n|newtons?",
    "kg": "kg",
    "nm": "n_?m",
    "ncm": "n_?cm",
    "nmm": "n_?mm",
    "v": "v|volts?",
    "mv": "mv",
}
WITH_UNIT = re.compile(f"(?P<name>.+?)_(in_)?(?P<unit>{'|'.join(UNITS.values())})")
TIME = re.compile(r"t|(abs|mocap|elapsed)?time(stamp)?")
RAW_CHANNEL = re.compile(r"(ch|chan|channel|analog|ai)\d+|f[xy](12|34|14|23)|fz[34]")
PLATES = ("l|left|(fp|plate)?1", "r|right|(fp|plate)?2", "net|total|")
CENTRE = ("cop", "cent(er|re)ofpressure", "c", "a", "")  # the least doubtful first
FORCE = ("f", "grf", "force")
MOMENT = ("m", "moment")
AXES = {"x": "x|ml", "y": "y|ap", "z": "z"}

MAX_ROWS = 2_000_000  # half an hour at 1 kHz
STATED_RATE = re.compile(r"(?:rate|frequency)[\W_]*(?:hz)?\W*(\d+(?:[.,]\d+)?)", re.IGNORECASE)
NOT_SAMPLING = re.compile(r"filter|cut|pass", re.IGNORECASE)
STATED_UNIT = re.compile(r"\bunits?\W+(mm|cm|m)\b", re.IGNORECASE)
VOLTS = ("v", "mv")
WANTED = "COPx and COPy (the centre of pressure)"


@dataclass
class Plate:
    """The names of one plate's columns, by axis."""

    centre: dict[str, str] = field(default_factory=dict)
    force: dict[str, str] = field(default_factory=dict)
    moment: dict[str, str] = field(default_factory=dict)

    @property
    def has_centre(self) -> bool:
        return len(self.centre) >= 2

    @property
    def has_moments(self) -> bool:
        return "z" in self.force and {"x", "y"} <= self.moment.keys()


@dataclass(frozen=True)
class ColumnLayout:
    time: str | None
    net: Plate
    feet: tuple[Plate, ...]  # both, or none
    raw: bool  # it has amplifier channels

    @property
    def columns(self) -> list[str]:
        parts = (axes for plate in (self.net, *self.feet) for axes in vars(plate).values())
        return [*(column for axes in parts for column in axes.values()), *filter(None, [self.time])]

    @property
    def readable(self) -> bool:
        return bool(self.net.has_centre or self.net.has_moments or self.feet)


def name_and_unit(column: str) -> tuple[str, str | None]:
    """Splits a column's name from its unit: `cop_x_mm` is `copx` in `mm`."""
    if not (found := WITH_UNIT.fullmatch(column)):
        return column.replace("_", ""), None
    unit = next(unit for unit, spellings in UNITS.items() if re.fullmatch(spellings, found["unit"]))
    return found["name"].replace("_", ""), unit


def recognise(columns: Iterable[str]) -> ColumnLayout:
    names = {column: name_and_unit(column)[0] for column in columns}
    left, right, net = (
        Plate(*(_by_axis(names, plate, quantity) for quantity in (CENTRE, FORCE, MOMENT))) for plate in PLATES
    )
    feet = tuple(plate for plate in (left, right) if plate.has_centre)
    if len(feet) == 1 and not net.has_centre:  # the only plate, whatever it is called
        net = feet[0]
    time = next((column for column, name in names.items() if TIME.fullmatch(name)), None)
    return ColumnLayout(
        time, net, feet if len(feet) == 2 else (), any(map(RAW_CHANNEL.fullmatch, names.values()))
    )


def _by_axis(names: dict[str, str], plate: str, quantities: tuple[str, ...]) -> dict[str, str]:
    """Finds a quantity's column for each axis, by the first spelling that two axes have, or else one.

    The parts of a name may come in any order.
    """
    options = (
        {
            axis: column
            for axis, spelling in AXES.items()
            for column, name in names.items()
            if re.fullmatch(_pattern(plate, quantity, spelling), name)
        }
        for quantity in quantities
    )
    return max(options, key=lambda found: min(len(found), 2))


def _pattern(plate: str, quantity: str, axis: str) -> str:
    return "|".join("({})({})({})".format(*order) for order in permutations((plate, quantity, axis)))


class PlateSheet:
    """The numbers in a force plate's export, with whatever it says of their units and rate."""

    def __init__(self, path: Path) -> None:
        self.path = path
        table = Table(path, _lacking)
        self.layout = recognise(table.columns)
        layout = self.layout
        rows = iter(table)
        first = list(islice(rows, 1))
        self.units = {column: name_and_unit(column)[1] for column in table.columns}
        if first and (units := _row_of_units(first[0])):
            self.units = self.units | units
            first = []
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
    """Reads the units that some plates write under the names. Empty if the row holds numbers."""
    if any(character.isdigit() for cell in row.cells for character in cell):
        return {}
    units = {column: name_and_unit(f"x_{plain_name(row.text(column))}")[1] for column in row.table.columns}
    return {column: unit for column, unit in units.items() if unit}
