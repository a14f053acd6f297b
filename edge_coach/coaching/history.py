"""What a visit needs to know of earlier ones."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from edge_coach.assessment.workspace import ReachResult
from edge_coach.coaching.events import DoseChange, Site
from edge_coach.terms import Side

FAMILIAR_DAYS = 3  # after so many, the coach says less
MIN_TRYING_S = 45.0  # so long in a set makes a day of exercise, even with no movement seen


class HoldKind(StrEnum):
    """Why nobody may exercise."""

    REPEATED_PAIN = "repeated_pain"  # until the therapist's new plan
    WARNING_SIGNS = "warning_signs"  # this and the next last the day
    STRONG_PAIN = "strong_pain"


class Slot(NamedTuple):
    """One exercise in one round of a day."""

    extra_round: int  # 0 is the day's dose
    exercise_index: int


class Done(NamedTuple):
    repetitions: int = 0
    finished: bool = False

    def plus(self, more: "Done") -> "Done":
        return Done(self.repetitions + more.repetitions, self.finished or more.finished)


class DoseStep(NamedTuple):
    step: int = 0  # see `Prescription.dose`
    change: DoseChange | None = None


@dataclass(frozen=True)
class Resume:
    """An exercise session that a crash cut short, under the plan that is still in force."""

    exercise_index: int
    side: Side
    repetitions: int  # saved so far, over all its sets
    target_reach: float | None = None
    shorter: bool = False
    gentle: bool = False
    extra_round: int = 0


@dataclass(frozen=True)
class Totals:
    """What the patient did on the days before today."""

    days: int = 0
    movements: int = 0
    best_day: int = 0  # the most movements on one of them


@dataclass(frozen=True)
class History:
    weekday: int | None = None  # today, with Monday as 0; None while the clock is not trusted
    active_weekdays: frozenset[int] = frozenset()  # this week's days of exercise
    first_visit: bool = False  # there has been no day of exercise
    earlier: Totals = Totals()
    movements_today: int = 0
    done_today: Mapping[Slot, Done] = field(default_factory=dict)  # leaves out the session of `resume`
    maybe_done_today: bool = False  # the last dose was finished, and with no date that may have been today
    dose: DoseStep = field(default_factory=DoseStep)
    hold: HoldKind | None = None
    last_pain: Site | None = None  # at the last visit that asked
    gentle: bool = False  # there was pain today, or on the last day before
    recovering: bool = False  # from pain in the last few days, or from tiredness today
    days_done: Mapping[str, int] = field(default_factory=dict)  # earlier ones, by exercise
    last_targets: Mapping[str, float] = field(default_factory=dict)  # by exercise, on a day without pain
    # By exercise, each earlier day's share of judged repetitions with no compensation, oldest first.
    clean_shares: Mapping[str, Sequence[float]] = field(default_factory=dict)
    days_since_check_up: Mapping[str, int] = field(default_factory=dict)  # by name, since it was last done
    reach_tests: Sequence[ReachResult] = ()  # the complete ones, oldest first
    resume: Resume | None = None

    @property
    def regular(self) -> bool:
        return self.earlier.days >= FAMILIAR_DAYS
