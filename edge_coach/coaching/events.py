"""What a visit asks to have stored, in the order it happened.

An exercise session is one exercise with all its sets. An event belongs to the latest session begun.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from edge_coach.assessment.results import Assessment, Repetition
from edge_coach.assessment.setup import Setup
from edge_coach.plan.model import Plan
from edge_coach.terms import Pattern, Side


class Reason(StrEnum):
    """Why something ended early."""

    PAIN = "pain"
    TIRED = "tired"
    WARNING_SIGNS = "warning_signs"
    UNWELL = "unwell"
    SKIPPED = "skipped"
    STOPPED = "stopped"
    LEFT = "left"
    CAMERA_FAULT = "camera_fault"
    INTERRUPTED = "interrupted"  # the program closed, or its video ended
    TOO_HARD = "too_hard"  # no movement was seen, even for a nearer target
    NO_HELPER = "no_helper"
    STEPPED_OFF = "stepped_off"
    BOARD_LOST = "board_lost"
    POOR_VIEW = "poor_view"  # of the face


class Topic(StrEnum):
    FEELING = "feeling"
    PAIN_BEFORE = "pain_before"
    TIREDNESS_BEFORE = "tiredness_before"
    PAIN_DURING = "pain_during"
    PAIN_AFTER = "pain_after"
    TIREDNESS_AFTER = "tiredness_after"


PAIN_TOPICS = (Topic.PAIN_BEFORE, Topic.PAIN_DURING, Topic.PAIN_AFTER)


class Answer(StrEnum):
    FINE = "fine"
    DIFFERENT = "different"
    WARNING_SIGNS = "warning_signs"  # new weakness, droop or speech trouble
    PAIN = "pain"  # until the patient says how much
    MILD_PAIN = "mild_pain"
    STRONG_PAIN = "strong_pain"
    TIRED = "tired"


class Site(StrEnum):
    """Where it hurts."""

    SHOULDER = "shoulder"
    ARM = "arm"
    HAND = "hand"
    ELSEWHERE = "elsewhere"


class DoseChange(StrEnum):
    """Why a day's dose is what it is, in a plan that lets it grow."""

    GROWN = "grown"
    PAIN = "pain"
    TIRED = "tired"
    COMPENSATING = "compensating"
    UNFINISHED = "unfinished"
    ABSENCE = "absence"
    CEILING = "ceiling"


@dataclass(frozen=True)
class VisitBegun:
    plan: Plan
    side: Side
    resumed: bool = False  # after a crash, or to take an answer back


@dataclass(frozen=True)
class Answered:
    topic: Topic
    answer: Answer


@dataclass(frozen=True)
class PainRated:
    """Replaces the last answer on a topic, which was only that it hurts."""

    topic: Topic
    answer: Answer


@dataclass(frozen=True)
class PainLocated:
    """Adds to the last answer on a topic."""

    topic: Topic
    site: Site


@dataclass(frozen=True)
class TakenBack:
    """The last answer that stands on a topic was a slip."""

    topic: Topic


@dataclass(frozen=True)
class SessionBegun:
    exercise_index: int
    setup: Setup
    sets: int  # as asked today: fewer than the plan's in a shorter visit
    repetitions: int  # in each set, likewise
    correct_every: int | None
    shorter: bool
    gentle: bool  # the patient has some pain, so the coach asks less and does not urge
    resumed: bool = False  # it carries on the session of `History.resume`
    dose_step: int = 0
    dose_change: DoseChange | None = None
    extra_round: int = 0


@dataclass(frozen=True)
class TargetPlaced:
    reach: float  # 1 is the exercise's full movement


@dataclass(frozen=True, eq=False)
class RepetitionMade:
    """A repetition to store. Hand it back to the visit once it is saved: only then is it counted aloud."""

    set_number: int  # from 1
    number: int  # from 1, within its set
    repetition: Repetition
    trace: tuple[Assessment, ...]  # its frames, with keypoints but no pixels
    target_reach: float | None  # None for the try that finds the comfortable reach


@dataclass(frozen=True)
class CorrectionSpoken:
    time_s: float
    pattern: Pattern


@dataclass(frozen=True)
class Practised:
    duration_s: float  # of a set, or of its part before a pause


@dataclass(frozen=True)
class Paused:
    """The patient has stopped the activity, or has chosen to carry on."""

    stopped: bool


@dataclass(frozen=True)
class SessionEnded:
    reason: Reason | None  # None when every set was done


@dataclass(frozen=True)
class CheckUpEnded:
    name: str
    reason: Reason | None  # None when it is complete
    duration_s: float
    findings: Mapping[str, Any]


@dataclass(frozen=True)
class StopExplained:
    """The patient's own reason, which replaces the one that the last session or check-up ended with."""

    reason: Reason


@dataclass(frozen=True)
class VisitEnded:
    reason: Reason | None


Event = (
    VisitBegun
    | Answered
    | PainRated
    | PainLocated
    | TakenBack
    | SessionBegun
    | TargetPlaced
    | RepetitionMade
    | CorrectionSpoken
    | Practised
    | Paused
    | SessionEnded
    | CheckUpEnded
    | StopExplained
    | VisitEnded
)
