"""Puts a patient's exported results onto a device, beside those that it has."""

import sqlite3
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from pydantic_core import from_json

from edge_coach.clinic.contents import Contents, read_contents
from edge_coach.clinic.merge import merge, progress_of
from edge_coach.clinic.usb.enrolment import Enrolment, is_enrolled, load_enrolment, save_enrolment
from edge_coach.clinic.usb.keys import is_enrolment_of
from edge_coach.clinic.usb.outcomes import FileOutcome, accepted, refused
from edge_coach.clinic.usb.owner import refuse_others_results
from edge_coach.clinic.usb.patient_exports import PatientExports, own_exports
from edge_coach.coaching.messages import News
from edge_coach.errors import CoachError
from edge_coach.plan.store import PlanStore
from edge_coach.records.database import FILE_NAME, RESULT_KINDS, Database, read_records
from edge_coach.records.rows import PlanRow

USE_ANOTHER = "Use a free device, or an empty folder"


@dataclass(frozen=True)
class Restored:
    found: bool  # any export of the patient's
    added: bool  # any result that the device lacked
    refusals: list[FileOutcome]

    def outcomes(self, patient: str) -> list[FileOutcome]:
        news = accepted(News.RESULTS_RESTORED, patient, f"Earlier results of {patient} are restored")
        return [news, *self.refusals] if self.added else self.refusals


def restore(data: Path, exports: PatientExports, passphrase: str, *, same_person: bool = False) -> Contents:
    """Gives a device the results. A free one also gets the plan and the keys of the one that it replaces."""
    contents, in_use = exports.open(), exports.in_use
    patient, head = contents.summary.patient, in_use.file.head
    if is_enrolled(data):
        enrolment = load_enrolment(data)
        if not is_enrolment_of(patient, passphrase, enrolment.salt, enrolment.enrolment):
            raise CoachError(data, f"it belongs to another enrolment, of {enrolment.patient}", USE_ANOTHER)
        if not (same_person or _is_linked(data, enrolment, exports)):
            cause = f"its {patient} was enrolled separately from the exports', and may be another person"
            raise CoachError(data, cause, f"{USE_ANOTHER}, or add --same-person to join them")
        _store(data, [contents])
        _follow_newer_plan(data, exports, enrolment)
        return contents
    refuse_others_results(data, patient, data, USE_ANOTHER)
    earlier = {each.file.head.enrolment: each.keys for each in exports.exports}
    own = {"patient": patient, "keys": in_use.keys, "earlier_keys": earlier, "set_up_at": datetime.now(UTC)}
    with suppress(OSError):  # whatever writes it next says why
        data.mkdir(mode=0o700, parents=True, exist_ok=True)
    PlanStore(data).put(contents.summary.plan)
    _store(data, [contents])
    save_enrolment(data, Enrolment.model_validate(head.model_dump() | own))
    return contents


def restore_from_folder(data: Path, folder: Path, enrolment: Enrolment) -> Restored:
    """Gives an enrolled device whatever it lacks of its patient's exports there. It is safe to repeat."""
    exports, added = own_exports(folder, enrolment), False
    if exports.exports:
        with read_records(data) as database:
            histories = [each for each in exports.open_histories(database.up_to) if _adds_to(database, each)]
        if added := bool(histories):
            _store(data, histories)
            _follow_newer_plan(data, exports, enrolment)
    refusals = [refused(News.RESULTS_MISSING, error) for error in exports.refusals]
    return Restored(bool(exports.exports or refusals), added, refusals)


def _is_linked(data: Path, enrolment: Enrolment, exports: PatientExports) -> bool:
    with read_records(data) as database:
        own = {
            enrolment.enrolment,
            *enrolment.earlier_enrolments,
            *(row.id for row in database.each(PlanRow)),
        }
    return any(each.links & own for each in exports.exports)


def _adds_to(database: Database, contents: Contents) -> bool:
    """Whether an export has a result that the database lacks, or a later state of one."""
    return any(
        (own := database.latest(kind, id=row["id"])) is None or progress_of(vars(own)) < progress_of(row)
        for kind in RESULT_KINDS
        for row in map(from_json, reversed(contents.tables[kind].texts))
    )


def _store(data: Path, histories: list[Contents]) -> None:
    """Merges histories into the records in one transaction, so that a running coach loses nothing."""
    summary = histories[-1].summary
    try:
        with closing(Database.for_writing(data / FILE_NAME)) as database, database.transaction():
            own = read_contents(database, summary.patient, summary.plan, summary.time, clock_trusted=False)
            merged = merge([*histories, own] if own.summary.sequence else histories, summary)
            database.put_first(merged.rows(), merged.summary.sequence)
    except (OSError, sqlite3.Error) as error:
        raise CoachError(data, f"it cannot be written ({error})", "Check its permissions and disk") from error


def _follow_newer_plan(data: Path, exports: PatientExports, enrolment: Enrolment) -> None:
    """Takes over a later plan from the device that this one replaces. Other enrolments count theirs apart."""
    store = PlanStore(data)
    own = (each for each in exports.exports if each.file.head.enrolment == enrolment.enrolment)
    plans = [present := store.current(), *(each.digest.summary.plan for each in own)]
    if (newest := max(plans, key=lambda plan: plan.revision)) is not present:
        store.put(newest)
