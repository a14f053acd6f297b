"""The patches of a face that an exercise leaves alone, and the move of the head that explains theirs."""

from collections.abc import Collection

import cv2
import numpy as np

from edge_coach.body import Floats, Image
from edge_coach.face.patches import correlation, match, sharpness, texture
from edge_coach.face.points import LIDS_DOWN, Action, Region

# Anchors are so many eye spans to each side of the midline, and below the eyes.
NOSE = [(0, 0.15), (0, 0.3), (0, 0.42), (0.1, 0.2), (0.12, 0.42)]
EYES = [(0.17, 0.02), (0.5, 0.02), (0.27, 0.07), (0.41, 0.07)]
BROWS = [(0, 0), (0.16, -0.2), (0.33, -0.25), (0.5, -0.22)]
NOSTRILS = [(0, 0.55), (0.14, 0.52)]

WINDOW_PX = 11
MARGIN_PX = 2 * WINDOW_PX  # as far as a window reaches when the picture has been halved twice
TOLERANCES_PX = (2.4, 1.2, 0.6, 0.3)  # of an anchor, in each round of the fit after the first
PRIOR = np.diag([0.5, 0.5, 1e-3, 1e-3, 1e-3, 1e-3])  # a nod or a shake needs evidence


def still_offsets(moving: Collection[Action]) -> Floats:
    """Where the anchors lie, in eye spans across and down from between the eyes."""
    regions = {action.region for action in moving}
    still = NOSE + EYES * (LIDS_DOWN not in moving)
    still += BROWS * (Region.UPPER not in regions) + NOSTRILS * (Region.LOWER not in regions)
    return np.array(sorted({(sign * aside, below) for aside, below in still for sign in (-1, 1)}))


class Anchors:
    """Patches of the portrait at rest. Later portraits need only be drawn within `box`, which holds them."""

    def __init__(self, rest: Image, places: Floats, relief: Image) -> None:
        columns, rows = places.round().astype(int).T
        self._slopes = _rigid_slopes(relief[:3, rows, columns])
        # Like the portrait, the box is centred and can be halved twice without favouring a side.
        top, left = (max(each.min() - MARGIN_PX, 0) // 4 * 4 for each in (rows, columns))
        self.box = np.s_[top : rows.max() + MARGIN_PX + 1, left : rest.shape[1] - left]
        self._places, self._rest = places - (left, top), texture(rest[self.box])
        self._trust = sharpness(self._rest, self._places, WINDOW_PX)
        self._weighted = self._trust @ self._slopes
        self._normals = np.einsum("nij,nik->jkn", self._slopes, self._weighted)
        marks = np.zeros_like(self._rest)
        marks[rows - top, columns - left] = 1
        self._pixels = np.flatnonzero(cv2.dilate(marks, np.ones((WINDOW_PX, WINDOW_PX), "u1")))

    def likeness(self, boxed: Image) -> float:
        """The correlation of their pixels with those at rest."""
        return correlation(self._rest.take(self._pixels), texture(boxed).take(self._pixels))

    def move_to(self, boxed: Image, turns_rad: Floats) -> Floats:
        """The small rigid move, as a 4x4 matrix, that takes most of them to where they are in this picture.

        Those that go their own way are outvoted. Without evidence, it undoes the head's `turns_rad`.
        """
        shifts = match(self._rest, texture(boxed), self._places, WINDOW_PX) - self._places
        pulls = np.einsum("nij,ni->nj", self._weighted, shifts)
        to_rest = -PRIOR[:, :2] @ turns_rad

        def fitted(votes: Floats) -> Floats:
            solution = cv2.solve(self._normals @ votes + PRIOR, (votes @ pulls + to_rest)[:, None])[1]
            return np.asarray(solution[:, 0])

        step = fitted(np.ones(len(shifts)))
        for tolerance_px in TOLERANCES_PX:
            misses = (shifts - self._slopes @ step) / tolerance_px
            step = fitted((1 + np.einsum("ni,nij,nj->n", misses, self._trust, misses)) ** -2)
        move = np.eye(4)
        move[:3, :3], move[:2, 3] = cv2.Rodrigues(step[:3])[0] * np.exp(step[3]), step[4:]
        return move


def _rigid_slopes(places: Floats) -> Floats:
    """How each place moves in the picture with three turns, a growth and two shifts."""
    x, y, z = places.astype(float)
    zero, one = np.zeros_like(x), np.ones_like(x)
    return np.array([[zero, z, -y, x, one, zero], [-z, zero, x, y, zero, one]]).transpose(2, 0, 1)
