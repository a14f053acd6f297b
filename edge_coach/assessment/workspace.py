"""The space around the resting hand, in which the games and the reach test let it go in any direction."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import atan2, cos, degrees, hypot, inf, radians, sin, sqrt
from typing import NamedTuple

import numpy as np

from edge_coach.assessment.hand import Hand
from edge_coach.assessment.reach import ARM_TRUNKS, ReachPath
from edge_coach.assessment.rest import Rest
from edge_coach.assessment.results import Point
from edge_coach.assessment.setup import Setup
from edge_coach.body import Floats
from edge_coach.terms import Side

# A bearing is an angle from the resting hand as the camera sees it: 0 is up, and 90 is outward.
TEST_BEARINGS_DEG = {"across": -60, "up_and_across": -30, "up": 0, "up_and_out": 30, "out": 60}
GAUGE_BEARINGS_DEG = (0, -45, 45, -90, 90)
# A healthy reach ends at the arm's length, or at these limits from the shoulder, in arm lengths.
HEALTHY_UP = 0.25  # cautious for a weak shoulder
HEALTHY_ACROSS = 0.6  # just short of the other shoulder
MIN_HEALTHY_ARMS = 0.4  # a hand that rests near a limit must still go this far

# Two tests of an unchanged arm differ by less than this 19 times in 20. See scripts/measure-reach-test.
REACH_TEST_ERROR = 0.08


class Spot(NamedTuple):
    """A place in the workspace."""

    bearing_deg: float
    reach: float  # 0 is the resting hand, and 1 a healthy arm's reach on that bearing


@dataclass(frozen=True)
class ReachResult:
    """A complete reach test, in shares of a healthy arm's reach."""

    side: Side
    reach: float
    shares: Mapping[str, float]  # by the names in `TEST_BEARINGS_DEG`
    days_ago: int | None = 0  # None if its date is unknown


def gauge_directions(side: Side) -> Floats:
    """Gives unit vectors in the picture, along which a movement in any direction shows."""
    return np.array([_in_picture(bearing_deg, side) for bearing_deg in GAUGE_BEARINGS_DEG])


class Workspace(ReachPath):
    """Converts between the picture's pixels and spots. Its reach is in whichever direction the hand went."""

    def __init__(self, setup: Setup, rest: Rest) -> None:
        super().__init__(setup, rest)
        self._side = setup.side
        self._outward = 1 if setup.side is Side.LEFT else -1
        self.arm_px = ARM_TRUNKS * rest.body_px
        right, down = ((self.home_px - self._shoulder_px) / self.arm_px).tolist()
        self._home_arms = self._outward * right, -down  # outward and up from the shoulder

    def set_off_from(self, hand: Hand) -> None:
        """Keeps its origin, since a hand that pauses here is holding a reach."""

    def reach(self, hand: Hand) -> float:
        return self.spot(hand.places_px[0]).reach

    def spot(self, place_px: Floats | Point) -> Spot:
        right_px, down_px = place_px[0] - self.home_px[0], place_px[1] - self.home_px[1]
        bearing_deg = degrees(atan2(self._outward * right_px, -down_px))
        return Spot(bearing_deg, hypot(right_px, down_px) / self.arm_px / self.healthy_arms(bearing_deg))

    def place_px(self, spot: Spot) -> Point:
        out_px = spot.reach * self.healthy_arms(spot.bearing_deg) * self.arm_px
        right, down = _in_picture(spot.bearing_deg, self._side)
        return float(self.home_px[0] + out_px * right), float(self.home_px[1] + out_px * down)

    def healthy_arms(self, bearing_deg: float) -> float:
        """Gives how far a healthy hand goes on a bearing, in arm lengths."""
        outward, up = sin(radians(bearing_deg)), cos(radians(bearing_deg))
        home_outward, home_up = self._home_arms
        along = home_outward * outward + home_up * up
        limits = (
            sqrt(max(along**2 + 1 - home_outward**2 - home_up**2, 0)) - along,
            (HEALTHY_UP - home_up) / up if up > 0 else inf,
            (HEALTHY_ACROSS + home_outward) / -outward if outward < 0 else inf,
        )
        return max(min(limits), MIN_HEALTHY_ARMS)


def _in_picture(bearing_deg: float, side: Side) -> Point:
    """Gives a bearing as right and down. Facing the camera, the patient's left is the picture's right."""
    outward = sin(radians(bearing_deg))
    return outward if side is Side.LEFT else -outward, -cos(radians(bearing_deg))
