"""The `name: value` lines of the installer's file, each knowing the bytes that hold its value.

It is not YAML, in which the `#`, `*` or `: ` of a password would mean something else.
"""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

import webencodings

from edge_coach.errors import CoachError

FILE_NAME = "edge-coach.txt"
MAX_BYTES = 64_000
MAX_SETTINGS = 100
# Windows hides the ending, so people add another.
FILE_NAMES = re.compile(r"edge-coach(\.txt)*", re.IGNORECASE)
LINE = re.compile(r"[\s\ufeff]*+(?P<name>[\w -]{1,40}(?=\s*+[:=])|\S+)\s*[:=]?\s*(?P<value>(.*\S)?)")
QUOTES = "\"'\u2018\u2019\u201a\u201c\u201d\u201e"


@dataclass(frozen=True)
class Line:
    path: Path
    number: int
    name: str
    value: str = field(repr=False)  # without its quotes
    encoding: str
    span: range  # of the value's bytes

    @property
    def place(self) -> str:
        return f"{self.path.name}, line {self.number}"

    def overwrite(self, text: str, filler: str) -> None:
        """Replaces the value in its own bytes.

        A new file would leave the old one's in the partition's free space.
        """
        replacement = text.ljust(len(self.span), filler).encode(self.encoding)[: len(self.span)]
        with self.path.open("r+b", buffering=0) as file:
            file.seek(self.span.start)
            file.write(replacement)
            os.fsync(file.fileno())


def settings_files(boot: Path) -> list[Path]:
    return sorted(path for path in boot.iterdir() if FILE_NAMES.fullmatch(path.name) and path.is_file())


def read_lines(path: Path) -> list[Line]:
    """Returns a file's lines, less the notes and the empty ones."""
    text, encoding, start = _read(path)
    lines = []
    for number, row in enumerate(re.split(r"(?<=\n)|(?<=\r)(?!\n)", text), start=1):
        found = LINE.match(row)
        if found and not found["name"].startswith("#"):
            first, last = _unquoted(row, *found.span("value"))
            span = range(start + _size(row[:first], encoding), start + _size(row[:last], encoding))
            lines.append(Line(path, number, found["name"], row[first:last], encoding, span))
        start += _size(row, encoding)
    if len(lines) > MAX_SETTINGS:
        raise CoachError(path.name, f"it has over {MAX_SETTINGS} settings", "Use the card's own file")
    return lines


def _read(path: Path) -> tuple[str, str, int]:
    """Returns a file's text, its encoding, and the byte at which the text starts, after any mark."""
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise CoachError(path.name, f"it is over {MAX_BYTES // 1000} kB", "Use the card's own file")
        if content.startswith((b"{\\rtf", b"PK\x03\x04")):
            raise CoachError(path.name, "a word processor saved it", "Save it as plain text, with Notepad")
        text, encoding = webencodings.decode(content, "utf-8", "surrogateescape")
        start = len(content) - _size(text, encoding.name)
        if "\0" in text.rstrip("\0"):
            raise UnicodeError
    except OSError as error:
        raise CoachError(path.name, f"it cannot be read ({error.strerror})", "Save it again") from error
    except UnicodeError as error:
        raise CoachError(path.name, "it is not plain text", "Save it as UTF-8, with Notepad") from error
    return text, encoding.name, start


def _unquoted(row: str, first: int, last: int) -> tuple[int, int]:
    quoted = last - first >= 2 and row[first] in QUOTES and row[last - 1] in QUOTES
    return (first + 1, last - 1) if quoted else (first, last)


def _size(text: str, encoding: str) -> int:
    return len(text.encode(encoding, "surrogateescape"))
