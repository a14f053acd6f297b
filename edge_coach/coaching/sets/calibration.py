"""Fits one set to the patient: their rest posture first, then a target they can reach."""

from collections import deque
from dataclasses import replace

from edge_coach.assessment.assessor import Assessor
from edge_coach.assessment.rest import Rest
from edge_coach.assessment.results import Assessment, Repetition
from edge_coach.assessment.setup import Setup
from edge_coach.body import Pose

MAX_STILLNESS_WAIT_S = 10.0  # a tremor must not bar the exercise
COMPENSATED_REACH = 0.9  # part of such a reach was the trunk's
TRACE_S = 60.0


def comfortable_target(attempt: Repetition) -> float | None:
    """Places the target from a first try.

    Another movement, or a lift by the other hand, says nothing of what the arm can do, and places none.
    """
    if attempt.reach is None or attempt.helped:
        return None
    return attempt.reach * (COMPENSATED_REACH if attempt.compensations else 1.0)


class Calibration:
    """An assessor with its own rest posture, and the recent frames from which a trace is cut."""

    def __init__(self, setup: Setup, time_s: float) -> None:
        self.assessor = Assessor(setup)
        self._begun_s = time_s
        self._recent: deque[Assessment] = deque()
        self.rest: Rest | None = None

    def assess(self, time_s: float, pose: Pose | None) -> Assessment:
        assessment = self.assessor.assess(time_s, pose)
        if assessment.rest and (assessment.rest.steady or time_s - self._begun_s > MAX_STILLNESS_WAIT_S):
            self.rest = assessment.rest
        self._recent.append(replace(assessment, pose=_without_pixels(assessment.pose), rest=None))
        while self._recent[0].time_s < time_s - TRACE_S:
            self._recent.popleft()
        return assessment

    def trace(self, repetition: Repetition) -> tuple[Assessment, ...]:
        return tuple(each for each in self._recent if repetition.start_s <= each.time_s <= repetition.end_s)


def _without_pixels(pose: Pose | None) -> Pose | None:
    return replace(pose, patch=None) if pose else None
