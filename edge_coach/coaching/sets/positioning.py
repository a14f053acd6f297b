"""Whether the camera can see enough of the patient, and what would help. Advice is a phrase."""

from math import dist, isnan
from statistics import fmean

from edge_coach.assessment.results import Point
from edge_coach.assessment.setup import Setup
from edge_coach.body import HEAD, SHOULDERS, Joint, Pose
from edge_coach.terms import View

# Shares of the frame. Only head and shoulders must be inside: the paper's volunteers disliked a tight box.
BOX_LEFT = 0.08
BOX_RIGHT = 0.92
BOX_TOP = 0.03
BOX_BOTTOM = 0.95
MIN_NECK = 0.04  # head to mid-shoulder, in frame heights
MAX_SIDE_ON = 1.1  # shoulder span over that length; about 1.7 when facing the camera
MIN_FACING = 0.7
NOBODY = "nobody_seen"


def misplacement(pose: Pose | None, size_px: tuple[int, int], setup: Setup) -> str | None:
    """Gives advice if the coach cannot see the exercise at all."""
    if pose is None:
        return NOBODY
    head, shoulders = _seen(pose, HEAD), _seen(pose, SHOULDERS)
    if not head or len(shoulders) < (2 if setup.view is View.FRONT else 1):
        return "move_into_box"
    (width_px, height_px), (xs, ys) = size_px, zip(_middle(head), *shoulders, strict=True)
    past_left, past_right = min(xs) < BOX_LEFT * width_px, max(xs) > BOX_RIGHT * width_px
    if min(ys) < BOX_TOP * height_px or max(ys) > BOX_BOTTOM * height_px or (past_left and past_right):
        return "move_back"
    if not (past_left or past_right):
        return None
    if setup.view is not View.FRONT:
        return "move_into_box"
    return "move_left" if past_left else "move_right"  # the picture's left is the patient's right


def refinement(pose: Pose, size_px: tuple[int, int], setup: Setup) -> str | None:
    """Gives advice if the coach could see better, for a patient who is not misplaced."""
    shoulders = _seen(pose, SHOULDERS)
    neck_px = dist(_middle(_seen(pose, HEAD)), _middle(shoulders))
    span_px = dist(shoulders[0], shoulders[-1])
    if neck_px < MIN_NECK * size_px[1]:
        return "move_closer"
    if setup.view is View.SIDE and span_px > MAX_SIDE_ON * neck_px:
        return seating(setup)
    if setup.view is View.FRONT and span_px < MIN_FACING * neck_px:
        return seating(setup)
    return None


def seating(setup: Setup) -> str:
    return "sit_front" if setup.view is View.FRONT else f"sit_{setup.view}_{setup.side}"


def _seen(pose: Pose, joints: list[Joint]) -> list[Point]:
    points = pose.points.tolist()
    return [(x, y) for x, y in (points[joint] for joint in joints) if not isnan(x + y)]


def _middle(points: list[Point]) -> Point:
    xs, ys = zip(*points, strict=True)
    return fmean(xs), fmean(ys)
