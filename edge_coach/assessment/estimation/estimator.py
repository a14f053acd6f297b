"""Estimates posture and the arm's pose over time, against one rest."""

from dataclasses import dataclass
from math import exp, nan

import numpy as np

from edge_coach.assessment.estimation.evidence import EvidenceBuilder
from edge_coach.assessment.estimation.regressor import ARM, POSTURE, UNITS, Answer, regress, shipped_weights
from edge_coach.assessment.estimation.turn import (
    OVERHEAD_DEG,
    Turn,
    agreed_turn,
    clear_turn_deg,
    narrowing_deg,
)
from edge_coach.assessment.posture import ArmPose, Posture, healthy_rise_cm
from edge_coach.assessment.rest import Rest
from edge_coach.assessment.setup import Setup
from edge_coach.body import Floats, Joint, Pose
from edge_coach.terms import View

SMOOTHING_S = 0.05  # for an estimate that is unsure by half a unit; a surer one lags less
# An estimate stands until the head or a shoulder moves, or for a while: less long if an arm has moved.
UNMOVED_TRUNKS = 0.008
FRESH_S = 0.12
ARM_FRESH_S = 0.09
HEAD_AND_SHOULDERS, ABOVE_HIPS = slice(Joint.LEFT_ELBOW), slice(Joint.LEFT_HIP)
TURN_MEMORY_S = 1.0
SETTLING_DEG_S = 60  # shoulders and cloth mislead for a moment after a high arm has dropped
BACK_VIEW_DEG = 90  # nobody seated turns so far: the network has swapped their left and right
ROTATION = Posture._fields.index("rotation_deg")
RAISE = ARM.start + ArmPose._fields.index("raise_deg")
ELEVATION = Posture._fields.index("elevation_cm")


@dataclass(frozen=True)
class Estimate:
    """What one frame shows. Each uncertainty is a standard deviation, and NaN is unknown."""

    posture: Posture = Posture()
    uncertainty: Posture = Posture()
    arm: ArmPose = ArmPose()
    arm_uncertainty: ArmPose = ArmPose()
    healthy_rise_cm: float = nan  # how much of the elevation the arm's height explains
    seat_moved: float = 0.0  # the probability that the chair or the camera is not where it was at rest
    camera_moved: float = 0.0
    helped: float = nan  # the probability that the other hand holds the arm


UNKNOWN = Estimate()


class Estimator:
    def __init__(self, setup: Setup, rest: Rest) -> None:
        self._evidence_builder = EvidenceBuilder(rest, setup.side, setup.view)
        self._units = UNITS.copy()
        self._units[ELEVATION] *= setup.shoulder_width_cm
        self._unmoved_px = UNMOVED_TRUNKS * rest.body_px
        self._smoothed = np.zeros(len(UNITS))
        self._time_s = -np.inf
        self._recent_turn_deg = 0.0
        self._overhead_deg = 0.0
        self._points_px = rest.pose.points
        self._facing_rest = rest.pose if setup.view is View.FRONT else None
        answers = self._regress(rest.pose)
        self._resting_arm = ArmPose(*(answers[0].means * self._units)[ARM].tolist()) if answers else ArmPose()

    def is_due(self, time_s: float, pose: Pose) -> bool:
        """Whether the last estimate is too old for this pose."""
        age_s = time_s - self._time_s
        watched = ABOVE_HIPS if age_s > ARM_FRESH_S else HEAD_AND_SHOULDERS
        moved = (abs(pose.points - self._points_px)[watched] > self._unmoved_px).any()
        return age_s > FRESH_S or bool(moved)

    def narrowed_deg(self, pose: Pose) -> float:
        """Gives the turn by the shoulders' width alone, which only the front view shows."""
        return narrowing_deg(pose, self._facing_rest) if self._facing_rest else 0.0

    def _regress(self, pose: Pose) -> list[Answer] | None:
        if (evidence := self._evidence_builder.evidence(pose)) is None:
            return None
        spots = None if evidence.spots is None else evidence.spots[None]
        answers = regress(shipped_weights(), evidence.joints[None], spots)
        return [Answer(means[0], sigmas[0], odds[0]) for means, sigmas, odds in answers]

    def estimate(self, time_s: float, pose: Pose) -> Estimate:
        self._points_px = pose.points
        narrowed_deg = self.narrowed_deg(pose)
        if narrowed_deg > BACK_VIEW_DEG or (answers := self._regress(pose)) is None:
            return UNKNOWN
        means, sigmas = self._with_agreed_turn(time_s, answers, narrowed_deg)
        kept = np.exp((self._time_s - time_s) / (SMOOTHING_S * 2 * sigmas.clip(0, 1)))
        self._smoothed = means + kept * (self._smoothed - means)
        self._time_s = time_s
        values, doubts = (self._smoothed * self._units).tolist(), (sigmas * self._units).tolist()
        arm, arm_doubt = ArmPose(*values[ARM]), ArmPose(*doubts[ARM])
        probabilities = 0.5 + 0.5 * np.tanh(answers[-1].odds / 2)  # from all the evidence
        return Estimate(
            Posture(*values[POSTURE]),
            Posture(*doubts[POSTURE]),
            arm,
            arm_doubt,
            healthy_rise_cm(arm.raise_deg, self._resting_arm.raise_deg, arm_doubt.raise_deg),
            *probabilities.tolist(),
        )

    def _with_agreed_turn(self, time_s: float, answers: list[Answer], narrowed_deg: float) -> Floats:
        """Gives a row of means and one of deviations."""
        joints_only, table = (np.array([each.means, each.sigmas]) for each in answers)
        seen, by_joints = (
            Turn(*(each[:, ROTATION] * UNITS[ROTATION]).tolist()) for each in (table, joints_only)
        )
        faded_deg = self._recent_turn_deg * exp((self._time_s - time_s) / TURN_MEMORY_S)
        self._recent_turn_deg = clear_turn_deg(seen, by_joints, narrowed_deg) or faded_deg
        raise_deg = self._lingering_raise_deg(time_s, *(table[:, RAISE] * UNITS[RAISE]).tolist())
        turn = agreed_turn(seen, by_joints, narrowed_deg, raise_deg, faded_deg)
        table[:, ROTATION] = np.divide(turn, UNITS[ROTATION])
        return table

    def _lingering_raise_deg(self, time_s: float, raise_deg: float, sigma_deg: float) -> float:
        """Gives the arm's height, but lets an arm that was surely overhead come down only slowly."""
        self._overhead_deg -= SETTLING_DEG_S * (time_s - self._time_s)
        smoothed_deg = self._smoothed[RAISE] * UNITS[RAISE]
        if smoothed_deg - 2 * sigma_deg > OVERHEAD_DEG[0]:
            self._overhead_deg = max(self._overhead_deg, smoothed_deg)
        return max(raise_deg, self._overhead_deg)
