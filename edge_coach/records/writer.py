"""Writes rows on a thread of its own, and hands back a receipt once they are on the disk."""

import logging
import shutil
import sqlite3
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from math import inf
from pathlib import Path
from typing import Generic, TypeVar

from edge_coach.coaching.signals import Notice
from edge_coach.errors import CoachError
from edge_coach.records.background_check import BackgroundCheck
from edge_coach.records.database import FILE_NAME, TRIMMED_KINDS, Database, is_damage
from edge_coach.records.rows import Row, TraceRow
from edge_coach.records.salvage import DUE_FILE, salvage

log = logging.getLogger(__name__)

RESERVE_BYTES = 50_000_000  # kept for results: with less free, no traces are stored
RETRY_S = 2.0
HUNG_S = 10.0  # for one write; a busy card may take a few seconds
MAX_BACKLOG_BATCHES = 1_000  # past it, only results join the queue
MAX_CHECKED_FIRST_BYTES = 10_000_000  # a larger file would delay the first screen, so it is checked behind it
WAITING_STEP_S = 0.5

Receipt = TypeVar("Receipt")
Result = TypeVar("Result")
OnSaved = Callable[[Sequence[Row]], None]


class Writer(Generic[Receipt]):
    """Writes rows in order. What the disk refuses waits in memory until the disk allows.

    `on_saved` is called on the writing thread, with rows that are on the disk.
    """

    def __init__(self, folder: Path, on_saved: OnSaved | None = None) -> None:
        self._on_saved = on_saved
        self.refusal: CoachError | None = None  # of a database that this version must not touch
        self._failure: Notice | None = None
        self._hung = False
        self._writing_since_s = inf
        self.salvaged = False
        self._path = folder / FILE_NAME
        self._salvage_due = folder / DUE_FILE
        self._check = BackgroundCheck(self._path, self._salvage_due)
        self._is_checked = True
        self._database: Database | None = None
        self._backlog: deque[tuple[Sequence[Row], Sequence[Receipt]]] = deque()
        self._receipts: deque[Receipt] = deque()
        self._retry_s = -inf
        self._thread = ThreadPoolExecutor(1, "records")
        self._job: Future[None] = self._thread.submit(self._drain)

    @property
    def fault(self) -> Notice | None:
        return self._failure or (Notice.DISK_READ_ONLY if self._hung else None)

    @property
    def unsaved(self) -> int:
        """How many receipts are still owed."""
        return sum(len(receipts) for _, receipts in list(self._backlog))

    @property
    def waiting_results(self) -> list[Row]:
        """The last state of each result, such as a visit or an answer, that still waits for the disk."""
        waiting = (row for rows, _ in list(self._backlog) for row in rows if type(row) not in TRIMMED_KINDS)
        return list({row.id: row for row in waiting}.values())

    @property
    def holds_results(self) -> bool:
        return bool(self.waiting_results)

    def put(self, rows: Sequence[Row], receipts: Sequence[Receipt] = ()) -> None:
        if len(self._backlog) >= MAX_BACKLOG_BATCHES:
            rows = [row for row in rows if type(row) not in TRIMMED_KINDS]
        if rows:
            self._backlog.append((rows, receipts))
            self._start_draining()

    def receipts(self, time_s: float) -> list[Receipt]:
        """Returns the receipts not given before, and tries again a disk that failed."""
        self._writing_since_s = inf if self._job.done() else min(self._writing_since_s, time_s)
        self._hung = time_s - self._writing_since_s > HUNG_S
        if self._failure and not self._hung and time_s >= self._retry_s:
            self._retry_s = time_s + RETRY_S
            self._start_draining()
        return [self._receipts.popleft() for _ in range(len(self._receipts))]

    def settle(self) -> None:
        """Waits until all that was put has been written or refused."""
        self._job.result()

    def read(
        self, reading: Callable[[Database], Result], while_salvaging: Callable[[], None] | None = None
    ) -> Result | None:
        """Runs a read after the pending writes, and any salvage that is due. None if it cannot be read.

        Salvaging a year of results takes minutes, so `while_salvaging` is called again and again meanwhile.
        """
        read = self._thread.submit(self._checked_read, reading)
        while wait([read], WAITING_STEP_S).not_done:
            if while_salvaging and self._is_salvage_due():
                while_salvaging()
        self.settle()
        return read.result()

    def close(self) -> None:
        with self._thread:
            self._thread.submit(self._drain)
            self._thread.submit(self._disconnect)

    def _checked_read(self, reading: Callable[[Database], Result]) -> Result | None:
        if self._is_salvage_due():
            self._disconnect()
        result = self._attempt(reading)
        if not self._is_checked:
            self._check.start()
        return result

    def _is_salvage_due(self) -> bool:
        with suppress(OSError):
            return self._salvage_due.exists()
        return False

    def _start_draining(self) -> None:
        if self._job.done():
            self._job.result()  # a bug on that thread must not pass unseen
        self._job = self._thread.submit(self._drain)

    def _drain(self) -> None:
        self._attempt(self._write_backlog)

    def _write_backlog(self, database: Database) -> None:
        while self._backlog:
            rows, receipts = self._backlog[0]
            has_room = shutil.disk_usage(self._path.parent).free > RESERVE_BYTES
            database.put(row for row in rows if has_room or not isinstance(row, TraceRow))
            self._backlog.popleft()
            self._receipts.extend(receipts)
            if self._on_saved:
                self._on_saved(rows)
            self._writing_since_s = inf
        self._failure = None
        self.refusal = None

    def _attempt(self, work: Callable[[Database], Result], *, salvage_first: bool = False) -> Result | None:
        try:
            if salvage_first:
                self._salvage()
            return work(self._connect())
        except (sqlite3.Error, OSError, UnicodeDecodeError, CoachError) as error:
            self._disconnect()
            self.refusal = error if isinstance(error, CoachError) else None
            if is_damage(error) and not (salvage_first or self.salvaged):
                return self._attempt(work, salvage_first=True)
            is_new = self._failure is None
            self._failure = self._diagnose(error)
            if is_new:
                log.warning("Results cannot be saved in %s for now: %s", self._path.parent, error)
            return None

    def _salvage(self) -> None:
        self._check.wait()  # its connection must not outlive the file
        try:
            aside = salvage(self._path)
        except CoachError as error:
            raise OSError(error.cause) from error
        self.salvaged = True
        log.warning("The database was damaged. It is kept in %s, and what could be read is in use", aside)

    def _diagnose(self, error: BaseException) -> Notice:
        said_full = getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL
        try:
            full = said_full or shutil.disk_usage(self._path.parent).free < RESERVE_BYTES
        except OSError:
            full = False
        return Notice.DISK_FULL if full else Notice.DISK_READ_ONLY

    def _connect(self) -> Database:
        if self._database is None:
            self._database = Database.for_writing(self._path)
            is_small = self._path.stat().st_size <= MAX_CHECKED_FIRST_BYTES
            self._is_checked = is_small or self._is_salvage_due()
            if self._is_checked:
                self._database.check()
                with suppress(OSError):
                    self._salvage_due.unlink()
        return self._database

    def _disconnect(self) -> None:
        if self._database is not None:
            self._database.close()
        self._database = None
