"""Corrects the networks' two usual errors: swapping left with right, and inventing limbs."""

from dataclasses import replace

import numpy as np

from edge_coach.body import OPPOSITE_JOINTS, SHOULDERS, Floats, Image, Joint
from edge_coach.pose.network import RawPose

SEEN_SCORE = 0.5
MAX_BONE_TRUNKS = 1.1  # an upper arm or forearm is about 0.55; pointing at a near camera, it looks longer
CLEAR_SWAP_TRUNKS = 0.25  # how much better, a joint, the swapped arms must continue the movement
COLLAPSE_TRUNKS = 0.12  # of the shoulders' span, beyond what flow saw
FACING_TRUNKS = 0.07  # between the eyes
BACK_TRUNKS = 0.4  # between the shoulders

BODY = np.arange(Joint.LEFT_SHOULDER, len(Joint))
ARMS = np.arange(Joint.LEFT_ELBOW, Joint.LEFT_HIP)
ARM_ROOTS = ARMS - 2  # each elbow's shoulder and each wrist's elbow
OPPOSITE = np.array(OPPOSITE_JOINTS)


def undo_back_view(raw_pose: RawPose) -> RawPose:
    """Swaps a body back when its face looks at the camera but its shoulders are those of a back view."""
    spans = (raw_pose.points[:, 0] - raw_pose.points[OPPOSITE, 0]) / raw_pose.trunk_px
    face_seen = raw_pose.scores[[Joint.NOSE, Joint.LEFT_EYE, Joint.RIGHT_EYE]].min() > SEEN_SCORE
    backwards = face_seen and spans[Joint.LEFT_EYE] > FACING_TRUNKS and spans[SHOULDERS[0]] < -BACK_TRUNKS
    return _swapped(raw_pose, BODY) if backwards else raw_pose


def undo_arm_swap(raw_pose: RawPose, expected: Floats) -> RawPose:
    """Swaps the arms back when each has jumped to where the other was expected."""
    as_given = np.hypot(*(raw_pose.points[ARMS] - expected[ARMS]).T).mean()
    swapped = np.hypot(*(raw_pose.points[OPPOSITE[ARMS]] - expected[ARMS]).T).mean()
    clear = swapped < as_given / 2 and as_given - swapped > CLEAR_SWAP_TRUNKS * raw_pose.trunk_px
    return _swapped(raw_pose, ARMS) if clear else raw_pose


def undo_twin_jumps(raw_pose: RawPose, expected: Floats, trusted: Image) -> RawPose:
    """Puts back a trusted joint that has jumped to its twin. Side-on, MoveNet often sees one arm twice."""
    jumps_px = np.hypot(*(raw_pose.points - expected).T)
    on_twin = np.hypot(*(raw_pose.points - expected[OPPOSITE]).T) < jumps_px / 2
    jumped = trusted & on_twin & (jumps_px > CLEAR_SWAP_TRUNKS * raw_pose.trunk_px)
    if not jumped.any():
        return raw_pose
    return replace(raw_pose, points=np.where(jumped[:, None], expected, raw_pose.points))


def undo_shoulder_collapse(raw_pose: RawPose, expected: Floats, trusted: Image) -> RawPose:
    """Puts back trusted shoulders that have suddenly closed in, which would read as a wide turn.

    Without a clear face, BlazePose wavers between front and back, and places both near the spine.
    """
    span_px, expected_px = (np.subtract(*points[SHOULDERS, 0]) for points in (raw_pose.points, expected))
    closed_px = (expected_px - span_px) * np.sign(expected_px)
    square_on = abs(expected_px) > BACK_TRUNKS * raw_pose.trunk_px
    if not (square_on and trusted[SHOULDERS].all() and closed_px > COLLAPSE_TRUNKS * raw_pose.trunk_px):
        return raw_pose
    points = raw_pose.points.copy()
    points[SHOULDERS, 0] = expected[SHOULDERS, 0]
    return replace(raw_pose, points=points)


def plausible_scores(raw_pose: RawPose, image: Image) -> Floats:
    """The scores, with zero for joints outside the frame or at the end of an impossible bone."""
    points = raw_pose.points
    possible: Image = np.all((points >= 0) & (points <= image.shape[1::-1]), axis=1)
    bones_px = np.hypot(*(points[ARMS] - points[ARM_ROOTS]).T)
    possible[ARMS] &= bones_px < MAX_BONE_TRUNKS * raw_pose.trunk_px
    scores: Floats = raw_pose.scores * possible
    return scores


def _swapped(raw_pose: RawPose, joints: Image) -> RawPose:
    order = np.arange(len(Joint))
    order[joints] = OPPOSITE[joints]
    depths_px = None if raw_pose.depths_px is None else raw_pose.depths_px[order]
    return replace(
        raw_pose, points=raw_pose.points[order], scores=raw_pose.scores[order], depths_px=depths_px
    )
