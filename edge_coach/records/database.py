"""Reads and writes the rows of the results database."""

import logging
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from functools import cache
from operator import methodcaller
from pathlib import Path
from typing import Any, Self

from pydantic import ValidationError
from pydantic_core import from_json, to_json

from edge_coach.errors import CoachError
from edge_coach.records import schema
from edge_coach.records.rows import KINDS, HealthRow, Row, RowType, TraceRow, VisitRow

log = logging.getLogger(__name__)

FILE_NAME = "records.sqlite"
TRIMMED_KINDS = (TraceRow, HealthRow)  # nothing else is ever deleted
RESULT_KINDS = tuple(kind for kind in KINDS if kind not in TRIMMED_KINDS)
MAX_HEALTH_ROWS = 5_000
MAX_RECENT_TRACES = 30_000  # four weeks at 1,000 movements a day
MAX_SAMPLED_TRACES = 5_000  # of earlier sessions, one each
# A session's sample is its first compensated repetition, or else its first.
THIN_TRACES = """
    WITH earlier AS (
        SELECT sequence AS place, repetition_id FROM traces ORDER BY 1 DESC LIMIT -1 OFFSET :recent
    ), samples AS (
        SELECT coalesce(min(place) FILTER (WHERE compensations != '[]'), min(place)) AS place
        FROM earlier JOIN repetitions ON id = repetition_id GROUP BY session_id ORDER BY 1 DESC LIMIT :sampled
    )
    DELETE FROM traces WHERE sequence IN (SELECT place FROM earlier EXCEPT SELECT place FROM samples)"""
TRIM_HEALTH = """
    DELETE FROM health WHERE sequence <= (SELECT sequence FROM health ORDER BY 1 DESC LIMIT 1 OFFSET ?)"""
BULK_CACHE_KIB = 64_000  # ids are random, so each row lands on another page of their index
SCRATCH = ""  # SQLite's name for a database in a temporary file, which no other process can open
LAST_SEQUENCES = " UNION ALL ".join(f"SELECT max(sequence) AS last FROM {kind.table}" for kind in KINDS)


class DamageError(sqlite3.DatabaseError):
    pass


