"""The paper's 21 points of interest, and which of them each exercise moves."""

from dataclasses import dataclass
from enum import IntEnum, StrEnum

import numpy as np

from edge_coach.terms import Expression, Side

OUTWARD = np.array([[1, 1], [-1, 1]])  # for each side, turns the patient's left into away from the midline


class Point(IntEnum):
    """A point, numbered as in the paper's Table 3. That names the left brow twice: 11 is the right."""

    LEFT_EYE_BOTTOM = 0
    LEFT_EYE_TOP = 1
    LEFT_EYE_INNER = 2
    LEFT_EYE_OUTER = 3
    LEFT_BROW_INNER = 4
    LEFT_BROW_CENTRE = 5
    RIGHT_EYE_BOTTOM = 6
    RIGHT_EYE_TOP = 7
    RIGHT_EYE_INNER = 8
    RIGHT_EYE_OUTER = 9
    RIGHT_BROW_INNER = 10
    RIGHT_BROW_CENTRE = 11
    NOSE_TIP = 12
    LOWER_LIP = 13
    LEFT_MOUTH_CORNER = 14
    RIGHT_MOUTH_CORNER = 15
    UPPER_LIP = 16
    CHIN = 17
    FOREHEAD = 18
    LEFT_CHEEK = 19
    RIGHT_CHEEK = 20

    @classmethod
    def of(cls, side: Side, part: str) -> "Point":
        return cls[f"{side}_{part}".upper()]

    @property
    def opposite(self) -> "Point":
        side, _, part = self.name.lower().partition("_")
        return Point.of(Side(side).other, part) if side in set(Side) else self


class Region(StrEnum):
    """The upper or lower face. A stroke mostly spares the upper; a damaged facial nerve does not."""

    UPPER = "upper"
    LOWER = "lower"


class Part(StrEnum):
    """What is followed, named after the one of its points that stands for it."""

    BROWS = "brow_centre"
    LIDS = "eye_top"
    CORNERS = "mouth_corner"

    @property
    def points(self) -> list[Point]:
        return [Point.of(side, self) for side in Side]


@dataclass(frozen=True)
class Action:
    """One movement, made by both sides of the face."""

    region: Region
    part: Part
    heading: tuple[float, float]  # roughly: outward from the midline, and upward
    min_spans: float  # in eye spans: anything smaller is no movement
    least_uncertainty: float = 0.3  # of its symmetry: the error that leaves no trace in a take


BROWS_UP = Action(Region.UPPER, Part.BROWS, (0, 1), 0.02, 0.08)
BROWS_DOWN = Action(Region.UPPER, Part.BROWS, (0, -1), 0.02, 0.1)
LIDS_DOWN = Action(Region.UPPER, Part.LIDS, (0, -1), 0.04, 0.1)
CORNERS_UP = Action(Region.LOWER, Part.CORNERS, (0.7, 0.7), 0.03, 0.07)
CORNERS_OUT = Action(Region.LOWER, Part.CORNERS, (1, 0), 0.015)
CORNERS_IN = Action(Region.LOWER, Part.CORNERS, (-1, 0), 0.012)

ACTIONS = {
    Expression.RAISING: (BROWS_UP,),
    Expression.FROWNING: (BROWS_DOWN,),
    Expression.CLOSING: (LIDS_DOWN,),
    Expression.SMILING: (CORNERS_UP,),
    Expression.BARING: (CORNERS_OUT,),
    Expression.PURSING: (CORNERS_IN,),
    Expression.BLOWING: (CORNERS_IN,),
    Expression.CLOSING_BARING: (LIDS_DOWN, CORNERS_OUT),
    Expression.RAISING_PURSING: (BROWS_UP, CORNERS_IN),
}

# The exercises whose symmetry one camera measures well. The others are practice: they move the mouth towards
# the camera, or purely sideways, which is easily mistaken for a turn of the head.
MEASURED = {
    Region.UPPER: (Expression.RAISING, Expression.FROWNING, Expression.CLOSING),
    Region.LOWER: (Expression.SMILING,),
}
PRACTICE = frozenset(Expression).difference(*MEASURED.values())
