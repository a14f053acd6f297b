"""Enrols a free device, or gives an enrolled one new keys."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from edge_coach.clinic.usb.enrolment import Enrolment, is_enrolled, load_enrolment, save_enrolment
from edge_coach.clinic.usb.files import SAVE_AGAIN, ClinicFile, TamperedError, shred
from edge_coach.clinic.usb.outcomes import FileOutcome, accepted, refused
from edge_coach.clinic.usb.owner import patient_of, refuse_others_results
from edge_coach.clinic.usb.plans import checked_plan, put_in_force
from edge_coach.clinic.usb.restore import Restored, restore_from_folder
from edge_coach.coaching.messages import News
from edge_coach.errors import CoachError
from edge_coach.plan.model import Plan
from edge_coach.plan.store import PlanStore

DISCHARGE_FIRST = "Discharge that patient first, or use a free device"


def enrol(data: Path, files: Sequence[ClinicFile]) -> Iterator[FileOutcome]:
    """Enrols a free device, or corrects its first plan, and restores the exports beside the file.

    Keys are stored after the plan and the file is removed last, so a power cut is safe.
    """
    file, enrolment = _single_enrolment(files)
    plan = _plan_in(file, enrolment)
    if was_free := not is_enrolled(data):
        refuse_others_results(data, enrolment.patient, file.path, DISCHARGE_FIRST)
        with suppress(OSError):  # whatever writes it next says why
            data.mkdir(mode=0o700, parents=True, exist_ok=True)
        PlanStore(data).put(plan)
    elif (present := load_enrolment(data)).keys != enrolment.keys:
        raise CoachError(file.path, f"this device already belongs to {present.patient}", DISCHARGE_FIRST)
    elif is_correction(data, file):
        yield put_in_force(data, plan)
    save_enrolment(data, enrolment)
    restored = restore_from_folder(data, file.path.parent, enrolment)
    yield from _enrolled(enrolment, restored) if was_free else restored.outcomes(enrolment.patient)
    if enrolment.earlier_keys and not restored.found:
        remedy = "Put the patient's exports on a stick, and plug that in"
        yield refused(News.RESULTS_MISSING, CoachError(file.path, "no export was found with it", remedy))
    yield from _shred(files)


def is_correction(data: Path, file: ClinicFile) -> bool:
    """Whether the clinic has saved this device's set-up file again, with a change to the plan in force."""
    with suppress(CoachError):
        present, (_, enrolment) = load_enrolment(data), _single_enrolment([file])
        if enrolment.keys != present.keys or enrolment.earlier_keys:  # another's, or a replacement's
            return False
        plan, own = _plan_in(file, enrolment), PlanStore(data).current()
        is_later = enrolment.set_up_at and present.set_up_at and enrolment.set_up_at > present.set_up_at
        return bool(is_later) and plan.revision == own.revision and plan != own
    return False


def _plan_in(file: ClinicFile, enrolment: Enrolment) -> Plan:
    return checked_plan(json.dumps(file.read().get("plan")).encode(), enrolment, file.path)


def _enrolled(enrolment: Enrolment, restored: Restored) -> list[FileOutcome]:
    text = f"{enrolment.patient} is enrolled{', with the earlier results' if restored.added else ''}"
    detail = News.RESULTS_RESTORED if restored.added else None
    return [accepted(News.ENROLLED, enrolment.patient, text, detail), *restored.refusals]


def replace_keys(data: Path, files: Sequence[ClinicFile]) -> Iterator[FileOutcome]:
    """Gives an enrolled device new keys. The plan says whose it is, so damaged keys can be replaced too."""
    file, enrolment = _single_enrolment(files)
    if not is_enrolled(data):
        raise CoachError(file.path, "this device has no patient whose keys to replace", "Use a set-up file")
    if (patient := PlanStore(data).current().patient) != enrolment.patient:
        raise CoachError(file.path, f"it is for {enrolment.patient}, not {patient}", SAVE_AGAIN)
    with suppress(CoachError):
        present = load_enrolment(data)
        earlier = tuple(dict.fromkeys((*present.earlier_enrolments, present.enrolment)))
        enrolment = enrolment.model_copy(update={"before_new_keys": earlier})
    save_enrolment(data, enrolment)
    yield accepted(News.KEYS_REPLACED, patient, f"{patient} has new keys, and every result is kept")
    yield from _shred(files)


def refuse_keys_on_stick(data: Path, files: Sequence[ClinicFile]) -> Iterator[FileOutcome]:
    """Says where this patient's new keys belong. Other patients' are passed over."""
    for file in files:
        with suppress(CoachError):
            if file.read().get("patient") == patient_of(data):
                cause = "new keys are never taken from a stick"
                remedy = "Copy the file onto the device's card, and delete it here"
                yield refused(News.SETUP_REFUSED, CoachError(file.path, cause, remedy))


def _single_enrolment(files: Sequence[ClinicFile]) -> tuple[ClinicFile, Enrolment]:
    """The enrolment that the files agree on. Between two that differ, a guess could mix up two patients."""
    first, document = files[0], files[0].read()
    any_time = {"set_up_at": None}  # one form may have been saved twice
    if other := next((each for each in files[1:] if each.read() | any_time != document | any_time), None):
        cause = f"{other.path.name} is here too, and they differ"
        raise CoachError(first.path, cause, "Leave only this patient's file")
    try:
        return first, Enrolment.model_validate_json(json.dumps(document))
    except ValidationError as error:
        raise TamperedError(first.path) from error


def _shred(files: Sequence[ClinicFile]) -> Iterator[FileOutcome]:
    for file in files:
        try:
            shred(file.path)
        except OSError as error:
            cause = f"it holds keys, and cannot be removed ({error.strerror})"
            yield refused(News.FILE_LEFT, CoachError(file.path, cause, "Delete it yourself"))