class Database:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection
        connection.row_factory = sqlite3.Row
        read_text_leniently(connection)

    @classmethod
    def for_writing(cls, path: Path) -> Self:
        """Opens the database, and makes or migrates it. Its write-ahead log lets an export read meanwhile."""
        connection = sqlite3.connect(path, isolation_level=None)
        with ExitStack() as on_failure:
            on_failure.callback(connection.close)
            _refuse_newer(connection, path)
            connection.execute("PRAGMA journal_mode = WAL")
            connection.execute("PRAGMA synchronous = FULL")
            connection.execute("PRAGMA fullfsync = ON")  # macOS's plain fsync stops at the drive's cache
            if schema.version_of(connection) < schema.VERSION:
                schema.migrate(connection)
            on_failure.pop_all()
        return cls(connection)

    def check(self) -> None:
        """Reads every page, and raises if one is damaged."""
        verdict = self.connection.execute("PRAGMA quick_check(1)").fetchone()[0]
        if verdict != "ok":
            raise DamageError(verdict)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Keeps other writers out of the block, and stores all of its changes or none."""
        with self.connection:
            self.connection.execute("BEGIN IMMEDIATE")
            yield

    def put(self, rows: Iterable[Row]) -> None:
        """Stores rows durably, all or none. A row whose id is already there is updated in its place."""
        with self.transaction():
            last = self._last_sequence()
            has_logged = has_ended_visit = False
            for row in rows:
                if not self._update(row, values := _column_values(row)):
                    self._insert(row, values, last := max(last + 1, row.sequence))
                has_logged |= type(row) is HealthRow
                has_ended_visit |= type(row) is VisitRow and row.ended
            if has_logged:
                self._trim_health()
            if has_ended_visit:  # it takes a moment, which no count should wait for
                self._thin_traces()

    def put_first(self, rows: Iterable[Row], last_sequence: int) -> None:
        """Stores restored rows, within a `transaction`. They keep their sequences, and others follow them."""
        self.connection.execute(f"PRAGMA cache_size = -{BULK_CACHE_KIB}")
        last = max(self._last_sequence(), last_sequence)
        for kind in KINDS:
            self.connection.execute(f"UPDATE {kind.table} SET sequence = sequence + ?", [last])
        for row in rows:
            self.connection.execute(f"DELETE FROM {row.table} WHERE id = ?", [row.id])
            self._insert(row, _column_values(row), row.sequence)
        self._trim_health()
        self._thin_traces()

    def rows(self, kind: type[RowType], **equal: object) -> list[RowType]:
        """The rows with those values, oldest first, as in `rows(RepetitionRow, session_id=session.id)`."""
        return list(self.each(kind, **equal))

    def each(self, kind: type[RowType], **equal: object) -> Iterator[RowType]:
        """Yields the same rows one at a time, since years of them would not fit in a Pi's memory."""
        return self._select(kind, equal, "ORDER BY sequence")

    def newest_first(self, kind: type[RowType], **equal: object) -> Iterator[RowType]:
        return self._select(kind, equal, "ORDER BY sequence DESC")

    def latest(self, kind: type[RowType], **equal: object) -> RowType | None:
        return next(self._select(kind, equal, "ORDER BY sequence DESC LIMIT 1"), None)

    def up_to(self, kind: type[Row], sequence: int, last: int) -> tuple[int, list[dict[str, Any]]]:
        """Counts the rows up to a sequence, and gives the columns of so many of the last of them."""
        source = f"FROM {kind.table} WHERE sequence <= ?"
        (count,) = self.connection.execute(f"SELECT count(*) {source}", [sequence]).fetchone()
        found = self.connection.execute(f"SELECT * {source} ORDER BY sequence DESC LIMIT ?", [sequence, last])
        return count, list(map(dict, found))[::-1]

    def columns(self, kind: type[Row]) -> list[str]:
        return _column_names(self.connection, kind.table)

    def count(self, kind: type[Row], **equal: object) -> int:
        found = self.connection.execute(f"SELECT count(*) FROM {kind.table} {_where(equal)}", equal)
        return int(found.fetchone()[0])

    def close(self) -> None:
        self.connection.close()

    def _last_sequence(self) -> int:
        return int(self.connection.execute(f"SELECT max(last) FROM ({LAST_SEQUENCES})").fetchone()[0] or 0)

    def _select(self, kind: type[RowType], equal: dict[str, object], order: str) -> Iterator[RowType]:
        found = self.connection.execute(f"SELECT * FROM {kind.table} {_where(equal)} {order}", equal)
        names = [name for name, *_ in found.description]
        validate = kind.model_validate
        for values in found:
            try:
                yield validate(dict(zip(names, values)))  # noqa: B905 - a keyword would slow every row
            except ValidationError:
                log.warning("Row %s of the %s is garbled, and is left out", values["sequence"], kind.table)

    def _update(self, row: Row, values: list[Any]) -> bool:
        names, marks = _names_and_marks(type(row))
        update = f"UPDATE {row.table} SET ({names}) = ({marks}) WHERE id = ?"
        return self.connection.execute(update, [*values, row.id]).rowcount > 0

    def _insert(self, row: Row, values: list[Any], sequence: int) -> None:
        names, marks = _names_and_marks(type(row))
        self.connection.execute(
            f"INSERT INTO {row.table} ({names}, sequence) VALUES ({marks}, ?)", [*values, sequence]
        )

    def _trim_health(self) -> None:
        self.connection.execute(TRIM_HEALTH, [MAX_HEALTH_ROWS])

    def _thin_traces(self) -> None:
        self.connection.execute(THIN_TRACES, {"recent": MAX_RECENT_TRACES, "sampled": MAX_SAMPLED_TRACES})


@cache
def _names_and_marks(kind: type[Row]) -> tuple[str, str]:
    """A table's columns but for `sequence`, and a parameter for each."""
    names = [name for name in kind.model_fields if name != "sequence"]
    return ", ".join(names), ", ".join("?" * len(names))


def _column_values(row: Row) -> list[Any]:
    values = from_json(row.model_dump_json())  # as text, NaN and infinity become null
    del values["sequence"]
    return _as_columns(values.values())


def _where(equal: Mapping[str, object]) -> str:
    return "WHERE " + " AND ".join(f"{column} IS :{column}" for column in equal) if equal else ""


