"""The patient's own rest posture: measured while they keep still, and then never adapted."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import inf

import numpy as np

from edge_coach.body import HIPS, SHOULDERS, Floats, Joint, Pose
from edge_coach.terms import Side

STILL_S = 1.2
STILL_IN_EFFORT_S = 5.0  # a raised arm or a turned trunk is more likely holding a reach than resting
STILL_TRUNKS = 0.05  # how far a joint may wander; a tremor or a network's jitter does not count
ARM_DOWN_TRUNKS = 0.3  # below the shoulder
MAX_GAP_S = 0.7

# An adult's trunk, in other lengths of the body, for when a table hides the hips.
SHOULDER_WIDTHS = 1.4
UPPER_ARMS = 1.75
NECKS = 2.6


@dataclass(frozen=True, eq=False)
class Rest:
    pose: Pose
    body_px: float  # the trunk's length, mid-hip to mid-shoulder; estimated when the hips are hidden
    jitter_px: Floats  # each joint's noise floor while still
    steady: bool  # False for a stand-in, used until the patient first keeps still

    @cached_property
    def arm_jitter_px(self) -> float:
        """The noise floor of elbows and wrists together, which is a steadier figure than any one's."""
        return float(
            np.sqrt(np.nan_to_num(mean_of_seen(self.jitter_px[Joint.LEFT_ELBOW : Joint.LEFT_HIP] ** 2)))
        )


class RestFinder:
    def __init__(self, side: Side) -> None:
        self._side = side
        self._recent: deque[tuple[float, Pose]] = deque()
        self._still_since_s = inf

    def still_poses(self, time_s: float, pose: Pose, in_effort: bool = False) -> list[Pose] | None:
        """The last moments' poses, once the patient has kept still through them."""
        if self._recent and time_s - self._recent[-1][0] > MAX_GAP_S:
            self._recent.clear()
        self._recent.append((time_s, pose))
        if time_s - self._recent[0][0] < STILL_S:
            return None
        while time_s - self._recent[1][0] >= STILL_S:
            self._recent.popleft()
        poses, body_px = [pose for _, pose in self._recent], trunk_px(pose.points)
        if not self._kept_still(poses, body_px):
            self._still_since_s = inf
            return None
        self._still_since_s = min(self._still_since_s, self._recent[0][0])
        in_effort = in_effort or arm_is_up(pose, self._side, body_px)
        return None if in_effort and time_s - self._still_since_s < STILL_IN_EFFORT_S else poses

    def _kept_still(self, poses: Sequence[Pose], body_px: float) -> bool:
        watched = [Joint.NOSE, *SHOULDERS, Joint.of(self._side, "wrist")]
        thirds = np.array_split(np.array([pose.points[watched] for pose in poses]), min(3, len(poses)))
        wander_px = np.hypot(*np.ptp([mean_of_seen(third) for third in thirds], axis=0).T)
        return not (wander_px > STILL_TRUNKS * body_px).any()


def rest_of(poses: Sequence[Pose], *, steady: bool) -> Rest | None:
    """Averages poses into a rest posture. None when too little of the body shows."""
    seen = np.array([pose.points for pose in poses])
    points = np.where(np.isfinite(seen).mean(0) >= 0.5, mean_of_seen(seen), np.nan)
    body_px = trunk_px(points)
    if not body_px > 0 or np.isnan(points[SHOULDERS]).all():
        return None
    depths = [pose.depths_px for pose in poses if pose.depths_px is not None]
    pose = replace(poses[len(poses) // 2], points=points, depths_px=np.mean(depths, 0) if depths else None)
    jitter_px = np.sqrt(mean_of_seen((seen - points) ** 2).sum(1))
    return Rest(pose, body_px, jitter_px, steady)


def arm_is_up(pose: Pose, side: Side, body_px: float) -> bool:
    """Whether the exercising hand or either elbow is raised. A raised hand may have left the picture."""
    ends = [Joint.of(side, "wrist"), Joint.LEFT_ELBOW, Joint.RIGHT_ELBOW]
    drops_px = pose.points[ends, 1] - pose.points[[Joint.of(side, "shoulder"), *SHOULDERS], 1]
    return bool((drops_px < ARM_DOWN_TRUNKS * body_px).any())


def trunk_px(points: Floats) -> float:
    neck = mean_of_seen(points[SHOULDERS])
    measured = np.hypot(*(neck - mean_of_seen(points[HIPS])))
    if np.isfinite(measured):
        return float(measured)
    # Each length can be foreshortened but not stretched, so the longest is the best guess.
    guesses = [
        np.hypot(*(points[SHOULDERS[0]] - points[SHOULDERS[1]])) * SHOULDER_WIDTHS,
        *np.hypot(*(points[SHOULDERS] - points[[Joint.LEFT_ELBOW, Joint.RIGHT_ELBOW]]).T) * UPPER_ARMS,
        np.hypot(*(neck - mean_of_seen(points[[Joint.LEFT_EAR, Joint.RIGHT_EAR]]))) * NECKS,
    ]
    return float(np.fmax.reduce(guesses))


def mean_of_seen(values: Floats) -> Floats:
    """The mean along the first axis, without NaN. Unlike `nanmean`, silent when nothing was seen."""
    count = np.isfinite(values).sum(0)
    mean: Floats = np.nansum(values, 0) / np.where(count, count, np.nan)
    return mean
