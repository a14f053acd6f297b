"""Whose results a data folder holds, so that no plan or enrolment gives them to another patient."""

from contextlib import suppress
from pathlib import Path

from edge_coach.clinic.usb.enrolment import is_enrolled, load_enrolment
from edge_coach.errors import CoachError
from edge_coach.plan.store import PLAN_FILE, PlanStore
from edge_coach.records.database import FILE_NAME, RESULT_KINDS, read_records
from edge_coach.records.rows import PlanRow


def patient_of(data: Path) -> str | None:
    """The enrolled patient. If the keys are damaged, the plan says who that is."""
    if not is_enrolled(data):
        return None
    with suppress(CoachError):
        return load_enrolment(data).patient
    return PlanStore(data).current().patient


def refuse_others_results(data: Path, patient: str | None, subject: Path, remedy: str) -> None:
    """Raises unless every result in a folder is known to be that patient's."""
    for owner in _owners(data):
        if owner != patient:
            raise _not_theirs(subject, data, patient, owner, remedy)


def refuse_others_plan(data: Path, patient: str | None, path: Path) -> None:
    """Raises if a plan is for someone else than the enrolled patient, or the one whose results came last."""
    try:
        owners = [patient_of(data)] if is_enrolled(data) else _owners(data)
    except CoachError:  # the coach salvages damaged records, and until then only the plan can tell
        owners = [PlanStore(data).current().patient]
    if owners and owners[-1] != patient:
        remedy = "Give each patient a folder of their own with --data, or correct the plan's `patient`"
        raise _not_theirs(path, data, patient, owners[-1], remedy)


def _owners(data: Path) -> list[str | None]:
    """The patients that results were stored under, oldest first. If none, the plan may name one."""
    if not (data / FILE_NAME).exists():
        return []
    with read_records(data) as database:
        if not any(database.latest(kind) for kind in RESULT_KINDS):
            return []
        named = [code for row in database.each(PlanRow) if (code := row.content.get("patient"))]
    return named or [PlanStore(data).current().patient]


def _not_theirs(subject: Path, data: Path, patient: str | None, owner: str | None, remedy: str) -> CoachError:
    cause = f"{data} holds results of {owner}, not {patient or 'an unnamed patient'}"
    if owner is None:
        cause = f"{data} holds results with no patient's code, which would become those of {patient}"
        remedy = f"Use another folder or, if they are theirs, first write that code into its {PLAN_FILE}"
    return CoachError(subject, cause, remedy)
