"""Holds a table's rows in compressed parts, so that years of them need little memory."""

import gzip
import weakref
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from tempfile import TemporaryFile
from typing import IO, Any

ROWS_PER_PART = 1_000
MAX_IN_MEMORY_BYTES = 40_000_000  # of one table's parts; the rest go to a temporary file
COMPRESSION_LEVEL = 1


def packed(pieces: Iterable[bytes]) -> bytes:
    """Compresses with gzip, which a browser has built in."""
    whole = BytesIO()
    with gzip.open(whole, "wb", COMPRESSION_LEVEL) as file:
        file.writelines(pieces)
    return whole.getvalue()


@dataclass(frozen=True)
class Part:
    start: int  # the place of its first row in the table
    rows: int
    last: int  # the sequence of its last row
    sessions: list[str]  # the ids of those that its rows belong to
    size_bytes: int
    read: Callable[[], bytes]  # gives the gzip of a JSON array with a line for each row

    def texts(self) -> list[bytes]:
        array = gzip.decompress(self.read())
        return array.removeprefix(b"[\n").removesuffix(b"\n]").split(b",\n")


class PackedTexts(Sequence[bytes]):
    """The JSON of rows, as a list that is quick to read in order."""

    def __init__(self) -> None:
        self._parts: list[Part] = []
        self._packed_rows = 0
        self._last = 0
        self._waiting: list[bytes] = []
        self._waiting_sessions: dict[str, None] = {}
        self._unpacked: tuple[Part, list[bytes]] | None = None
        self._memory_bytes = 0
        self._file: IO[bytes] | None = None

    def append(self, text: bytes, sequence: int, session_id: str | None = None) -> None:
        self._waiting.append(text)
        self._last = sequence
        if session_id is not None:
            self._waiting_sessions[session_id] = None
        if len(self._waiting) == ROWS_PER_PART:
            self._pack_waiting()

    def append_part(self, content: bytes, rows: int, last: int, sessions: Iterable[str]) -> None:
        """Adds rows that are packed already."""
        self._parts.append(
            Part(self._packed_rows, rows, last, list(sessions), len(content), self._keep(content))
        )
        self._packed_rows += rows

    @property
    def parts(self) -> list[Part]:
        self._pack_waiting()
        return self._parts

    def __len__(self) -> int:
        return self._packed_rows + len(self._waiting)

    def __iter__(self) -> Iterator[bytes]:
        return (text for part in self.parts for text in part.texts())

    def __getitem__(self, index: Any) -> Any:
        place = range(len(self))[index]
        if isinstance(place, range):
            return [self[each] for each in place]
        part = self.parts[bisect_right(self.parts, place, key=lambda each: each.start) - 1]
        if self._unpacked is None or self._unpacked[0] is not part:
            self._unpacked = part, part.texts()
        return self._unpacked[1][place - part.start]

    def _pack_waiting(self) -> None:
        if self._waiting:
            content = packed([b"[\n", b",\n".join(self._waiting), b"\n]"])
            self.append_part(content, len(self._waiting), self._last, self._waiting_sessions)
            self._waiting, self._waiting_sessions = [], {}

    def _keep(self, content: bytes) -> Callable[[], bytes]:
        if self._memory_bytes + len(content) > MAX_IN_MEMORY_BYTES:
            with suppress(OSError):  # a card that takes no writes must still be exported
                return self._keep_in_file(content)
        self._memory_bytes += len(content)
        return lambda: content

    def _keep_in_file(self, content: bytes) -> Callable[[], bytes]:
        if self._file is None:
            self._file = TemporaryFile(buffering=0)  # noqa: SIM115 - it is closed with this list
            weakref.finalize(self, self._file.close)
        start = self._file.seek(0, 2)
        if self._file.write(content) != len(content):
            raise OSError("the disk is full")
        return partial(_read_at, self._file, start, len(content))


def _read_at(file: IO[bytes], start: int, size: int) -> bytes:
    file.seek(start)
    return file.read(size)
