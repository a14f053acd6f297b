"""A seated stick figure facing the camera, whose left hand follows a script."""

from itertools import accumulate

import numpy as np

from edge_coach.analysis.readers.keypoints import KEYPOINT_COLUMNS
from edge_coach.body import Joint, Pose

TRUNK_PX = 120
AT_REST = np.array(
    [
        *[(320, 145), (328, 137), (312, 137), (338, 144), (302, 144)],
        *[(360, 200), (280, 200), (376, 268), (264, 268), (362, 302), (278, 302), (344, 320), (296, 320)],
    ],
    float,
)
MOUTH = np.array([336.0, 186.0])  # where the wrist ends a full `cup`
STILL = [(2.0, 0)]


def reach_to(share, out_s=1.0, hold_s=0.5, back_s=1.0, rest_s=1.0, back_to=0):
    return [(out_s, share), (hold_s, share), (back_s, back_to), (rest_s, back_to)]


def pose_at(share, end=MOUTH):
    points = AT_REST.copy()
    points[Joint.LEFT_WRIST] += share * (end - AT_REST[Joint.LEFT_WRIST])
    points[Joint.LEFT_ELBOW, 1] -= 15 * share
    return Pose(points, np.ones(len(Joint)))


def perform(script, rate_hz=30, noise_px=0.0, end=MOUTH, seed=0):
    """Each step of the script is a minimum-jerk move, in so many seconds, to a share of the way."""
    ends_s = list(accumulate(seconds for seconds, _ in script))
    times_s = np.arange(0, ends_s[-1], 1 / rate_hz)
    shares, previous = np.zeros_like(times_s), 0
    for end_s, (seconds, share) in zip(ends_s, script, strict=True):
        t = np.clip(1 + (times_s - end_s) / max(seconds, 1e-9), 0, 1)
        shares += (share - previous) * t**3 * (10 - 15 * t + 6 * t * t)
        previous = share
    poses, random = [pose_at(share, end) for share in shares], np.random.default_rng(seed)
    for pose in poses:
        pose.points[:] += random.normal(0, noise_px, pose.points.shape)
    return list(zip(times_s.tolist(), poses, strict=True))


def write_keypoints(path, poses):
    rows = [[time_s, *np.column_stack([pose.points, pose.scores]).ravel()] for time_s, pose in poses]
    np.savetxt(path, rows, "%.4f", ",", header=",".join(["time_s", *KEYPOINT_COLUMNS]), comments="")
    return path
