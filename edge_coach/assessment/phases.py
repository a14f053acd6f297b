"""Treats the reach for an object, its lift and the return from it as one repetition."""

from collections import deque
from math import inf
from typing import NamedTuple

from edge_coach.assessment.results import Repetition
from edge_coach.assessment.rules import PERSISTENCE_S
from edge_coach.terms import Pattern

SMALL_SHARE = 0.35  # of the way to the target; a larger movement is a try of its own
PHASE_SHARE = 0.6  # of the lift beside it
MAX_GAP_S = 2.0  # between a phase and its lift
GRASP_S = 1.2  # from the end of a fault to the start of the lift that it belongs to


class _Sized(NamedTuple):
    repetition: Repetition
    size: float


class FetchingFaults:
    """Keeps a fault that comes just before a lift. A reach towards the camera is too short to be seen."""

    def __init__(self) -> None:
        self.patterns: tuple[Pattern, ...] = ()
        self.start_s = inf
        self._last_s = -inf
        self._upright = False  # since the last lift, whose own faults must not pass to the next

    def update(self, time_s: float, lasting: list[Pattern]) -> None:
        """Takes a frame in which no lift is under way."""
        self._upright |= not lasting
        if lasting and self._upright:
            self.patterns = tuple(lasting)
            self.start_s = max(min(self.start_s, time_s - PERSISTENCE_S), time_s - MAX_GAP_S)
            self._last_s = time_s
        elif time_s - self._last_s > GRASP_S:
            self.patterns = ()
            self.start_s = inf


class PhaseFilter:
    """Drops a small excursion that comes just before or after a much larger one.

    A small one is held back until no lift can follow. Sizes are shares of the way to the target.
    """

    def __init__(self) -> None:
        self._waiting: deque[_Sized] = deque()
        self._last_size = 0.0
        self._last_end_s = -inf

    def add(self, repetition: Repetition, size: float) -> None:
        """Takes a finished excursion."""
        close = repetition.start_s - self._last_end_s <= MAX_GAP_S
        if close and _is_phase(size, self._last_size):
            return
        self._last_size = size
        self._last_end_s = repetition.end_s
        self._waiting.append(_Sized(repetition, size))

    def release(
        self, time_s: float, next_size: float | None = None, *, rising: bool = False
    ) -> Repetition | None:
        """Gives a repetition once it is known to be one. `next_size` is that of an excursion under way."""
        if not self._waiting:
            return None
        first = self._waiting[0]
        if next_size is not None and _is_phase(first.size, next_size):
            self._waiting.popleft()
            return None
        alone = next_size is None and len(self._waiting) == 1
        lift_may_follow = rising or (alone and time_s - first.repetition.end_s <= MAX_GAP_S)
        return None if first.size < SMALL_SHARE and lift_may_follow else self._waiting.popleft().repetition


def _is_phase(size: float, lift_size: float) -> bool:
    return size < min(SMALL_SHARE, PHASE_SHARE * lift_size)
