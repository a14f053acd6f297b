"""Finds patches of a face again in another picture, whatever the light: skin, brows, mouth and eyes."""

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
STEP_COST = 0.001  # of correlation, for each square pixel away from the last place
TEMPLATE_PX = (17, 9)
REACH_PX = 9  # up and down: a brow can rise so far between two frames of a slow device
MIN_CORRELATION = 0.4  # below this, something else is in a patch's place
EYE_PX = (19, 13)


def texture(picture: Image, shading_px: int = SHADING_PX) -> Image:
    """Each pixel's contrast with its surroundings, in grey, which changes little with the light."""
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY) if picture.ndim == 3 else picture
    lifted = cv2.add(grey, BLACK_OFFSET, dtype=cv2.CV_32F)
    ratio = cv2.divide(lifted, cv2.blur(lifted, (shading_px, shading_px)))
    return cv2.addWeighted(ratio, CONTRAST, ratio, 0, 128 - CONTRAST, dtype=cv2.CV_8U)


def match(before: Image, after: Image, places: Floats, window_px: int) -> Floats:
    """Where the patches have gone. One that cannot be found stays where it was."""
    starts = places.reshape(-1, 2).astype("f4")
    found, status, _ = cv2.calcOpticalFlowPyrLK(
        before,
        after,
        starts,
        starts.copy(),
        winSize=(window_px, window_px),
        maxLevel=2,
        criteria=FLOW_CRITERIA,
    )
    return np.where(status, found, starts).reshape(places.shape).astype(float)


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


class Template:
    """A piece of a brow at rest. Along its length a brow looks much the same, so only its height is found."""

    def __init__(self, rest: Image, place: Floats) -> None:
        self._place = place
        template = _features(rest, place, TEMPLATE_PX)
        template = (template - template.mean((1, 2), keepdims=True)).ravel()
        self._template = template / (np.linalg.norm(template) + 1e-9)
        self._costs = STEP_COST * np.arange(-REACH_PX, REACH_PX + 1) ** 2

    def find(self, picture: Image) -> tuple[Floats, float]:
        """The likeliest place near the last one, and the correlation there."""
        width, height = TEMPLATE_PX
        around = _features(picture, self._place, (width, height + 2 * REACH_PX))
        windows = sliding_window_view(around, (len(around), height, width))[0, :, 0]
        windows = (windows - windows.mean((2, 3), keepdims=True)).reshape(len(windows), -1)
        scores = windows @ self._template / (np.linalg.norm(windows, axis=1) + 1e-6)
        row = int((scores - self._costs).argmax())
        place = self._place + np.array([0, _peak_position(scores, row) - REACH_PX])
        if scores[row] >= MIN_CORRELATION:
            self._place = place
        return place, float(scores[row])


def openness(picture: Image, eye: Floats) -> float:
    """How much of the iris's two sides is in view. Lids and lashes run across, so they add little."""
    lightness = _features(picture, eye, EYE_PX)[0]
    return float(abs(lightness[:, 2:] - lightness[:, :-2]).mean())


def _features(picture: Image, centre: Floats, size_px: tuple[int, int]) -> Floats:
    """Log lightness and log redness around the centre. As logarithms, they only shift with the light."""
    piece = cv2.getRectSubPix(picture, size_px, centre.tolist())
    logarithms = np.log(cv2.GaussianBlur(piece + np.float32(BLACK_OFFSET), (3, 3), 0.6))
    return np.ascontiguousarray((logarithms @ FEATURES).transpose(2, 0, 1))


def _peak_position(scores: Floats, index: int) -> float:
    """The top of the parabola through a score and its neighbours."""
    if not 0 < index < len(scores) - 1:
        return index
    before, here, after = scores[index - 1 : index + 2].tolist()
    bend = before - 2 * here + after
    return float(index + (min(max((before - after) / (2 * bend), -1), 1) if bend < 0 else 0))
