"""Measures how each spot of the upper body has moved since rest, from the pixels.

Every picture is matched against the one taken at rest, never against the one before. So nothing
drifts, and an arm that crosses the chest spoils only the spots it covers, only while it covers them.
"""

from typing import Any

import cv2
import numpy as np

from edge_coach.assessment.estimation.axes import (
    CORNER,
    HEIGHT,
    PX_PER_TRUNK,
    WIDTH,
    Places,
    as_pairs,
    detail_of,
)
from edge_coach.body import Floats, Image, Joint

STEP = 8  # pixels between spots
WINDOW = 12  # pixels around each
MOVE_GAIN = 8  # brings a clear movement, in trunk lengths, to about 1
SLIP_GAIN = 16
MAX_SLIP_PX = 16
LOST_MISMATCH = 50  # grey levels
SPOTS_PX = (np.arange(STEP, WIDTH, STEP) + 1j * np.arange(STEP, HEIGHT, STEP)[:, None]).ravel()
SPOTS = CORNER + SPOTS_PX / PX_PER_TRUNK

ARM_STARTS = [Joint.RIGHT_SHOULDER, Joint.LEFT_SHOULDER, Joint.RIGHT_ELBOW, Joint.LEFT_ELBOW]
ARM_ENDS = [Joint.RIGHT_ELBOW, Joint.LEFT_ELBOW, Joint.RIGHT_WRIST, Joint.LEFT_WRIST]
ARM_STRETCH = np.array([1, 1, 1.5, 1.5])  # the hand goes on past the wrist
ARM_RADIUS_TRUNKS = 0.2

_ROWS, _COLUMNS = SPOTS_PX.imag.astype(int), SPOTS_PX.real.astype(int)
_STARTS = as_pairs(SPOTS_PX)
_SEARCH: dict[str, Any] = {
    "winSize": (WINDOW, WINDOW),
    "maxLevel": 1,
    "criteria": (3, 6, 0.03),
    "minEigThreshold": 1e-6,
}


class RestFlow:
    def __init__(self, grey: Image, joints: Places) -> None:
        self._grey = grey
        self._detail = detail_of(grey)
        self._at_rest = np.column_stack(
            [_texture(self._detail), _likeness_to_chest(grey), _cover(SPOTS, joints)]
        )

    def cues(self, as_seen: Image, aligned: Image, joints: Places, turn: complex, shift: complex) -> Floats:
        """Gives a row for each spot. In `aligned`, the joints' guess (`turn`, then `shift`) is undone."""
        detail = detail_of(aligned)
        ends, found, mismatch = cv2.calcOpticalFlowPyrLK(
            self._detail, detail, _STARTS, _STARTS.copy(), **_SEARCH
        )
        slip_px = ((ends - _STARTS) * found).clip(-MAX_SLIP_PX, MAX_SLIP_PX)
        slip = slip_px.view(np.complex64)[:, 0] / PX_PER_TRUNK
        places = turn * (SPOTS + slip) + shift
        unmoved = _around_spots(cv2.absdiff(self._grey, as_seen))
        changed = _around_spots(cv2.absdiff(self._detail, detail))
        errors = np.log1p(np.column_stack([np.where(found, mismatch, LOST_MISMATCH), unmoved, changed])) / 2
        moves = as_pairs(places - SPOTS) * MOVE_GAIN, as_pairs(slip) * SLIP_GAIN
        return np.hstack([*moves, errors, _cover(places, joints), self._at_rest], dtype=np.float32)


def _around_spots(picture: Image) -> Floats:
    means: Floats = cv2.blur(picture, (STEP, STEP))[_ROWS, _COLUMNS].astype(np.float32)
    return means


def _texture(detail: Image) -> Floats:
    """Measures the strength and direction of the texture at each spot: an edge slides along itself."""
    across, down = (cv2.Sobel(detail, cv2.CV_32F, *order, scale=1 / 8) for order in ((1, 0), (0, 1)))
    xx, xy, yy = (_around_spots(product) for product in (across * across, across * down, down * down))
    total = xx + yy + 1e-3
    weakest = (total - np.hypot(xx - yy, 2 * xy)) / 2
    return np.column_stack([np.log1p(total) / 3, np.log1p(weakest) / 3, (xx - yy) / total, 2 * xy / total])


def _likeness_to_chest(grey: Image) -> Floats:
    shades = np.log(_around_spots(grey) + 10)
    likeness: Floats = np.exp(-4 * abs(shades - np.median(shades[abs(SPOTS - 0.25j) < 0.2])))
    return likeness


def _cover(places: Places, joints: Places) -> Floats:
    """Gives how near each place is to an upper arm, the exercising forearm and the other one, from 1 to 0."""
    starts = joints[ARM_STARTS]
    bones = (joints[ARM_ENDS] - starts) * ARM_STRETCH + 1e-6
    offsets = places[:, None] - starts
    along = ((offsets * bones.conj()).real / abs(bones) ** 2).clip(0, 1)
    nearness = np.fmax(1 - abs(offsets - along * bones) / (2 * ARM_RADIUS_TRUNKS), 0)
    nearness[:, 1] = nearness[:, :2].max(1)
    cover: Floats = nearness[:, 1:]
    return cover
