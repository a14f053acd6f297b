"""The space around the resting hand, in which the games and the reach test let it go in any direction."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import atan2, cos, degrees, dist, hypot, inf, isnan, radians, sin
from typing import NamedTuple

import numpy as np

from edge_coach.assessment.hand import Hand
from edge_coach.assessment.reach import ARM_TRUNKS, ReachPath
from edge_coach.assessment.rest import Rest, mean_of_seen
from edge_coach.assessment.results import Point
from edge_coach.assessment.setup import Setup
from edge_coach.body import HEAD, HIPS, SHOULDERS, Floats, Pose
from edge_coach.terms import Side

# A bearing is an angle from the resting hand as the camera sees it: 0 is up, and 90 is outward.
TEST_BEARINGS_DEG = {"across": -60, "up_and_across": -30, "up": 0, "up_and_out": 30, "out": 60}
GAUGE_BEARINGS_DEG = (0, -45, 45, -90, 90)
# How far a healthy hand goes from the lap, in arm lengths, by bearing. Fixed lengths repeat better between
# days than ones measured to the shoulder, whose place in the picture depends on the camera's height.
HEALTHY_ARMS = {-90: 0.6, -60: 0.68, -30: 0.9, 0: 0.95, 30: 1.0, 60: 0.9, 90: 0.6}
HIGHEST_ARMS = 0.25  # above the shoulder; nothing is placed higher, to spare a weak one
EDGE = 0.04  # of the frame; a pose network loses a wrist so near its edge
CERTAIN_JITTERS = 4.2  # any nearer the resting hand, and the camera's noise could touch a target
MIN_KEPT_SHARE = 0.3  # of a target's distance, wherever the hand rests
# An arm's length in other lengths of the body, which do not turn towards the camera as it does.
ARM_SITTING_HEIGHTS = 0.73  # from the hips to the eyes
ARM_SHOULDER_WIDTHS = 1.5
HEIGHT_WEIGHT = 0.75  # the longer line is the better measured

# Two tests of an unchanged arm differ by less than this 19 times in 20. See scripts/measure-reach-test.
REACH_TEST_ERROR = 0.16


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


def gauge_directions(side: Side) -> Floats:
    """Gives unit vectors in the picture, along which a movement in any direction shows."""
    return np.array([_in_picture(bearing_deg, side) for bearing_deg in GAUGE_BEARINGS_DEG])


class Workspace(ReachPath):
    """Converts between the picture's pixels and spots. Its reach is in whichever direction the hand went."""

    def __init__(self, setup: Setup, rest: Rest) -> None:
        super().__init__(setup, rest)
        self._side = setup.side
        self._outward = 1 if setup.side is Side.LEFT else -1
        self._resting_shoulders_px = rest.pose.points[SHOULDERS]
        self._nearest_px = CERTAIN_JITTERS * rest.arm_jitter_px
        self.arm_px = _arm_px(rest)

    def set_off_from(self, hand: Hand) -> None:
        """Keeps its origin, since a hand that pauses here is holding a reach."""

    def reach(self, hand: Hand) -> float:
        return self.spot(hand.places_px[0]).reach

    def spot(self, place_px: Floats | Point) -> Spot:
        right_px, down_px = place_px[0] - self.home_px[0], place_px[1] - self.home_px[1]
        bearing_deg = degrees(atan2(self._outward * right_px, -down_px))
        return Spot(bearing_deg, hypot(right_px, down_px) / self.arm_px / healthy_arms(bearing_deg))

    def own_spot(self, pose: Pose) -> Spot | None:
        """Gives where the arm alone has put the hand, or None if it is unseen.

        A swaying trunk moves the hand in the room or against the shoulders, so it is the nearer of the two.
        """
        wrist_px = pose.point(self._side, "wrist")
        own_px = wrist_px - mean_of_seen(pose.points[SHOULDERS] - self._resting_shoulders_px)
        if np.isnan(own_px).any():
            return None
        return self.spot(min(wrist_px, own_px, key=lambda place_px: dist(place_px, self.home_px)))

    def place_px(self, spot: Spot) -> Point:
        out_px = spot.reach * healthy_arms(spot.bearing_deg) * self.arm_px
        right, down = _in_picture(spot.bearing_deg, self._side)
        return float(self.home_px[0] + out_px * right), float(self.home_px[1] + out_px * down)

    def within_bounds(self, target: Spot, frame_px: Sequence[int]) -> Spot:
        """Keeps a target clear of the camera's noise, in its sight, and low enough for a weak shoulder."""
        low_px, high_px = EDGE * np.array(frame_px), (1 - EDGE) * np.array(frame_px)
        low_px[1] = max(low_px[1], self._shoulder_px[1] - HIGHEST_ARMS * self.arm_px)
        high_px[1] = inf  # no target is below the resting hand
        way_px = np.subtract(self.place_px(target), self.home_px)
        room_px = np.where(way_px > 0, high_px - self.home_px, self.home_px - low_px)
        share = (room_px / np.maximum(abs(way_px), 1e-6))[abs(way_px) > 1].min(initial=1)
        return target._replace(
            reach=target.reach * max(float(share), MIN_KEPT_SHARE, self._nearest_px / hypot(*way_px))
        )


def healthy_arms(bearing_deg: float) -> float:
    return float(np.interp(bearing_deg, [*HEALTHY_ARMS], [*HEALTHY_ARMS.values()]))


def describe_directions(shares: Mapping[str, float]) -> list[dict[str, str | float]]:
    """Gives a reach test's directions as they are stored, from the share measured in each."""
    return [
        {
            "name": name,
            "bearing_deg": deg,
            "arms": round(shares[name] * healthy_arms(deg), 3),
            "share": shares[name],
        }
        for name, deg in TEST_BEARINGS_DEG.items()
        if name in shares
    ]


def _arm_px(rest: Rest) -> float:
    points = rest.pose.points
    by_height = ARM_SITTING_HEIGHTS * dist(mean_of_seen(points[HEAD]), mean_of_seen(points[HIPS]))
    by_width = ARM_SHOULDER_WIDTHS * dist(*points[SHOULDERS])
    arm_px = HEIGHT_WEIGHT * by_height + (1 - HEIGHT_WEIGHT) * by_width
    return ARM_TRUNKS * rest.body_px if isnan(arm_px) else arm_px


def _in_picture(bearing_deg: float, side: Side) -> Point:
    """Gives a bearing as right and down. Facing the camera, the patient's left is the picture's right."""
    outward = sin(radians(bearing_deg))
    return outward if side is Side.LEFT else -outward, -cos(radians(bearing_deg))
