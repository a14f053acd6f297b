"""The paper's 21 points of interest, and which of them each exercise moves."""

from dataclasses import dataclass
from enum import IntEnum, StrEnum

from edge_coach.terms import Expression, Side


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


@dataclass(frozen=True)
class Action:
    """One movement, made by both sides of the face."""

    region: Region
    parts: tuple[str, ...]
    heading: tuple[float, float]  # roughly: outward from the midline, and upward
    doubt: float = 0.1  # about the error of its symmetry
    min_spans: float = 0.02  # in eye spans: anything smaller is no movement

    def points(self, side: Side) -> list[Point]:
        return [Point.of(side, part) for part in self.parts]


BROWS_UP = Action(Region.UPPER, ("brow_inner", "brow_centre"), (0, 1))
BROWS_DOWN = Action(Region.UPPER, ("brow_inner", "brow_centre"), (0, -1))
LIDS_DOWN = Action(Region.UPPER, ("eye_top",), (0, -1), doubt=0.15, min_spans=0.04)
CORNERS_UP = Action(Region.LOWER, ("mouth_corner",), (0.7, 0.7))
# A purely sideways movement is easily mistaken for a turn of the head.
CORNERS_OUT = Action(Region.LOWER, ("mouth_corner",), (1, 0), doubt=0.3)
# Lips purse and cheeks swell mostly towards the camera, which sees only the mouth grow narrower.
CORNERS_IN = Action(Region.LOWER, ("mouth_corner",), (-1, 0), doubt=0.3, min_spans=0.015)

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
