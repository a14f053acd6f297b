"""Treats the reach for an object, its lift and the return from it as one repetition."""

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
        self._held: _Sized | None = None
        self._last_size = 0.0
        self._last_end_s = -inf

    def release(self, time_s: float, going_out: float | None) -> Repetition | None:
        """Gives the held repetition once it is known to be one. `going_out` is the size of a new rise."""
        held = self._held
        if held is None:
            return None
        if held.size >= SMALL_SHARE or (going_out is None and time_s - held.repetition.end_s > MAX_GAP_S):
            self._held = None
            return held.repetition
        if going_out is not None and held.size < PHASE_SHARE * going_out:
            self._held = None
        return None

    def add(self, repetition: Repetition, size: float) -> Repetition | None:
        """Takes a finished excursion, and gives the repetition that can be reported now."""
        small = size < SMALL_SHARE
        close = repetition.start_s - self._last_end_s <= MAX_GAP_S
        if small and close and size < PHASE_SHARE * self._last_size:
            return None
        self._last_size = size
        self._last_end_s = repetition.end_s
        if not (small or self._held):
            return repetition
        earlier, self._held = self._held, _Sized(repetition, size)
        return earlier.repetition if earlier else None
