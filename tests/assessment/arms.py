"""Estimates of an arm on its way from the lap, as a perfect camera would give them."""

from dataclasses import replace

import numpy as np

from edge_coach.assessment.estimation.estimator import Estimate
from edge_coach.assessment.posture import ArmPose, Posture

LAP = ArmPose(raise_deg=12, elbow_deg=75, outward=0, up=-0.75, forward=0.4)
TOPS = {
    "cup": ArmPose(45, 135, -0.18, 0.14, 0.35),
    "forward_reach": ArmPose(80, 20, 0.1, -0.05, 0.97),
    "side_raise": ArmPose(78, 15, 0.94, -0.2, 0.2),
    "switch": ArmPose(85, 65, 0.25, 0.35, 0.7),
    "cane": ArmPose(60, 25, 0.1, -0.35, 0.9),
    "opposite_shoulder": ArmPose(55, 120, -0.45, -0.05, 0.27),
}
AIDED_TOPS = {
    "table_slide": ArmPose(55, 30, 0.6, -0.5, 0.56),
    "table_push": ArmPose(52, 20, 0.02, -0.5, 0.86),
    "helped_lift": ArmPose(40, 125, -0.25, 0.0, 0.45),
    "helped_reach": ArmPose(65, 55, -0.3, -0.15, 0.8),
}
EXACT = Estimate(Posture(0, 0, 0, 0), Posture(0, 0, 0, 0), LAP, ArmPose(0, 0, 0, 0, 0), 0.0, helped=0.0)


def estimate_at(share, top, **changes):
    return replace(EXACT, arm=ArmPose(*np.add(LAP, share * np.subtract(top, LAP))), **changes)


def there_and_back(top, share=1.0, **changes):
    return [estimate_at(share * each, top, **changes) for each in np.sin(np.linspace(0, np.pi, 60)) ** 2]
