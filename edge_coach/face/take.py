"""Follows the 21 points through one exercise. Of its pictures, only the first is held, and only in memory."""

import numpy as np

from edge_coach.body import Frame
from edge_coach.face.head import SPAN_PX, Head
from edge_coach.face.indicators import REST_S, PointPaths, measure
from edge_coach.face.landmarks import Face
from edge_coach.face.measurement import Flaw, Measurement
from edge_coach.face.patches import SHAPES, Template, match, openness
from edge_coach.face.points import ACTIONS, LIDS_DOWN, Point
from edge_coach.terms import Expression, Side

GAP_S = 0.06  # 15 pictures a second are enough
LID_GAP_S = 0.03  # while an eye is closing
LID_STEP = 0.08  # of its openness at rest
LOST_S = 0.5
POINT_WINDOW_PX = 13
LID_TRAVEL = 0.1  # in eye spans; the same for both eyes, so that it is their shares closed that are compared
ARCH_SLOPE = 0.8  # a corner of the mouth goes back along the teeth as it goes out, which a turned head shows
CORNERS = [Point.of(side, "mouth_corner") for side in Side]
LIDS = [Point.of(side, "eye_top") for side in Side]
EYES = [[Point.of(side, f"eye_{part}") for part in ("inner", "outer", "top", "bottom")] for side in Side]


def min_gap_s(expression: Expression) -> float:
    """The shortest gap between frames that is useful for this expression."""
    return LID_GAP_S if LIDS_DOWN in ACTIONS[expression] else GAP_S


class Take:
    def __init__(self, expression: Expression, rest: Frame, face: Face) -> None:
        self._actions = ACTIONS[expression]
        self._head = Head(rest.image, face, self._actions)
        head = self._head
        self._eyes = head.points[EYES].mean(1) if LIDS_DOWN in self._actions else np.empty((0, 2))
        measured = {Point.of(side, part): part for side in Side for a in self._actions for part in a.parts}
        self._patches = {
            point: Template(head.rest.colour, head.points[point], SHAPES[part])
            for point, part in measured.items()
            if part in SHAPES
        }
        self._tried_s = rest.time_s
        self._times_s = [rest.time_s]
        self._places = [head.points]
        self._openness = [[openness(head.rest.colour, eye) for eye in self._eyes]]

    @property
    def lost(self) -> bool:
        return self._tried_s - self._times_s[-1] > LOST_S

    @property
    def _lids_moving(self) -> bool:
        change = np.ptp(self._openness[-2:], axis=0)
        return bool((change > LID_STEP * np.array(self._openness[0])).any())

    def add(self, frame: Frame) -> None:
        if frame.time_s < self._tried_s + (LID_GAP_S if self._lids_moving else GAP_S):
            return
        self._tried_s = frame.time_s
        head = self._head
        if (portrait := head.steady(frame.image)) is None:
            return
        places = match(head.rest.texture, portrait.texture, head.points, POINT_WINDOW_PX)
        for point, patch in self._patches.items():
            if (place := patch.find(portrait.colour)) is None:
                return
            places[point] = place
        across_px = places[CORNERS, 0] - head.points[CORNERS, 0]
        foreshortened = 1 + ARCH_SLOPE * np.sin(head.yaw_rad) * np.array([-1, 1])
        places[CORNERS, 0] += across_px / foreshortened - across_px
        self._times_s.append(frame.time_s)
        self._places.append(places)
        self._openness.append([openness(portrait.colour, eye) for eye in self._eyes])

    def measurement(self) -> Measurement:
        """Measures the take. Of two movements it gives the less even, and needs both to be measured."""
        track = self._track()
        found = [measure(track, action) for action in self._actions]
        worst = min(found, key=lambda each: -1 if each.symmetry is None else each.symmetry)
        return Measurement(Flaw.FACE_LOST) if worst.not_measured and self.lost else worst

    def _track(self) -> PointPaths:
        times_s, opened = np.array(self._times_s), np.array(self._openness)
        moves = (np.array(self._places) - self._head.points) / SPAN_PX * (1, -1)
        if opened.size:
            wide = np.percentile(opened[times_s <= times_s[0] + REST_S], 75, axis=0)  # clear of any blink
            moves[:, LIDS] = (1 - opened / wide.clip(1e-6))[..., None] * (0, -LID_TRAVEL)
        return PointPaths(times_s, moves)
