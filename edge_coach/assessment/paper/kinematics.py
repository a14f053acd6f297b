"""The paper's normalisation and its kinematic variables (Table 4).

Each function takes one frame or a stack of frames, and gives NaN for whatever lacks its joints.
"""

from typing import NamedTuple

import numpy as np

from edge_coach.assessment.rest import Rest
from edge_coach.body import HIPS, OPPOSITE_JOINTS, SHOULDERS, Floats, Joint, Pose
from edge_coach.terms import Side, View

# After mirroring, the exercising arm is always the left one.
OWN_SHOULDER = Joint.LEFT_SHOULDER
FAR_SHOULDER = Joint.RIGHT_SHOULDER


class Normalised(NamedTuple):
    """Joints now and at rest, in spine lengths from the mid-hip, both as they were at rest.

    Y is up. X is towards the exercising side from the front, and forwards in the other views.
    """

    now: Floats
    rest: Floats


class Variables(NamedTuple):
    """Changes from rest. Lengths are in spine lengths."""

    head_growth: Floats  # of the triangle of nose and eyes, as a share of its resting area
    spine_deg: Floats
    neck_dx: Floats
    own_shoulder_deg: Floats
    far_shoulder_deg: Floats
    shoulder_dx: Floats  # against the neck
    shoulder_dy: Floats
    chest_growth: Floats


def normalise(pose: Pose, rest: Rest, side: Side, view: View) -> Normalised:
    # Seated hips stay where they are, so following their keypoints would only add noise to every joint.
    origin = _middle(rest.pose.points, HIPS)
    if np.isnan(origin).any():
        origin = _middle(rest.pose.points, SHOULDERS) + np.array([0, rest.body_px])
    faces_positive_x = Side.LEFT if view is View.FRONT else Side.RIGHT
    axes = np.array([1 if side is faces_positive_x else -1, -1]) / rest.body_px
    points = (np.stack([pose.points, rest.pose.points]) - origin) * axes
    return Normalised(*(points if side is Side.LEFT else points[:, OPPOSITE_JOINTS]))


def kinematic_variables(joints: Normalised) -> Variables:
    now, rest = joints
    neck, resting_neck = _middle(now, SHOULDERS), _middle(rest, SHOULDERS)
    moved = now - rest
    shoulder_moved = moved[..., OWN_SHOULDER, :] - (neck - resting_neck)
    resting_area = _head_area(rest)
    return Variables(
        head_growth=_head_area(now) / np.where(resting_area > 0, resting_area, np.nan) - 1,
        spine_deg=_angle_deg(resting_neck, _middle(rest, HIPS), neck),
        neck_dx=(neck - resting_neck)[..., 0],
        own_shoulder_deg=_angle_deg(rest[..., OWN_SHOULDER, :], resting_neck, now[..., OWN_SHOULDER, :]),
        far_shoulder_deg=_angle_deg(rest[..., FAR_SHOULDER, :], resting_neck, now[..., FAR_SHOULDER, :]),
        shoulder_dx=shoulder_moved[..., 0],
        shoulder_dy=shoulder_moved[..., 1],
        chest_growth=_chest_length(now) - _chest_length(rest),
    )


def _middle(points: Floats, pair: list[Joint]) -> Floats:
    return (points[..., pair[0], :] + points[..., pair[1], :]) / 2


def _cross(a: Floats, b: Floats) -> Floats:
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


def _angle_deg(start: Floats, corner: Floats, end: Floats) -> Floats:
    a, b = start - corner, end - corner
    angle: Floats = np.degrees(np.arctan2(np.abs(_cross(a, b)), (a * b).sum(-1)))
    return angle


def _head_area(points: Floats) -> Floats:
    nose = points[..., Joint.NOSE, :]
    return np.abs(_cross(points[..., Joint.LEFT_EYE, :] - nose, points[..., Joint.RIGHT_EYE, :] - nose)) / 2


def _chest_length(points: Floats) -> Floats:
    length: Floats = np.linalg.norm(points[..., OWN_SHOULDER, :] - points[..., FAR_SHOULDER, :], axis=-1)
    return length
