"""A square of the frame, and the conversion between its pixels and the frame's."""

from dataclasses import dataclass
from functools import cached_property
from math import cos, hypot, radians, sin

import cv2
import numpy as np

from edge_coach.body import Floats, Image

# A crop that stays put shows the network the same picture of a still patient, so its answer does not jitter.
SLACK = 0.08
SLACK_DEG = 25.0


@dataclass(frozen=True)
class Crop:
    x_px: float
    y_px: float
    size_px: float
    turn_deg: float = 0.0

    @classmethod
    def around(cls, image: Image) -> "Crop":
        height, width = image.shape[:2]
        return cls(width / 2, height / 2, max(height, width))

    def following(self, wanted: "Crop") -> "Crop":
        """This crop while the wanted one is close to it, and otherwise the wanted one."""
        close = (
            hypot(wanted.x_px - self.x_px, wanted.y_px - self.y_px) < SLACK * self.size_px
            and abs(wanted.size_px - self.size_px) < 2 * SLACK * self.size_px
            and abs(wanted.turn_deg - self.turn_deg) < SLACK_DEG
        )
        return self if close else wanted

    def to_frame(self, shares: Floats) -> Floats:
        """Converts shares of the crop's side to the frame's pixels."""
        return (shares - 0.5) @ self._axes.T + (self.x_px, self.y_px)

    def from_frame(self, places_px: Floats) -> Floats:
        return (places_px - (self.x_px, self.y_px)) @ self._axes / self.size_px**2 + 0.5

    def cut(self, image: Image, side: int, *, grey: bool = False) -> Image:
        """The crop as a picture of `side` pixels, black beyond the frame."""
        halvings = max(int(self.size_px / side).bit_length() - 1, 0)  # warping alone would alias
        shrink = 2**halvings
        rows, columns = self._covered(image, shrink)
        image = cv2.cvtColor(image[rows, columns], cv2.COLOR_BGR2GRAY) if grey else image[rows, columns]
        for _ in range(halvings):
            image = cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_LINEAR)
        corner_px = self.to_frame(np.full(2, 0.5 / side)) - (columns.start, rows.start)
        to_source = np.column_stack([self._axes / side, corner_px]) / shrink
        to_source[:, 2] -= 0.5  # OpenCV counts from a pixel's centre
        return cv2.warpAffine(image, to_source, (side, side), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)

    def _covered(self, image: Image, step_px: int) -> tuple[slice, slice]:
        """The rows and columns under the crop, in whole steps and never none."""
        radius_px = sum(map(abs, self._axes[0].tolist())) / 2 + 2 * step_px

        def span(centre_px: float, length_px: int) -> slice:
            start = max(min(int(centre_px - radius_px), length_px - step_px), 0) // step_px * step_px
            return slice(start, max(int(centre_px + radius_px) // step_px * step_px, start) + step_px)

        return span(self.y_px, image.shape[0]), span(self.x_px, image.shape[1])

    @cached_property
    def _axes(self) -> Floats:
        along, across = cos(radians(self.turn_deg)) * self.size_px, sin(radians(self.turn_deg)) * self.size_px
        return np.array([[along, -across], [across, along]])
