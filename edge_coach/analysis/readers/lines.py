"""Reads the lines of a table's file, which is text or an Excel workbook."""

import csv
import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, time, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from edge_coach.errors import CoachError, unreadable

if TYPE_CHECKING:
    from openpyxl import Workbook

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
OTHER_WORKBOOK_SUFFIXES = (".xls", ".xlsb", ".ods", ".numbers")
TABLE_SUFFIXES = {".csv", ".tsv", ".txt", ".trc", *WORKBOOK_SUFFIXES, *OTHER_WORKBOOK_SUFFIXES}
ENCODINGS = ["utf_8", "utf_16", "cp1252", "latin_1"]  # a wider choice misreads short tables
ENCODING_SAMPLE_BYTES = 16_000_000
MAX_LINE_CHARS = 100_000
MAX_WORKBOOK_BYTES = 500_000_000  # unpacked
SAVE_AGAIN = 'Save it as "CSV UTF-8" or .xlsx'


class Lines(Protocol):
    """Each iteration gives the lines from the start."""

    sheet: str | None

    def __iter__(self) -> Iterator[str]: ...


def open_sheets(path: Path) -> list[Lines]:
    """The visible sheets of a workbook, or the one that a text file is."""
    if path.suffix.lower() in OTHER_WORKBOOK_SUFFIXES:
        raise CoachError(path, f"{path.suffix} workbooks are not read", SAVE_AGAIN)
    if path.suffix.lower() not in WORKBOOK_SUFFIXES:
        return [TextLines(path)]
    with _refusing_damage(path):
        return [
            SheetLines(path, each) for each in _workbook(path).worksheets if each.sheet_state == "visible"
        ]


class TextLines:
    sheet: str | None = None

    def __init__(self, path: Path) -> None:
        from charset_normalizer import from_bytes  # here, so that a video's analysis does not load it

        self.path = path
        try:
            with path.open("rb") as file:
                sample = file.read(ENCODING_SAMPLE_BYTES)
        except OSError as error:
            raise unreadable(path, error) from error
        match = from_bytes(sample, cp_isolation=ENCODINGS, threshold=1e9, preemptive_behaviour=False).best()
        if match is None:
            raise CoachError(path, "it is damaged, or is not text", SAVE_AGAIN)
        self._encoding = match.encoding

    def __iter__(self) -> Iterator[str]:
        try:
            with self.path.open(encoding=self._encoding, errors="replace") as file:
                while line := file.readline(MAX_LINE_CHARS + 2).removeprefix("\ufeff"):
                    if "\0" in _checked(self.path, line):
                        raise CoachError(self.path, "it is damaged, or is not text", SAVE_AGAIN)
                    yield line
        except OSError as error:
            raise unreadable(self.path, error) from error


class SheetLines:
    """A worksheet, with each row as a line of tab-separated cells."""

    def __init__(self, path: Path, worksheet: Any) -> None:
        self.path = path
        self.sheet: str | None = worksheet.title
        self._worksheet = worksheet
        worksheet.reset_dimensions()  # some programs state them wrongly

    def __iter__(self) -> Iterator[str]:
        with _refusing_damage(self.path):
            for cells in self._worksheet.iter_rows():
                line = io.StringIO()
                csv.writer(line, delimiter="\t", lineterminator="\n").writerow(map(_cell_text, cells))
                yield _checked(self.path, line.getvalue())


def _checked(path: Path, line: str) -> str:
    if len(line) - line.endswith("\n") > MAX_LINE_CHARS:
        raise CoachError(path, f"a line has over {MAX_LINE_CHARS:,} characters", SAVE_AGAIN)
    return line


def _workbook(path: Path) -> "Workbook":
    """Opens it once for every pass, from a copy in memory, so that there is no file to close."""
    from zipfile import ZipFile

    from openpyxl import load_workbook  # slow to import

    with ZipFile(path) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_WORKBOOK_BYTES:
            raise CoachError(path, f"it unpacks to over {MAX_WORKBOOK_BYTES // 10**6} MB", "Save it as CSV")
    warnings.filterwarnings("ignore", module="openpyxl")  # about styles and drop-down lists
    return load_workbook(io.BytesIO(path.read_bytes()), read_only=True, data_only=True)


@contextmanager
def _refusing_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except CoachError:
        raise
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise unreadable(path, error) from error
    except Exception as error:  # openpyxl lets through whatever its zip and XML readers raise
        raise CoachError(path, "it is damaged, locked or not an Excel workbook", SAVE_AGAIN) from error


def _cell_text(cell: Any) -> str:
    """A cell's value. A time is written as the sheet shows it, since Excel stores a typed 1:30 as 90 min."""
    value = cell.value
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if isinstance(value, time):
        value = datetime.combine(datetime.min, value) - datetime.min
    if isinstance(value, timedelta):
        minutes, seconds = divmod(value.total_seconds(), 60)
        clock = f"{minutes // 60:.0f}:{minutes % 60:02.0f}"
        return f"{clock}:{seconds:09.6f}" if seconds or "s" in cell.number_format.lower() else clock
    return "" if value is None else " ".join(str(value).splitlines())
