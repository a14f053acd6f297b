"""Reads a table as people save it, one row at a time.

It is an Excel workbook, or text whose separator is a comma, semicolon, tab, bar or spaces. Titles above the
header, empty rows, letter case and decimal commas make no difference.
"""

import csv
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum
from functools import cached_property
from itertools import islice
from math import inf, isinf, nan
from pathlib import Path
from typing import NamedTuple, TypeVar

from edge_coach.analysis.readers.headings import plain_name as plain_name
from edge_coach.analysis.readers.lines import SAVE_AGAIN, Lines, open_sheets
from edge_coach.errors import CoachError

SEPARATORS = ",;\t|"
HEADER_WITHIN_LINES = 100
MAX_CHARS_ABOVE_HEADER = 300_000  # so that a table with a column for each sample is soon refused
NO_VALUE = {"", "-", "na", "n/a", "#n/a", "null", "none"}
THOUSANDS_OR_DECIMALS = re.compile(r"-?[1-9]\d{0,2}(?P<mark>[.,])\d{3}")
DECIMAL = re.compile(r"-?(?P<thousands>(\d{1,3}[.,])(?=\d{3}[.,]))?\d*(?P<mark>[.,])\d+")
MARK_NAMES = {".": "point", ",": "comma"}
ROWS_SAMPLED = 100  # for the decimal mark
# Groups of three digits that cannot be decimals: 1,234.5 and 1.234,5 and 1 234.
THOUSANDS_MARK = re.compile(r"(?<=\d)(,(?=\d{3}\.\d)|\.(?=\d{3},\d)|[\xa0\u202f'](?=\d{3}\b))")
CLOCK = re.compile(r"(?:(\d{1,4}):)?(\d{1,4}):([0-5]\d(?:[.,]\d+)?)")

Choice = TypeVar("Choice", bound=StrEnum)
Cells = list[str]
Lacking = Callable[[Collection[str]], set[str]]  # the columns that a header with these names still needs
Naming = Callable[[Sequence[Cells]], list[str]]  # the columns' names, if the last of these rows is the header


def plain_names(rows: Sequence[Cells]) -> list[str]:
    return [plain_name(cell) for cell in rows[-1]]


class Table:
    """A table whose header is the first line that names every `required` column.

    Columns go by their `plain_name`, unless `naming` builds their names from several rows. The header is
    sought below `after_line`. A workbook needs `sheet` only if several of its sheets have such a header.
    If it is `headless`, the line that `naming` accepts is the first row, and not a header.
    """

    def __init__(
        self,
        path: Path,
        required: Collection[str] | Lacking,
        *,
        naming: Naming = plain_names,
        after_line: int = 0,
        sheet: str | None = None,
        headless: bool = False,
    ) -> None:
        self.path = path
        lacking = required if callable(required) else set(required).difference
        self._header = header = _best_header(path, sheet, lacking, naming, after_line)
        self.separator = header.separator
        self.header_line = after_line + len(header.rows) - headless
        self.above = header.rows[:-1]  # cells, as written
        self.headings = [] if headless else header.rows[-1]
        self._after_line = after_line
        self.columns = {name: index for index, name in enumerate(header.names) if name}
        self.repeated = {name for name, count in Counter(header.names).items() if name and count > 1}

    @property
    def preamble(self) -> list[str]:
        """The lines above the header."""
        return list(islice(self._header.lines, self._after_line, self._after_line + len(self.above)))

    @property
    def row_count(self) -> int | None:
        """An estimate, for progress. None for a workbook, which takes as long to count as to read."""
        lines = self._header.lines
        return sum(1 for _ in lines) - self.header_line if lines.sheet is None else None

    @cached_property
    def marks(self) -> "_Marks":
        """The decimal and thousands marks that the first rows leave in no doubt. A workbook holds numbers."""
        marks = _Marks(set(), set())
        for _, cells, _ in islice(self._filled_lines(), 0 if self._header.lines.sheet else ROWS_SAMPLED):
            for found in filter(None, map(DECIMAL.fullmatch, map(str.strip, cells))):
                if not THOUSANDS_OR_DECIMALS.fullmatch(found[0]):
                    marks.decimal.add(found["mark"])
                    marks.thousands.update((found["thousands"] or "")[-1:])
            if len(marks.decimal) > 1 or ("." in marks.decimal and self.separator == ","):
                break
        return marks

    def __iter__(self) -> Iterator["Row"]:
        return (self._row(line, cells) for line, cells, _ in self._filled_lines())

    def block(self) -> Iterator["Row"]:
        """The rows above the title of another table, which is one cell of words after an empty line."""
        for line, cells, after_gap in self._filled_lines():
            if after_gap and cells[0][:1].isalpha() and not "".join(cells[1:]).strip():
                return
            yield self._row(line, cells)

    def _filled_lines(self) -> Iterator[tuple[int, Cells, bool]]:
        lines = islice(self._header.lines, self.header_line, None)
        reader, after_gap = csv.reader(lines, delimiter=self.separator, skipinitialspace=True), False
        try:
            for cells in reader:
                filled = any(map(str.strip, cells))
                if filled and cells != self.headings and not cells[0].startswith("# "):
                    yield self.header_line + reader.line_num, cells, after_gap
                after_gap = not filled
        except csv.Error as error:
            raise CoachError(self.path, f"it is not a table ({error})", SAVE_AGAIN) from error

    def _row(self, line: int, cells: Cells) -> "Row":
        width = len(self._header.names)
        is_short = len(cells) < width and self._header.lines.sheet is None  # a sheet stores no empty cells
        row = Row(self, line, cells + [""] * (width - len(cells)), is_short)
        if any(map(str.strip, cells[width:])) and self._header.lines.sheet is None:
            raise row.error(f"it has {len(cells)} cells under {width} headings", SAVE_AGAIN)
        return row


