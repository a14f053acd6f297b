"""The three forms in which the paper clusters curves: as sampled, as splines and as component scores."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Self

import numpy as np
from pydantic import Field
from scipy.spatial.distance import cdist

from edge_coach.analysis.face.cohort.curves import Components, Fitted, coefficients_of, warped_distances
from edge_coach.body import Floats
from edge_coach.face.registration import GRID

WINDOW_SHARE = 0.1  # of a curve's length; the curves are registered already


class Indicator(Fitted):
    name: str
    start: Annotated[int, Field(ge=0)]  # the part of `GRID` that is compared
    stop: Annotated[int, Field(le=len(GRID))]
    spread: Annotated[float, Field(gt=0)]  # in the cohort; dividing by it gives each indicator an equal say

    @property
    def span(self) -> slice:
        return slice(self.start, self.stop)


@dataclass(frozen=True, eq=False)
class Features:
    series: Sequence[Floats]  # for each indicator, by measurement and time, in spreads
    components: Components

    @classmethod
    def of(cls, series: Sequence[Floats]) -> Self:
        return cls(series, Components.of(_coefficients(series)))

    @cached_property
    def samples(self) -> Floats:
        return np.hstack([curves / np.sqrt(curves.shape[1]) for curves in self.series])

    @cached_property
    def coefficients(self) -> Floats:
        return _coefficients(self.series)

    @cached_property
    def scores(self) -> Floats:
        return self.components.scores(self.coefficients)[:, : self.components.kept]

    @cached_property
    def levels(self) -> Floats:
        """Each measurement's mean level: higher for a face that moves more evenly, further and faster."""
        return np.asarray(sum(curves.mean(1) for curves in self.series))

    @cached_property
    def warped(self) -> Floats:
        return self.warped_to([None] * len(self.series))

    def warped_to(self, others: Sequence[Floats | None]) -> Floats:
        """Sums the warped distances of the indicators. Each is of its own exercise, so is warped alone."""
        total: Floats = np.zeros(())
        for curves, other in zip(self.series, others, strict=True):
            warped = warped_distances(curves, other, round(WINDOW_SHARE * curves.shape[1]))
            warped /= curves.shape[1]  # in place, as the largest cohort's take 200 MB
            total = np.add(total, warped, out=warped)
        return total


def distances(points: Floats, others: Floats | None = None) -> Floats:
    return np.asarray(cdist(points, points if others is None else others))


def _coefficients(series: Sequence[Floats]) -> Floats:
    return np.hstack([coefficients_of(curves) for curves in series])