def _as_columns(values: Iterable[Any]) -> list[Any]:
    return [to_json(value).decode() if type(value) in (list, dict) else value for value in values]


def _column_names(connection: sqlite3.Connection, table: str) -> list[str]:
    return [name for (name,) in connection.execute("SELECT name FROM pragma_table_info(?)", [table])]


@contextmanager
def scratch_connection() -> Iterator[sqlite3.Connection]:
    """Opens an empty database, which moves from memory to a temporary file as it grows."""
    try:
        with closing(sqlite3.connect(SCRATCH)) as connection:
            connection.execute(f"PRAGMA cache_size = -{BULK_CACHE_KIB}")
            yield connection
    except sqlite3.OperationalError as error:
        if is_damage(error):
            raise
        raise no_temporary_room(error) from error


def no_temporary_room(error: Exception) -> CoachError:
    cause = f"it cannot hold the results ({error})"
    return CoachError("The temporary folder", cause, "Make room, or set TMPDIR to another folder")


@contextmanager
def load_rows(version: int, tables: Iterable[tuple[str, Iterable[Mapping[str, Any]]]]) -> Iterator[Database]:
    """Puts rows that were written at a schema version into a scratch database, and migrates it."""
    with scratch_connection() as connection:
        schema.migrate(connection, version)
        with connection:
            for table, rows in tables:
                names = _column_names(connection, table)
                if not names:
                    raise ValueError(f"version {version} has no table {table}")
                insert = f"INSERT INTO {table} VALUES ({', '.join('?' * len(names))})"
                connection.executemany(insert, (_as_columns(map(row.get, names)) for row in rows))
        schema.migrate(connection)
        yield Database(connection)


def read_text_leniently(connection: sqlite3.Connection) -> None:
    """Replaces invalid text as it is read, so that one flipped bit does not hide every row after it."""
    connection.text_factory = methodcaller("decode", "utf-8", "replace")


def is_damage(error: BaseException) -> bool:
    """Whether an error means a damaged file, rather than a disk that is full, locked or failing."""
    code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
    damage = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT)
    return isinstance(error, sqlite3.DatabaseError | UnicodeDecodeError) and code in damage


@contextmanager
def read_records(folder: Path) -> Iterator[Database]:
    """Opens one consistent view, even while the coach is writing. A folder with no results reads as empty."""
    path = folder / FILE_NAME
    try:
        if not folder.is_dir():
            raise CoachError(folder, "there is no such folder", "Name the folder that `run --data` used")
        with closing(_snapshot(path)) as connection:
            yield Database(connection)
    except (sqlite3.Error, PermissionError, UnicodeDecodeError) as error:
        if is_damage(error):
            remedy = "Start `edge-coach run` on this folder: it keeps the file and salvages what it can"
            raise CoachError(path, f"the database is damaged ({error})", remedy) from error
        raise CoachError(path, f"it cannot be read ({error})", "Check its permissions and disk") from error


def _snapshot(path: Path) -> sqlite3.Connection:
    connection = open_read_only(path) if path.exists() else sqlite3.connect(SCRATCH)
    _refuse_newer(connection, path)
    if schema.version_of(connection) < schema.VERSION:
        with closing(connection) as older:
            connection = sqlite3.connect(SCRATCH)
            older.backup(connection)
        schema.migrate(connection)
    connection.execute("BEGIN")
    return connection


def open_read_only(path: Path) -> sqlite3.Connection:
    address = path.absolute().as_uri()
    connection = sqlite3.connect(f"{address}?mode=rw", uri=True)  # so that it may undo a cut-off write
    try:
        connection.execute("PRAGMA query_only = ON")
        schema.version_of(connection)
    except sqlite3.OperationalError:
        connection.close()
        log = Path(f"{path}-wal")
        if log.exists() and log.stat().st_size:
            raise
        # On a disk that takes no writes SQLite cannot make its index file; with no log it needs none.
        return sqlite3.connect(f"{address}?immutable=1", uri=True)
    return connection


def _refuse_newer(connection: sqlite3.Connection, path: Path) -> None:
    if schema.version_of(connection) > schema.VERSION:
        raise CoachError(path, "a newer Edge Coach wrote it", "Update this one, or use another folder")
