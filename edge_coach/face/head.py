"""Takes the head's movement out: each frame is redrawn as if the head had stayed as it was at rest.

The mesh gives the resting face a depth. Patches that the exercise leaves alone are matched against the
rest picture, and the rigid turn and shift that best explain them are undone.
"""

from collections.abc import Collection
from dataclasses import dataclass
from math import radians

import cv2
import numpy as np

from edge_coach.body import Floats, Image
from edge_coach.face.landmarks import Face
from edge_coach.face.patches import correlation, match, sharpness, texture
from edge_coach.face.points import LIDS_DOWN, Action, Point, Region

SPAN_PX = 72  # the eye span in a portrait
PORTRAIT_PX = 161  # odd, so that halving it favours neither side
STAGE_PX = 256  # the head may move about within this
MIDDLE_PX = (PORTRAIT_PX - 1) / 2
RELIEF_BLUR_PX = 3
ANCHOR_WINDOW_PX = 11
# Anchors are so many eye spans to each side of the midline, and below the eyes.
NOSE = [(0, 0.15), (0, 0.3), (0, 0.42), (0.1, 0.2), (0.12, 0.42)]
EYES = [(0.17, 0.02), (0.5, 0.02), (0.27, 0.07), (0.41, 0.07)]
BROWS = [(0, 0), (0.16, -0.2), (0.33, -0.25), (0.5, -0.22)]
NOSTRILS = [(0, 0.55), (0.14, 0.52)]
TOLERANCES_PX = (2.4, 1.2, 0.6, 0.3, 0.3)  # of an anchor, in each round of the fit
PRIOR = np.diag([0.5, 0.5, 1e-3, 1e-3, 1e-3, 1e-3])  # a nod or a shake needs evidence
MIN_HEAD_CORRELATION = 0.4
MAX_TURN_DEG = 20.0


@dataclass(frozen=True, eq=False)
class Portrait:
    colour: Image
    texture: Image


class Head:
    def __init__(self, image: Image, face: Face, moving: Collection[Action]) -> None:
        self._stage = face.crop(STAGE_PX / SPAN_PX)
        self._rest_yaw_rad = radians(face.yaw_deg)
        self.points = self._in_portrait(face.points)[:, :2]
        self._relief = _relief(self._in_portrait(face.mesh))
        self._pose = np.eye(4)  # from the resting head, about the portrait's middle, to the present one
        self.rest = _portrait(self._redrawn(self._stage.cut(image, STAGE_PX), self._pose))
        self._anchors = self._place_anchors(moving)
        columns, rows = self._anchors.round().astype(int).T
        self._slopes = _rigid_slopes(self._relief[:3, rows, columns])
        self._trust = sharpness(self.rest.texture, self._anchors, ANCHOR_WINDOW_PX)
        self._weighted = self._trust @ self._slopes
        self._normals = np.einsum("nij,nik->jkn", self._slopes, self._weighted)
        marks = np.zeros_like(self.rest.texture)
        marks[rows, columns] = 1
        self._still = np.flatnonzero(cv2.dilate(marks, np.ones((ANCHOR_WINDOW_PX,) * 2, "u1")))

    @property
    def turns_rad(self) -> Floats:
        """The head's nod from rest, and its turn from square on: positive with the left side farther."""
        nod_rad, shake_rad = _turns(self._pose)
        return np.array([nod_rad, self._rest_yaw_rad - shake_rad])

    def in_frame(self, places: Floats) -> Floats:
        """Where places in the latest portrait lie in its frame."""
        columns, rows = np.moveaxis(places.round().astype(int).clip(0, PORTRAIT_PX - 1), -1, 0)
        solid = np.concatenate([places - MIDDLE_PX, np.moveaxis(self._relief[2:, rows, columns], 0, -1)], -1)
        return self._stage.to_frame(solid @ self._pose[:2].T / STAGE_PX + 0.5)

    def steady(self, image: Image) -> Portrait | None:
        """The face as if the head had not moved, or None if it is hidden, gone or turned away."""
        stage = self._stage.cut(image, STAGE_PX)
        seen = texture(self._redrawn(cv2.cvtColor(stage, cv2.COLOR_BGR2GRAY), self._pose))
        places = match(self.rest.texture, seen, self._anchors, ANCHOR_WINDOW_PX)
        pose = self._pose @ self._step(places - self._anchors)
        portrait = _portrait(self._redrawn(stage, pose))
        alike = correlation(self.rest.texture.take(self._still), portrait.texture.take(self._still))
        if alike < MIN_HEAD_CORRELATION or np.hypot(*_turns(pose)) > radians(MAX_TURN_DEG):
            return None
        self._pose = pose
        return portrait

    def _redrawn(self, stage: Image, pose: Floats) -> Image:
        to_stage = pose[:2].astype("f4")
        to_stage[:, 3] += (STAGE_PX - 1) / 2
        columns, rows = (to_stage @ self._relief.reshape(4, -1)).reshape(2, PORTRAIT_PX, PORTRAIT_PX)
        return cv2.remap(stage, columns, rows, cv2.INTER_LINEAR)

    def _in_portrait(self, places: Floats) -> Floats:
        flat = (self._stage.from_frame(places[:, :2]) - 0.5) * STAGE_PX + MIDDLE_PX
        return np.column_stack([flat, places[:, 2] * STAGE_PX / self._stage.size_px])

    def _place_anchors(self, moving: Collection[Action]) -> Floats:
        regions = {action.region for action in moving}
        still = NOSE + EYES * (LIDS_DOWN not in moving)
        still += BROWS * (Region.UPPER not in regions) + NOSTRILS * (Region.LOWER not in regions)
        both_sides = sorted({(sign * aside, below) for aside, below in still for sign in (-1, 1)})
        eyes = self.points[[Point.LEFT_EYE_INNER, Point.RIGHT_EYE_INNER]].mean(0)
        return np.asarray(eyes + np.array(both_sides) * SPAN_PX).clip(0, PORTRAIT_PX - 1)

    def _step(self, shifts: Floats) -> Floats:
        """The small rigid move that fits most anchors. Those that go their own way are outvoted."""
        pulls = np.einsum("nij,ni->nj", self._weighted, shifts)
        to_rest = -PRIOR[:, :2] @ _turns(self._pose)
        votes = np.ones(len(shifts))
        for tolerance_px in TOLERANCES_PX:
            step = cv2.solve(self._normals @ votes + PRIOR, (votes @ pulls + to_rest)[:, None])[1][:, 0]
            misses = shifts - self._slopes @ step
            votes = (1 + np.einsum("ni,nij,nj->n", misses, self._trust, misses) / tolerance_px**2) ** -2
        move = np.eye(4)
        move[:3, :3], move[:2, 3] = cv2.Rodrigues(step[:3])[0] * np.exp(step[3]), step[4:]
        return move


def _portrait(colour: Image) -> Portrait:
    return Portrait(colour, texture(colour))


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


def _rigid_slopes(places: Floats) -> Floats:
    """How each place moves in the picture with three turns, a growth and two shifts."""
    x, y, z = places.astype(float)
    zero, one = np.zeros_like(x), np.ones_like(x)
    return np.array([[zero, z, -y, x, one, zero], [-z, zero, x, y, zero, one]]).transpose(2, 0, 1)
