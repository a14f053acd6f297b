"""The plan: what to practise, how it is judged, and how the coach looks and sounds."""

from enum import StrEnum
from math import ceil
from typing import Annotated, Any, NamedTuple, Self

from pydantic import BeforeValidator, Field, model_validator

from edge_coach.assessment.posture import Thresholds
from edge_coach.assessment.setup import ADULT_SHOULDER_WIDTH_CM, Setup
from edge_coach.exercises import load_exercise
from edge_coach.plan.check_ups import BalancePlan, CheckUpPlan, FacePlan, ReachTestPlan
from edge_coach.plan.fields import (
    NAMES,
    PERCENT,
    WEEK,
    Days,
    ExerciseName,
    Language,
    PatientCode,
    Phone,
    one_line,
)
from edge_coach.plan.yaml_file import NUMBER, WORD, Section, as_word
from edge_coach.speech.phrases import MAX_COUNT, Pace
from edge_coach.terms import Side, View

MIN_TARGET_PERCENT = 15
DOSE_GROWTH = 1.1  # at each step

Degrees = Annotated[float, Field(ge=2, le=60), NUMBER]
Centimetres = Annotated[float, Field(ge=0.5, le=15), NUMBER]
Sets = Annotated[int, Field(ge=1, le=10)]
Repetitions = Annotated[int, Field(ge=1, le=MAX_COUNT)]
TargetPercent = Annotated[int, Field(ge=MIN_TARGET_PERCENT, le=120), PERCENT]


class Dose(NamedTuple):
    sets: int
    repetitions: int  # in each set

    @property
    def total(self) -> int:
        return self.sets * self.repetitions


class Schedule(StrEnum):
    FADING = "fading"
    ALWAYS = "always"
    NEVER = "never"


class VisualSide(StrEnum):
    """The side of the screen that the patient sees best."""

    LEFT = "left"
    CENTRE = "centre"
    RIGHT = "right"


class Limits(Section):
    """The thresholds that the therapist has changed."""

    forward_deg: Degrees | None = None
    rotation_deg: Degrees | None = None
    elevation_cm: Centimetres | None = None
    tilt_deg: Degrees | None = None
    backward_deg: Degrees | None = None
    hike_cm: Centimetres | None = None


class Prescription(Section):
    """One exercise of the plan."""

    name: ExerciseName
    sets: Sets = 2
    repetitions: Repetitions = 10
    max_sets: Sets | None = None  # the dose grows only towards these two ceilings
    max_repetitions: Repetitions | None = None
    rest_s: Annotated[int, Field(ge=5, le=600)] = 30
    view: Annotated[View, WORD] | None = None  # the exercise's own
    target_percent: TargetPercent | None = None  # left out, the target follows the patient
    max_target_percent: TargetPercent = 100  # as far as it may follow
    thresholds: Limits = Field(default_factory=Limits)

    @model_validator(mode="before")
    @classmethod
    def _name_alone(cls, typed: Any) -> Any:
        return {"name": typed} if isinstance(typed, str) else typed

    @model_validator(mode="after")
    def _ceilings_above_the_start(self) -> Self:
        for name, start, most in zip(Dose._fields, self.dose(0), self.ceiling, strict=True):
            if most < start:
                raise ValueError(f"Make max_{name} {start} or more, or leave it out")
        return self

    @model_validator(mode="after")
    def _can_be_seen(self) -> Self:
        if self.view and self.view not in load_exercise(self.name).views:
            raise ValueError(f"Leave out the view, since {self.name} cannot be seen from there")
        return self

    @property
    def target_reach(self) -> float | None:
        return self.target_percent / 100 if self.target_percent else None

    @property
    def ceiling(self) -> Dose:
        return Dose(self.max_sets or self.sets, self.max_repetitions or self.repetitions)

    def dose(self, step: int) -> Dose:
        """Gives a day's dose after so many steps of growth. Sets lengthen before another is added."""
        if step == 0:
            return Dose(self.sets, self.repetitions)
        total = min(round(self.dose(0).total * DOSE_GROWTH**step), self.ceiling.total)
        sets = max(self.sets, ceil(total / self.ceiling.repetitions))
        return Dose(sets, ceil(total / sets))


