"""Sends the results that are due to the server, a few at a time."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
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
from edge_coach.clinic.sync.server import Server, open_server
from edge_coach.clinic.sync.settings import SyncSettings
from edge_coach.clinic.sync.sources import Result
from edge_coach.clinic.sync.status import Status, note_health, read_status
from edge_coach.errors import CoachError
from edge_coach.records.database import Database, read_records
from edge_coach.records.rows import RepetitionRow, Stamp

# With the Patient and Device that is 8 entries, the most Medplum takes with conditional creates.
BATCH_RESULTS = 6
BATCH_REPETITIONS = 200  # about 1 MB, which a slow line sends well within a request's time


@dataclass(frozen=True)
class Uploader:
    folder: Path
    outbox: Outbox
    server: Server
    patient_system: str
    stamp: Callable[[], Stamp]
    retry: bool
    urgent_tried: set[Result] = field(default_factory=set)

    def deliver(self) -> Iterator[tuple[int, int]]:
        """Sends what is due until the server fails, and yields how many are done, of how many.

        Urgent results go first, even during a pause.
        """
        try:
            self._deliver_urgent()
        except UnavailableError as error:
            # That result may be the cause. It must neither hold up the rest nor keep renewing their pause.
            if not error.retry_after_s:
                yield from self._deliver_rest()
            if not self._paused:
                self._pause_after(error)
        else:
            yield from self._deliver_rest()

    @property
    def _now_s(self) -> float:
        return self.stamp().time.timestamp()

    @property
    def _paused(self) -> bool:
        return pause_left_s(self.outbox.pause, self._now_s) > 0 and not self.retry

    def _deliver_urgent(self) -> None:
        with read_records(self.folder) as database:
            pending = self.outbox.pending(database, only_urgent=True)
            if not (due := self._due(result for result in pending if result not in self.urgent_tried)):
                return
            context = read_context(database, self.stamp())
        for result in due:
            self.urgent_tried.add(result)
            self._deliver([result], context)

    def _deliver_rest(self) -> Iterator[tuple[int, int]]:
        if self._paused:
            return
        with read_records(self.folder) as database:
            pending = self.outbox.pending(database)
            if not (due := self._due(result for result in pending if not result.urgent)):
                return
            context = read_context(database, self.stamp())
            batches = self._batches(due, database)
        done = 0
        try:
            for batch in batches:
                self._deliver(batch, context)
                done += len(batch)
                yield done, len(due)
                self._deliver_urgent()  # one may have come meanwhile, and this sync keeps out any other
        except UnavailableError as error:
            self._pause_after(error)

    def _due(self, pending: Iterable[Result]) -> list[Result]:
        """Those to send now. One that failed before goes last, in case it is why."""
        now_s, delivery = self._now_s, self.outbox.delivery
        final = (result for result in pending if result.final)
        due = (result for result in final if self.retry or not awaits_retry(delivery(result), now_s))
        return sorted(due, key=lambda result: delivery(result).setbacks)

    def _batches(self, due: list[Result], database: Database) -> list[list[Result]]:
        """Groups results into requests. One that failed before, or has many repetitions, goes alone."""
        batches: list[list[Result]] = []
        room = 0  # for repetitions, in the last batch
        for result in due:
            repetitions = database.count(RepetitionRow, session_id=result.row_id)
            alone = self.outbox.delivery(result).setbacks
            if alone or not batches or len(batches[-1]) == BATCH_RESULTS or repetitions > room:
                batches.append([])
                room = BATCH_REPETITIONS
            batches[-1].append(result)
            room -= repetitions
        return batches

    def _deliver(self, batch: list[Result], context: Context) -> None:
        try:
            with read_records(self.folder) as database:  # closed again before the network is waited for
                described = {result: self._resources(result, database, context) for result in batch}
            for arrived in self.server.send(described):
                self.outbox.mark(arrived, Delivery(acknowledged=True))
                if self.outbox.pause.failures:
                    self.outbox.pause = Pause()
        except RejectedError as error:
            if len(batch) == 1:
                self._count_failure(batch[0], rejection=self.server.loggable(error), rejected_s=self._now_s)
                return
            for result in self._unacknowledged(batch):
                self._deliver([result], context)
        except UnavailableError:
            for result in self._unacknowledged(batch):
                self._count_failure(result)
            raise

    def _unacknowledged(self, batch: list[Result]) -> list[Result]:
        return [result for result in batch if not self.outbox.delivery(result).acknowledged]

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

    def _pause_after(self, error: UnavailableError) -> None:
        cause = self.server.loggable(error)
        self.outbox.pause = longer_pause(self.outbox.pause, self._now_s, cause, error.retry_after_s)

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
    with open_server(settings) as server, sync_lock(folder), open_outbox(folder, settings) as outbox:
        for done, total in Uploader(folder, outbox, server, settings.patient_system, stamp, retry).deliver():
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
