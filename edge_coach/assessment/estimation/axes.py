"""The patient's own coordinates, and the upper body as a small grey picture in them.

The unit is the trunk's length and the origin the neck at rest, mirrored so that the right arm exercises.
A place is the complex number x + iy, so that turning and scaling it is one multiplication.
"""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from edge_coach.assessment.rest import Rest, mean_of_seen
from edge_coach.body import OPPOSITE_JOINTS, SHOULDERS, Floats, Image, Joint, Patch
from edge_coach.terms import Side

Places = NDArray[np.complexfloating[Any, Any]]

PX_PER_TRUNK = 64
WIDTH = 96
HEIGHT = 128
CORNER = complex(-0.75, -0.8)  # in body axes


class BodyAxes:
    def __init__(self, rest: Rest, side: Side) -> None:
        mirrored = side is Side.LEFT
        self.joint_order = np.array(OPPOSITE_JOINTS if mirrored else range(len(Joint)))
        self.origin_px = mean_of_seen(rest.pose.points[SHOULDERS])
        self.unit_px = np.array([-1 if mirrored else 1, 1]) * rest.body_px

    def joints(self, points_px: Floats) -> Places:
        places: Places = ((points_px[self.joint_order] - self.origin_px) / self.unit_px).view(complex)[:, 0]
        return places


def as_pairs(places: Places) -> Floats:
    return np.ascontiguousarray(places, np.complex64).view(np.float32).reshape(*places.shape, 2)


def straightened(patch: Patch, axes: BodyAxes, turn: complex = 1, shift: complex = 0) -> Image:
    """Cuts the picture out, with a movement of every place to `turn * place + shift` undone."""
    per_px = len(patch.pixels) / patch.size_px
    columns = np.array([turn / PX_PER_TRUNK, turn * 1j / PX_PER_TRUNK, turn * CORNER + shift])
    to_patch = np.array([columns.real, columns.imag]) * (axes.unit_px * per_px)[:, None]
    to_patch[:, 2] += (axes.origin_px - patch.corner_px) * per_px - 0.5
    return cv2.warpAffine(
        patch.pixels, to_patch, (WIDTH, HEIGHT), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    )


def detail_of(grey: Image) -> Image:
    """Keeps the fine structure alone, which a lamp or the camera's exposure hardly changes."""
    gain = 200 / (cv2.mean(grey)[0] + 10)
    return cv2.addWeighted(cv2.GaussianBlur(grey, (3, 3), 0), gain, cv2.blur(grey, (15, 15)), -gain, 128)
