"""A camera frame, and the person seen in it."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from edge_coach.terms import Position, Side

Floats = NDArray[np.floating[Any]]
Image = NDArray[Any]


class Joint(IntEnum):
    """The upper-body joints of COCO, in its order."""

    NOSE = 0
    LEFT_EYE = 1
    RIGHT_EYE = 2
    LEFT_EAR = 3
    RIGHT_EAR = 4
    LEFT_SHOULDER = 5
    RIGHT_SHOULDER = 6
    LEFT_ELBOW = 7
    RIGHT_ELBOW = 8
    LEFT_WRIST = 9
    RIGHT_WRIST = 10
    LEFT_HIP = 11
    RIGHT_HIP = 12

    @classmethod
    @cache
    def of(cls, side: Side, part: str) -> "Joint":
        return cls[f"{side}_{part}".upper()]

    @classmethod
    def arm(cls, side: Side) -> list["Joint"]:
        return [cls.of(side, part) for part in ("shoulder", "elbow", "wrist")]


HEAD = [Joint.NOSE, Joint.LEFT_EYE, Joint.RIGHT_EYE, Joint.LEFT_EAR, Joint.RIGHT_EAR]
SHOULDERS = [Joint.LEFT_SHOULDER, Joint.RIGHT_SHOULDER]
HIPS = [Joint.LEFT_HIP, Joint.RIGHT_HIP]
FOREARMS = [Joint.arm(side)[1:] for side in Side]
OPPOSITE_JOINTS = [0, 2, 1, 4, 3, 6, 5, 8, 7, 10, 9, 12, 11]  # each joint's twin on the other side


@dataclass(frozen=True)
class Frame:
    """A BGR picture, upright and not mirrored, with its time on the source's own monotonic clock."""

    image: Image
    time_s: float


@dataclass(frozen=True)
class Patch:
    """A small grey square cut around the upper body. It lives in memory only and is never stored."""

    pixels: Image
    corner_px: Floats
    size_px: float
    frame_px: tuple[int, ...]  # the width and height of the frame it came from


@dataclass(frozen=True, eq=False)
class Group:
    """Several people in view, of whom one is followed."""

    necks_px: tuple[Floats, ...]  # from the frame's left to its right
    followed: int

    @classmethod
    def of(cls, followed_px: Floats, others_px: Sequence[Floats]) -> "Group | None":
        if not others_px:
            return None
        necks_px = sorted([followed_px, *others_px], key=lambda neck: float(neck[0]))
        return cls(tuple(necks_px), sum(bool(neck[0] < followed_px[0]) for neck in others_px))

    @property
    def followed_px(self) -> Floats:
        return self.necks_px[self.followed]

    @property
    def next_px(self) -> Floats:
        return self.necks_px[(self.followed + 1) % len(self.necks_px)]

    @property
    def position(self) -> Position:
        return {0: Position.LEFT, len(self.necks_px) - 1: Position.RIGHT}.get(self.followed, Position.MIDDLE)


@dataclass(frozen=True)
class Pose:
    """One person, as a row for each `Joint`: x and y in the frame's pixels, NaN where it was not seen."""

    points: Floats
    scores: Floats
    depths_px: Floats | None = None  # away from the camera; only BlazePose gives them
    patch: Patch | None = None  # absent when the pose comes from a keypoint file
    group: Group | None = None  # absent when nobody else is in view

    def point(self, side: Side, part: str) -> Floats:
        point: Floats = self.points[Joint.of(side, part)]
        return point
