"""Notices that the chair or the camera has moved, so that the rest posture no longer holds."""

from math import exp, inf

import numpy as np

from edge_coach.assessment.estimation.estimator import Estimate
from edge_coach.assessment.rest import Rest, arm_is_up
from edge_coach.body import HIPS, SHOULDERS, Pose
from edge_coach.terms import Side

MOVED_PROBABILITY = 0.7
SMOOTHING_S = 0.3
CREEP_S = 10.0  # what takes longer than this is a slouch, and must never become the rest
SUDDEN_TRUNKS = 0.06
REACHING_TRUNKS = 0.3
MAX_REACH_S = 10.0  # a hand that stays out for longer rests somewhere new


class SeatMonitor:
    def __init__(self, rest: Rest, side: Side) -> None:
        self._rest = rest
        self._side = side
        self._usual_px = rest.pose.points[SHOULDERS + HIPS]
        self._time_s: float | None = None
        self._probability = 0.0
        self._arm_home_s = inf
        self.in_doubt = False

    @property
    def moved(self) -> bool:
        return self._probability > MOVED_PROBABILITY

    def update(self, time_s: float, pose: Pose, estimate: Estimate) -> None:
        elapsed_s = 0.0 if self._time_s is None else time_s - self._time_s
        self._time_s = time_s
        shift_px = pose.points[SHOULDERS + HIPS] - self._usual_px
        shift_px[np.isnan(shift_px)] = 0
        sudden = self.in_doubt or np.hypot(*shift_px.T).max() > SUDDEN_TRUNKS * self._rest.body_px
        self._usual_px = self._usual_px + shift_px * (1 - exp(-min(elapsed_s, 1) / CREEP_S))
        reaching = self._is_reaching(time_s, pose) and not self.moved
        probability = (estimate.camera_moved if reaching else estimate.seat_moved) if sudden else 0.0
        self._probability = probability + (self._probability - probability) * exp(
            -min(elapsed_s, SMOOTHING_S) / SMOOTHING_S
        )
        self.in_doubt = self.moved or probability > MOVED_PROBABILITY

    def _is_reaching(self, time_s: float, pose: Pose) -> bool:
        """Whether the hand is out on a reach.

        A reach pulls the clothes up as if the seat had moved, and nobody moves a chair in mid-reach.
        """
        now, then = (
            each.point(self._side, "wrist") - each.point(self._side, "shoulder")
            for each in (pose, self._rest.pose)
        )
        body_px = self._rest.body_px
        out = np.hypot(*(now - then)) > REACHING_TRUNKS * body_px or arm_is_up(pose, self._side, body_px)
        self._arm_home_s = min(self._arm_home_s, time_s) if out else time_s
        return out and time_s - self._arm_home_s < MAX_REACH_S
