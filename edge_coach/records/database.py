"""Reads and writes the rows of the results database."""

import json
import logging
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any, Self

from pydantic import ValidationError

from edge_coach.errors import CoachError
from edge_coach.records import schema
from edge_coach.records.rows import KINDS, HealthRow, Row, RowType, TraceRow

log = logging.getLogger(__name__)

FILE_NAME = "records.sqlite"
MAX_ROWS_KEPT: dict[type[Row], int] = {TraceRow: 5_000, HealthRow: 5_000}  # nothing else is ever deleted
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
            kinds = set()
            for row in rows:
                last = max(last, self._put(row, max(last + 1, row.sequence)))
                kinds.add(type(row))
            for kind in kinds & MAX_ROWS_KEPT.keys():
                self._trim(kind)

    def put_first(self, rows: Iterable[Row], last_sequence: int) -> None:
        """Stores restored rows, within a `transaction`. They keep their sequences, and others follow them."""
        last = max(self._last_sequence(), last_sequence)
        for kind in KINDS:
            self.connection.execute(f"UPDATE {kind.table} SET sequence = sequence + ?", [last])
        for row in rows:
            self.connection.execute(f"DELETE FROM {row.table} WHERE id = ?", [row.id])
            self._put(row, row.sequence)
        for kind in MAX_ROWS_KEPT:
            self._trim(kind)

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
        for values in found:
            try:
                yield kind.model_validate(dict(values))
            except ValidationError:
                log.warning("Row %s of the %s is garbled, and is left out", values["sequence"], kind.table)

    def _put(self, row: Row, sequence: int) -> int:
        values = json.loads(row.model_dump_json(exclude={"sequence"}))
        names = ", ".join(values)
        marks = ", ".join("?" * len(values))
        columns = list(map(_as_column, values.values()))
        update = f"UPDATE {row.table} SET ({names}) = ({marks}) WHERE id = ?"
        if self.connection.execute(update, [*columns, row.id]).rowcount:
            return 0
        insert = f"INSERT INTO {row.table} ({names}, sequence) VALUES ({marks}, ?)"
        self.connection.execute(insert, [*columns, sequence])
        return sequence

    def _trim(self, kind: type[Row]) -> None:
        oldest = f"SELECT sequence FROM {kind.table} ORDER BY sequence LIMIT ?"
        excess = max(self.count(kind) - MAX_ROWS_KEPT[kind], 0)
        self.connection.execute(f"DELETE FROM {kind.table} WHERE sequence IN ({oldest})", [excess])


def _where(equal: Mapping[str, object]) -> str:
    return "WHERE " + " AND ".join(f"{column} IS :{column}" for column in equal) if equal else ""


def _as_column(value: Any) -> Any:
    return json.dumps(value) if isinstance(value, list | dict) else value


def _column_names(connection: sqlite3.Connection, table: str) -> list[str]:
    return [name for (name,) in connection.execute("SELECT name FROM pragma_table_info(?)", [table])]


@contextmanager
def load_rows(version: int, tables: Iterable[tuple[str, Iterable[Mapping[str, Any]]]]) -> Iterator[Database]:
    """Puts rows that were written at a schema version into a database in memory, and migrates it."""
    with closing(sqlite3.connect(":memory:")) as connection:
        schema.migrate(connection, version)
        with connection:
            for table, rows in tables:
                names = _column_names(connection, table)
                if not names:
                    raise ValueError(f"version {version} has no table {table}")
                insert = f"INSERT INTO {table} VALUES ({', '.join('?' * len(names))})"
                connection.executemany(
                    insert, ([_as_column(row.get(name)) for name in names] for row in rows)
                )
        schema.migrate(connection)
        yield Database(connection)


def read_text_leniently(connection: sqlite3.Connection) -> None:
    """Replaces invalid text as it is read, so that one flipped bit does not hide every row after it."""
    connection.text_factory = lambda stored: stored.decode(errors="replace")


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
    connection = _open_read_only(path) if path.exists() else sqlite3.connect(":memory:")
    _refuse_newer(connection, path)
    if schema.version_of(connection) < schema.VERSION:
        with closing(connection) as older:
            connection = sqlite3.connect(":memory:")
            older.backup(connection)
        schema.migrate(connection)
    connection.execute("BEGIN")
    return connection


def _open_read_only(path: Path) -> sqlite3.Connection:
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
