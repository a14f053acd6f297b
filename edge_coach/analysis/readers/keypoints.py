"""Reads a table of keypoints: `time_s`, then `JOINT_x`, `JOINT_y` and optionally `JOINT_score`."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from math import inf, isnan
from pathlib import Path

import numpy as np

from edge_coach.analysis.readers.table import Row, Table
from edge_coach.body import OPPOSITE_JOINTS, SHOULDERS, Floats, Group, Joint, Pose
from edge_coach.errors import CoachError

MIN_SCORE = 0.2  # below it a pose network is guessing
KEYPOINT_COLUMNS = [f"{joint.name.lower()}_{part}" for joint in Joint for part in ("x", "y", "score")]
REQUIRED_COLUMNS = ["time_s", *(f"{joint.name.lower()}_{axis}" for joint in SHOULDERS for axis in "xy")]

TimedPose = tuple[float, Pose | None]


class KeypointTable:
    """A keypoint CSV. Each iteration gives every row's time and pose, from the start.

    `also` names further columns that it must have.
    """

    def __init__(self, path: Path, *, mirrored: bool = False, also: Iterable[str] = ()) -> None:
        self.table = Table(path, [*REQUIRED_COLUMNS, *also])
        self.mirrored = mirrored

    @cached_property
    def frame_count(self) -> int:
        """An estimate of the number of rows, for progress."""
        with self.table.path.open("rb") as file:
            return sum(1 for _ in file) - 1

    def __iter__(self) -> Iterator[TimedPose]:
        return unmirrored(self._poses()) if self.mirrored else self._poses()

    def _poses(self) -> Iterator[TimedPose]:
        time_s, short_rows, row = -inf, 0, None
        for row in self.table:
            time_s = time_after(time_s, row)
            short_rows += row.is_short
            yield time_s, pose_from(np.reshape([row.number(name) for name in KEYPOINT_COLUMNS], (-1, 3)))
        if row is None:
            raise CoachError(self.table.path, "it has a header but no rows", "Export the keypoints again")
        if row.is_short and short_rows == 1:
            raise row.error("the file is cut short", "Copy or export it again")


def pose_from(rows: Floats) -> Pose | None:
    """Builds a pose from each joint's x, y and score (NaN if it has none).

    A joint at 0, 0 is unseen: many programs put a lost one there.
    """
    points, scores = rows[:, :2], np.where(np.isnan(rows[:, 2]), 1.0, rows[:, 2])
    seen = (scores >= MIN_SCORE) & points.any(axis=1) & np.isfinite(points).all(axis=1)
    if not seen[SHOULDERS].any():
        return None
    return Pose(np.where(seen[:, None], points, np.nan), np.where(seen, scores, 0.0))


def unmirrored(poses: Iterable[TimedPose]) -> Iterator[TimedPose]:
    """Swaps left and right. The picture's width is unknown, so it turns about where the person first is."""
    axis_x = None
    for time_s, pose in poses:
        if pose is None:
            yield time_s, None
            continue
        if axis_x is None:
            axis_x = np.nanmean(pose.points[SHOULDERS, 0])
        points = pose.points[OPPOSITE_JOINTS] * (-1, 1) + (2 * axis_x, 0)
        if group := pose.group:
            necks_px = tuple(np.array(group.necks_px[::-1]) * (-1, 1) + (2 * axis_x, 0))
            group = Group(necks_px, len(necks_px) - 1 - group.followed)
        yield time_s, Pose(points, pose.scores[OPPOSITE_JOINTS], group=group)


def time_after(previous_s: float, row: Row) -> float:
    time_s = row.number("time_s")
    if isnan(time_s):
        raise row.error("time_s is empty", "Give every row its time in seconds")
    if time_s <= previous_s:
        cause = f"time_s goes from {previous_s:g} to {time_s:g}"
        raise row.error(cause, "Give one row a frame, for one person, in order of time")
    return time_s