@dataclass(slots=True)  # a frozen one takes four times as long to make
class Row:
    """One row of a table. A column that the table lacks reads as an empty cell."""

    table: Table
    line: int
    cells: Cells
    is_short: bool  # it stopped before the last column

    def text(self, column: str) -> str:
        if column in self.table.repeated:
            raise CoachError(self.table.path, f"two columns are named {column}", "Rename or remove one")
        index = self.table.columns.get(column)
        return "" if index is None else self.cells[index].strip()

    def number(self, column: str) -> float:
        """Reads a cell as a number; NaN if it is empty."""
        text = self.text(column)
        if text.casefold() in NO_VALUE:
            return nan
        if doubtful := THOUSANDS_OR_DECIMALS.fullmatch(text):
            mark, marks = doubtful["mark"], self.table.marks
            if mark in marks.thousands - marks.decimal:
                return float(text.replace(mark, ""))
            if mark not in marks.decimal and (marks.decimal or mark == self.table.separator):
                cause = f"the {MARK_NAMES[mark]} in {column} {text} could mean thousands"
                raise self.error(cause, "Use a decimal point throughout, and no mark for thousands")
        try:
            value = float(THOUSANDS_MARK.sub("", text).replace(",", ".").replace("\N{MINUS SIGN}", "-"))
        except ValueError:
            value = inf
        if isinf(value):
            raise self.error(f"{column} is {text[:40]!r}, not a plain number", "Write it like 1234.5")
        return value

    def numbers(self, columns: Sequence[str]) -> list[float]:
        """Reads several cells as `number` does, and faster."""
        indexes = self.table.columns
        try:
            values = [float(self.cells[indexes[column]]) for column in columns]
        except (ValueError, KeyError):
            values = [inf]
        in_doubt = inf in values or -inf in values or self.table.marks.decimal == {","}
        if in_doubt or not self.table.repeated.isdisjoint(columns):
            return [self.number(column) for column in columns]
        return values

    def seconds(self, column: str, unit_s: float = 1.0) -> float:
        """Reads a number of `unit_s`, `m:ss`, `h:mm:ss` or an ISO date and time as seconds; NaN if empty."""
        if ":" not in (text := self.text(column)):
            return self.numbers([column])[0] * unit_s
        if clock := CLOCK.fullmatch(text):
            return int(clock[1] or 0) * 3600 + int(clock[2]) * 60 + float(clock[3].replace(",", "."))
        try:
            moment = datetime.fromisoformat(text)
        except ValueError as error:
            raise self.error(f"{column} is {text[:40]!r}", "Write it like 65.5 or 0:01:05.5") from error
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()

    def choice(self, column: str, choices: type[Choice]) -> Choice:
        for choice in choices:
            if plain_name(choice) == plain_name(self.text(column)):
                return choice
        raise self.error(f"{column} is {self.text(column)[:40]!r}", f"Write one of {', '.join(choices)}")

    def error(self, cause: str, remedy: str) -> CoachError:
        return CoachError(f"{self.table.path}, line {self.line}", cause, remedy)


class _Marks(NamedTuple):
    decimal: set[str]
    thousands: set[str]


@dataclass(frozen=True)
class _Header:
    """A line that might be the header."""

    lines: Lines
    separator: str
    rows: list[Cells]  # down to that line
    names: list[str]
    missing: set[str]


def _best_header(path: Path, sheet: str | None, lacking: Lacking, naming: Naming, after_line: int) -> _Header:
    sheets = open_sheets(path)
    named = [each for each in sheets if not sheet or (each.sheet or "").casefold() == sheet.casefold()]
    if sheet and not named:
        raise CoachError(path, f"it has no sheet named {sheet!r}", "Check --sheet against its tabs")
    nearest = [header for each in named if (header := _nearest_header(each, lacking, naming, after_line))]
    if not nearest:
        raise CoachError(path, "the file is empty", "Export or save it again")
    if len(whole := [str(header.lines.sheet) for header in nearest if not header.missing]) > 1:
        cause = f"the sheets {whole[0]!r} and {whole[1]!r} both hold such a table"
        raise CoachError(path, cause, "Save the one to read as CSV, or name it with analyze's --sheet")
    best = min(nearest, key=lambda header: len(header.missing))
    if best.missing:
        cause = f"it has no column {', '.join(sorted(best.missing))}"
        raise CoachError(
            path,
            cause,
            f"Give a table with that in its header, within {HEADER_WITHIN_LINES} lines of the top",
        )
    return best


def _nearest_header(lines: Lines, lacking: Lacking, naming: Naming, after_line: int) -> _Header | None:
    """The first line that lacks no column, or else the one that lacks fewest. None if all are empty."""
    nearest, chars = None, 0
    rows: dict[str, list[Cells]] = {each: [] for each in (f"{SEPARATORS} " if lines.sheet is None else "\t")}
    for line in islice(lines, after_line, after_line + HEADER_WITHIN_LINES):
        for separator in sorted(rows, key=lambda each: (each == " ", -line.count(each))):
            rows[separator].append(next(csv.reader([line], delimiter=separator, skipinitialspace=True)))
            if line.isspace():
                continue
            names = naming(rows[separator])
            header = _Header(lines, separator, rows[separator], names, lacking(names))
            if not header.missing:
                return header
            if nearest is None or len(header.missing) < len(nearest.missing):
                nearest = header
        if (chars := chars + len(line)) > MAX_CHARS_ABOVE_HEADER:
            break
    return nearest
