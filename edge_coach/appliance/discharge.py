"""Discharges a patient: wipes the device, but only when the clinic has every result."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from edge_coach.app.data_folder import claim
from edge_coach.appliance.wipe import wipe
from edge_coach.clinic.sync import settings as sync
from edge_coach.clinic.sync.outbox import unacknowledged
from edge_coach.clinic.sync.sources import stored_results
from edge_coach.clinic.sync.upload import sync_lock
from edge_coach.clinic.usb.receipts import uncovered, uncovered_replays
from edge_coach.devices.mailbox import POSTED, runtime_folder
from edge_coach.errors import CoachError
from edge_coach.records.database import read_records
from edge_coach.records.rows import Row, VisitRow

WIPED = "wiped"  # in the runtime folder; it tells systemd to trim the card's free space


def only_here(data: Path) -> Iterator[Row]:
    """Yields the results that no receipt names and no server has acknowledged."""
    on_server = _on_server(data)
    return (
        row for row in uncovered(data) if on_server.isdisjoint((row.id, getattr(row, "session_id", None)))
    )


def _on_server(data: Path) -> set[str]:
    """Returns the ids of the rows that the server has.

    A session takes its repetitions and corrections with it, and a visit its plan.
    """
    if not (path := data / sync.FILE_NAME).exists():
        return set()
    with read_records(data) as database:
        stored = {result.row_id for result in stored_results(database)}
        owed = unacknowledged(data, sync.load_settings(path))
        sent = stored - {result.row_id for result in owed}
        return sent | {visit.plan_id for visit in database.each(VisitRow) if visit.id in sent}


def refuse_to_lose_results(data: Path) -> None:
    if count := sum(1 for _ in only_here(data)):
        cause = f"the clinic has not confirmed {count:,} of the results"
    elif count := uncovered_replays(data):  # they are never sent to a server
        cause = f"the server has the results, but {count:,} of their replays are only here"
    else:
        return
    remedy = "Export to a stick, open that on the clinic's page, and bring back its discharge receipt"
    raise CoachError("Nothing was erased", cause, remedy)


def discharge(data: Path) -> None:
    """Erases the patient, unless a result would be lost or another command is using the folder."""
    with _lock_out_others(data):
        refuse_to_lose_results(data)
        wipe(data)
    if (runtime := runtime_folder(data)) != data:
        for message in runtime.glob(f"*{POSTED}"):  # one may name the patient
            message.unlink()
        (runtime / WIPED).touch()


@contextmanager
def _lock_out_others(data: Path) -> Iterator[None]:
    with sync_lock(data), claim(data, must_write=True):
        yield
