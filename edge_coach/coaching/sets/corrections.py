"""Decides when a compensation is worth a word."""

from edge_coach.assessment.results import Assessment
from edge_coach.assessment.rules import Persistence
from edge_coach.terms import Pattern

TRUNK_WAIT_S = 0.3  # a turning or tilting trunk lifts the shoulder too, and is the better thing to mend
TRUNK = (Pattern.TRUNK_FORWARD, Pattern.TRUNK_ROTATION, Pattern.OTHER)
IN_A_ROW = 3  # after so many, the same correction comes only one time in so many
IN_OTHER_WORDS = {pattern: f"{pattern}_again" for pattern in Pattern}
CORRECTIONS = {words: pattern for pattern in Pattern for words in (pattern, IN_OTHER_WORDS[pattern])}


class Corrector:
    """Names at most one lasting fault in a repetition, on every `every`-th faulty one. None is never."""

    def __init__(self, every: int | None = 1) -> None:
        self._every = every
        self.evidence = Persistence()
        self._shrug_due_s: float | None = None
        self._faulty_repetitions = 0
        self._decided = False
        self._repeated: Pattern | None = None  # with no clean repetition between
        self._repeats = 0

    def words_for(self, pattern: Pattern) -> str:
        """Gives the phrase for the correction just decided. A repeated one is put another way."""
        return IN_OTHER_WORDS[pattern] if self._repeats % 2 else pattern

    def update(self, assessment: Assessment) -> Pattern | None:
        """Gives the pattern to correct, on the one frame where that is decided."""
        self.evidence.update(assessment.time_s, assessment.labels)
        if (finished := assessment.movement.finished) and not finished.compensations:
            self._repeated = None
        if not assessment.movement.under_way:
            self._decided = False
            self._shrug_due_s = None
            return None
        if self._decided or (pattern := self._choose(assessment)) is None:
            return None
        self._decided = True
        due = self._every is not None and self._faulty_repetitions % self._every == 0
        self._faulty_repetitions += 1
        if not due:
            return None
        self._repeats = self._repeats + 1 if pattern is self._repeated else 0
        self._repeated = pattern
        return pattern if self._repeats < IN_A_ROW or (self._repeats + 1) % IN_A_ROW == 0 else None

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
