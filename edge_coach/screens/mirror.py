"""The mirror's zoom, and the marks drawn on it."""

from functools import cache, lru_cache
from itertools import pairwise

import cv2
import numpy as np

from edge_coach.assessment.rest import Rest, mean_of_seen, trunk_px
from edge_coach.assessment.results import Point
from edge_coach.body import SHOULDERS, Floats, Image, Pose
from edge_coach.coaching.scenes import Mirror
from edge_coach.coaching.sets.positioning import BOX_BOTTOM, BOX_LEFT, BOX_RIGHT, BOX_TOP
from edge_coach.coaching.sets.states import State
from edge_coach.screens import theme
from edge_coach.screens.canvas import Box, draw_circle, draw_lines
from edge_coach.screens.lettering import icon
from edge_coach.screens.overlay import Overlay
from edge_coach.screens.theme import INK, MARK_FAULT, MARK_GOOD, MARK_REACHED, WHITE, Colour
from edge_coach.terms import Pattern

TRUNKS_HIGH = 2.5  # room for the head, the lap, and an arm held out
SHOULDERS_DOWN = 0.4  # of the view's height
MIN_SHARE = 0.5
GLIDE = 0.2  # of the way, at each picture
WHOLE = np.array([0.0, 0.0, 1.0])  # left, top and size, as shares of the frame

TARGET_PX = 38
SHOULDER_PX = 32
BADGE_PX = 26
DASH_PX = 26
PIN_PX = 24
HEAD_TRUNKS = 0.85  # from the neck to just above the head
FRAME_TRUNKS = np.array([[-0.62, -HEAD_TRUNKS], [0.62, 1.25]])  # two corners, from the neck


class Zoom:
    """Glides in on the upper body, so that a patient far from the camera still sees themselves."""

    def __init__(self) -> None:
        self._view: Floats = WHOLE

    def view(self, width_px: int, height_px: int, rest: Rest | None) -> Box:
        """The part of the frame to show: around the rest posture, or all of it without one.

        It never follows the patient, whose lean must show.
        """
        self._view = self._view + GLIDE * (_around(rest, width_px, height_px) - self._view) if rest else WHOLE
        left, top, size = self._view.tolist()
        return Box(
            int(left * width_px), int(top * height_px), round(size * width_px), round(size * height_px)
        )


@lru_cache(maxsize=1)
def _around(rest: Rest, width_px: int, height_px: int) -> Floats:
    size = np.clip(TRUNKS_HIGH * rest.body_px / min(height_px, width_px * 3 / 4), MIN_SHARE, 1)
    neck = mean_of_seen(rest.pose.points[SHOULDERS]) / (width_px, height_px)
    return np.array([*np.clip(neck - size * np.array([0.5, SHOULDERS_DOWN]), 0, 1 - size), size])


