"""Notices a patient doing the exercise with the other arm."""

from math import inf

import numpy as np

from edge_coach.assessment.results import Assessment
from edge_coach.assessment.setup import Setup
from edge_coach.body import Joint
from edge_coach.terms import Side, View

OTHER_ARM = {
    Side.LEFT: [Joint.RIGHT_WRIST, Joint.RIGHT_SHOULDER],
    Side.RIGHT: [Joint.LEFT_WRIST, Joint.LEFT_SHOULDER],
}
OUT_TRUNKS = 0.35  # from where that hand rested; about 18 cm
HOME_TRUNKS = 0.15
OUT_S = 0.5
TRIES_LATER = 2  # once the proper arm has moved, a single one is a sip of water or an itch


class OtherArmWatch:
    """Detects the wrong arm, once in an exercise. Side-on the far arm is mostly guessed, so it does not."""

    def __init__(self, setup: Setup) -> None:
        self._other_arm = OTHER_ARM[setup.side]
        self._done = setup.view is View.SIDE or setup.exercise.two_handed
        self._tries_left = 1
        self._out_since_s = inf
        self._been_home = True

    def mistaken(self, assessment: Assessment) -> bool:
        """Whether the wrong arm is in use, on the one frame where that is decided."""
        pose, rest = assessment.pose, assessment.rest
        if self._done or pose is None or rest is None:
            return False
        if assessment.movement.under_way:  # the good hand may well help the weak one
            self._tries_left = TRIES_LATER
            self._been_home = False
            return False
        wrist_px, shoulder_px = (pose.points - rest.pose.points)[self._other_arm]
        out_trunks = np.hypot(*(wrist_px - shoulder_px)) / rest.body_px
        self._been_home |= bool(out_trunks < HOME_TRUNKS)
        going = self._been_home and out_trunks > OUT_TRUNKS
        self._out_since_s = min(self._out_since_s, assessment.time_s) if going else inf
        if assessment.time_s - self._out_since_s >= OUT_S:
            self._tries_left -= 1
            self._been_home = False
            self._done = self._tries_left == 0
        return self._done
