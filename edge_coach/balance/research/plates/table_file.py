"""Reads a plate's export that is a table of text or a workbook."""

from array import array
from collections.abc import Iterable
from itertools import chain, islice
from math import isnan
from pathlib import Path

import numpy as np

from edge_coach.analysis.readers.headings import CENTIMETRES, MOMENTS, NEWTONS, name_and_unit, plain_name
from edge_coach.analysis.readers.table import Row
from edge_coach.balance.evdev import SENSORS_CM
from edge_coach.balance.research.plates import clock
from edge_coach.balance.research.plates.columns import (
    CORNERS,
    PlateColumns,
    recognise,
    split_name,
)
from edge_coach.balance.research.plates.export import (
    AXES,
    MAX_ROWS,
    Export,
    Plate,
    Reading,
    centre_of_pressure,
    too_many_rows,
)
from edge_coach.balance.research.plates.header import NUMERIC, find_table, raw_channels
from edge_coach.balance.research.plates.preamble import Preamble
from edge_coach.balance.research.plates.standing import MIN_PERSON_N
from edge_coach.body import Floats
from edge_coach.errors import CoachError

SURELY_NEWTONS = 350  # a smaller load may be a person in kilograms or pounds
MAX_CORNER_SUM = 15_000  # 150 kg in the 10 g steps of Linux's driver; a board's raw counts add up to more
FROM_MOMENTS = "The centre is worked out from the moments, as if their origin lay in the plate's surface."
FROM_CORNERS = "The centre is worked out from the corner loads, as on a Wii board (433 x 238 mm)."


def read_table(path: Path, reading: Reading) -> Export:
    return _PlateTable(path, reading).export()


