"""The one rule by which a target follows the patient, in sets and games alike."""

from math import exp

from edge_coach.assessment.results import Repetition

SUCCESS_SHARE = 0.8  # high but not perfect
STEP = 0.1  # of the target, shared between a win and a miss so that they balance at that success
LONG_RUN = 12  # wins; so many in a row mean that the target is far too near
MIN_REACH = 0.08


def won(repetition: Repetition) -> bool:
    """Whether the arm got to its target by itself, with no compensation seen."""
    return repetition.reached and not (repetition.compensations or repetition.helped)


class Challenge:
    """A weighted up-down staircase: a win moves the target a little further, and a miss more nearer.

    Targets are shares of the full movement. A first guess moves by whole steps until the first miss.
    """

    def __init__(self, reach: float, ceiling: float = 1.0, *, guessed: bool = False) -> None:
        self._ceiling = ceiling
        self._wins_running = LONG_RUN if guessed else 0
        self._misses_running = 0
        self._move_to(reach)

    def follow(self, success: bool) -> None:
        if success:
            step = STEP if self._wins_running >= LONG_RUN else STEP * (1 - SUCCESS_SHARE)
        else:
            step = -STEP * SUCCESS_SHARE * (2 if self._misses_running >= 2 else 1)
        self._wins_running = self._wins_running + 1 if success else 0
        self._misses_running = 0 if success else self._misses_running + 1
        self._move_to(self.reach * exp(step))

    def _move_to(self, reach: float) -> None:
        self.reach = min(max(reach, MIN_REACH), self._ceiling)
