"""Glides the mirror in on the upper body, so that a patient far from the camera still sees themselves."""

import numpy as np

from edge_coach.assessment.rest import Rest, mean_of_seen
from edge_coach.body import SHOULDERS, Floats
from edge_coach.screens.canvas import Box

TRUNKS_HIGH = 2.5  # room for the head, the lap, and an arm held out
SHOULDERS_DOWN = 0.4  # of the view's height
MIN_SHARE = 0.5
GLIDE = 0.2  # of the way, at each picture
WHOLE = np.array([0.0, 0.0, 1.0])  # left, top and size, as shares of the frame


class Zoom:
    def __init__(self) -> None:
        self._view: Floats = WHOLE

    def view(self, width_px: int, height_px: int, rest: Rest | None) -> Box:
        """Follows the rest posture, never the patient, whose lean must show. With none it is whole."""
        self._view = self._view + GLIDE * (_around(rest, width_px, height_px) - self._view) if rest else WHOLE
        left, top, size = self._view
        return Box(
            int(left * width_px), int(top * height_px), round(size * width_px), round(size * height_px)
        )


def _around(rest: Rest, width_px: int, height_px: int) -> Floats:
    size = np.clip(TRUNKS_HIGH * rest.body_px / min(height_px, width_px * 3 / 4), MIN_SHARE, 1)
    neck = mean_of_seen(rest.pose.points[SHOULDERS]) / (width_px, height_px)
    return np.array([*np.clip(neck - size * np.array([0.5, SHOULDERS_DOWN]), 0, 1 - size), size])
