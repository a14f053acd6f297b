"""Finds patches of a face again in another picture, whatever the light: skin, brows, mouth and eyes."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from edge_coach.body import Floats, Image

SHADING_PX = 13  # anything broader is taken for shading, which does not move with the skin
CONTRAST = 256
BLACK_OFFSET = 12  # grey levels; keeps the noise of a deep shadow from being magnified
FLOW_CRITERIA = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 10, 0.02)

REDNESS_WEIGHT = 2  # lips may be no darker than the skin around them
# From blue, green and red to lightness, and to red against green; both apply to logarithms.
FEATURES = np.array([[0.25, 0], [0.5, -REDNESS_WEIGHT / 2], [0.25, REDNESS_WEIGHT / 2]], "f4")
STEP_COST = 0.002  # of correlation, for each square pixel away from the last place
MAX_STEPS = 3
MIN_CORRELATION = 0.4
EYE_PX = (19, 13)


def texture(picture: Image) -> Image:
    """Each pixel's contrast with its surroundings, in grey, which changes little with the light."""
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY) if picture.ndim == 3 else picture
    lifted = cv2.add(grey, BLACK_OFFSET, dtype=cv2.CV_32F)
    ratio = cv2.divide(lifted, cv2.blur(lifted, (SHADING_PX, SHADING_PX)))
    return cv2.addWeighted(ratio, CONTRAST, ratio, 0, 128 - CONTRAST, dtype=cv2.CV_8U)


def match(before: Image, after: Image, places: Floats, window_px: int) -> Floats:
    """Where the patches have gone. One that cannot be found stays where it was."""
    starts = places.astype("f4")
    found, status, _ = cv2.calcOpticalFlowPyrLK(
        before,
        after,
        starts,
        starts.copy(),
        winSize=(window_px, window_px),
        maxLevel=2,
        criteria=FLOW_CRITERIA,
    )
    return np.where(status, found, places)


def correlation(one: Image, other: Image) -> float:
    """The correlation of two sets of pixels: 1 for the same, and about 0 for unrelated ones."""
    one, other = one - one.mean(), other - other.mean()
    return float(one @ other / (np.linalg.norm(one) * np.linalg.norm(other) + 1e-9))


def sharpness(picture: Image, places: Floats, window_px: int) -> Floats:
    """For each patch, a 2x2 weight: high across an edge, and low along it or on bare skin."""
    slopes = np.dstack(np.gradient(cv2.GaussianBlur(picture.astype("f4"), (0, 0), 1))[::-1])
    products = (slopes[..., None] * slopes[..., None, :]).reshape(*picture.shape, 4)
    columns, rows = places.round().astype(int).T
    tensors = cv2.blur(products, (window_px, window_px))[rows, columns].reshape(-1, 2, 2)
    sizes = np.trace(tensors, axis1=1, axis2=2)[:, None, None]
    return np.asarray(tensors / (sizes + np.median(sizes) + 1e-6), float)


@dataclass(frozen=True)
class Shape:
    """A template's size and search range. Pairs are across and down."""

    size_px: tuple[int, int]
    reach_px: tuple[int, int]  # how far it is looked for at a step
    slants: tuple[float, ...] = (0,)


BROW = Shape((17, 9), (0, 4))  # along its length a brow looks much the same, so only its height is measured
CORNER = Shape((17, 13), (4, 4), slants=(-0.3, 0, 0.3))  # a smile tilts the lips
SHAPES = {"brow_inner": BROW, "brow_centre": BROW, "mouth_corner": CORNER}


class Template:
    """A piece of the rest picture. It is matched against that picture alone, so it cannot drift."""

    def __init__(self, rest: Image, place: Floats, shape: Shape) -> None:
        self._place = place
        self._shape = shape
        templates = np.array([_features(rest, place, shape.size_px, slant) for slant in shape.slants])
        templates = (templates - templates.mean((2, 3), keepdims=True)).reshape(len(templates), -1)
        self._templates = templates / (np.linalg.norm(templates, axis=1, keepdims=True) + 1e-9)
        across, down = (np.arange(-reach, reach + 1) for reach in shape.reach_px)
        self._costs = STEP_COST * (across**2 + down[:, None] ** 2)

    def find(self, picture: Image) -> Floats | None:
        """Finds the template near its last place. None if nothing there looks like it, as behind a hand."""
        reach_px, place = np.array(self._shape.reach_px), self._place
        for _ in range(MAX_STEPS):
            scores = self._correlations(picture, place)
            row, column = divmod(int((scores - self._costs).argmax()), scores.shape[1])
            step = (
                np.array([_peak_position(scores[row], column), _peak_position(scores[:, column], row)])
                - reach_px
            )
            place = place + step
            if abs(step).max() < reach_px.max():
                break
        if scores[row, column] < MIN_CORRELATION:
            return None
        self._place = place
        return place

    def _correlations(self, picture: Image, place: Floats) -> Floats:
        (width, height), (across, down) = self._shape.size_px, self._shape.reach_px
        around = _features(picture, place, (width + 2 * across, height + 2 * down))
        around -= around.mean((1, 2), keepdims=True)  # for precision
        windows = sliding_window_view(around, (len(around), height, width)).reshape(self._costs.size, -1)
        sums = windows.reshape(len(windows), len(around), -1) @ np.ones(width * height, "f4")
        squares = np.einsum("ij,ij->i", windows, windows) - (sums**2).sum(1) / (width * height)
        scores = (windows @ self._templates.T).max(1) / np.sqrt(squares.clip(1e-6))
        return np.asarray(scores.reshape(self._costs.shape))


def openness(picture: Image, eye: Floats) -> float:
    """How much of the iris's two sides is in view. Lids and lashes run across, so they add little."""
    lightness = _features(picture, eye, EYE_PX)[0]
    return float(abs(lightness[:, 2:] - lightness[:, :-2]).mean())


def _features(picture: Image, centre: Floats, size_px: tuple[int, int], slant: float = 0) -> Floats:
    """Log lightness and log redness around the centre. As logarithms, they only shift with the light."""
    left, top = centre - (np.array(size_px) - 1) / 2
    to_source = np.array([[1, 0, left], [slant, 1, top + slant * (left - centre[0])]])
    piece = cv2.warpAffine(picture, to_source, size_px, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
    logarithms = np.log(cv2.GaussianBlur(piece + np.float32(BLACK_OFFSET), (3, 3), 0.6))
    return np.ascontiguousarray((logarithms @ FEATURES).transpose(2, 0, 1))


def _peak_position(scores: Floats, index: int) -> float:
    """The top of the parabola through a score and its neighbours."""
    if not 0 < index < len(scores) - 1:
        return index
    before, here, after = scores[index - 1 : index + 2].tolist()
    bend = before - 2 * here + after
    return float(index + (min(max((before - after) / (2 * bend), -1), 1) if bend < 0 else 0))
