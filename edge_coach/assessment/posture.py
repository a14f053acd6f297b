"""Posture against the patient's own rest, and the limits that make it a compensation."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import nan
from typing import Any, NamedTuple, Self

import numpy as np

from edge_coach.terms import Pattern

Labels = Mapping[Pattern, bool | None]  # None: not judged
NOT_JUDGED: Labels = dict.fromkeys(Pattern)

# The top of the healthy range of the shoulder's rise, by the upper arm's angle from hanging. A camera sees
# the muscle and the sleeve bulge too, so this is more than the joint's own rise.
RAISES_DEG = (35, 45, 55, 72, 100, 160)
HEALTHY_RISES_CM = (0, 0.8, 2.0, 4.2, 5.5, 8.5)
RAISE_SIGMAS = 2.0
MAX_DOUBTED_RISE_CM = 3.0  # about the most that a healthy shoulder rises in a drink
DEFAULT_REPLACED_BY = {"hike_cm": "elevation_cm"}  # a plan that limits the whole rise gets just that limit


class Posture(NamedTuple):
    """The change from rest. NaN is what the camera could not judge."""

    forward_deg: float = nan  # negative: backwards
    rotation_deg: float = nan  # positive: the exercising shoulder goes forward
    elevation_cm: float = nan  # the exercising shoulder, against the trunk
    tilt_deg: float = nan  # positive: away from the exercising side


class ArmPose(NamedTuple):
    """How an arm is held, against the trunk. NaN is what the camera could not judge."""

    raise_deg: float = nan  # the upper arm's angle from hanging
    elbow_deg: float = nan  # 0 is straight
    outward: float = nan  # this and the next two place the wrist from the shoulder, in arm lengths
    up: float = nan
    forward: float = nan


@dataclass(frozen=True)
class Thresholds:
    """The limits past which a posture is a compensation. The defaults lie just outside healthy movement."""

    forward_deg: float = 10.0
    rotation_deg: float = 12.0
    elevation_cm: float | None = None  # the shoulder's whole rise
    tilt_deg: float = 8.0
    backward_deg: float = 12.0
    hike_cm: float | None = 2.2  # its rise beyond what the arm's height explains

    @classmethod
    def changed(cls, **limits: float) -> Self:
        """Gives the defaults with a plan's changes."""
        dropped: dict[str, Any] = {
            name: None for name, other in DEFAULT_REPLACED_BY.items() if other in limits
        }
        return cls(**dropped | limits)

    def in_use(self) -> dict[str, float]:
        return {name: limit for name, limit in vars(self).items() if limit is not None}


def healthy_rise_cm(raise_deg: float, resting_deg: float, sigma_deg: float = 0.0) -> float:
    """Gives how far a healthy shoulder may rise while the upper arm comes up from its resting angle.

    A real elbow that points at the camera is often higher than it looks, so it gets the benefit of the doubt.
    """
    angles_deg = raise_deg, raise_deg + RAISE_SIGMAS * sigma_deg, resting_deg
    now_cm, highest_cm, resting_cm = np.interp(angles_deg, RAISES_DEG, HEALTHY_RISES_CM).tolist()
    return float(max(now_cm - resting_cm, min(highest_cm - resting_cm, MAX_DOUBTED_RISE_CM), 0))
