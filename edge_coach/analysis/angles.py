"""Both arms' shoulder and elbow angles, as they look in the picture."""

from cmath import isnan, phase
from math import degrees, nan

from edge_coach.body import Joint, Pose

ANGLE_COLUMNS = [f"{side}_{joint}_2d_deg" for side in ("left", "right") for joint in ("shoulder", "elbow")]
STRAIGHT_DOWN = 1j
MIN_BONE_SHARE = 0.25  # of the arm's other bone; a shorter one points at the camera, and has no direction


def arm_angles_deg(pose: Pose | None) -> list[float]:
    """Gives `ANGLE_COLUMNS`, which are 0 for an arm that hangs straight. NaN is what cannot be seen.

    The shoulder's is between the upper arm and the trunk, or the picture's vertical if no hip is seen.
    """
    if pose is None:
        return [nan] * len(ANGLE_COLUMNS)
    places = [complex(*point) for point in pose.points[Joint.LEFT_SHOULDER :].tolist()]
    arms = places[0::2], places[1::2]
    flanks = [hip - shoulder for shoulder, _, _, hip in arms if not isnan(hip - shoulder)]
    trunk = sum(flanks) or STRAIGHT_DOWN
    angles_deg = []
    for shoulder, elbow, wrist, _ in arms:
        upper_arm, forearm = elbow - shoulder, wrist - elbow
        if abs(upper_arm) < MIN_BONE_SHARE * abs(forearm):
            upper_arm = nan
        elif abs(forearm) < MIN_BONE_SHARE * abs(upper_arm):
            forearm = nan
        angles_deg += [_between_deg(trunk, upper_arm), _between_deg(upper_arm, forearm)]
    return angles_deg


def _between_deg(first: complex, second: complex) -> float:
    return abs(degrees(phase(second / first))) if first and second else nan
