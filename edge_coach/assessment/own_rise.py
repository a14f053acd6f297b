"""Learns how far this patient's shoulder rises with the arm, from their own recent repetitions.

The allowance that spares every healthy person hides a shrug in someone whose shoulder hardly rises.
"""

from collections import deque
from collections.abc import Iterable
from math import inf, isnan
from statistics import median
from typing import NamedTuple

import numpy as np

from edge_coach.assessment.estimation.estimator import Estimate
from edge_coach.assessment.quality import PEAK_PERCENTILE
from edge_coach.assessment.results import Repetition
from edge_coach.terms import Pattern

RECENT_REPETITIONS = 5
STEEPEST_CM_PER_DEG = 0.13  # of the healthy allowance; an arm that goes higher than before gets so much more


class _Top(NamedTuple):
    raise_deg: float
    elevation_cm: float


class OwnRise:
    """Holds for one movement from one rest: a lift to the side raises the shoulder more than one ahead."""

    def __init__(self) -> None:
        self._tops: deque[_Top] = deque(maxlen=RECENT_REPETITIONS)

    def allowance_cm(self, raise_deg: float) -> float:
        """Gives the rise that this height has needed so far, which is unlimited until it is known."""
        rises_cm = [
            top.elevation_cm + STEEPEST_CM_PER_DEG * max(raise_deg - top.raise_deg, 0) for top in self._tops
        ]
        return median(rises_cm) if rises_cm else inf

    def learn(self, repetition: Repetition, estimates: Iterable[Estimate]) -> None:
        """Remembers a repetition's top.

        Shrugs are learnt too, or one reading that came out low would condemn every repetition after it.
        """
        if repetition.helped or repetition.different_movement:
            return
        trunk_moved = any(each is not Pattern.SHOULDER_ELEVATION for each in repetition.compensations)
        angles_deg = [each.arm.raise_deg for each in estimates if not isnan(each.arm.raise_deg)]
        elevation_cm = repetition.peaks["elevation_cm"]
        if angles_deg and elevation_cm is not None and not trunk_moved:
            self._tops.append(_Top(float(np.percentile(angles_deg, PEAK_PERCENTILE)), elevation_cm))
