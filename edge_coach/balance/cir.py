"""The Cox-Ingersoll-Ross process, dC = lambda (mu - C) dt + sigma sqrt(C) dW, with C in mm and t in s."""

from dataclasses import dataclass
from math import isfinite, nan, sqrt
from typing import Self

import numpy as np

from edge_coach.body import Floats

ZERO_MM = 1e-6  # a step from here has no variance, and would outweigh all the others
MIN_STEPS = 3  # one for each parameter
MIN_SPREAD = 1e-12  # below it the series is constant, but for rounding


@dataclass(frozen=True)
class Cir:
    """NaN where it could not be estimated."""

    reversion_per_s: float  # lambda
    mean_mm: float  # mu
    volatility: float  # sigma

    @classmethod
    def from_theta(cls, theta: tuple[float, float, float], step_s: float) -> Self:
        kept, drift, noise = theta
        return cls((1 - kept) / step_s, drift / (1 - kept) if kept != 1 else nan, noise / sqrt(step_s))

    def theta(self, step_s: float) -> tuple[float, float, float]:
        """The paper's parameters of one Euler step."""
        pull = self.reversion_per_s * step_s
        return 1 - pull, pull * self.mean_mm, self.volatility * sqrt(step_s)

    @property
    def flaw(self) -> str | None:
        """Why this is not a positive process with a steady state."""
        if not (isfinite(self.mean_mm) and self.volatility > 0):
            return "it is too short or too still to fit"
        if self.reversion_per_s <= 0:
            return "sway does not return to a mean (lambda is not positive)"
        if self.mean_mm <= 0:
            return "the mean that sway returns to is not positive"
        if 2 * self.reversion_per_s * self.mean_mm < self.volatility**2:
            return "sway could reach zero (2 lambda mu is under sigma squared)"
        return None


def fit_cir(sway_mm: Floats, step_s: float) -> Cir:
    """Maximises the likelihood of the Euler scheme, which is least squares weighted by 1 / C."""
    usable = sway_mm[:-1] > ZERO_MM
    before, after = sway_mm[:-1][usable], sway_mm[1:][usable]
    count, inverse = len(before), np.sum(1 / before)
    spread = before.sum() * inverse - count**2
    if count < MIN_STEPS or spread < MIN_SPREAD * count**2:
        return Cir(nan, nan, nan)
    kept = (after.sum() * inverse - count * np.sum(after / before)) / spread
    drift = (after.sum() - kept * before.sum()) / count
    noise = np.sqrt(np.mean((after - kept * before - drift) ** 2 / before))
    return Cir.from_theta((float(kept), float(drift), float(noise)), step_s)
