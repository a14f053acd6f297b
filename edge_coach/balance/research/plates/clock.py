"""Gives each sample its time, from a time column or a rate. Neither is guessed."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from edge_coach.analysis.readers.headings import SECONDS
from edge_coach.balance.research.plates.export import MAX_RATE_HZ, MIN_RATE_HZ
from edge_coach.body import Floats
from edge_coach.errors import CoachError

GAP_S = 0.25  # a longer step between samples is missing time
RATE_TOLERANCE = 0.02
DAY_S = 86_400
UNIX_TIME_S = (1e9, 4e9)  # the years 2001 to 2096
SCALES_S = (1.0, 1e-3, 1e-6, 1e-9)
GIVE_RATE = "Give the samples a second with --rate"


def from_column(path: Path, stamps: Floats, unit: str | None, rates_hz: Sequence[float]) -> Floats | None:
    """A time column in seconds, or None if it gives no rate that a plate has.

    With no unit it is in seconds, unless it is Unix time or another unit gives one of `rates_hz`.
    """
    known = np.isfinite(stamps)
    if known.sum() < 2:
        return None
    first = stamps[known][0]
    unix = [scale for scale in SCALES_S if UNIX_TIME_S[0] < first * scale < UNIX_TIME_S[1]]
    scales = [SECONDS[unit]] if unit in SECONDS else unix or SCALES_S
    times = _increasing(path, stamps[known] - (first if unix else 0), scales[0])
    for scale in scales:
        rate_hz = rate_of(times * scale)
        if rate_hz and (scale == scales[0] or any(agree(rate_hz, each) for each in rates_hz)):
            rows = np.arange(len(stamps))
            return np.asarray(np.interp(rows, rows[known], times * scale, np.nan, np.nan))
    return None


def from_rate(path: Path, rows: int, rates_hz: Sequence[float], lack: str) -> Floats:
    if len(rates_hz) > 1:
        stated = " and ".join(f"{rate_hz:g}" for rate_hz in rates_hz[:4])
        raise CoachError(path, f"it states several rates that may be the plate's: {stated} Hz", GIVE_RATE)
    if not rates_hz:
        raise CoachError(path, f"{lack}, and states no rates, or only those of other things", GIVE_RATE)
    return np.arange(rows) / rates_hz[0]


def rate_of(times_s: Floats) -> float | None:
    """The samples a second between the gaps, if a plate could have that rate."""
    steps_s = np.diff(times_s[np.isfinite(times_s)])
    usual_s = steps_s[steps_s < GAP_S]
    if 2 * len(usual_s) <= len(steps_s) or not usual_s.any():
        return None
    rate_hz = float(1 / usual_s.mean())
    return rate_hz if MIN_RATE_HZ <= float(f"{rate_hz:.4g}") <= MAX_RATE_HZ else None


def agree(rate_hz: float, other_hz: float) -> bool:
    return abs(rate_hz / other_hz - 1) <= RATE_TOLERANCE


def _increasing(path: Path, stamps: Floats, scale_s: float) -> Floats:
    """Carries a clock past midnight, and spreads out the samples of one that ticks slower than they come."""
    steps = np.diff(stamps)
    midnights = np.abs(steps * scale_s + DAY_S) <= 1
    if (backwards := (steps < 0) & ~midnights).any():
        cause = f"its time runs backwards after {stamps[backwards.argmax()]:g}"
        raise CoachError(path, cause, "Export one trial, in order of time")
    stamps = stamps + np.append(0, np.cumsum(midnights)) * DAY_S / scale_s
    ticks = np.flatnonzero(steps) + 1
    if not 2 <= len(ticks) <= len(steps) / 2 + 1:
        return np.asarray(stamps)
    step = (stamps[ticks[-1]] - stamps[ticks[0]]) / (ticks[-1] - ticks[0])
    rows = np.arange(len(stamps))
    return np.asarray(np.interp(rows, ticks, stamps[ticks]) + step * (rows - rows.clip(ticks[0], ticks[-1])))
