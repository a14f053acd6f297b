"""Turns the bodies in any keypoint file into the patient's pose in each frame."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np

from edge_coach.analysis.readers.coordinates import Projection, are_shares, projection_of, vertical_of
from edge_coach.analysis.readers.layouts import COCO_ORDER, Layout, layout_named, recognise_layout
from edge_coach.analysis.readers.people import followed
from edge_coach.body import OPPOSITE_JOINTS, SHOULDERS, Floats, Group, Joint, Pose
from edge_coach.errors import CoachError
from edge_coach.terms import Position, Side, View

MIN_SCORE = 0.2  # below it a pose network is guessing
MAX_COORDINATE = 1e9  # some programs write a lost point as the largest float
SAMPLE_BODIES = 100  # the first in a file, which show its layout and axes
BY_NAME = Layout("named joints", len(Joint), COCO_ORDER)

TimedPose = tuple[float, Pose | None]
TimedBodies = tuple[float, list[Floats]]  # a body has a row of x, y, z and score for each of its points


@dataclass(frozen=True)
class Reading:
    """What a keypoint file cannot say of itself."""

    rate_hz: float | None = None
    mirrored: bool = False
    person: Position | None = None
    layout: str | None = None
    picture_px: tuple[float, float] | None = None
    sheet: str | None = None
    side: Side | None = None  # the arm whose wrist must be there, as the file names it
    view: View = View.FRONT


class Keypoints(ABC):
    """A keypoint file. Each iteration gives every frame's time and pose, from the start."""

    holds_everyone = True  # and not just the patient
    lowest_share: float | None = 0.0  # of a picture, that a coordinate could be; None if it states a unit

    def __init__(self, path: Path, reading: Reading) -> None:
        self.path = path
        self.reading = reading
        self.read_as: str | None = None  # its layout and axes, once a person has been read
        self._layout = layout_named(reading.layout) if reading.layout else None

    @property
    @abstractmethod
    def frame_count(self) -> int | None:
        """An estimate, for progress."""

    @abstractmethod
    def _frames(self) -> Iterator[TimedBodies]:
        """Yields each frame's bodies, made by `body_from`."""

    def __iter__(self) -> Iterator[TimedPose]:
        picture_px, frames = self.reading.picture_px, self._people()
        if self.holds_everyone:
            poses = followed(frames, self.reading.person, picture_px[0] if picture_px else None)
        else:
            poses = ((time_s, people[0] if people else None) for time_s, people in frames)
        return unmirrored(poses) if self.reading.mirrored else poses

    def _people(self) -> Iterator[tuple[float, list[Pose]]]:
        frames, opening = self._frames(), []
        sample: list[Floats] = []
        for frame in frames:
            opening.append(frame)
            sample += [body for body in frame[1] if self._shows_someone(body)]
            if len(sample) >= SAMPLE_BODIES:
                break
        layout = self._layout or (recognise_layout(self.path, sample) if sample else BY_NAME)
        sample = [joints for joints in map(layout.joints, sample) if _has_a_shoulder(joints)]
        projection = self._projection(sample) if sample else Projection("y down", np.eye(2))
        self.read_as = f"{layout.name}, {projection.name}" if sample else None
        for time_s, bodies in chain(opening, frames):
            people = ((projection(joints), joints[:, 3]) for joints in map(layout.joints, bodies))
            yield time_s, [_pose(points, scores) for points, scores in people if _has_a_shoulder(points)]

    def _shows_someone(self, body: Floats) -> bool:
        return _has_a_shoulder(self._layout.joints(body)) if self._layout else np.isfinite(body).any().item()

    def _projection(self, sample: list[Floats]) -> Projection:
        vertical, side, view = vertical_of(sample), self.reading.side or Side.RIGHT, self.reading.view
        if vertical == "z up" or self.lowest_share is None or not are_shares(sample, self.lowest_share):
            return projection_of(sample, vertical, side, view)
        if not (picture_px := self.reading.picture_px):
            cause = "its coordinates run from 0 to 1, so it needs the picture's width and height"
            remedy = "Give them like --picture 1920x1080, or --picture 1x1 if x and y are in the same unit"
            raise CoachError(self.path, cause, remedy)
        if picture_px == (1, 1):
            return projection_of(sample, vertical, side, view)
        name, matrix, *_ = projection_of([joints * (1, 1, 0, 1) for joints in sample], vertical, side, view)
        return Projection("{}, scaled to {:g}x{:g}".format(name, *picture_px), np.diag(picture_px) @ matrix)


def body_from(rows: Floats, min_score: float = MIN_SCORE) -> Floats:
    """Blanks the points that were not seen, in rows of x, y, z and score. One without a score scores 1.

    Many programs put a lost point at 0, 0 or at -1, -1.
    """
    x, y, _, scores = rows.T
    scores[np.isnan(scores)] = 1.0
    lost = (x == y) & ((x == 0) | (x == -1))
    rows[(scores < min_score) | ~(np.maximum(abs(x), abs(y)) < MAX_COORDINATE) | lost] = np.nan
    return rows


def _pose(points: Floats, scores: Floats) -> Pose:
    return Pose(points, np.where(np.isnan(points[:, 0]), 0.0, scores))


def _has_a_shoulder(joints: Floats) -> bool:
    return any(joints[shoulder, 0] == joints[shoulder, 0] for shoulder in SHOULDERS)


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
