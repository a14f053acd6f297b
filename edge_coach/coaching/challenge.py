"""The one rule by which a target follows the patient, in sets and games alike."""

from math import exp

from edge_coach.assessment.results import Repetition

SUCCESS_SHARE = 0.8  # high but not perfect
STEP = 0.1  # of the target, shared between a win and a miss so that they balance at that success
LONG_RUN = 12  # wins; so many in a row mean that the target is far too near
RUN_OF_MISSES = 3
OVERSHOOT = 1.3  # a hand that wins this far past the target brings it halfway there
MIN_REACH = 0.08


def won(repetition: Repetition) -> bool:
    """Whether the arm got to its target by itself, with no compensation seen."""
    return repetition.reached and not (repetition.compensations or repetition.helped)


class Challenge:
    """A weighted up-down staircase: a win moves the target a little further, and a miss more nearer.

    Targets are shares of the full movement. A first guess moves by whole steps until the first miss.
    A `prescribed` target gives way only to a run of misses.
    """

    def __init__(
        self, reach: float, ceiling: float = 1.0, *, guessed: bool = False, prescribed: bool = False
    ) -> None:
        self._ceiling = ceiling
        self._prescribed = prescribed
        self._wins_running = LONG_RUN if guessed else 0
        self.misses_running = 0
        self.move_to(reach)

    def follow(self, success: bool, came: float | None = None) -> None:
        """Moves the target after a try, in which the hand `came` so far."""
        if success:
            step = STEP if self._wins_running >= LONG_RUN else STEP * (1 - SUCCESS_SHARE)
        elif self.misses_running + 1 >= RUN_OF_MISSES:
            step = -2 * STEP * SUCCESS_SHARE
        else:
            step = 0 if self._prescribed else -STEP * SUCCESS_SHARE
        self._wins_running = self._wins_running + 1 if success else 0
        self.misses_running = 0 if success else self.misses_running + 1
        reach = self.reach * exp(step)
        if came and success and came > OVERSHOOT * self.reach:
            reach = (self.reach + came) / 2
        elif came and not success:  # a lean that is a habit must not bring the target down to the lap
            reach = max(reach, min(self.reach, came / 2))
        self.move_to(reach)

    def move_to(self, reach: float) -> None:
        self.reach = min(max(reach, MIN_REACH), self._ceiling)
