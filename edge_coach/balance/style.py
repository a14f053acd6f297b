"""Postural style: a sway series as three CIR processes in a row, and the summaries that classify it."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from math import isfinite, nan, sqrt
from typing import Any, Self

import numpy as np

from edge_coach.balance.change_points import find_change_points, plausible_ranges
from edge_coach.balance.recording import CHANGES_S, RATE_HZ, SETTLING_S, resampled
from edge_coach.body import Floats

ZERO_MM = 1e-6  # a step from here has no variance, and would outweigh all the others
MIN_STEPS = 3  # one for each parameter
MIN_SPREAD = 1e-12  # below it the series is constant, but for rounding

MM_PER_CM = 10
CONTRAST_S = 5.0  # U compares the means of this long before and after each prescribed change


@dataclass(frozen=True)
class Cir:
    """The parameters of one Cox-Ingersoll-Ross process; NaN where they could not be estimated.

    The process is dC = lambda (mu - C) dt + sigma sqrt(C) dW, with C in mm and t in s.
    """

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


@dataclass(frozen=True, eq=False)
class Sway:
    """The paper's C: how far the centre is from where it settled."""

    distances_mm: Floats
    rate_hz: float = RATE_HZ

    def style(self, *, fixed: bool = False) -> "Style":
        """Splits the series into three phases. With `fixed`, they change when the protocol does."""
        first, second = (round(time_s * self.rate_hz) for time_s in CHANGES_S)
        return Style(self, (first, second) if fixed else find_change_points(self.distances_mm))

    @property
    def contrasts_mm(self) -> Floats | None:
        """The paper's U, if the series is long enough."""
        width = round(CONTRAST_S * self.rate_hz)
        changes = [round(time_s * self.rate_hz) for time_s in CHANGES_S]
        if len(self.distances_mm) < changes[-1] + width:
            return None
        # The paper's windows leave out the moment of the change itself.
        starts = [start for change in changes for start in (change - width, change + 1)]
        return np.diff([self.distances_mm[start : start + width].mean() for start in starts])


def sway_of(times_s: Floats, path_cm: Floats) -> Sway:
    """Turns a path into sway at the paper's rate, on which the estimates depend.

    A slower recording keeps its own rate.
    """
    times_s = times_s - times_s[0]
    rate_hz = float((len(times_s) - 1) / times_s[-1]) if _is_slow(times_s) else RATE_HZ
    grid_s = np.arange(int(times_s[-1] * rate_hz + 0.5) + 1) / rate_hz
    path_mm = MM_PER_CM * resampled(times_s, path_cm, grid_s, 1 / rate_hz)
    settled_mm = np.median(path_mm[: round(SETTLING_S * rate_hz)], axis=0)
    return Sway(np.hypot(*(path_mm - settled_mm).T), rate_hz)


def _is_slow(times_s: Floats) -> bool:
    return bool(np.median(np.diff(times_s)) > 1.05 / RATE_HZ)


@dataclass(frozen=True, eq=False)
class Style:
    sway: Sway
    cuts: tuple[int, int]

    @property
    def change_points_s(self) -> list[float]:
        return [cut / self.sway.rate_hz for cut in self.cuts]

    @cached_property
    def change_intervals_s(self) -> list[list[float]]:
        ranges = plausible_ranges(self.sway.distances_mm, self.cuts)
        return [[place / self.sway.rate_hz for place in ends] for ends in ranges]

    @cached_property
    def phases(self) -> list[Cir]:
        series = self.sway.distances_mm
        spans = pairwise([0, *self.cuts, len(series)])
        return [fit_cir(series[start:end], 1 / self.sway.rate_hz) for start, end in spans]

    @property
    def summary(self) -> Floats:
        """The paper's X: both change points, then each phase's mu, then each one's sigma."""
        means, volatilities = zip(*((each.mean_mm, each.volatility) for each in self.phases), strict=True)
        return np.array([*self.change_points_s, *means, *volatilities])

    def document(self) -> dict[str, Any]:
        contrasts_mm = self.sway.contrasts_mm
        return {
            "change_points_s": self.change_points_s,
            "change_intervals_s": self.change_intervals_s,
            "phases": [self._phase_document(phase) for phase in self.phases],
            "summary_x": [_known(value) for value in self.summary],
            "summary_u": None if contrasts_mm is None else contrasts_mm.tolist(),
        }

    def _phase_document(self, phase: Cir) -> dict[str, Any]:
        return {
            "lambda": _known(phase.reversion_per_s),
            "mu": _known(phase.mean_mm),
            "sigma": _known(phase.volatility),
            "theta": [_known(value) for value in phase.theta(1 / self.sway.rate_hz)],
            "valid": phase.flaw is None,
            "flaw": phase.flaw,
        }


def _known(value: float) -> float | None:
    return float(value) if isfinite(value) else None
