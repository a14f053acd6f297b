"""Puts an export onto a replacement device."""

import sqlite3
from contextlib import closing
from pathlib import Path

from edge_coach.clinic.contents import RESULT_KINDS, Contents
from edge_coach.clinic.usb.enrolment import Enrolment, is_enrolled, load_enrolment, save_enrolment
from edge_coach.clinic.usb.export_file import EXPORT_NAME, ExportFile, read_export_file
from edge_coach.clinic.usb.files import plain_files, start_of
from edge_coach.errors import CoachError
from edge_coach.plan.store import PlanStore
from edge_coach.records.database import FILE_NAME, Database, read_records
from edge_coach.records.rows import KINDS, Row, Span

USE_ANOTHER = "Use a free device, or an empty folder"


def restore(data: Path, export_file: ExportFile, passphrase: str) -> Contents:
    """Gives a device the results, the plan and the keys of the one that it replaces."""
    keys, head = export_file.keys_from(passphrase), export_file.head
    contents = export_file.contents(keys)
    enrolment = Enrolment.model_validate(
        head.model_dump() | {"patient": contents.summary.patient, "keys": keys}
    )
    restore_contents(data, contents, enrolment)
    save_enrolment(data, enrolment)
    return contents


def newest_export(folder: Path, enrolment: Enrolment) -> Contents | None:
    own = [
        read_export_file(path)
        for path in plain_files(folder, ".")
        if EXPORT_NAME.match(path.name) and enrolment.enrolment in start_of(path)
    ]
    newest = max(own, key=lambda each: each.summary(enrolment.keys).rank, default=None)
    return newest.contents(enrolment.keys) if newest else None


def restore_contents(data: Path, contents: Contents, enrolment: Enrolment) -> None:
    """Stores an export's rows and plan. What the device already has stays, so it is safe to repeat."""
    own, enrolled = _stored(data), is_enrolled(data)
    if enrolled and (present := load_enrolment(data)).enrolment != enrolment.enrolment:
        raise CoachError(data, f"it belongs to another enrolment, of {present.patient}", USE_ANOTHER)
    results = {row.id for row in own.values() if type(row) in RESULT_KINDS}
    if not enrolled and results and results - {row.id for row in contents.rows()}:
        raise CoachError(data, "it holds results that are not in this export", USE_ANOTHER)
    try:
        data.mkdir(mode=0o700, parents=True, exist_ok=True)
        with closing(Database.for_writing(data / FILE_NAME)) as database:
            database.put_first(
                (_later(row, own.get(row.id)) for row in contents.rows()), contents.summary.sequence
            )
    except (OSError, sqlite3.Error) as error:
        raise CoachError(data, f"it cannot be written ({error})", "Check its permissions and disk") from error
    store = PlanStore(data)
    if not enrolled or store.current().revision <= contents.summary.plan.revision:
        store.put(contents.summary.plan)


def _stored(data: Path) -> dict[str, Row]:
    if not data.is_dir():
        return {}
    with read_records(data) as database:
        return {row.id: row for kind in KINDS for row in database.rows(kind)}


def _later(exported: Row, own: Row | None) -> Row:
    """The later of two states of a row. Only a visit or a session changes."""
    if isinstance(exported, Span) and isinstance(own, Span):
        later = max(own, exported, key=lambda span: (span.ended, span.duration_s))
        return later.model_copy(update={"sequence": exported.sequence})
    return exported
