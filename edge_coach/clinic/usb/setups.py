"""Enrols a free device, or gives an enrolled one new keys."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from edge_coach.clinic.usb.enrolment import Enrolment, is_enrolled, load_enrolment, save_enrolment
from edge_coach.clinic.usb.files import SAVE_AGAIN, ClinicFile, TamperedError, shred
from edge_coach.clinic.usb.outcomes import FileOutcome, accepted, refused
from edge_coach.clinic.usb.plans import checked_plan
from edge_coach.clinic.usb.restore import newest_export, restore_contents
from edge_coach.coaching.messages import News
from edge_coach.errors import CoachError
from edge_coach.plan.store import PlanStore
from edge_coach.records.database import read_records
from edge_coach.records.rows import PlanRow

DISCHARGE_FIRST = "Discharge that patient first, or use a free device"


def enrol(data: Path, files: Sequence[ClinicFile]) -> Iterator[FileOutcome]:
    """Enrols a free device. Keys are stored last and the file is removed after, so a power cut is safe."""
    file, enrolment = _single_enrolment(files)
    plan = checked_plan(json.dumps(file.read().get("plan")).encode(), enrolment, file.path)
    if not is_enrolled(data):
        _refuse_others_results(data, enrolment, file.path)
        if contents := newest_export(file.path.parent, enrolment):
            restore_contents(data, contents, enrolment)
            plan = max(contents.summary.plan, plan, key=lambda each: each.revision)
        PlanStore(data).put(plan)
        save_enrolment(data, enrolment)
        text = f"{enrolment.patient} is enrolled{', with the earlier results' if contents else ''}"
        yield accepted(News.ENROLLED, enrolment.patient, text, News.RESULTS_RESTORED if contents else None)
    elif (present := load_enrolment(data)) != enrolment:
        raise CoachError(file.path, f"this device already belongs to {present.patient}", DISCHARGE_FIRST)
    yield from _shred(files)


def replace_keys(data: Path, files: Sequence[ClinicFile]) -> Iterator[FileOutcome]:
    """Gives an enrolled device new keys. The plan says whose it is, so damaged keys can be replaced too."""
    file, enrolment = _single_enrolment(files)
    if not is_enrolled(data):
        raise CoachError(file.path, "this device has no patient whose keys to replace", "Use a set-up file")
    if (patient := PlanStore(data).current().patient) != enrolment.patient:
        raise CoachError(file.path, f"it is for {enrolment.patient}, not {patient}", SAVE_AGAIN)
    save_enrolment(data, enrolment)
    yield accepted(News.KEYS_REPLACED, patient, f"{patient} has new keys, and every result is kept")
    yield from _shred(files)


def _single_enrolment(files: Sequence[ClinicFile]) -> tuple[ClinicFile, Enrolment]:
    """The enrolment that the files agree on. Between two that differ, a guess could mix up two patients."""
    first, document = files[0], files[0].read()
    if other := next((each for each in files[1:] if each.read() != document), None):
        cause = f"{other.path.name} is here too, and they differ"
        raise CoachError(first.path, cause, "Leave only this patient's file")
    try:
        return first, Enrolment.model_validate_json(json.dumps(document))
    except ValidationError as error:
        raise TamperedError(first.path) from error


def _refuse_others_results(data: Path, enrolment: Enrolment, path: Path) -> None:
    with suppress(OSError):  # whatever reads or writes it next says why
        data.mkdir(mode=0o700, parents=True, exist_ok=True)
    with read_records(data) as database:
        patients = {row.content.get("patient") for row in database.rows(PlanRow)}
    if others := patients - {None, enrolment.patient}:
        raise CoachError(path, f"this device holds results of {others.pop()}", DISCHARGE_FIRST)


def _shred(files: Sequence[ClinicFile]) -> Iterator[FileOutcome]:
    for file in files:
        try:
            shred(file.path)
        except OSError as error:
            cause = f"it holds keys, and cannot be removed ({error.strerror})"
            yield refused(News.FILE_LEFT, CoachError(file.path, cause, "Delete it yourself"))
