"""What is stored: one class for each table, one field for each column. None is what is not known."""

from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any, ClassVar, TypeVar
from uuid import uuid4

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError
from pydantic_core import from_json

from edge_coach.coaching.events import Answer, DoseChange, Reason, Site, Topic
from edge_coach.plan.check_ups import Condition
from edge_coach.plan.model import Plan
from edge_coach.terms import Classifier, Pattern, PoseModel, RestChange, Side, View

JSON = BeforeValidator(lambda stored: from_json(stored) if isinstance(stored, str) else stored)


class Row(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)
    table: ClassVar[str]

    id: str  # a UUID, unique across devices
    sequence: int = 0  # the true order, across all tables; given when it is first stored
    time: datetime  # local, with its offset
    clock_trusted: bool  # if not, `time` may be wrong by years
    boot_id: str
    uptime_s: float  # monotonic, within that boot


RowType = TypeVar("RowType", bound=Row)


@dataclass(frozen=True)
class Stamp:
    """The present moment, as every row stores it."""

    time: datetime
    clock_trusted: bool
    boot_id: str
    uptime_s: float

    def new(self, kind: type[RowType], /, **fields: Any) -> RowType:
        return kind(id=str(uuid4()), **vars(self), **fields)


class PlanRow(Row):
    """A plan as it was used. One is stored when a visit begins under a plan that differs from the last."""

    table = "plans"

    content: Annotated[dict[str, Any], JSON]  # a `Plan`, with every default filled in

    def holds(self, plan: Plan) -> bool:
        """Whether it is that plan, once any setting added since it was stored has its default."""
        try:
            return Plan.model_validate(self.content) == plan
        except ValidationError:
            return False


class Span(Row):
    """Something that lasts, and is stored again as it goes on."""

    duration_s: float = 0  # up to the last thing stored of it
    ended: bool = False
    stop_reason: Reason | None = None  # why it ended early


class VisitRow(Span):
    table = "visits"

    plan_id: str
    side: Side


class AnswerRow(Row):
    table = "answers"

    visit_id: str
    topic: Topic
    answer: Answer
    site: Site | None = None  # of pain
    taken_back: bool | None = None  # the patient said that it was a slip


class SessionRow(Span):
    """One exercise with all its sets."""

    table = "sessions"

    visit_id: str
    plan_id: str
    exercise_index: int  # its place in the plan
    exercise: str
    side: Side
    view: View
    sets: int  # as asked that day: a shorter visit asks less than the plan
    repetitions_per_set: int
    shorter: bool
    gentle: bool  # the patient had some pain
    correct_every: int | None  # one faulty repetition in this many is corrected
    thresholds: Annotated[dict[str, float], JSON]
    classifier: Classifier
    shoulder_width_cm: float
    target_reach: float | None = None
    model: PoseModel | None  # None if it ended before the model had loaded
    backend: str | None
    software_version: str
    resumptions: int = 0  # after crashes
    dose_step: int | None = None  # see `Prescription.dose`
    dose_change: DoseChange | None = None
    extra_round: int | None = None  # 0 is the day's dose
    practice_s: float | None = None  # inside its sets, whether or not the arm moved


class RepetitionRow(Row):
    """The fields of `Repetition`, with its times counted from the start of its session."""

    table = "repetitions"

    session_id: str
    set_number: int
    number: int
    target_reach: float | None  # None for the try that finds the comfortable reach
    start_s: float
    end_s: float
    reached: bool
    compensations: Annotated[tuple[Pattern, ...], JSON]
    judged_share: float | None
    reach: float | None
    range_deg: float | None
    smoothness: float | None
    peaks: Annotated[dict[str, float | None], JSON]
    score: float | None
    model: PoseModel | None  # a session that loses its Coral carries on with another
    backend: str | None
    different_movement: bool | None = None
    helped: bool | None = None
    elbow_deg: float | None = None
    rest_change: RestChange | None = None


class CorrectionRow(Row):
    table = "corrections"

    session_id: str
    time_s: float  # from the start of its session
    pattern: Pattern


class TraceRow(Row):
    table = "traces"

    repetition_id: str
    packed: str  # see `traces.unpack`


class CheckUpRow(Row):
    """One attempt at a check-up, stamped as it ends. Whatever it did not get as far as is None."""

    check_up: ClassVar[str]  # its name in the plan
    headline: ClassVar[tuple[str, ...]]  # the columns that `history` lists

    visit_id: str
    duration_s: float
    stop_reason: Reason | None  # None if it is complete
    software_version: str


class BalanceRow(CheckUpRow):
    table = "balance_checks"
    check_up = "balance"
    headline = ("condition", "recorded_s", "area_cm2", "velocity_cm_s", "rms_cm")

    condition: Condition  # of the middle phase
    sway_shown: bool
    recorded_s: float | None = None
    weight_kg: float | None = None
    path: str | None = None  # see `balance.stored`
    area_cm2: float | None = None  # this and the rest are known only of a complete recording
    velocity_cm_s: float | None = None
    rms_cm: float | None = None
    periods: Annotated[list[dict[str, float]] | None, JSON] = None  # those three, in each prescribed phase
    style: Annotated[dict[str, Any] | None, JSON] = None  # change points and phases, as estimated


class FaceRow(CheckUpRow):
    table = "face_checks"
    check_up = "face"
    headline = (
        "measured",
        *("upper_symmetry", "upper_uncertainty", "upper_weak_side"),
        *("lower_symmetry", "lower_uncertainty", "lower_weak_side"),
    )

    takes: Annotated[dict[str, dict[str, Any]], JSON] = {}  # a `face.measurement.Measurement` by exercise
    measured: int = 0  # how many of them
    upper_symmetry: float | None = None
    upper_weak_side: Side | None = None  # also None if the face is even, or borderline
    lower_symmetry: float | None = None
    lower_weak_side: Side | None = None
    upper_uncertainty: float | None = None  # of the symmetry, either way
    upper_borderline: bool | None = None  # no side is named, but a weak one cannot be ruled out
    lower_uncertainty: float | None = None
    lower_borderline: bool | None = None


class ReachTestRow(CheckUpRow):
    table = "reach_tests"
    check_up = "reach_test"
    headline = ("side", "reach")

    side: Side
    # Of each one measured: `name`, `bearing_deg`, the hand's travel in `arms` (arm lengths) and `share`.
    directions: Annotated[list[dict[str, Any]], JSON] = []
    reach: float | None = None  # over all directions; like `share`, 1 is a healthy arm's


class HealthRow(Row):
    table = "health"

    kind: str  # a `Notice`, or started, stopped, crashed or log
    cleared: bool = False  # the notice has passed
    detail: str = ""


KINDS: tuple[type[Row], ...] = (
    PlanRow,
    VisitRow,
    AnswerRow,
    SessionRow,
    RepetitionRow,
    CorrectionRow,
    TraceRow,
    BalanceRow,
    FaceRow,
    ReachTestRow,
    HealthRow,
)
CHECK_UPS = {kind.check_up: kind for kind in KINDS if issubclass(kind, CheckUpRow)}
