"""The board from above, with the centre of pressure on it."""

from functools import cache
from itertools import pairwise

import cv2
import numpy as np

from edge_coach.body import Floats, Image
from edge_coach.screens import theme
from edge_coach.screens.canvas import draw_circle, draw_lines

SIZE_PX = (768, 480)
PX_PER_CM = 13.5
BOARD_CM = np.array([51.0, 31.6])
CORNER_CM = 4.0
TRAIL_STEP = 5  # samples
# Each part of a right foot: its middle, and its half width and length.
FOOT_CM = (((10.5, 4.0), (4.0, 7.5)), ((9.8, -8.0), (3.0, 3.8)))


def draw_sway(trail_cm: Floats) -> Image:
    image = empty_board().copy()
    points = _pixels(trail_cm[::-TRAIL_STEP])
    draw_lines(image, list(pairwise(points)), theme.MARK_REACHED, 4)
    draw_circle(image, points[0], 12, theme.MARK_GOOD)
    return image


@cache
def empty_board() -> Image:
    """Draws the board without sway. Its cross gives those who are not shown sway something to look at."""
    image = np.full((SIZE_PX[1], SIZE_PX[0], 3), theme.CALM.fill, np.uint8)
    corners = _pixels((BOARD_CM / 2 - CORNER_CM) * [(1, 1), (1, -1), (-1, -1), (-1, 1)]).astype(np.int32)
    cv2.polylines(image, [corners], True, theme.WHITE, round(2 * CORNER_CM * PX_PER_CM), cv2.LINE_AA)
    cv2.fillConvexPoly(image, corners, theme.WHITE)
    for (x_cm, y_cm), half_cm in FOOT_CM:
        for x, y in _pixels(np.array([(x_cm, y_cm), (-x_cm, y_cm)])).tolist():
            width, length = (2 * each * PX_PER_CM for each in half_cm)
            cv2.ellipse(image, ((x, y), (width, length), 0), theme.TRACK, cv2.FILLED, cv2.LINE_AA)
    arms = _pixels(3.0 * np.array([[(-1, 0), (1, 0)], [(0, -1), (0, 1)]])).astype(np.int32)
    cv2.polylines(image, list(arms), False, theme.TEAL, 4, cv2.LINE_AA)
    return image


def _pixels(points_cm: Floats) -> Floats:
    return np.asarray(np.array(SIZE_PX) / 2 + points_cm * (PX_PER_CM, -PX_PER_CM))
