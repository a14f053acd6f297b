"""Whether the camera can see enough of the patient, and what would help. Advice is a phrase."""

import numpy as np

from edge_coach.assessment.setup import Setup
from edge_coach.body import HEAD, SHOULDERS, Floats, Joint, Pose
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
    head, shoulders = _seen(pose, HEAD) / size_px, _seen(pose, SHOULDERS) / size_px
    if not len(head) or len(shoulders) < (2 if setup.view is View.FRONT else 1):
        return "move_into_box"
    x, y = np.vstack([head.mean(axis=0), shoulders]).T
    past_left, past_right = x.min() < BOX_LEFT, x.max() > BOX_RIGHT
    if y.min() < BOX_TOP or y.max() > BOX_BOTTOM or (past_left and past_right):
        return "move_back"
    if not (past_left or past_right):
        return None
    if setup.view is not View.FRONT:
        return "move_into_box"
    return "move_left" if past_left else "move_right"  # the picture's left is the patient's right


def refinement(pose: Pose, size_px: tuple[int, int], setup: Setup) -> str | None:
    """Gives advice if the coach could see better, for a patient who is not misplaced."""
    shoulders = _seen(pose, SHOULDERS)
    neck_px = np.linalg.norm(_seen(pose, HEAD).mean(axis=0) - shoulders.mean(axis=0))
    span_px = np.linalg.norm(shoulders[0] - shoulders[-1])
    if neck_px < MIN_NECK * size_px[1]:
        return "move_closer"
    if setup.view is View.SIDE and span_px > MAX_SIDE_ON * neck_px:
        return seating(setup)
    if setup.view is View.FRONT and span_px < MIN_FACING * neck_px:
        return seating(setup)
    return None


def seating(setup: Setup) -> str:
    return "sit_front" if setup.view is View.FRONT else f"sit_{setup.view}_{setup.side}"


def _seen(pose: Pose, joints: list[Joint]) -> Floats:
    points = pose.points[joints]
    seen: Floats = points[~np.isnan(points).any(axis=1)]
    return seen
