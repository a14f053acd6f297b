"""Reads a CSV table as people save it, one row at a time.

The separator may be a comma, semicolon, tab, bar or spaces. Titles above the header, empty rows, letter
case and decimal commas make no difference.
"""

import csv
import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from enum import StrEnum
from itertools import islice
from math import isinf, nan
from pathlib import Path
from typing import TypeVar

from edge_coach.errors import CoachError, unreadable

SEPARATORS = ",;\t|"
HEADER_WITHIN_LINES = 100
MAX_LINE_CHARS = 100_000  # characters
NO_VALUE = {"", "-", "na", "n/a", "#n/a", "null", "none"}
THOUSANDS_OR_DECIMALS = re.compile(r"-?[1-9]\d{0,2},\d{3}")
SAVE_AGAIN = 'Save it as "CSV UTF-8"'

Choice = TypeVar("Choice", bound=StrEnum)
Lacking = Callable[[Collection[str]], set[str]]  # the columns that a header with these names still needs


def plain_name(text: str) -> str:
    """Normalises a heading or a word: `Time (s)` becomes `time_s`."""
    return re.sub(r"[\W_]+", "_", text.casefold()).strip("_")


class Table:
    """A CSV file whose header is the first line that names every `required` column.

    Columns go by their `plain_name`.
    """

    def __init__(self, path: Path, required: Collection[str] | Lacking) -> None:
        self.path = path
        lacking = required if callable(required) else set(required).difference
        self._header_line, self.separator, self._header = _find_header(path, lacking)
        names = [plain_name(cell) for cell in self._header]
        self.columns = {name: index for index, name in enumerate(names) if name}
        if twice := [name for name, index in self.columns.items() if names.index(name) != index]:
            raise CoachError(path, f"two columns are named {twice[0]}", "Rename or remove one")

    @property
    def preamble(self) -> list[str]:
        return list(islice(_lines(self.path), self._header_line - 1))

    def __iter__(self) -> Iterator["Row"]:
        lines = islice(_lines(self.path), self._header_line, None)
        reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=True)
        try:
            for cells in reader:
                if any(map(str.strip, cells)) and cells != self._header and not cells[0].startswith("# "):
                    yield self._row(self._header_line + reader.line_num, cells)
        except csv.Error as error:
            raise CoachError(self.path, f"it is not a table ({error})", SAVE_AGAIN) from error

    def _row(self, line: int, cells: list[str]) -> "Row":
        width = len(self._header)
        row = Row(self, line, cells + [""] * (width - len(cells)), is_short=len(cells) < width)
        if any(map(str.strip, cells[width:])):
            raise row.error(f"it has {len(cells)} cells under {width} headings", SAVE_AGAIN)
        return row


@dataclass(frozen=True)
class Row:
    """One row of a table. A column that the table lacks reads as an empty cell."""

    table: Table
    line: int
    cells: list[str]
    is_short: bool  # it stopped before the last column

    def text(self, column: str) -> str:
        index = self.table.columns.get(column)
        return "" if index is None else self.cells[index].strip()

    def number(self, column: str) -> float:
        """Reads a cell as a number; NaN if it is empty."""
        text = self.text(column)
        if text.casefold() in NO_VALUE:
            return nan
        if self.table.separator == "," and "," in text and THOUSANDS_OR_DECIMALS.fullmatch(text):
            raise self.error(f"the comma in {column} {text} could mean thousands", "Use a decimal point")
        try:
            value = float(text.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
        except ValueError:
            value = None
        if value is None or isinf(value):
            raise self.error(f"{column} is {text[:40]!r}, not a plain number", "Write it like 1234.5")
        return value

    def choice(self, column: str, choices: type[Choice]) -> Choice:
        for choice in choices:
            if plain_name(choice) == plain_name(self.text(column)):
                return choice
        raise self.error(f"{column} is {self.text(column)[:40]!r}", f"Write one of {', '.join(choices)}")

    def error(self, cause: str, remedy: str) -> CoachError:
        return CoachError(f"{self.table.path}, line {self.line}", cause, remedy)


def _lines(path: Path) -> Iterator[str]:
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            while line := file.readline(MAX_LINE_CHARS):
                if len(line) == MAX_LINE_CHARS:
                    raise CoachError(path, f"a line has over {MAX_LINE_CHARS:,} characters", SAVE_AGAIN)
                if "\0" in line:
                    raise CoachError(path, "it is damaged, or is not UTF-8 text", SAVE_AGAIN)
                yield line
    except OSError as error:
        raise unreadable(path, error) from error
    except UnicodeDecodeError as error:
        raise CoachError(path, "it is not UTF-8 text", SAVE_AGAIN) from error


def _find_header(path: Path, lacking: Lacking) -> tuple[int, str, list[str]]:
    """Finds the header, and returns its line number, its separator and its cells."""
    fewest_missing, is_empty = lacking(()), True
    for number, line in enumerate(islice(_lines(path), HEADER_WITHIN_LINES), 1):
        is_empty = is_empty and line.isspace()
        for separator in [*sorted(SEPARATORS, key=line.count, reverse=True), " "]:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            missing = lacking([plain_name(cell) for cell in cells])
            if not missing:
                return number, separator, cells
            fewest_missing = min(fewest_missing, missing, key=len)
    if is_empty:
        raise CoachError(path, "the file is empty", "Export or save it again")
    cause = f"it has no column {', '.join(sorted(fewest_missing))}"
    raise CoachError(path, cause, "Give a CSV table with that in its header")
