"""Reads tables of curves and of grades."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime, timedelta
from pathlib import Path

import numpy as np

from edge_coach.analysis.face.cohort.agreement import NUMERALS
from edge_coach.analysis.face.cohort.cohort import MAX_MEASUREMENTS, Entry, indicator_name
from edge_coach.analysis.readers.ids import id_key
from edge_coach.analysis.readers.table import NO_VALUE, Row, Table, plain_name
from edge_coach.body import Floats
from edge_coach.errors import CoachError
from edge_coach.face.registration import GRID

NAME_COLUMNS = ("id", "measurement", "patient", "subject", "name")
SUMMARY_ROWS = {"total", "sum", "mean", "average", "median"}
GRADE_COLUMNS = ("grade", "hb", "hb_grade", "house_brackmann", "house_brackmann_grade")
GRADES = {text.lower(): grade for grade, numeral in enumerate(NUMERALS, 1) for text in (numeral, str(grade))}
GRADE = re.compile(r"(?:hb|grade)?_?([1-6iv]+)(?:_0+)?")
TIME_HEADING = re.compile(r"(\D*)(\d+(?:_\d+)?)")  # such as 0.02, t7 or R's V7
DATE_SPELLINGS = ("%Y/%m/%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%d %b %Y", "%d %B %Y", "%d-%b-%Y")
MAX_GRADE_GAP = timedelta(days=7)  # between a grade given in the clinic and a check-up at home
MIN_POINTS = 4
MAX_GAP_SHARE = 0.1  # of a curve; shorter runs of empty cells are bridged
MAX_VALUE = 1e9
MAX_VALUES = 7_000_000  # every indicator of the largest cohort

Points = dict[float, float]  # values by time


def read_curves(path: Path, unnamed: str) -> list[Entry]:
    """Reads a table in which a row is a whole curve, or one `time` and `value` of it.

    `unnamed` is the indicator by default.
    """
    table = Table(path, _lacking_for_curves)
    times = _times(table.columns)
    points: dict[str, dict[str, Points]] = defaultdict(lambda: defaultdict(dict))
    grades: dict[str, int] = {}
    names: dict[str, str] = {}  # each as it is first spelt
    for count, row in enumerate(table):
        if count * max(len(times), 1) > MAX_VALUES:
            raise CoachError(path, f"it has over {MAX_VALUES:,} values", "Give fewer curves")
        name = names.setdefault(id_key(_name(row)), _name(row))
        indicator = indicator_name(row.text("indicator")) or unnamed
        curve = points[name][indicator]
        if len(points) > MAX_MEASUREMENTS:
            raise CoachError(path, f"it has over {MAX_MEASUREMENTS:,} measurements", "Give fewer")
        for time, value in _points(row, times):
            if time in curve:
                raise row.error(f"{name} has a second {indicator}", "Give each measurement an id of its own")
            curve[time] = value
        _note_grade(grades, name, row)
    if not points:
        raise CoachError(path, "it has a header but no curves", "Add a row for each curve")
    return [Entry(name, dict(_on_grid(curves)), grades.get(name)) for name, curves in points.items()]


def with_grades(entries: Sequence[Entry], path: Path) -> tuple[list[Entry], list[str]]:
    """Adds the grades in a table to the entries. Also returns the ids that match nothing."""
    check_ups: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        if entry.patient:
            check_ups[id_key(entry.patient)].append(entry)
    named = {id_key(each.name): each.name for each in entries}
    grades: dict[str, int] = {}
    for row in Table(path, lambda names: _lacking(names, NAME_COLUMNS) | _lacking(names, GRADE_COLUMNS)):
        meant = _graded_check_up(row, check_ups[id_key(_first(row, NAME_COLUMNS))])
        _note_grade(grades, meant or named.get(id_key(_name(row)), _name(row)), row)
    unmatched = [name for name in grades if id_key(name) not in named]
    if len(unmatched) == len(grades):
        remedy = f"Give each a grade and an id like {entries[0].name}"
        raise CoachError(path, "it grades none of the measurements", remedy)
    return [replace(each, grade=grades.get(each.name, each.grade)) for each in entries], unmatched


def _graded_check_up(row: Row, check_ups: Sequence[Entry]) -> str | None:
    """Names the patient's check-up nearest to the row's date, or the latest if the row has none."""
    if not check_ups or not row.text("date"):
        return check_ups[-1].name if check_ups else None
    day = _day(row)
    apart, name = min(
        ((abs(each.day - day), each.name) for each in check_ups if each.day), default=(MAX_GRADE_GAP, None)
    )
    return name if apart <= MAX_GRADE_GAP else None


def _day(row: Row) -> date:
    """Reads the date as a spreadsheet may have respelt it, unless that could be either of two days."""
    text, days = row.text("date"), set()
    with suppress(ValueError):
        return datetime.fromisoformat(text).date()
    for spelling in DATE_SPELLINGS:
        with suppress(ValueError):
            days.add(datetime.strptime(text, spelling).date())
    if len(days) != 1:
        doubt = ", which could have the day or the month first" if days else ""
        raise row.error(f"the date is {text[:40]!r}{doubt}", "Write it like 2026-03-14")
    return days.pop()


def _lacking(names: Collection[str], alternatives: Sequence[str]) -> set[str]:
    return set() if set(names) & set(alternatives) else {alternatives[0]}


def _lacking_for_curves(names: Collection[str]) -> set[str]:
    has_curves = {"time", "value"} <= set(names) or len(_times(names)) >= MIN_POINTS
    return _lacking(names, NAME_COLUMNS) | (set() if has_curves else {"t0, t1, t2... (or time and value)"})


def _times(names: Collection[str]) -> dict[str, float]:
    """The time of each numbered heading of the largest family, so that a stray `visit_2` is left out."""
    families: dict[str, dict[str, float]] = defaultdict(dict)
    for heading in filter(None, map(TIME_HEADING.fullmatch, names)):
        families[heading[1]][heading[0]] = float(heading[2].replace("_", "."))
    return max(families.values(), key=len, default={})


def _points(row: Row, times: dict[str, float]) -> Iterator[tuple[float, float]]:
    if len(times) < MIN_POINTS:
        times = {"value": row.number("time")}
        if np.isnan(times["value"]):
            raise row.error("it has no time", "Fill it in")
    for column, time in times.items():
        if abs(value := row.number(column)) > MAX_VALUE:
            raise row.error(f"{value:g} is too large for an indicator", "Correct it, or leave the cell empty")
        yield time, value


def _first(row: Row, alternatives: Sequence[str]) -> str:
    return next((row.text(name) for name in alternatives if name in row.table.columns), "")


def _name(row: Row) -> str:
    if not (name := _first(row, NAME_COLUMNS)):
        raise row.error("it has no id", "Fill it in, or remove the row")
    if id_key(name) in SUMMARY_ROWS:
        raise row.error(f"{name} seems to sum up the other rows", "Remove the row, or give it another id")
    return f"{name} {row.text('date')}".strip()


def _note_grade(grades: dict[str, int], name: str, row: Row) -> None:
    if (text := _first(row, GRADE_COLUMNS)).casefold() in {*NO_VALUE, "nan"}:
        return
    if not (written := GRADE.fullmatch(plain_name(text))) or written[1] not in GRADES:
        raise row.error(f"{text[:40]!r} is not a House-Brackmann grade", "Write 1 to 6, or I to VI")
    if grades.setdefault(name, GRADES[written[1]]) != GRADES[written[1]]:
        raise row.error(f"{name} has two different grades", "Keep one, or tell them apart in a date column")


def _on_grid(curves: dict[str, Points]) -> Iterator[tuple[str, Floats]]:
    """Resamples each curve on `GRID`. Its first time becomes 0 and its last 1."""
    for indicator, points in curves.items():
        times, values = np.array(sorted(points.items())).T
        if (known := np.isfinite(values)).sum() < MIN_POINTS:
            continue
        times, grid = ((times - times[0]) / np.ptp(times)).round(9), GRID.round(9)
        curve = np.interp(grid, times[known], values[known], left=np.nan, right=np.nan)
        places = np.flatnonzero(known)
        for gap in np.flatnonzero((np.diff(places) > 1) & (np.diff(times[known]) > MAX_GAP_SHARE)):
            curve[(grid > times[places[gap]]) & (grid < times[places[gap + 1]])] = np.nan
        if np.isfinite(curve).any():
            yield indicator, curve
