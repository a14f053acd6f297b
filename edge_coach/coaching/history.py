"""What a visit needs to know of earlier ones."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from edge_coach.assessment.workspace import ReachResult
from edge_coach.terms import Side


@dataclass(frozen=True)
class Resume:
    """An exercise session that a crash cut short, under the plan that is still in force."""

    exercise_index: int
    side: Side
    repetitions: int  # saved so far, over all its sets
    target_reach: float | None = None
    shorter: bool = False
    gentle: bool = False


@dataclass(frozen=True)
class History:
    weekday: int | None = None  # today, with Monday as 0; None while the clock is not trusted
    active_weekdays: frozenset[int] = frozenset()  # this week's days with a repetition
    finished_today: frozenset[int] = frozenset()  # places in the plan's list of exercises
    # By exercise, each earlier day's share of judged repetitions with no compensation, oldest first.
    clean_shares: Mapping[str, Sequence[float]] = field(default_factory=dict)
    days_since_check_up: Mapping[str, int] = field(default_factory=dict)  # the last complete one, by name
    reach_tests: Sequence[ReachResult] = ()  # the complete ones, oldest first
    resume: Resume | None = None
