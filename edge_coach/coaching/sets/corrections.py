"""Decides when a compensation is worth a word."""

from edge_coach.assessment.results import Assessment
from edge_coach.assessment.rules import Persistence
from edge_coach.terms import Pattern

TRUNK_WAIT_S = 0.3  # a turning or tilting trunk lifts the shoulder too, and is the better thing to mend
TRUNK = (Pattern.TRUNK_FORWARD, Pattern.TRUNK_ROTATION, Pattern.OTHER)


class Corrector:
    """Names at most one lasting fault in a repetition, on every `every`-th faulty one. None is never."""

    def __init__(self, every: int | None = 1) -> None:
        self._every = every
        self.evidence = Persistence()
        self._shrug_due_s: float | None = None
        self._faulty_repetitions = 0
        self._decided = False

    def update(self, assessment: Assessment) -> Pattern | None:
        """Gives the pattern to correct, on the one frame where that is decided."""
        self.evidence.update(assessment.time_s, assessment.labels)
        if not assessment.movement.under_way:
            self._decided = False
            self._shrug_due_s = None
            return None
        if self._decided or (pattern := self._choose(assessment)) is None:
            return None
        self._decided = True
        due = self._every is not None and self._faulty_repetitions % self._every == 0
        self._faulty_repetitions += 1
        return pattern if due else None

    def _choose(self, assessment: Assessment) -> Pattern | None:
        lasting = [*self.evidence.lasting, *assessment.movement.fetching_faults]
        if trunk := [pattern for pattern in TRUNK if pattern in lasting]:
            return trunk[0]
        if lasting and self._shrug_due_s is None:
            self._shrug_due_s = assessment.time_s + TRUNK_WAIT_S
        if self._shrug_due_s is None:
            return None
        waiting = any(map(self.evidence.lingers, TRUNK)) and assessment.time_s < self._shrug_due_s
        return None if waiting else Pattern.SHOULDER_ELEVATION
