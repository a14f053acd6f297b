"""Follows a face through one exercise. It holds a few small pictures, and only in memory."""

from dataclasses import replace
from math import inf

import numpy as np

from edge_coach.body import Floats, Frame, Image
from edge_coach.face.followers import FOLLOWERS, LID_TRAVEL_PX, Lids
from edge_coach.face.head import PORTRAIT_PX, SPAN_PX, Head
from edge_coach.face.indicators import DECIMALS, Paths, measure
from edge_coach.face.landmarks import Face, FaceFinder
from edge_coach.face.measurement import Flaw, Measurement
from edge_coach.face.patches import match, middle_patch, texture
from edge_coach.face.points import ACTIONS, CORNERS_UP, LIDS_DOWN, OUTWARD, PRACTICE, Action, Part, Point
from edge_coach.face.verdicts import as_practice
from edge_coach.pose.crop import Crop
from edge_coach.terms import Expression

GAP_S = 0.06  # 15 pictures a second are enough
LID_GAP_S = 0.03  # while an eye is closing
LID_STEP_SPANS = 0.008
LOST_S = 0.5
POINT_WINDOW_PX = 13
ARCH_SLOPE = 0.8  # a corner of the mouth goes back along the teeth as it goes out, which a turned head shows
TO_SPANS = np.array([1, -1]) / SPAN_PX  # from a portrait's pixels, to the patient's left and up
MESH_CROP = Crop(PORTRAIT_PX / 2, PORTRAIT_PX / 2, 2.8 * SPAN_PX)


def min_gap_s(expression: Expression) -> float:
    """The shortest gap between frames that is useful for this expression."""
    return LID_GAP_S if LIDS_DOWN in ACTIONS[expression] else GAP_S


class Take:
    def __init__(self, expression: Expression, rest: Frame, face: Face, finder: FaceFinder) -> None:
        self._expression = expression
        self._finder = finder
        self._head = head = Head(rest.image, face, ACTIONS[expression])
        self._followers = {
            action: FOLLOWERS[action.part](head.rest, head.points) for action in ACTIONS[expression]
        }
        self._tried_s = rest.time_s
        self._times_s: list[float] = []
        self._turns_rad: list[Floats] = []
        self._moves: dict[Action, list[Floats]] = {action: [] for action in self._followers}
        self._most_effort, self._fullest, self._fullest_at = -inf, head.rest, 0
        self._keep(rest.time_s, head.rest, {action: each.rest for action, each in self._followers.items()})

    @property
    def seen_s(self) -> float:
        """When the face was last followed."""
        return self._times_s[-1]

    @property
    def lost(self) -> bool:
        return self._tried_s - self.seen_s > LOST_S

    @property
    def _lids_moving(self) -> bool:
        latest = self._moves.get(LIDS_DOWN, [])[-2:]
        return bool(latest and abs(latest[-1] - latest[0]).max() > LID_STEP_SPANS)

    def add(self, frame: Frame) -> None:
        if frame.time_s < self._tried_s + (LID_GAP_S if self._lids_moving else GAP_S):
            return
        self._tried_s = frame.time_s
        if (portrait := self._head.steady(frame.image)) is None:
            return
        places = {}
        for action, follower in self._followers.items():
            if (found := follower.find(portrait)) is None:
                return
            places[action] = found
        self._keep(frame.time_s, portrait, places)

    def marks(self) -> Floats:
        """Where each patch was at rest and was last seen, in the frame: by those two, side and patch."""
        pairs = [(self._followers[action].rest, places) for action, places in self._places.items()]
        return self._head.in_frame(np.concatenate(pairs, axis=2))

    def measurement(self) -> Measurement:
        """Measures the take. Of two movements it gives the mouth's, and needs both to be made."""
        found = [measure(self._paths(action), action) for action in self._followers]
        if any(each.not_measured for each in found):
            return Measurement(Flaw.FACE_LOST if self.lost else Flaw.NO_MOVEMENT)
        last = found[-1]
        return as_practice(last) if self._expression in PRACTICE else replace(last, points=self._points())

    def _keep(self, time_s: float, portrait: Image, places: dict[Action, Floats]) -> None:
        self._places, turns_rad, effort = places, self._head.turns_rad, 0.0
        for action, follower in self._followers.items():
            moves = (places[action] - follower.rest) * TO_SPANS * OUTWARD[:, None]
            moves[..., 0] /= 1 - ARCH_SLOPE * np.sin(turns_rad[1]) * OUTWARD[:, :1]
            self._moves[action].append(moves)
            both_sides = float((middle_patch(moves) @ action.heading).sum())
            effort += both_sides * (1 - abs(turns_rad[1]))  # squarer is better
        if effort > self._most_effort:
            self._most_effort, self._fullest, self._fullest_at = effort, portrait, len(self._times_s)
        self._times_s.append(time_s)
        self._turns_rad.append(turns_rad)

    def _paths(self, action: Action) -> Paths:
        moves, second_opinion = np.array(self._moves[action]), None
        if isinstance(lids := self._followers[action], Lids):
            moves *= lids.gains(self._fullest)[:, None, None]
            second_opinion = np.outer(lids.irises_lost(self._fullest), (0, LID_TRAVEL_PX)) * TO_SPANS
        elif action is CORNERS_UP:
            second_opinion = self._by_mesh(action.part)
        return Paths(np.array(self._times_s), moves, np.array(self._turns_rad), second_opinion)

    def _by_mesh(self, part: Part) -> Floats:
        """How far Face Mesh sees the part move. Where it finds no face, it sees no movement."""
        rest, full = (self._finder.read(each, MESH_CROP) for each in (self._head.rest, self._fullest))
        moves = (full.points - rest.points)[part.points, :2] if rest and full else np.zeros((2, 2))
        return np.asarray(moves * TO_SPANS * OUTWARD)

    def _points(self) -> dict[str, list[float]]:
        """How far the paper's 21 points had moved when the movement was at its fullest."""
        head = self._head
        moved = (
            match(texture(head.rest), texture(self._fullest), head.points, POINT_WINDOW_PX) - head.points
        ) * TO_SPANS
        for action, moves in self._moves.items():
            moved[action.part.points] = middle_patch(moves[self._fullest_at]) * OUTWARD
        return {point.name.lower(): moved[point].round(DECIMALS).tolist() for point in Point}
