"""Estimates posture over time, against one rest."""

from dataclasses import dataclass

import numpy as np

from edge_coach.assessment.estimation.evidence import EvidenceBuilder
from edge_coach.assessment.estimation.regressor import UNITS, regress, shipped_weights
from edge_coach.assessment.posture import Posture
from edge_coach.assessment.rest import Rest
from edge_coach.assessment.setup import Setup
from edge_coach.body import Joint, Pose

SMOOTHING_S = 0.05  # for an estimate that is unsure by half a unit; a surer one lags less
FRESH_S, UNMOVED_TRUNKS = 0.12, 0.008  # an estimate stands that long if no joint has moved that far


@dataclass(frozen=True)
class Estimate:
    posture: Posture
    uncertainty: Posture
    seat_moved: float  # the chance that the chair or the camera is no longer where it was at rest
    camera_moved: float


UNKNOWN = Estimate(Posture(), Posture(), 0.0, 0.0)


class Estimator:
    def __init__(self, setup: Setup, rest: Rest) -> None:
        self._evidence_builder = EvidenceBuilder(rest, setup.side, setup.view)
        self._units = UNITS * (1, 1, setup.shoulder_width_cm, 1)
        self._unmoved_px = UNMOVED_TRUNKS * rest.body_px
        self._smoothed = np.zeros(4)
        self._time_s = -np.inf
        self._latest = UNKNOWN
        self._points_px = rest.pose.points

    def estimate(self, time_s: float, pose: Pose) -> Estimate:
        moved = (abs(pose.points - self._points_px)[: Joint.LEFT_HIP] > self._unmoved_px).any()
        if moved or time_s - self._time_s > FRESH_S:
            self._latest = self._compute(time_s, pose)
            self._points_px = pose.points
        return self._latest

    def _compute(self, time_s: float, pose: Pose) -> Estimate:
        evidence = self._evidence_builder.evidence(pose)
        if evidence is None:
            return UNKNOWN
        (means,), (sigmas,), (odds,) = regress(shipped_weights(), *(part[None] for part in evidence))
        kept = np.exp((self._time_s - time_s) / (SMOOTHING_S * 2 * sigmas.clip(0, 1)))
        self._smoothed = means + kept * (self._smoothed - means)
        self._time_s = time_s
        return Estimate(
            Posture(*(self._smoothed * self._units).tolist()),
            Posture(*(sigmas * self._units).tolist()),
            *(0.5 + 0.5 * np.tanh(odds / 2)).tolist(),
        )
