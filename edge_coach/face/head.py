"""Takes the head's movement out: each frame is redrawn as if the head had stayed as it was at rest.

The mesh gives the resting face a depth. Patches that the exercise leaves alone are matched against the
rest picture, and the rigid turn and shift that best explain them are undone.
"""

from collections.abc import Collection
from dataclasses import replace
from math import hypot, radians

import cv2
import numpy as np

from edge_coach.body import Floats, Image
from edge_coach.face.anchors import Anchors, still_offsets
from edge_coach.face.landmarks import Face
from edge_coach.face.points import Action, Point

SPAN_PX = 72  # the eye span in a portrait
PORTRAIT_PX = 161  # odd, so that halving it favours neither side
MIDDLE_PX = (PORTRAIT_PX - 1) / 2
STAGE_PX = 192  # the square around the head that is cut from each frame, at the portrait's scale
RELIEF_BLUR_PX = 3
MIN_HEAD_CORRELATION = 0.4
MAX_TURN_DEG = 20.0


class Head:
    """A head's pose is the 4x4 matrix that moves it from rest, about the middle of its portrait."""

    def __init__(self, image: Image, face: Face, moving: Collection[Action]) -> None:
        self._rest_stage = face.crop(STAGE_PX / SPAN_PX)
        self._rest_yaw_rad = radians(face.yaw_deg)
        self._pose = np.eye(4)
        self._relief = _relief(self._in_portrait(face.mesh))
        self.points = self._in_portrait(face.points)[:, :2]
        self.rest = _portrait(self._rest_stage.cut(image, STAGE_PX), self._pose, self._relief)
        eyes = self.points[[Point.LEFT_EYE_INNER, Point.RIGHT_EYE_INNER]].mean(0)
        places = (eyes + still_offsets(moving) * SPAN_PX).clip(0, PORTRAIT_PX - 1)
        self._anchors = Anchors(self.rest, places, self._relief)
        self._boxed_relief = self._relief[:, *self._anchors.box].copy()

    @property
    def turns_rad(self) -> Floats:
        """The head's nod from rest, and its turn from square on: positive with the left side farther."""
        nod_rad, shake_rad = _turns(self._pose)
        return np.array([nod_rad, self._rest_yaw_rad - shake_rad])

    def in_frame(self, places: Floats) -> Floats:
        """Where places in the latest portrait lie in its frame."""
        columns, rows = np.moveaxis(places.round().astype(int).clip(0, PORTRAIT_PX - 1), -1, 0)
        solid = np.concatenate([places - MIDDLE_PX, np.moveaxis(self._relief[2:, rows, columns], 0, -1)], -1)
        return self._rest_stage.to_frame(solid @ self._pose[:2].T / STAGE_PX + 0.5)

    def steady(self, image: Image) -> Image | None:
        """The portrait: the face as if the head had not moved. None if it is hidden, gone or turned away."""
        stage, on_stage = self._stage(image)
        seen = _redrawn(cv2.cvtColor(stage, cv2.COLOR_BGR2GRAY), on_stage, self._boxed_relief)
        move = self._anchors.move_to(seen, _turns(self._pose))
        portrait, pose = _portrait(stage, on_stage @ move, self._relief), self._pose @ move
        likeness = self._anchors.likeness(portrait[self._anchors.box])
        if likeness < MIN_HEAD_CORRELATION or hypot(*_turns(pose)) > radians(MAX_TURN_DEG):
            return None
        self._pose = pose
        return portrait

    def _stage(self, image: Image) -> tuple[Image, Floats]:
        """The square around the head's last place, and its pose there. The square moves by whole pixels."""
        shift_px, on_stage = self._pose[:2, 3].round(), self._pose.copy()
        on_stage[:2, 3] -= shift_px
        x_px, y_px = self._rest_stage.to_frame(shift_px / STAGE_PX + 0.5).tolist()
        return replace(self._rest_stage, x_px=x_px, y_px=y_px).cut(image, STAGE_PX), on_stage

    def _in_portrait(self, places: Floats) -> Floats:
        flat = (self._rest_stage.from_frame(places[:, :2]) - 0.5) * STAGE_PX + MIDDLE_PX
        return np.column_stack([flat, places[:, 2] * STAGE_PX / self._rest_stage.size_px])


def _portrait(stage: Image, pose: Floats, relief: Image) -> Image:
    """Redraws a stage in colour. OpenCV samples four channels in under half the time of three."""
    return cv2.cvtColor(_redrawn(cv2.cvtColor(stage, cv2.COLOR_BGR2BGRA), pose, relief), cv2.COLOR_BGRA2BGR)


def _redrawn(stage: Image, pose: Floats, relief: Image) -> Image:
    """What the stage shows at each place of the relief, when the head has that pose."""
    to_stage = pose[:2].astype("f4")
    to_stage[:, 3] += (STAGE_PX - 1) / 2
    columns, rows = (to_stage @ relief.reshape(4, -1)).reshape(2, *relief.shape[1:])
    return cv2.remap(stage, columns, rows, cv2.INTER_LINEAR)


def _turns(pose: Floats) -> Floats:
    """The nod and the shake of the head, in radians."""
    return np.asarray(np.arctan2([pose[2, 1], -pose[2, 0]], pose[2, 2]))


def _relief(mesh: Floats) -> Image:
    """Planes of x, y and depth from the middle of the portrait, and one of ones."""
    edges = np.arange(PORTRAIT_PX + 1) - 0.5
    depths, counts = (
        np.histogram2d(mesh[:, 1], mesh[:, 0], (edges, edges), weights=weights)[0].astype("f4")
        for weights in (mesh[:, 2], None)
    )
    near, wide = (
        cv2.GaussianBlur(np.dstack([depths, counts]), (0, 0), RELIEF_BLUR_PX * reach) for reach in (1, 4)
    )
    depths, counts = (near + 0.05 * wide).transpose(2, 0, 1)  # the wide blur fills the mesh's gaps
    rows, columns = np.indices(depths.shape) - MIDDLE_PX
    return np.array([columns, rows, depths / counts.clip(1e-9), np.ones_like(rows)], "f4")