class Feedback(Section):
    schedule: Annotated[Schedule, WORD] = Schedule.FADING
    success_percent: Annotated[int, Field(ge=1, le=100), PERCENT] = 80  # clean repetitions, on a good day
    days_per_step: Annotated[int, Field(ge=1, le=30)] = 3
    rarest: Annotated[int, Field(ge=1, le=10)] = 3  # one faulty repetition in this many


class Phones(Section):
    emergency: Phone | None = None
    therapist: Phone | None = None


def _either_spelling(typed: Any) -> Any:
    return VisualSide.CENTRE if as_word(typed) == "center" else as_word(typed)


class Plan(Section):
    version: Annotated[int, Field(ge=1, le=1)] = 1  # of this format
    patient: PatientCode | None = None
    revision: Annotated[int, Field(ge=0, le=1_000_000)] = 0
    side: Annotated[Side, WORD] | None = None  # the coach asks
    days: Annotated[Days, Field(min_length=1)] = WEEK
    exercises: Annotated[tuple[Prescription, ...], Field(min_length=1, max_length=6), NAMES]
    extra_rounds: Annotated[int, Field(ge=0, le=5)] = 0  # in a day; each is one more set of every exercise
    goal: Annotated[str, *one_line(80)] | None = None  # the patient's own
    message: Annotated[str, *one_line(160)] | None = None  # from the therapist
    visitors: bool = False  # others may try the coach
    thresholds: Limits = Field(default_factory=Limits)
    feedback: Feedback = Field(default_factory=Feedback)
    phones: Phones = Field(default_factory=Phones)
    shoulder_width_cm: Annotated[float, Field(ge=20, le=60), NUMBER] = ADULT_SHOULDER_WIDTH_CM
    visual_side: Annotated[VisualSide, BeforeValidator(_either_spelling)] = VisualSide.CENTRE
    neglected_side: Annotated[Side, WORD] | None = None  # the games put more targets there
    volume_percent: Annotated[int, Field(ge=0, le=100), PERCENT] = 80
    pace: Annotated[Pace, WORD] = Pace.NORMAL
    language: Language = "en"
    reach_test: ReachTestPlan = Field(default_factory=lambda: ReachTestPlan(enabled=False))
    balance: BalancePlan = Field(default_factory=lambda: BalancePlan(enabled=False))
    face: FacePlan = Field(default_factory=lambda: FacePlan(enabled=False))

    @property
    def check_ups(self) -> dict[str, CheckUpPlan]:
        """Those that are enabled, by name."""
        return {name: each for name, each in self if isinstance(each, CheckUpPlan) and each.enabled}

    def prescription_of(self, exercise: str) -> Prescription:
        """Gives the first that names the exercise, or else one with no settings of its own."""
        return next((each for each in self.exercises if each.name == exercise), Prescription(name=exercise))

    def setup(self, prescription: Prescription, side: Side) -> Setup:
        """Gives an exercise's set-up. Its own thresholds win over the plan's, and those over the defaults."""
        exercise = load_exercise(prescription.name)
        general, own = (each.thresholds.model_dump(exclude_none=True) for each in (self, prescription))
        return Setup(
            exercise,
            side,
            prescription.view or exercise.view,
            Thresholds.changed(**general | own),
            shoulder_width_cm=self.shoulder_width_cm,
        )


def default_plan() -> Plan:
    """Gives three exercises that all face the camera, so the chair stays where it is."""
    others = (Prescription(name=name, sets=1) for name in ("forward_reach", "side_raise"))
    return Plan(exercises=(Prescription(name="cup"), *others))
