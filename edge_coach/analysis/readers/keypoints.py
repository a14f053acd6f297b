"""Reads a table of keypoints with a row a frame: our own, MediaPipe's, DeepLabCut's or a TRC file."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cached_property
from itertools import islice, pairwise
from math import inf, isnan
from pathlib import Path
from statistics import median

import numpy as np

from edge_coach.analysis.readers.keypoint_columns import (
    AXES,
    MIN_SCORES,
    column_names,
    frame_column,
    recognise,
    time_column,
)
from edge_coach.analysis.readers.layouts import LAYOUTS, NAME_ONE
from edge_coach.analysis.readers.poses import BY_NAME, Keypoints, Reading, TimedBodies, body_from
from edge_coach.analysis.readers.table import Row, Table
from edge_coach.body import SHOULDERS, Floats, Joint
from edge_coach.errors import CoachError

JOINT_NAMES = [joint.name.lower() for joint in Joint]
KEYPOINT_COLUMNS = [f"{joint}_{part}" for joint in JOINT_NAMES for part in ("x", "y", "score")]
MIN_NUMBERED_POINTS = 6  # two arms; fewer are the corners of a box
MAX_STEP_S = 0.5  # between frames: times with no unit that step further are not seconds
CLOCK_FROM_S = 3600  # a first time this late is the time of day
ROWS_TIMED = 20
AS_IT_IS = Reading()

Points = dict[str, dict[str, str]]  # the columns' names, by point and then by part


class KeypointTable(Keypoints):
    def __init__(self, path: Path, reading: Reading = AS_IT_IS) -> None:
        super().__init__(path, reading)
        self.table = Table(path, self._lacking, naming=column_names, sheet=reading.sheet)
        people = _people(self.table.columns)
        self.holds_everyone = len(people) > 1
        points = JOINT_NAMES if _are_named(people[0]) else _numbers(people[0])
        if points is JOINT_NAMES:
            self._layout = BY_NAME
        elif not self._layout and len(points) > len(people[0]):
            raise CoachError(path, "it has only some numbered points, which could be any", NAME_ONE)
        self._bodies = [_BodyColumns(person, points) for person in people]
        units = {column.unit for name in self._bodies[0].names if (column := recognise(name))}
        if units != {None} or any(line.startswith("PathFileType") for line in self.table.preamble):
            self.lowest_share = None

    @cached_property
    def frame_count(self) -> int | None:
        return self.table.row_count

    def _lacking(self, names: Collection[str]) -> set[str]:
        points = _people(names)[0]
        if (
            not _are_named(points)
            and sum({"x", "y"} <= each.keys() for each in points.values()) >= MIN_NUMBERED_POINTS
        ):
            return set()
        joints = [JOINT_NAMES[joint] for joint in SHOULDERS]
        joints += [f"{self.reading.side}_wrist"] if self.reading.side else []
        return {f"{joint}_{axis}" for joint in joints for axis in "xy" if axis not in points.get(joint, ())}

    def _frames(self) -> Iterator[TimedBodies]:
        short_rows, row = 0, None
        for time_s, row in self._timed_rows():
            short_rows += row.is_short
            yield time_s, [columns.body(row) for columns in self._bodies]
        if row is None:
            raise CoachError(self.path, "it has a header but no rows", "Export the keypoints again")
        if row.is_short and short_rows == 1:
            raise row.error("the file is cut short", "Copy or export it again")

    def _timed_rows(self) -> Iterator[tuple[float, Row]]:
        column, unit_s, from_zero = self._clock()
        time_s, start_s = -inf, None
        for number, row in enumerate(self.table):
            time_s = time_after(time_s, row, column, unit_s) if column else number * unit_s
            if start_s is None:
                start_s = time_s if from_zero or (column != "time_s" and time_s >= CLOCK_FROM_S) else 0.0
            yield round(time_s - start_s, 9), row

    def _clock(self) -> tuple[str | None, float, bool]:
        """The column that times the rows, the seconds in its unit, and whether it only counts frames."""
        cause = "it has no column time_s"
        if found := time_column(self.table.columns):
            column, unit_s = found
            times = [row.seconds(column) for row in islice(self.table, 0 if unit_s else ROWS_TIMED)]
            if not (step := median([b - a for a, b in pairwise(times)] or [0])) > MAX_STEP_S:
                return column, unit_s or 1.0, False
            cause = f"its {column} column steps by {step:g}, and states no unit as time_s or time_ms would"
        if not self.reading.rate_hz:
            raise CoachError(self.path, cause, "Add one, or give the frames a second with --rate")
        return frame_column(self.table.columns), 1 / self.reading.rate_hz, True


class _BodyColumns:
    """Where one person's numbers are in a row."""

    def __init__(self, person: Points, points: list[str]) -> None:
        parts = {part for point in points for part in person.get(point, ())}
        score = next((name for name in MIN_SCORES if name in parts), "score")
        cells = [person.get(point, {}).get(part) for point in points for part in (*AXES, score)]
        self.names = [name for name in cells if name]
        self._places = np.flatnonzero([bool(name) for name in cells])
        self._size = len(cells)
        self._min_score = MIN_SCORES[score]

    def body(self, row: Row) -> Floats:
        values = np.full(self._size, np.nan)
        values[self._places] = row.numbers(self.names)
        return body_from(values.reshape(-1, 4), self._min_score)


def has_keypoints(names: Collection[str]) -> bool:
    points = _people(names)[0]
    return _are_named(points) or len(points) >= MIN_NUMBERED_POINTS


def _people(names: Collection[str]) -> list[Points]:
    """Sorts the columns by person, point and part. Of two for one number, ours or else the first is used."""
    people: dict[str, Points] = defaultdict(lambda: defaultdict(dict))
    for name in names:
        if column := recognise(name):
            parts = people[name.partition("#")[2]][column.point]
            if column.part not in parts or name == f"{column.point}_{column.part}":
                parts[column.part] = name
    return list(people.values()) or [{}]


def _are_named(points: Points) -> bool:
    return not points.keys().isdisjoint(JOINT_NAMES)


def _numbers(points: Points) -> list[str]:
    """The points' numbers, in order. They count from 1 only if they then make a whole layout."""
    last = max(map(int, points))
    from_one = "0" not in points and len(points) == last and any(each.length == last for each in LAYOUTS)
    return [str(number) for number in range(from_one, last + 1)]


def time_after(previous_s: float, row: Row, column: str = "time_s", unit_s: float = 1.0) -> float:
    time_s = row.seconds(column, unit_s)
    if isnan(time_s):
        raise row.error(f"{column} is empty", "Fill it in on every row")
    if time_s <= previous_s:
        cause = f"{column} goes from {previous_s / unit_s:g} to {time_s / unit_s:g}"
        raise row.error(cause, "Give one row a frame, for one person, in order of time")
    return time_s
