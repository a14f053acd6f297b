"""Weighs the evidence for a turn. A top that slides looks just like one, so other signs must agree."""

from math import acos, copysign, degrees, hypot
from typing import NamedTuple

import numpy as np

from edge_coach.body import SHOULDERS, Pose

# Trained to expect sliding cloth, the regressor understates a moderate turn by about a sixth.
UNDERSTATED_SHARE = 0.2
MAX_UNDERSTATED_DEG = 4
# The joints alone understate it more, so they allow this many times their own, and one deviation more.
AGREEMENT_FACTOR = 2.0
# They cannot see a small one. While the arm is too low to pull at the top, the cloth is believed this far.
UNSEEN_TURN_DEG = 25
PULLING_DEG = (60, 90)  # of the upper arm from hanging, as is the next
OVERHEAD_DEG = (100, 130)  # there the networks only guess where real shoulders are
OVERHEAD_SIGMA_DEG = 20
CLEAR_NARROWING_DEG = 35  # jitter alone can look like 25
CLEAR_DIRECTION_DEG = 20


class Turn(NamedTuple):
    degrees: float
    sigma: float


def narrowing_deg(pose: Pose, resting: Pose) -> float:
    """Gives the turn, either way, that narrows the shoulders so much from the front. 0 if one is unseen."""
    now_px, then_px = (float(np.subtract(*each.points[SHOULDERS, 0])) for each in (pose, resting))
    return degrees(acos(min(max(now_px / then_px, -1), 1))) if abs(now_px * then_px) > 0 else 0.0


def clear_turn_deg(from_all: Turn, from_joints: Turn, narrowed_deg: float) -> float:
    """Gives the sum of the two answers if each sign alone shows a wide turn the same way, and else 0."""
    low_deg, high_deg = sorted([from_all.degrees, from_joints.degrees])
    clear = narrowed_deg >= CLEAR_NARROWING_DEG and max(low_deg, -high_deg) >= CLEAR_DIRECTION_DEG
    return low_deg + high_deg if clear else 0.0


def agreed_turn(
    from_all: Turn, from_joints: Turn, narrowed_deg: float, raise_deg: float, recent_deg: float = 0.0
) -> Turn:
    """Holds a turn to what the joints allow, and doubts it by as much as the signs disagree.

    A trunk cannot change sides while its shoulders stay narrow, so a recent clear turn tells the direction.
    """
    direction = copysign(1, from_all.degrees)
    agreed_deg = AGREEMENT_FACTOR * direction * from_joints.degrees + from_joints.sigma
    unseen_deg = float(np.interp(raise_deg, PULLING_DEG, (UNSEEN_TURN_DEG, 0)))
    overhead = float(np.interp(raise_deg, OVERHEAD_DEG, (0, 1)))
    seen_deg = abs(from_all.degrees) + min(UNDERSTATED_SHARE * abs(from_all.degrees), MAX_UNDERSTATED_DEG)
    size_deg = min(seen_deg, max(agreed_deg, unseen_deg))
    sigma = hypot(from_all.sigma, (seen_deg - size_deg) / 2, overhead * OVERHEAD_SIGMA_DEG)
    if narrowed_deg < CLEAR_NARROWING_DEG or overhead:
        return Turn(direction * size_deg, sigma)
    both_deg = from_all.degrees + from_joints.degrees + recent_deg
    if abs(both_deg) < CLEAR_DIRECTION_DEG:  # probably turned, but there is no telling which way
        return Turn(direction * size_deg, hypot(sigma, narrowed_deg / 3))
    return Turn(copysign(max(size_deg, narrowed_deg), both_deg), sigma)
