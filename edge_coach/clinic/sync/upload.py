"""Sends the results that are due to the server, a few at a time."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from edge_coach.clinic.sync import resources
from edge_coach.clinic.sync.context import Context, read_context
from edge_coach.clinic.sync.outbox import (
    Delivery,
    Outbox,
    Pause,
    awaits_retry,
    longer_pause,
    open_outbox,
    pause_left_s,
)
from edge_coach.clinic.sync.replies import RejectedError, UnavailableError
from edge_coach.clinic.sync.server import Server
from edge_coach.clinic.sync.settings import SyncSettings
from edge_coach.clinic.sync.sources import Result
from edge_coach.clinic.sync.status import Status, note_health, read_status
from edge_coach.errors import CoachError
from edge_coach.records.database import Database, read_records
from edge_coach.records.rows import Stamp

# With the Patient and Device that is 8 entries, the most Medplum takes with conditional creates.
BATCH_RESULTS = 6


@dataclass(frozen=True)
class Uploader:
    folder: Path
    outbox: Outbox
    server: Server
    patient_system: str
    stamp: Callable[[], Stamp]

    def deliver(self, *, retry: bool) -> Iterator[tuple[int, int]]:
        """Sends what is due until the server fails, and yields how many are done, of how many."""
        if pause_left_s(self.outbox.pause, self._now_s) and not retry:
            return
        with read_records(self.folder) as database:
            due = [result for result in self.outbox.pending(database) if self._is_due(result, retry)]
            if not due:
                return
            context = read_context(database, self.stamp())
        done = 0
        for batch in self._batches(due):
            try:
                self._deliver(batch, context)
            except UnavailableError as error:
                self._pause_after(batch, error)
                return
            if self.outbox.pause.failures:
                self.outbox.pause = Pause()
            done += len(batch)
            yield done, len(due)

    @property
    def _now_s(self) -> float:
        return self.stamp().time.timestamp()

    def _is_due(self, result: Result, retry: bool) -> bool:
        return result.final and (retry or not awaits_retry(self.outbox.delivery(result), self._now_s))

    def _batches(self, due: list[Result]) -> Iterator[list[Result]]:
        """Groups results into requests. One that failed before goes last and singly, in case it is why."""
        fresh = [result for result in due if not self.outbox.delivery(result).setbacks]
        suspect = [result for result in due if self.outbox.delivery(result).setbacks]
        suspect.sort(key=lambda result: self.outbox.delivery(result).setbacks)
        yield from (fresh[start : start + BATCH_RESULTS] for start in range(0, len(fresh), BATCH_RESULTS))
        yield from ([result] for result in suspect)

    def _deliver(self, batch: list[Result], context: Context) -> None:
        try:
            with read_records(self.folder) as database:  # closed again before the network is waited for
                bundle = resources.transaction(self._resources(result, database, context) for result in batch)
            self.server.send(bundle)
        except RejectedError as error:
            if len(batch) == 1:
                self._count_failure(batch[0], rejection=self.server.loggable(error), rejected_s=self._now_s)
                return
            for result in batch:
                self._deliver([result], context)
        else:
            self.outbox.mark(batch, Delivery(acknowledged=True))

    def _resources(self, result: Result, database: Database, context: Context) -> resources.ResultResources:
        row = database.latest(result.source.kind, id=result.row_id)
        if row is None:
            raise RejectedError("its record on the device is garbled")
        code = context.patient(row)
        if code is None:
            raise RejectedError("no plan gives a patient code. Add `patient:` to the plan")
        patient, device = (
            resources.patient(self.patient_system, code),
            resources.device(self.outbox.device_id),
        )
        reading = result.source.describe(row, database)
        return resources.result_resources(
            row.model_copy(update={"id": result.id}), reading, context, patient, device
        )

    def _pause_after(self, batch: list[Result], error: UnavailableError) -> None:
        cause = self.server.loggable(error)
        self.outbox.pause = longer_pause(self.outbox.pause, self._now_s, cause, error.retry_after_s)
        for result in batch:
            self._count_failure(result)

    def _count_failure(self, result: Result, **changes: Any) -> None:
        delivery = self.outbox.delivery(result)
        self.outbox.mark([result], replace(delivery, setbacks=delivery.setbacks + 1, **changes))


LOCK_FILE = "sync.lock"


def synchronise(
    folder: Path,
    settings: SyncSettings,
    stamp: Callable[[], Stamp],
    *,
    retry: bool = False,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Status:
    """Sends what is due. `retry` waits neither for a pause to end nor for a rejected result's next day."""
    with closing(Server(settings)) as server, sync_lock(folder), open_outbox(folder, settings) as outbox:
        for done, total in Uploader(folder, outbox, server, settings.patient_system, stamp).deliver(
            retry=retry
        ):
            progress(done, total)
        status = read_status(folder, outbox, stamp())
        note_health(folder, status, stamp())
        return status


@contextmanager
def sync_lock(folder: Path) -> Iterator[None]:
    """Keeps out any other sync: on some servers, two conditional creates at the same moment both create."""
    if not folder.is_dir():
        raise CoachError(folder, "there is no such folder", "Name the folder of results with --data")
    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(folder / LOCK_FILE, timeout=0))
        except Timeout as error:
            raise CoachError(folder, "another sync is sending from it", "Let that one finish") from error
        except OSError as error:
            raise CoachError(folder, f"cannot be written ({error.strerror})", "Check its owner") from error
        yield
