"""Turns a file's coordinates into a picture's: x to the right and y down, in one unit."""

from collections.abc import Sequence
from math import cos, inf, radians, sin
from typing import NamedTuple

import numpy as np

from edge_coach.body import HEAD, HIPS, SHOULDERS, Floats, Joint
from edge_coach.terms import Side, View

DIRECTIONS = {
    "y down": (0, -1, 0),
    "y up": (0, 1, 0),
    "x up": (1, 0, 0),
    "x down": (-1, 0, 0),
    "z up": (0, 0, 1),
}
Y_DOWN = "y down"
SIDEWAYS_WEIGHT = 0.3  # a stoop or a reclined chair is likelier than a picture on its side
DEPTH_WEIGHT = 0.5  # beside a picture's x and y, a z is often in a unit of its own
SHARE_MARGIN = 0.1  # a network may place a shoulder a little outside the picture
AZIMUTHS_DEG = {View.FRONT: 0, View.OBLIQUE: 45, View.SIDE: 90}
MIN_DEPTH = 0.02  # of a body's height: with less, z is only a filler
# As in a living room. Without perspective, a lean reads half its size.
CAMERA_DISTANCE_SHOULDER_WIDTHS = 7
IN_FRONT = [Joint.NOSE, Joint.LEFT_WRIST, Joint.RIGHT_WRIST]


class Projection(NamedTuple):
    name: str
    matrix: Floats  # from x, y and perhaps z to the picture's x and y, and perhaps the way to the camera
    centre: Floats | None = None  # what the camera looks at, if there is perspective
    distance: float = inf

    def __call__(self, joints: Floats) -> Floats:
        if self.centre is None:
            return joints[:, : len(self.matrix)] @ self.matrix
        seen = (joints[:, :3] - self.centre) @ self.matrix
        depths = 1 - seen[:, 2:] / self.distance
        return seen[:, :2] / np.where(depths > 0, depths, np.nan)


def vertical_of(bodies: Sequence[Floats]) -> str:
    """Names the axis along which the heads are above the hips. With neither in sight, y is down."""
    rises = [_offset(body, SHOULDERS, HIPS) + _offset(body, HEAD, SHOULDERS) for body in bodies]
    rise = _quantile(np.array([each for each in rises if each.any()] or [np.zeros(3)]), 0.5)
    rise *= (SIDEWAYS_WEIGHT, 1, DEPTH_WEIGHT if rise[1] < 0 else 1)
    return max(DIRECTIONS, key=lambda name: rise @ DIRECTIONS[name])


def are_shares(bodies: Sequence[Floats], lowest: float) -> bool:
    """Whether the coordinates look like shares of a picture's width and height, from `lowest` to 1."""
    points = np.concatenate([body[HEAD + SHOULDERS, :2] for body in bodies])
    low, middle, high = (_quantile(points[np.isfinite(points[:, 0])], share) for share in (0.1, 0.5, 0.9))
    within = (low > lowest - SHARE_MARGIN) & (high < 1 + SHARE_MARGIN)
    return bool((within & (middle > lowest + SHARE_MARGIN / 2)).all())


def projection_of(bodies: Sequence[Floats], vertical: str, side: Side, view: View) -> Projection:
    """Stands the body upright. One in three dimensions is also turned to face a camera at `view`."""
    if vertical == Y_DOWN:
        return Projection(vertical, np.eye(2))
    up = np.array(DIRECTIONS[vertical], float)
    across = np.array([0.0, 1, 0] if up[0] else [1.0, 0, 0])
    body = next((each for each in bodies if np.isfinite(each[SHOULDERS, :2]).all()), bodies[0])
    leftward, forward = _offset(body, SHOULDERS[:1], SHOULDERS[1:]), _offset(body, IN_FRONT, SHOULDERS)
    leftward -= up * (leftward @ up)
    azimuth = radians(AZIMUTHS_DEG[view]) * (1 if side == Side.RIGHT else -1)
    spans = np.ptp(np.nan_to_num(body[np.isfinite(body[:, 0]), :3]), axis=0)
    if spans[2] <= MIN_DEPTH * spans.max() or not leftward.any():
        rightward = cos(azimuth) * leftward + sin(azimuth) * forward
        matrix = np.column_stack([across * (-1 if rightward @ across < 0 else 1), -up])
        return Projection(vertical, matrix if up[2] else matrix[:2])
    width = float(np.linalg.norm(leftward))
    leftward /= width
    forward = np.cross(leftward, up) * (-1 if np.cross(leftward, up) @ forward < 0 else 1)
    rightward = cos(azimuth) * leftward + sin(azimuth) * forward
    matrix = np.column_stack([rightward, -up, cos(azimuth) * forward - sin(azimuth) * leftward])
    neck = np.nan_to_num(body[SHOULDERS, :3]).mean(axis=0)
    distance = CAMERA_DISTANCE_SHOULDER_WIDTHS * width
    return Projection(f"{vertical}, 3D in the {view} view", matrix, neck, distance)


def _quantile(rows: Floats, share: float) -> Floats:
    """Of each column. NumPy's own would import `numpy.ma`, which slows the start."""
    row: Floats = np.sort(rows, axis=0)[int(share * len(rows))]
    return row


def _offset(body: Floats, joints: list[Joint], origins: list[Joint]) -> Floats:
    """From the middle of some joints to the middle of others; zero if either is unseen."""
    ends, starts = (np.nan_to_num(body[part, :3][np.isfinite(body[part, 0])]) for part in (joints, origins))
    offset: Floats = ends.mean(axis=0) - starts.mean(axis=0) if len(ends) and len(starts) else np.zeros(3)
    return offset
