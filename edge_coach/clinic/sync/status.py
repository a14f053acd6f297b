"""Where sync stands, for the command's user and for the therapist's page of device health."""

import logging
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from edge_coach.clinic.sync.outbox import Outbox, pause_left_s
from edge_coach.clinic.sync.sources import stored_results
from edge_coach.records.database import FILE_NAME, Database, read_records
from edge_coach.records.rows import HealthRow, Stamp, VisitRow

log = logging.getLogger(__name__)

MIN_FAILURES_TO_REPORT = 3  # in a row; fewer is an ordinary home network
LAST_NOTED = "SELECT detail FROM health WHERE kind = ? ORDER BY sequence DESC LIMIT 1"


@dataclass(frozen=True)
class Rejection:
    id: str
    table: str
    cause: str


@dataclass(frozen=True)
class Status:
    """How many results are acknowledged, waiting, open or rejected."""

    acknowledged: int
    waiting: int
    open: int  # its visit has not ended
    rejected: tuple[Rejection, ...]
    failures: int  # in a row
    failure: str | None  # the last one's cause
    pause_s: int  # before the next try


def read_status(folder: Path, outbox: Outbox, now: Stamp) -> Status:
    with read_records(folder) as database:
        results = stored_results(database)
    pending = [result for result in results if not outbox.delivery(result).acknowledged]
    rejected = tuple(
        Rejection(result.id, result.source.kind.table, cause)
        for result in pending
        if (cause := outbox.delivery(result).rejection)
    )
    still_open, pause = sum(not result.final for result in pending), outbox.pause
    return Status(
        acknowledged=len(results) - len(pending),
        waiting=len(pending) - still_open - len(rejected),
        open=still_open,
        rejected=rejected,
        failures=pause.failures,
        failure=pause.cause,
        pause_s=round(pause_left_s(pause, now.time.timestamp())),
    )


def note_health(folder: Path, status: Status, now: Stamp) -> None:
    """Stores a change in sync's state as a health row. Never during a visit: a later run catches up."""
    with read_records(folder) as database:
        changes = [] if database.latest(VisitRow, ended=False) else list(_changes(database, status, now))
    if changes:
        try:
            with closing(Database.for_writing(folder / FILE_NAME)) as database:
                database.put(changes)
        except sqlite3.Error as error:
            log.warning("The state of sync cannot be noted in the records for now: %s", error)


def _changes(database: Database, status: Status, now: Stamp) -> Iterator[HealthRow]:
    for kind, problem in _problems(status).items():
        (noted,) = database.connection.execute(LAST_NOTED, [kind]).fetchone() or [""]
        if problem != noted:
            yield now.new(HealthRow, kind=kind, cleared=not problem, detail=problem)


def _problems(status: Status) -> dict[str, str]:
    failing = rejected = ""
    if status.failures >= MIN_FAILURES_TO_REPORT:
        failing = f"Results are not reaching the clinic's server: {status.failure}."
    if status.rejected:
        rejected = (
            f"Results not taken by the clinic's server: {len(status.rejected)}. They are kept, and tried "
            f"again daily. The latest: {status.rejected[-1].cause}."
        )
    return {"sync_failing": failing, "sync_rejected": rejected}
