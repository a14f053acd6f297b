"""The mathematics of curves: the paper's spline basis, principal components and dynamic time warping."""

from functools import cache
from typing import Annotated, Any, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, PlainSerializer, PlainValidator
from scipy.interpolate import BSpline
from sklearn.decomposition import PCA

from edge_coach.body import Floats

Labels = NDArray[np.intp]

# The paper's basis: cubic B-splines with nine interior knots, on 0 to 1.
DEGREE = 3
BREAKS = np.linspace(0, 1, 11)
KNOTS = np.pad(BREAKS, DEGREE, "edge")
FUNCTIONS = len(KNOTS) - DEGREE - 1

KEPT_SHARE = 0.95

PAIRS_AT_ONCE = 4096  # enough to hide Python's cost, and few enough to stay in the cache


def _finite(value: Any) -> Floats:
    try:
        return np.asarray_chkfinite(value, float)
    except TypeError as error:
        raise ValueError("it is not an array of numbers") from error


Array = Annotated[Floats, PlainValidator(_finite), PlainSerializer(lambda array: array.tolist())]


class Fitted(BaseModel):
    """A fitted result. Its arrays are stored as plain JSON, so that opening one can run no code."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


def b_splines(times: Floats) -> Floats:
    """The B-splines' values, by time and function."""
    return np.asarray(BSpline.design_matrix(times, KNOTS, DEGREE).toarray())


@cache
def basis(points: int) -> Floats:
    """The splines made orthonormal, so that distances between coefficients are those between curves."""
    nodes, weights = np.polynomial.legendre.leggauss(DEGREE + 1)  # exact for a product of two cubics
    half = (BREAKS[1] - BREAKS[0]) / 2
    values = b_splines((BREAKS[:-1, None] + half * (nodes + 1)).ravel())
    inner_products = values.T * np.tile(half * weights, len(BREAKS) - 1) @ values
    return np.linalg.solve(np.linalg.cholesky(inner_products), b_splines(np.linspace(0, 1, points)).T).T


def coefficients_of(curves: Floats) -> Floats:
    """Fits the basis by least squares to evenly sampled curves, one to a row."""
    return np.asarray(curves @ np.linalg.pinv(basis(curves.shape[1])).T)


def curves_of(coefficients: Floats, points: int) -> Floats:
    return coefficients @ basis(points).T


class Components(Fitted):
    """Functional principal components, which in an orthonormal basis are those of the coefficients."""

    mean: Array
    axes: Array  # one to a row, the greatest variance first
    shares: Array  # of the variance

    @classmethod
    def of(cls, coefficients: Floats) -> Self:
        found = PCA(svd_solver="full").fit(coefficients)
        return cls(mean=found.mean_, axes=found.components_, shares=found.explained_variance_ratio_)

    @property
    def kept(self) -> int:
        return int(np.searchsorted(self.shares.cumsum(), KEPT_SHARE)) + 1

    def scores(self, coefficients: Floats) -> Floats:
        return (coefficients - self.mean) @ self.axes.T


def warped_distances(curves: Floats, others: Floats | None, window: int) -> Floats:
    """Dynamic time warping from each curve to each of the others, or else among the curves.

    As in R's dtwclust, differences are absolute and a diagonal step counts twice. No point moves over
    `window` steps.
    """
    targets = curves if others is None else others
    distances, rows = np.zeros((len(curves), len(targets))), max(PAIRS_AT_ONCE // len(targets), 1)
    for start in range(0, len(curves), rows):
        wanted = np.ones_like(distances[start : start + rows], bool)
        firsts, seconds = (np.triu(wanted, start + 1) if others is None else wanted).nonzero()
        firsts += start
        distances[firsts, seconds] = _path_costs(curves[firsts].T.copy(), targets[seconds].T.copy(), window)
    return distances + distances.T if others is None else distances


def _path_costs(first: Floats, second: Floats, window: int) -> Floats:
    """The cost of the cheapest warping path of each pair. Both arrays are by time and pair.

    `totals[j + 1]` is the cheapest way to point j of the second.
    """
    totals = np.full((len(second) + 1, first.shape[1]), np.inf)
    totals[0] = -abs(first[0] - second[0])  # the first cell counts once
    for time, values in enumerate(first):
        start, stop = max(0, time - window), min(len(second), time + window + 1)
        costs = abs(second[start:stop] - values)
        row = np.minimum(totals[start:stop] + costs, totals[start + 1 : stop + 1]) + costs
        for step in range(1, len(row)):
            np.minimum(row[step], row[step - 1] + costs[step], out=row[step])
        totals[start], totals[start + 1 : stop + 1] = np.inf, row
    return np.asarray(totals[-1])
