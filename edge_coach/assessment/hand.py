"""Where the exercising hand is, with the network's glitches taken out."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

import numpy as np

from edge_coach.body import Floats

WINDOW_S = 0.35  # outvotes a glitch that lasts until the network is next asked
MIN_SAMPLES = 3  # so that one wrong frame is outvoted at any frame rate
MAX_GAP_S = 1.0


@dataclass(frozen=True, eq=False)
class Hand:
    """The hand's position at one time, in the room and relative to the shoulder.

    Neither is enough alone: a lean carries a cane forward, but lowers a lifted cup. A gauge is the projection
    of one of these positions on one outward direction.
    """

    time_s: float
    places_px: Floats  # a row for the place in the room, and one for the place from the shoulder
    gauges_px: list[float]  # each from an arbitrary zero; the first is straight at the target, in the room
    elbow_gauges_px: list[float]  # NaN until the elbow is first seen


class HandFilter:
    """A running median of the hand's position. It drops a jump and back, and keeps a steady movement."""

    def __init__(self, directions: Floats) -> None:
        self._directions = directions
        self._samples: deque[list[float]] = deque()
        self._upper_arm_px = np.full((2, 2), np.nan)

    def update(self, time_s: float, arm_px: Floats) -> Hand | None:
        """The hand half a window ago, or None while it is unseen."""
        self._upper_arm_px = np.where(np.isnan(arm_px[:2]), self._upper_arm_px, arm_px[:2])  # as last seen
        shoulder_px, wrist_px = self._upper_arm_px[0], arm_px[2]
        sample = np.concatenate([[time_s], wrist_px, wrist_px - shoulder_px])
        if np.isnan(sample).any():
            return None
        if self._samples and time_s - self._samples[-1][0] > MAX_GAP_S:
            self._samples.clear()
        self._samples.append(sample.tolist())
        while len(self._samples) > MIN_SAMPLES and time_s - self._samples[0][0] > WINDOW_S:
            self._samples.popleft()
        return self._median_of(self._samples)

    def latest(self) -> Hand | None:
        """The most recent filtered position, for when no more frames will come."""
        return self._median_of(list(self._samples)[-MIN_SAMPLES:])

    def _median_of(self, samples: Sequence[list[float]]) -> Hand | None:
        if len(samples) < MIN_SAMPLES:
            return None
        middle_s, *middle = map(median, zip(*samples, strict=True))
        shoulder_px, elbow_px = self._upper_arm_px
        places_px = np.array(middle).reshape(2, 2)
        elbows_px = np.array([elbow_px, elbow_px - shoulder_px])
        return Hand(middle_s, places_px, self._gauges(places_px), self._gauges(elbows_px))

    def _gauges(self, places_px: Floats) -> list[float]:
        gauges_px: list[float] = places_px.dot(self._directions.T).ravel().tolist()
        return gauges_px
