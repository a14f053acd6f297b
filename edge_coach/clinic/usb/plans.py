"""Takes a new plan only if it is authentic, this patient's, and of a higher revision."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from edge_coach.clinic.usb.enrolment import Enrolment
from edge_coach.clinic.usb.files import SAVE_AGAIN, ClinicFile, TamperedError
from edge_coach.clinic.usb.outcomes import FileOutcome, accepted, refused
from edge_coach.coaching.messages import News
from edge_coach.errors import CoachError
from edge_coach.plan.model import Plan
from edge_coach.plan.store import PlanStore
from edge_coach.plan.yaml_file import parse_yaml


def take_plan(data: Path, enrolment: Enrolment, files: Sequence[ClinicFile]) -> Iterator[FileOutcome]:
    """Puts the newest valid plan in force. A leftover file of the plan in force passes in silence."""
    plans = {}
    for file in files:
        try:
            plans[file.path] = checked_plan(
                file.unseal(enrolment.enrolment, enrolment.keys.plan), enrolment, file.path
            )
        except CoachError as error:
            yield refused(
                News.PLAN_KEPT,
                error,
                News.FILE_CHANGED if isinstance(error, TamperedError) else News.FILE_MISTAKE,
            )
    own = PlanStore(data).current()
    highest = max((plan.revision for plan in plans.values()), default=None)
    newest = {plan: path for path, plan in plans.items() if plan.revision == highest and plan != own}
    if not newest:
        return
    (plan, path), *rivals = newest.items()
    if plan.revision <= own.revision:
        cause = f"it is plan {plan.revision}, and this device has plan {own.revision}"
        remedy = "Open today's export, and change the plan there"
        yield refused(News.PLAN_KEPT, CoachError(path, cause, remedy), News.PLAN_NOT_NEWER)
    elif rivals:
        cause = f"{rivals[0][1].name} is also plan {plan.revision}, and they differ"
        yield refused(
            News.PLAN_KEPT,
            CoachError(path, cause, "Delete the one that you do not want"),
            News.TOO_MANY_FILES,
        )
    else:
        yield put_in_force(data, plan)


def put_in_force(data: Path, plan: Plan) -> FileOutcome:
    PlanStore(data).put(plan)
    text = f"Plan {plan.revision} is in force from the next visit"
    return accepted(News.PLAN_TAKEN, str(plan.revision), text, News.ITS_NUMBER)


def checked_plan(content: bytes, enrolment: Enrolment, path: Path) -> Plan:
    try:
        plan = parse_yaml(content, Plan, path.name)
    except CoachError as error:
        raise CoachError(path, f"in its plan, {error.cause}", error.remedy) from error
    if plan.patient != enrolment.patient:
        raise CoachError(path, f"its plan is not for {enrolment.patient}", SAVE_AGAIN)
    if plan.side is None:
        raise CoachError(path, "its plan names no arm", SAVE_AGAIN)
    return plan
