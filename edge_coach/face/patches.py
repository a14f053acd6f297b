"""Finds patches of a face again in another picture, whatever the light: skin, brows, mouth and eyes."""

import cv2
import numpy as np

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
IRIS_PX = (17, 9)
TO_WHITE_PX = 6  # from the middle of the iris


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
    (_, one_spread), (_, other_spread) = cv2.meanStdDev(one), cv2.meanStdDev(other)
    apart = cv2.meanStdDev(cv2.subtract(one, other, dtype=cv2.CV_32F))[1].item()
    a, b = one_spread.item(), other_spread.item()
    return float((a * a + b * b - apart * apart) / (2 * a * b + 1e-9))


def median(values: Floats, axis: int = 0) -> Floats:
    """The median along an axis. NumPy's own is slow to load, and on so few values ten times slower to run."""
    ranked, count = np.sort(values, axis), values.shape[axis]
    return np.asarray((ranked.take((count - 1) // 2, axis) + ranked.take(count // 2, axis)) / 2)


def middle_patch(patches: Floats) -> Floats:
    """The median over the patches, which are the last axis but one."""
    return median(patches, -2)


def sharpness(picture: Image, places: Floats, window_px: int) -> Floats:
    """For each patch, a 2x2 weight: high across an edge, and low along it or on bare skin."""
    slopes = np.dstack(np.gradient(cv2.GaussianBlur(picture.astype("f4"), (0, 0), 1))[::-1])
    products = (slopes[..., None] * slopes[..., None, :]).reshape(*picture.shape, 4)
    columns, rows = places.round().astype(int).T
    tensors = cv2.blur(products, (window_px, window_px))[rows, columns].reshape(-1, 2, 2)
    sizes = np.trace(tensors, axis1=1, axis2=2)[:, None, None]
    return np.asarray(tensors / (sizes + median(sizes) + 1e-6), float)


class Templates:
    """Pieces of the brows at rest. A brow looks much the same along its length, so only heights are found."""

    def __init__(self, rest: Image, places: Floats) -> None:
        self._places = places
        templates = _strips(rest, places, TEMPLATE_PX)
        templates -= templates.mean((1, 2), keepdims=True)
        templates = templates.reshape(len(places), TEMPLATE_PX[1], -1)
        templates /= np.linalg.norm(templates, axis=(1, 2), keepdims=True) + 1e-9
        self._templates = templates.transpose(0, 2, 1).copy()
        self._costs = STEP_COST * np.arange(-REACH_PX, REACH_PX + 1) ** 2
        self._lines = np.arange(TEMPLATE_PX[1])
        self._rows = np.arange(len(self._costs))[:, None] + self._lines  # of a strip, by height and line

    def find(self, picture: Image) -> tuple[Floats, Floats]:
        """The likeliest place near each one's last, and the correlation there."""
        width, height = TEMPLATE_PX
        strips = _strips(picture, self._places, (width, height + 2 * REACH_PX))
        sums = (np.ones(width, "f4") @ strips)[:, self._rows].sum(2)
        strips = strips.reshape(*strips.shape[:2], -1)
        squares = np.einsum("prk,prk->pr", strips, strips)[:, self._rows].sum(2)
        spreads = np.sqrt((squares - (sums**2).sum(2) / (width * height)).clip(1e-4))
        scores = (strips @ self._templates)[:, self._rows, self._lines].sum(2) / spreads
        rows = (scores - self._costs).argmax(1)
        places = self._places + [(0, top - REACH_PX) for top in map(_peak_position, scores, rows)]
        best = scores[np.arange(len(rows)), rows]
        self._places = np.where(best[:, None] >= MIN_CORRELATION, places, self._places)
        return places, best


def openness(picture: Image, eye: Floats) -> float:
    """How much of the iris's two sides is in view. Lids and lashes run across, so they add little."""
    lightness = _strips(picture, eye[None], EYE_PX)[0, ..., 0]
    return float(abs(lightness[:, 2:] - lightness[:, :-2]).mean())


def iris_contrast(picture: Image, eye: Floats) -> float:
    """How much darker the iris is than the white beside it. A shut eye has little, even in shadow."""
    lightness = cv2.blur(_strips(picture, eye[None], IRIS_PX)[0, ..., 0], (3, 1))[:, 1:-1]
    whites = (lightness[:, : -2 * TO_WHITE_PX] + lightness[:, 2 * TO_WHITE_PX :]) / 2
    return float((whites - lightness[:, TO_WHITE_PX:-TO_WHITE_PX]).clip(0).sum(0).max())


def _strips(picture: Image, centres: Floats, size_px: tuple[int, int]) -> Floats:
    """Log lightness and log redness around each centre. As logarithms, they only shift with the light."""
    pieces = [cv2.getRectSubPix(picture, size_px, centre) for centre in centres.tolist()]
    smooth = np.array([cv2.GaussianBlur(each + np.float32(BLACK_OFFSET), (3, 3), 0.6) for each in pieces])
    features = np.log(smooth).reshape(-1, 3) @ FEATURES
    return np.asarray((features - features[0]).reshape(*smooth.shape[:3], -1))  # near 0, for precision


def _peak_position(scores: Floats, index: int) -> float:
    """The top of the parabola through a score and its neighbours."""
    if not 0 < index < len(scores) - 1:
        return index
    before, here, after = scores[index - 1 : index + 2].tolist()
    bend = before - 2 * here + after
    return float(index + (min(max((before - after) / (2 * bend), -1), 1) if bend < 0 else 0))
