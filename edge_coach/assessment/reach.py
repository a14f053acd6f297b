"""The hand's path in the picture, from where it rests to the exercise's target."""

from math import cos, radians, sin

import numpy as np

from edge_coach.assessment.hand import Hand
from edge_coach.assessment.rest import Rest
from edge_coach.assessment.setup import Setup
from edge_coach.body import Floats
from edge_coach.exercises import Offset
from edge_coach.terms import Side, View

ARM_TRUNKS = 1.1  # shoulder to wrist
LAP = Offset(outward=0.0, up=-0.8, forward=0.45)  # where a seated person's wrist usually rests
TABLE = Offset(outward=0.0, up=-0.5, forward=0.55)
TURN_DEG = {View.FRONT: 0, View.OBLIQUE: 45, View.SIDE: 90}
LOOK_DOWN_DEG = 5  # a camera on a television or a laptop is a little above the chest
FAN_DEG = (0, -40, 40)  # a high or off-centre camera turns a movement towards it by about this much
MIN_REST_DISTANCE_TRUNKS = 0.15  # a hand nearer the target than this is not at rest
MIN_PATH_TRUNKS = 0.4  # a hand that rests near the target must still go this far
NEW_PLACE_TRUNKS = 0.2  # a hand that sets off from this far away rests somewhere new


def outward_directions(setup: Setup) -> Floats:
    """Unit vectors that fan out about the line from a typical resting place to the target.

    They ignore the measured rest posture, so a poor one cannot turn them.
    """
    x, y = _in_picture(setup.exercise.target, setup) - _usual_rest(setup)
    angles = np.arctan2(y, x) + np.radians(FAN_DEG)
    return np.column_stack([np.cos(angles), np.sin(angles)])


class ReachPath:
    """The path from the hand's resting place to the target, fixed in the room like a cup or a switch."""

    def __init__(self, setup: Setup, rest: Rest) -> None:
        self._shoulder_px = rest.pose.point(setup.side, "shoulder")
        if np.isnan(self._shoulder_px).any():
            self._shoulder_px = rest.pose.point(setup.side.other, "shoulder")
        self._trunk_px = rest.body_px
        self._directions = outward_directions(setup)
        arm_px = ARM_TRUNKS * rest.body_px
        self.home_px = self._shoulder_px + arm_px * _usual_rest(setup)
        self._end_px = self._shoulder_px + arm_px * _in_picture(setup.exercise.target, setup)
        self.length_px = MIN_PATH_TRUNKS * rest.body_px
        self._course = self._directions[0]
        self._rest_at(self.home_px)
        self._rest_at(rest.pose.point(setup.side, "wrist"))

    def set_off_from(self, hand: Hand) -> None:
        """Moves the path's start to this hand, if it rests somewhere new."""
        if np.hypot(*(hand.places_px[0] - self.home_px)) > NEW_PLACE_TRUNKS * self._trunk_px:
            self._rest_at(hand.places_px[0])

    def reach(self, hand: Hand) -> float:
        """How far the hand has come: 0 at rest and 1 at the end of the full movement.

        A lean lowers the mouth, so the height that the shoulder has lost is given back.
        """
        in_room_px, from_shoulder_px = hand.places_px
        sunk_px = max((in_room_px - from_shoulder_px - self._shoulder_px)[1], 0)
        return max(self._out_px(in_room_px - (0, sunk_px) - self.home_px) / self.length_px, 0.0)

    def course(self, hand: Hand) -> Floats | None:
        """Which way the hand went from rest, if it went out at all."""
        move_px = hand.places_px[0] - self.home_px
        return move_px / out_px if (out_px := self._out_px(move_px)) > np.hypot(*move_px) / 2 else None

    def point(self, reach: float, course: Floats | None) -> Floats:
        point: Floats = self.home_px + reach * self.length_px * (self._course if course is None else course)
        return point

    def _out_px(self, move_px: Floats) -> float:
        return float(move_px.dot(self._directions.T).max())

    def _rest_at(self, place_px: Floats) -> None:
        if (length_px := self._out_px(self._end_px - place_px)) >= MIN_REST_DISTANCE_TRUNKS * self._trunk_px:
            self.home_px = place_px
            self._course = (self._end_px - place_px) / length_px
            self.length_px = max(length_px, MIN_PATH_TRUNKS * self._trunk_px)


def _usual_rest(setup: Setup) -> Floats:
    return _in_picture(TABLE if setup.exercise.on_table else LAP, setup)


def _in_picture(place: Offset, setup: Setup) -> Floats:
    """Projects an offset into the picture: right and down, in arm lengths.

    Facing the camera, the patient's left is the picture's right.
    """
    turn, look_down = radians(TURN_DEG[setup.view]), radians(LOOK_DOWN_DEG)
    across = place.outward * cos(turn) - place.forward * sin(turn)
    nearer = place.outward * sin(turn) + place.forward * cos(turn)
    down = nearer * sin(look_down) - place.up * cos(look_down)
    return np.array([across if setup.side is Side.LEFT else -across, down])
