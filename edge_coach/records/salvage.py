"""Sets a damaged database aside, and carries what can still be read into a new one.

Rows live on a table's leaf pages; all else in the file only leads to them. So each leaf is read by itself,
as the root of a table made up for the purpose, and a bad page costs no more than the rows on it.

SQLite's own `.recover` does as well on most damage, but some damage to the first page costs it every row.
It is also out of reach: it needs the shell with `sqlite_dbpage`, which Debian 12 and apsw are built without.
"""

import hashlib
import shutil
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from pydantic import ValidationError

from edge_coach.atomic import atomic_folder
from edge_coach.records.database import Database, read_text_leniently
from edge_coach.records.rows import KINDS, Row, Span

# From SQLite's file format.
PAGE_BYTES = 4096
PAGE_COUNT = slice(28, 32)  # in the file's header; zero makes it go by the file's size
TABLE_LEAF = 0x0D  # a page's first byte

DUE_FILE = ".salvage-due"  # beside a database in which damage has been found, until it is salvaged

Columns = Mapping[type[Row], Sequence[str]]


def salvage(path: Path) -> Path:
    """Replaces a damaged database with its readable rows.

    Returns the folder that keeps the damaged files. Cut short at any point, it can be run again.
    """
    (due := path.with_name(DUE_FILE)).touch()
    for leftover in path.parent.glob(".salvage-*/"):
        shutil.rmtree(leftover, ignore_errors=True)
    aside = _set_aside(path)
    with TemporaryDirectory(prefix=".salvage-", dir=path.parent) as scratch:
        damaged = Path(shutil.copytree(aside, Path(scratch) / "damaged")) / path.name
        fresh = Path(scratch) / path.name
        with closing(Database.for_writing(fresh)) as database:
            columns = {kind: database.columns(kind) for kind in KINDS}
            database.put(_in_order(_readable_rows(damaged, columns), damaged.with_name("sorted.sqlite")))
        for companion in ("wal", "shm"):
            Path(f"{path}-{companion}").unlink(missing_ok=True)
        fresh.replace(path)
    due.unlink()
    return aside


def _set_aside(path: Path) -> Path:
    """Copies the damaged files to a folder.

    It is named by their content, so that trying again makes no further copy.
    """
    with path.open("rb") as content:
        aside = path.parent / f"damaged-{hashlib.file_digest(content, 'sha256').hexdigest()[:12]}"
    with atomic_folder(aside) as draft:
        for file in (path, Path(f"{path}-wal")):
            if file.exists():
                shutil.copy(file, draft)
    return aside


def _in_order(rows: Iterable[Row], scratch: Path) -> Iterator[Row]:
    """Sorts rows on the disk. A row's latest state comes last, since a freed page may hold an earlier one."""
    with closing(sqlite3.connect(scratch)) as connection:
        connection.executescript(
            """PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;
            CREATE TABLE found (sequence, duration_s, ended, kind, text);
            CREATE INDEX in_order ON found (sequence, duration_s, ended)"""
        )
        connection.executemany("INSERT INTO found VALUES (?, ?, ?, ?, ?)", map(_sortable, rows))
        for kind, text in connection.execute(
            "SELECT kind, text FROM found ORDER BY sequence, duration_s, ended"
        ):
            with suppress(ValidationError):  # a garbled number may be infinite, which JSON makes null
                yield KINDS[kind].model_validate_json(text)


def _sortable(row: Row) -> tuple[object, ...]:
    progress = (row.duration_s, row.ended) if isinstance(row, Span) else (0, False)
    return row.sequence, *progress, KINDS.index(type(row)), row.model_dump_json()


def _readable_rows(damaged: Path, columns: Columns) -> Iterator[Row]:
    with closing(sqlite3.connect(damaged)) as connection, suppress(sqlite3.DatabaseError, UnicodeDecodeError):
        connection.execute("PRAGMA wal_checkpoint")
    probe = damaged.with_name("probe.sqlite")
    first_page = _first_page(probe, max(map(len, columns.values())))
    with damaged.replace(probe).open("r+b") as file:
        file.write(first_page)
        pages = enumerate(iter(partial(file.read, PAGE_BYTES), b""), start=2)
        leaves = [number for number, page in pages if page[0] == TABLE_LEAF]
    for number in leaves:
        kinds = list(columns)
        for values in _read_leaf(probe, number):
            if row := _recognise(values, kinds, columns):
                kinds = [type(row)]  # a page holds one table's rows
                yield row


def _first_page(probe: Path, width: int) -> bytes:
    """Returns the first page of a database with one table, wide enough for any row."""
    with closing(sqlite3.connect(probe)) as connection:
        names = ", ".join(f"c{index}" for index in range(1, width))
        connection.execute(f"PRAGMA page_size = {PAGE_BYTES}")
        connection.execute(f"CREATE TABLE leaf (sequence INTEGER PRIMARY KEY, {names})")
    page = bytearray(probe.read_bytes()[:PAGE_BYTES])
    page[PAGE_COUNT] = bytes(4)
    return bytes(page)


def _read_leaf(probe: Path, number: int) -> Iterator[Sequence[Any]]:
    with closing(sqlite3.connect(probe, isolation_level=None)) as connection, suppress(sqlite3.DatabaseError):
        read_text_leniently(connection)
        connection.executescript(
            f"""PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA writable_schema = ON;
            UPDATE sqlite_master SET rootpage = {number}; PRAGMA writable_schema = RESET"""
        )
        yield from connection.execute("SELECT * FROM leaf")


def _recognise(values: Sequence[Any], kinds: Iterable[type[Row]], columns: Columns) -> Row | None:
    for kind in kinds:
        names = columns[kind]
        if all(value is None for value in values[len(names) :]):
            with suppress(ValidationError):
                return kind.model_validate(dict(zip(names, values, strict=False)))
    return None
