"""Posture against the patient's own rest, and the limits that make it a compensation."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import nan
from typing import NamedTuple

from edge_coach.terms import Pattern

Labels = Mapping[Pattern, bool | None]  # None: not judged
NOT_JUDGED: Labels = dict.fromkeys(Pattern)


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
    """The therapist's limits. The defaults are this project's own; the paper prints none."""

    forward_deg: float = 8.0
    rotation_deg: float = 10.0
    elevation_cm: float = 2.0
    tilt_deg: float = 7.0
    backward_deg: float = 7.0