class Markers:
    """Draws on a mirrored, enlarged view of a frame, from points in the frame's own pixels.

    Each meaning has a shape of its own as well as a colour.
    """

    def __init__(self, image: Image, view: Box) -> None:
        self._image = image
        self._height, self._width = image.shape[:2]
        self._view = view
        self._scale = self._width / view.width

    def draw(self, mirror: Mirror) -> None:
        if mirror.pose and mirror.choosing:
            self._single_out(mirror.pose)
        if mirror.pose and mirror.pose.group:
            self._pin(mirror.pose)
        if mirror.choosing:
            return
        if mirror.state in (State.OUT, State.IN):
            if mirror.misplaced or not mirror.game:  # a game's arch is frame enough
                self._box(inside=not mirror.misplaced)
            return
        for target in () if mirror.fault else mirror.targets:  # one message at a time
            self._target(target.place_px, target.reached)
        if pose := mirror.pose:
            if mirror.fault is Pattern.SHOULDER_ELEVATION:
                self._shoulder(self.place(pose.point(mirror.side, "shoulder")))
            elif mirror.fault:
                self._trunk(pose)
            elif not mirror.game:  # a game has its own light
                self._circle(self.place(pose.point(mirror.side, "wrist")), 11, WHITE)

    def place(self, point_px: Floats | Point) -> Floats:
        x, y = self._view.x + self._view.width - point_px[0], point_px[1] - self._view.y
        return np.array([x * self._scale, y * self._scale])

    def _around_neck(self, pose: Pose, trunks: Floats) -> Floats:
        """Places on the picture, from offsets in trunk lengths. They are NaN with no shoulders in sight."""
        neck = self.place(mean_of_seen(pose.points[SHOULDERS]))
        places: Floats = neck + trunks * trunk_px(pose.points) * self._scale
        return places

    def _single_out(self, pose: Pose) -> None:
        """Frames a person, and darkens the rest of the picture."""
        corners = self._around_neck(pose, FRAME_TRUNKS)
        if not np.isfinite(corners).all():
            return
        (left, top), (right, bottom) = corners.clip(0, (self._width, self._height)).astype(int).tolist()
        framed = self._image[top:bottom, left:right].copy()
        self._image //= 2
        self._image[top:bottom, left:right] = framed
        outline = np.array([(left, top), (right, top), (right, bottom), (left, bottom), (left, top)], float)
        self._lines(list(pairwise(outline)), WHITE, 7)

    def _pin(self, pose: Pose) -> None:
        """Marks whom the coach follows, with a pin above their head."""
        tip = self._around_neck(pose, np.array([0, -HEAD_TRUNKS]))
        centre = np.clip(tip - (0, 1.6 * PIN_PX), PIN_PX, (self._width - PIN_PX, self._height - PIN_PX))
        point = centre + np.array([[-0.5, 0.7], [0, 1.5], [0.5, 0.7]]) * PIN_PX
        self._lines(list(pairwise(point)), WHITE, 9)
        self._badge(centre, theme.PERSON, WHITE, PIN_PX)

    def _box(self, inside: bool) -> None:
        shares = [(BOX_LEFT, BOX_TOP), (BOX_RIGHT, BOX_TOP), (BOX_RIGHT, BOX_BOTTOM), (BOX_LEFT, BOX_BOTTOM)]
        corners = np.array([*shares, shares[0]]) * (self._width, self._height)
        strokes = list(pairwise(corners))
        if not inside:
            strokes = [dash for start, end in strokes for dash in _dashes(start, end)]
        colour = MARK_GOOD if inside else MARK_FAULT
        self._lines(strokes, colour, 5)
        self._badge(
            corners[1] + (-BADGE_PX - 14, BADGE_PX + 14), theme.TICK if inside else theme.ALERT, colour
        )

    def _target(self, target_px: Point, reached: bool) -> None:
        furthest = (self._width - TARGET_PX, self._height - TARGET_PX)
        centre = np.minimum(np.maximum(self.place(target_px), TARGET_PX), furthest)
        if reached:
            self._badge(centre, theme.STAR, MARK_REACHED, TARGET_PX + 4)
        else:
            self._circle(centre, TARGET_PX, MARK_GOOD, 8)

    def _shoulder(self, shoulder: Floats) -> None:
        self._circle(shoulder, SHOULDER_PX, MARK_FAULT, 7)
        self._badge(shoulder + np.array([0, SHOULDER_PX + BADGE_PX + 10]), theme.DOWN, MARK_FAULT)

    def _trunk(self, pose: Pose) -> None:
        left, right = map(self.place, pose.points[SHOULDERS])
        neck = self.place(mean_of_seen(pose.points[SHOULDERS]))
        spine = np.array([0, 0.7 * trunk_px(pose.points) * self._scale])
        self._lines([(left, right), (neck, neck + spine)], MARK_FAULT, 9)
        self._badge(neck + spine / 2, theme.ALERT, MARK_FAULT)

    def _lines(self, strokes: list[tuple[Floats, Floats]], colour: Colour, width_px: int) -> None:
        draw_lines(self._image, strokes, colour, width_px)

    def _circle(self, centre: Floats, radius_px: int, colour: Colour, width_px: int = cv2.FILLED) -> None:
        draw_circle(self._image, centre, radius_px, colour, width_px)

    def _badge(self, centre: Floats, name: str, colour: Colour, radius_px: int = BADGE_PX) -> None:
        if np.isfinite(centre).all():
            self._circle(centre, radius_px, colour)
            size_px = radius_px * 3 // 2
            x, y = (centre - size_px / 2).round().astype(int).tolist()
            _inked_icon(name, size_px).lay(self._image, x, y)


@cache
def _inked_icon(name: str, size_px: int) -> Overlay:
    return Overlay.of_mask(icon(name, size_px), INK)


def _dashes(start: Floats, end: Floats) -> list[tuple[Floats, Floats]]:
    points = np.linspace(start, end, 2 * max(round(float(np.hypot(*(end - start))) / DASH_PX / 2), 1))
    return list(zip(points[::2], points[1::2], strict=True))