class _PlateTable:
    """The numbers in a table, with whatever it says of their units and rate."""

    def __init__(self, path: Path, reading: Reading) -> None:
        self._path, self._reading = path, reading
        table = find_table(path, reading.columns)
        if _filled_lines(path) > table.header_line + 1 + MAX_ROWS:  # one may be of units
            raise too_many_rows(path)
        self._preamble = Preamble(table.above)
        self._units = {column: split_name(column)[1] for column in table.columns}
        rows = table.block()
        first = next(rows, None)
        if first and (units := _row_of_units(first)):
            self._units |= units
            first = next(rows, None)
        self._layout = recognise(self._units)
        if not self._layout.sources:
            raise raw_channels(path)
        if twice := self._layout.repeated:
            raise CoachError(path, f"two columns are named {twice[0].split()[0]}", "Rename or remove one")
        if first is None:
            raise CoachError(path, "it has no samples under its header", "Export the file again")
        columns = [name for plate in self._layout.sources for name in plate.names]
        self._values = self._numbers(first, rows, columns)
        self._notes: list[str] = []
        self._assumed_unit: str | None = None

    def export(self) -> Export:
        plates = [self._plate(columns) for columns in self._layout.plates]
        net = self._plate(self._layout.net) if self._layout.net else None
        times_s = self._times_s()
        return Export(times_s, plates, net, tuple(dict.fromkeys(self._notes)), self._assumed_unit)

    def _numbers(self, first: Row, rest: Iterable[Row], columns: list[str]) -> dict[str, Floats]:
        time, values, stamps, row = self._readable_time(first), array("d"), array("d"), first
        for count, row in enumerate(chain([first], rest)):
            if count == MAX_ROWS:
                raise too_many_rows(self._path)
            if row.is_short:
                raise row.error("it has fewer cells than the header", "Export the file again")
            values.extend(row.numbers(columns))
            if time:
                stamps.append(row.seconds(time))
        table = np.frombuffer(values).reshape(-1, len(columns))
        numbers: dict[str, Floats] = dict(zip(columns, table.T, strict=True))
        if time:
            numbers[time] = np.frombuffer(stamps)
            if ":" in first.text(time) + row.text(time):  # a clock counts from its first reading
                numbers[time] = numbers[time] - next(each for each in stamps if not isnan(each))
                self._units[time] = "s"
        return numbers

    def _readable_time(self, first: Row) -> str | None:
        """The time column, unless it is spelt in an unknown way and a rate can stand in for it."""
        try:
            first.seconds(self._layout.time or "")
        except CoachError as error:
            if self._reading.rate_hz or self._preamble.rates_hz:
                return None
            raise first.error(error.cause, f"{error.remedy}, or give --rate") from error
        return self._layout.time

    def _times_s(self) -> Floats:
        column, asked_hz, stated_hz = self._layout.time, self._reading.rate_hz, self._preamble.rates_hz
        rates_hz = [asked_hz] if asked_hz else stated_hz
        lack = "it has no time column that can be read"
        if column in self._values:
            times_s = clock.from_column(self._path, self._values[column], self._units[column], rates_hz)
            if times_s is not None:
                return times_s
            lack = f"its {column} column, read as {self._units[column] or 'seconds'}, gives no likely rate"
        if asked_hz and stated_hz and asked_hz not in stated_hz:
            self._notes.append(
                f"The file states {stated_hz[0]:g} Hz, and is read at {asked_hz:g} Hz as asked."
            )
        return clock.from_rate(self._path, len(next(iter(self._values.values()))), rates_hz, lack)

    def _plate(self, columns: PlateColumns) -> Plate:
        if columns.has_corners:
            corners = [columns.corner[name] for name in CORNERS]
            loads_n = np.column_stack([self._newtons(name) for name in corners])
            if not (columns.has_centre and self._length_unit(next(iter(columns.centre.values())))):
                return self._from_corners(corners[0], loads_n)
            return self._from_centre(columns, None, loads_n.sum(axis=1))
        vertical = max(columns.force, key=lambda axis: self._size(columns.force[axis]), default=None)
        if not columns.has_centre and vertical:
            return self._from_moments(columns, vertical)
        if vertical is None or (vertical != "z" and len(columns.force) == len(columns.centre) == 2):
            return self._from_centre(columns, None, None)  # it has only the forces along the floor
        return self._from_centre(columns, vertical, np.abs(self._newtons(columns.force[vertical])))

    def _from_centre(self, columns: PlateColumns, vertical: str | None, load_n: Floats | None) -> Plate:
        """Of three axes, the vertical is the load's, or else the one along which the centre stays put."""
        spans = {axis: np.ptp(np.nan_to_num(self._values[name])) for axis, name in columns.centre.items()}
        level = sorted(spans, key=lambda axis: (axis not in AXES, axis != vertical, spans[axis]))[-2:]
        if vertical in level and not spans[vertical] and self._size(columns.force[vertical]) > MIN_PERSON_N:
            cause = f"its centre has one axis along the floor, since {columns.centre[vertical]} is vertical"
            raise CoachError(self._path, cause, "Export both axes along the floor, with their units")
        first, second = sorted(level, key=["ml", *AXES, "ap"].index)
        centre_cm = np.column_stack([self._centimetres(columns.centre[axis]) for axis in (first, second)])
        return Plate(centre_cm, load_n, (first, second))

    def _from_corners(self, column: str, loads_n: Floats) -> Plate:
        load_n = loads_n.sum(axis=1)
        if not self._load_unit(column) and np.median(np.nan_to_num(load_n)) > MAX_CORNER_SUM * NEWTONS["kg"]:
            cause = "its corner loads are so large that they may be raw counts, which need a calibration"
            raise CoachError(self._path, cause, "Log kilograms; if these are grams, give --load-units g")
        self._notes.append(FROM_CORNERS)
        return Plate(loads_n @ SENSORS_CM / load_n[:, None], load_n, ("ml", "ap"), is_placed=False)

    def _from_moments(self, columns: PlateColumns, vertical: str) -> Plate:
        force, level = columns.force[vertical], [axis for axis in AXES if axis != vertical]
        if vertical not in AXES or not columns.moment.keys() >= {*level}:
            cause = f"its largest force is {force}, and it lacks the moments about the other two axes"
            raise CoachError(self._path, cause, "Export the centre of pressure, or all three moments")
        heaviest = max(self._size(name) for plate in self._layout.sources for name in plate.force.values())
        if not self._load_unit(force) and heaviest * len(self._layout.sources) < SURELY_NEWTONS:
            cause = f"{force}, at about {heaviest:.0f}, could be in newtons, kilograms or pounds"
            raise CoachError(self._path, cause, "Give --load-units n, kg or lb")
        force_n = self._newtons(force, "n")
        moments = [
            self._newton_centimetres(columns.moment[axis]) if axis in level else np.zeros(len(force_n))
            for axis in AXES
        ]
        centre_cm = centre_of_pressure(np.column_stack(moments), force_n, AXES.index(vertical))
        self._notes.append(FROM_MOMENTS)
        return Plate(
            np.delete(centre_cm, AXES.index(vertical), 1),
            np.abs(force_n),
            (level[0], level[1]),
            is_placed=False,
        )

    def _size(self, column: str) -> float:
        """How large a column's values are while someone stands on the plate."""
        return float(np.percentile(np.abs(np.nan_to_num(self._values[column])), 95))

    def _filled(self, column: str) -> Floats:
        if len(self._layout.sources) == 1 and np.isnan(self._values[column]).all():
            raise CoachError(self._path, f"its {column} column is empty", "Export it again, or remove it")
        return self._values[column]

    def _newtons(self, column: str, otherwise: str = "kg") -> Floats:
        """A load that only tells whether someone is there needs no unit: as kilograms, it misses nobody."""
        return self._filled(column) * NEWTONS[self._load_unit(column) or otherwise]

    def _centimetres(self, column: str) -> Floats:
        return self._filled(column) * CENTIMETRES[self._needed_length_unit(column, self._units[column])]

    def _newton_centimetres(self, column: str) -> Floats:
        """A moment with no unit is in newtons times a metric length, or pounds times an imperial one."""
        unit = "lbin" if self._units[column] == "lb" else self._units[column]  # `in-lb` reads as "in pounds"
        force, length = MOMENTS.get(unit or "", (None, None))
        length = self._needed_length_unit(column, length)
        force = force or ("lb" if length in ("in", "ft") else "n")
        if not unit:
            self._notes.append(f"The moments state no unit, and are taken to be in {force.upper()} {length}.")
        return self._filled(column) * NEWTONS[force] * CENTIMETRES[length]

    def _load_unit(self, column: str) -> str | None:
        stated = self._units[column] or self._preamble.unit(NEWTONS)
        return self._agreed(column, stated, self._reading.load_units, "--load-units")

    def _length_unit(self, column: str, stated: str | None = None) -> str | None:
        stated = stated or self._units[column] or self._preamble.unit(CENTIMETRES)
        return self._agreed(column, stated, self._reading.units, "--units")

    def _needed_length_unit(self, column: str, stated: str | None) -> str:
        if unit := self._length_unit(column, stated):
            return unit
        self._assumed_unit = self._preamble.customary_unit
        if not self._assumed_unit:
            cause = f"it does not say whether {column} is in m, cm or mm"
            raise CoachError(self._path, cause, "Give the unit with --units m, --units cm or --units mm")
        return self._assumed_unit

    def _agreed(self, column: str, stated: str | None, asked: str | None, option: str) -> str | None:
        if stated and asked and stated != asked:
            raise CoachError(
                self._path, f"it says {column} is in {stated}, not {asked}", f"Leave out {option}"
            )
        return stated or asked


def _filled_lines(path: Path) -> int:
    """Counts far faster than the numbers are read, so that too long a file is refused at once."""
    with path.open("rb") as file:
        return sum(not line.isspace() for line in islice(file, 3 * MAX_ROWS))


def _row_of_units(row: Row) -> dict[str, str]:
    """Reads the units that some plates write under the names. Empty if the row holds samples."""
    texts = {column: text for column in row.table.columns if (text := plain_name(row.text(column)))}
    units = {column: name_and_unit(f"x_{text}") for column, text in texts.items()}
    if any(map(NUMERIC.fullmatch, row.cells)) or not any(unit for _, unit in units.values()):
        return {}
    return {column: unit if name == "x" and unit else texts[column] for column, (name, unit) in units.items()}
