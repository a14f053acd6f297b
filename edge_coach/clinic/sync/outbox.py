"""Keeps what the server has answered so far, and when to try it again.

What is due is the records less this, so nothing is ever queued. Losing the file costs only traffic: results
are sent again, and the server keeps one of each.
"""

import logging
import random
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import astuple, dataclass
from functools import cached_property
from pathlib import Path
from uuid import uuid4

from edge_coach.clinic.sync.settings import SyncSettings
from edge_coach.clinic.sync.sources import Result, stored_results
from edge_coach.errors import CoachError
from edge_coach.records.database import Database, is_damage, read_records

log = logging.getLogger(__name__)

FILE_NAME = "outbox-1.sqlite"  # another format takes another number, and starts empty
TABLES = """
    CREATE TABLE IF NOT EXISTS device (one INTEGER PRIMARY KEY, id TEXT NOT NULL);
    CREATE TABLE IF NOT EXISTS deliveries (server TEXT, id TEXT, acknowledged INTEGER, setbacks INTEGER,
        rejection TEXT, rejected_s REAL, PRIMARY KEY (server, id)) WITHOUT ROWID;
    CREATE TABLE IF NOT EXISTS pauses (server TEXT PRIMARY KEY, failures INTEGER, since_s REAL, length_s REAL,
        cause TEXT);"""


@dataclass(frozen=True)
class Delivery:
    """How far one result has come. Times are Unix seconds."""

    acknowledged: bool = False
    setbacks: int = 0  # requests that held it and failed
    rejection: str | None = None
    rejected_s: float = 0


@dataclass(frozen=True)
class Pause:
    """A wait after failures, in which the server is not tried."""

    failures: int = 0  # in a row
    since_s: float = 0
    length_s: float = 0
    cause: str | None = None


class Outbox:
    """One server's answers: what another server acknowledged counts for nothing."""

    def __init__(self, connection: sqlite3.Connection, server: str) -> None:
        self._connection = connection
        self._server = server
        query = "SELECT id, acknowledged, setbacks, rejection, rejected_s FROM deliveries WHERE server = ?"
        self._deliveries = {key: Delivery(*rest) for key, *rest in connection.execute(query, [server])}

    @cached_property
    def device_id(self) -> str:
        with self._connection:
            self._connection.execute("INSERT OR IGNORE INTO device VALUES (1, ?)", [str(uuid4())])
        return str(self._connection.execute("SELECT id FROM device").fetchone()[0])

    @property
    def pause(self) -> Pause:
        query = "SELECT failures, since_s, length_s, cause FROM pauses WHERE server = ?"
        return Pause(*self._connection.execute(query, [self._server]).fetchone() or ())

    @pause.setter
    def pause(self, pause: Pause) -> None:
        with self._connection:
            values = [self._server, *astuple(pause)]
            self._connection.execute("REPLACE INTO pauses VALUES (?, ?, ?, ?, ?)", values)

    def delivery(self, result: Result) -> Delivery:
        return self._deliveries.get(result.id, Delivery())

    def mark(self, results: Iterable[Result], delivery: Delivery) -> None:
        with self._connection:
            for result in results:
                values = [self._server, result.id, *astuple(delivery)]
                self._connection.execute("REPLACE INTO deliveries VALUES (?, ?, ?, ?, ?, ?)", values)
                self._deliveries[result.id] = delivery

    def pending(self, database: Database, *, only_urgent: bool = False) -> list[Result]:
        results = stored_results(database, only_urgent=only_urgent)
        return [result for result in results if not self.delivery(result).acknowledged]


def unacknowledged(folder: Path, settings: SyncSettings) -> list[Result]:
    """Every result that a wipe would lose: waiting, rejected or still open. Needs no network."""
    with read_records(folder) as database:
        if not (folder / FILE_NAME).exists():
            return stored_results(database)
        with open_outbox(folder, settings) as outbox:
            return outbox.pending(database)


@contextmanager
def open_outbox(folder: Path, settings: SyncSettings) -> Iterator[Outbox]:
    path = folder / FILE_NAME
    try:
        _drop_if_damaged(path)
        with closing(sqlite3.connect(path)) as connection:
            connection.executescript(TABLES)
            yield Outbox(connection, settings.base)
    except (sqlite3.Error, OSError) as error:
        raise CoachError(path, f"it cannot be used ({error})", "Check its permissions and disk") from error


def _drop_if_damaged(path: Path) -> None:
    try:
        with closing(Database(sqlite3.connect(path))) as database:
            database.check()
    except sqlite3.DatabaseError as error:
        if not is_damage(error):
            raise
        log.warning("%s was damaged, so every result is offered to the server again", path)
        path.unlink()


FIRST_PAUSE_S = 60
MAX_PAUSE_S = 3_600
MAX_RETRY_AFTER_S = 86_400  # one bad Retry-After must not end sync for good
REJECTED_RETRY_S = 86_400  # nobody is there to type --retry once the clinic has mended its server


def longer_pause(pause: Pause, now_s: float, cause: str, asked_s: float) -> Pause:
    """The next pause: twice as long, with jitter so that a clinic's devices do not all return at once."""
    ceiling_s = min(FIRST_PAUSE_S * 2**pause.failures, MAX_PAUSE_S)
    length_s = max(ceiling_s * random.uniform(0.5, 1), min(asked_s, MAX_RETRY_AFTER_S))
    return Pause(pause.failures + 1, now_s, length_s, cause)


def pause_left_s(pause: Pause, now_s: float) -> float:
    return _left_s(pause.since_s, pause.length_s, now_s)


def awaits_retry(delivery: Delivery, now_s: float) -> bool:
    return delivery.rejection is not None and _left_s(delivery.rejected_s, REJECTED_RETRY_S, now_s) > 0


def _left_s(since_s: float, length_s: float, now_s: float) -> float:
    """What is left of a wait. A clock that was set back ends it, or it could last years."""
    return max(since_s + length_s - now_s, 0) if now_s >= since_s else 0
