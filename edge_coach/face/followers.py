"""Follows the brows, the lids and the corners of the mouth through portraits, each in the way that suits it.

Each follows several patches on each side, so that their disagreement shows how far it can be trusted.
"""

from collections.abc import Callable
from itertools import product
from statistics import quantiles
from typing import Protocol

import cv2
import numpy as np

from edge_coach.body import Floats, Image
from edge_coach.face.head import SPAN_PX
from edge_coach.face.patches import (
    MIN_CORRELATION,
    Templates,
    correlation,
    iris_contrast,
    match,
    middle_patch,
    openness,
    texture,
)
from edge_coach.face.points import OUTWARD, Part, Point
from edge_coach.terms import Side

ALONG_BROW = np.array([0.1, 0.5, 0.9, 1.2])  # from its inner end, with its centre at 1
INTO_BROW_PX = np.array([2, 2, 2, 3])  # down from the line through those two, which is at its upper edge

LID_TRAVEL_PX = 0.1 * SPAN_PX  # the same for both eyes, so that it is their shares closed that are compared
OPEN_FRAMES = 8  # the first half second
MIN_IRIS_SHARE = 0.1  # of the other eye's contrast; with less, it was not in view at rest
SHUT = (0.76, 0.84)  # an eye is perhaps, and surely, shut when it has lost so much of its iris's contrast

AROUND_CORNER_PX = np.array(list(product((-4, 0, 4), (-5, -2, 1))))  # outward and down: off the lower lip
MOUTH_TOP_PX = 80
MOUTH_SHADING_PX = 25
CORNER_WINDOW_PX = 11
CORNER_PX = (19, 15)
AT_REST_FROM = 0.9  # of correlation with the rest picture


class Follower(Protocol):
    rest: Floats  # where its patches lie in the portrait at rest: by side, patch, and across or down

    def find(self, portrait: Image) -> Floats | None:
        """Where the patches are now. None if they are hidden, as behind a hand."""


class Brows:
    """A brow keeps its shape, so it is matched against the rest picture alone, and cannot drift."""

    def __init__(self, portrait: Image, points: Floats) -> None:
        inner, centre = (_pair(points, part) for part in ("brow_inner", "brow_centre"))
        self.rest = inner + ALONG_BROW[:, None] * (centre - inner) + INTO_BROW_PX[:, None] * (0, 1)
        self._templates = Templates(portrait, self.rest.reshape(-1, 2))

    def find(self, portrait: Image) -> Floats | None:
        places, scores = self._templates.find(portrait)
        seen = middle_patch(scores.reshape(len(Side), -1, 1)) >= MIN_CORRELATION
        return places.reshape(self.rest.shape) if seen.all() else None


class Lids:
    """A lid is too thin to follow, so its place is drawn from how much of the iris it hides."""

    def __init__(self, portrait: Image, points: Floats) -> None:
        self.rest = _pair(points, "eye_top")
        edges = [_pair(points, f"eye_{edge}") for edge in ("inner", "outer", "top", "bottom")]
        self._eyes = np.hstack(edges).mean(1)
        self._early = [self._openness(portrait)]
        self._wide, self._widest = self._early[0], portrait
        self._brows = Brows(portrait, points)

    def find(self, portrait: Image) -> Floats:
        opened = self._openness(portrait)
        if len(self._early) < OPEN_FRAMES and (opened > 0.9 * self._wide).all():  # clear of any blink
            self._widest = portrait if opened.sum() > max(map(sum, self._early)) else self._widest
            self._early.append(opened)
            quartiles = (quantiles(eye, method="inclusive") for eye in zip(*self._early, strict=True))
            self._wide = np.array([upper for *_, upper in quartiles])
        return np.asarray(self.rest + (1 - opened / self._wide)[:, None, None] * (0, LID_TRAVEL_PX))

    def irises_lost(self, fullest: Image) -> Floats:
        """The share of its contrast that each iris has lost. Both are 0 if a hand is or was over an eye."""
        at_rest = self._irises(self._widest)
        if at_rest.min() <= MIN_IRIS_SHARE * at_rest.max() or self._brows.find(fullest) is None:
            return np.zeros(len(Side))
        return np.asarray(1 - self._irises(fullest) / at_rest)

    def gains(self, fullest: Image) -> Floats:
        """What to multiply each lid's movement by, so that two shut eyes have both gone all the way.

        Lashes and shadows leave some edges in a shut eye, and more on the dark side of a face.
        """
        closed = (1 - self._openness(fullest) / self._wide).clip(0.1)
        return np.asarray(closed ** -np.interp(self.irises_lost(fullest).min(), SHUT, (0, 1)))

    def _irises(self, portrait: Image) -> Floats:
        return np.array([iris_contrast(portrait, eye) for eye in self._eyes])

    def _openness(self, portrait: Image) -> Floats:
        return np.array([openness(portrait, eye) for eye in self._eyes]).clip(1e-6)


class Corners:
    """Follows the skin around each corner of the mouth from one portrait to the next.

    A smiling corner looks nothing like a resting one: the lips thin or part, a fold appears and a moustache
    spreads. Its picture at rest fits better further along the lips, which reads as a side that did not move.
    """

    def __init__(self, portrait: Image, points: Floats) -> None:
        self.rest = _pair(points, "mouth_corner") + AROUND_CORNER_PX * OUTWARD[:, None]
        self._grid = self.rest - (0, MOUTH_TOP_PX)
        self._middles = middle_patch(self._grid)
        self._at_rest = self._last = self._mouth(portrait)
        self._moves = np.zeros_like(self.rest)

    def find(self, portrait: Image) -> Floats | None:
        mouth, before, moves = self._mouth(portrait), self._last, self._moves
        if _likeness(self._at_rest, self._middles, mouth, self._middles) > AT_REST_FROM:
            before, moves = self._at_rest, np.zeros_like(moves)  # which undoes any drift
        moved = middle_patch(moves)
        starts = self._grid + moved[:, None]  # a patch that strayed is brought back to the others
        steps = match(before, mouth, starts, CORNER_WINDOW_PX) - starts
        middles = self._middles + moved
        if _likeness(before, middles, mouth, middles + middle_patch(steps)) < MIN_CORRELATION:
            return None
        self._last, self._moves = mouth, moves + steps
        return np.asarray(self.rest + self._moves)

    @staticmethod
    def _mouth(portrait: Image) -> Image:
        return texture(portrait[MOUTH_TOP_PX:, :, 1], MOUTH_SHADING_PX)  # lips stand out most in green


FOLLOWERS: dict[Part, Callable[[Image, Floats], Follower]] = {
    Part.BROWS: Brows,
    Part.LIDS: Lids,
    Part.CORNERS: Corners,
}


def _pair(points: Floats, part: str) -> Floats:
    """A point on each side, as its only patch."""
    return points[[[Point.of(side, part)] for side in Side]]


def _likeness(one: Image, corners: Floats, other: Image, other_corners: Floats) -> float:
    """The lesser of the two corners' correlations between two pictures."""
    pieces = (
        [cv2.getRectSubPix(picture, CORNER_PX, corner) for corner in each.tolist()]
        for picture, each in ((one, corners), (other, other_corners))
    )
    return min(map(correlation, *pieces))
