"""The shoulder's own movement: it rises as the arm does, slides after a reach, and draws back overhead."""

from dataclasses import replace

import numpy as np

from edge_coach.terms import Side
from studio.skeleton import Skeleton
from studio.stance import Arm, Stance

# By the upper arm's angle from hanging, for a `Habit.rhythm` of 1. A collarbone 16 cm long turns up by
# about 9 degrees with the arm level, and 28 with it overhead.
ANGLES_DEG = (25, 60, 90, 130, 175)
RISES_CM = (0, 1, 2.6, 5, 7.5)
BACK_CM = (0, 0, 0, 1, 3)
SLIDE_CM = 3.5  # forward, after a hand at arm's length ahead
MAX_RISE_CM = 11


def with_shoulder_rhythm(skeleton: Skeleton, stance: Stance) -> Stance:
    """Adds to each shoulder what its arm's position brings with it. The true elevation includes that."""
    if not skeleton.habit.rhythm:
        return stance
    return replace(
        stance,
        arm=_follow_arm(skeleton, stance, skeleton.side, stance.arm),
        other_arm=_follow_arm(skeleton, stance, skeleton.side.other, stance.other_arm),
    )


def _follow_arm(skeleton: Skeleton, stance: Stance, side: Side, arm: Arm) -> Arm:
    rise_cm, slide_cm = skeleton.habit.rhythm * (
        _shift_cm(skeleton, stance, side) - _shift_cm(skeleton, Stance(), side)
    )
    return replace(arm, elevation_cm=min(arm.elevation_cm + rise_cm, MAX_RISE_CM), slide_cm=slide_cm)


def _shift_cm(skeleton: Skeleton, stance: Stance, side: Side) -> np.ndarray:
    pose = skeleton.arm_pose(stance, side)
    rise_cm, back_cm = (np.interp(pose.raise_deg, ANGLES_DEG, table) for table in (RISES_CM, BACK_CM))
    ahead = max(pose.forward - 0.5 * min(pose.outward, 0), 0)  # reaching across pulls it forward too
    return np.array([rise_cm, SLIDE_CM * ahead**2 - back_cm])
