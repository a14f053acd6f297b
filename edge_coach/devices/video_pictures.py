"""A video's pictures, on their way from a decoder to the size and direction in which they are shown."""

from collections.abc import Callable
from math import cos, radians, sin
from typing import NamedTuple

import cv2

from edge_coach.body import Image

FLIP_CODES = {(True, False): 1, (False, True): 0, (True, True): -1}  # OpenCV's, by sideways and upwards

Matrix = tuple[float, float, float, float]  # a, b, c, d: the pixel at x, y is shown at ax + cy, bx + dy


class Decoded(NamedTuple):
    number: int  # in the whole video, from 0
    stamp_s: float
    picture: Callable[[], Image | None]  # makes it upright and BGR, until the next frame is decoded


class Geometry:
    def __init__(self, matrix: Matrix, stretch: float, halvings: int, *, mirrored: bool) -> None:
        a, b, c, d = matrix
        self._transposed = abs(b) > abs(a)
        sideways, upwards = (c < 0, b < 0) if self._transposed else (a < 0, d < 0)
        self._flip_code = FLIP_CODES.get((sideways != mirrored, upwards))
        self._stretch = stretch
        self._halvings = halvings

    def upright(self, image: Image) -> Image:
        """Shrinks, stretches, turns and mirrors a picture or one of its planes, in the cheapest order."""
        for _ in range(self._halvings):
            image = cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_LINEAR)
        if self._stretch != 1:
            image = cv2.resize(image, (round(image.shape[1] * self._stretch) or 1, image.shape[0]))
        if self._transposed:
            image = cv2.transpose(image)
        return image if self._flip_code is None else cv2.flip(image, self._flip_code)

    def suits_planes(self, width: int, height: int) -> bool:
        """Whether colour planes of half this size are still exactly half of it when `upright`."""
        step = 2 << self._halvings
        return self._stretch == 1 and width % step == height % step == 0


def turning_matrix(clockwise_deg: float) -> Matrix:
    angle = radians(clockwise_deg)
    return cos(angle), sin(angle), -sin(angle), cos(angle)
