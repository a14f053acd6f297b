"""The two cuts that leave a series closest to the means of its three parts, and how sure they are.

With S the running sum of the centred series, cuts i < j explain
S(i)²/i + (S(j) - S(i))²/(j - i) + S(j)²/(n - j) of its sum of squares. The best cuts explain the most.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from edge_coach.body import Floats

MIN_PART_SAMPLES = 2  # samples in a part
FIRST_BLOCKS = 32  # at most; coarser ones would prune nothing
CRITICAL = 7.35  # 95% point of the likelihood ratio for a change point: -2 ln(1 - sqrt(0.95))
GRID = 400  # places tried for each end of an interval

Places = NDArray[np.integer[Any]]


class _Gains:
    def __init__(self, series: Floats) -> None:
        self.sums = np.concatenate([[0], np.cumsum(series - series.mean())])
        places = np.arange(len(self.sums))
        self.heads = _share(self.sums, places)
        self.tails = _share(self.sums, places[::-1])

    def of(self, firsts: Places, seconds: Places) -> Floats:
        middles = _share(self.sums[seconds] - self.sums[firsts], seconds - firsts)
        return self.heads[firsts] + middles + self.tails[seconds]

    def upper_bounds(self, firsts: Places, seconds: Places, size: int) -> Floats:
        """The most that any cuts within each pair of blocks could explain."""
        starts = np.arange(0, len(self.sums), size)
        heads, tails, highs = (
            np.maximum.reduceat(each, starts) for each in (self.heads, self.tails, self.sums)
        )
        lows = np.minimum.reduceat(self.sums, starts)
        widest = np.maximum(highs[seconds] - lows[firsts], highs[firsts] - lows[seconds])
        shortest = np.maximum((seconds - firsts - 1) * size + 1, MIN_PART_SAMPLES)
        return heads[firsts] + _share(widest, shortest) + tails[seconds]


def _share(total: Floats, length: Places) -> Floats:
    return np.where(length >= MIN_PART_SAMPLES, total**2 / np.maximum(length, 1), -np.inf)


def find_change_points(series: Floats) -> tuple[int, int]:
    """Finds where the second and third parts begin, exactly, by branch and bound.

    Pairs of blocks are halved down to single places, and dropped once they cannot beat the best cuts so far.
    """
    gains, count = _Gains(series), len(series)
    size = 1 << (count // FIRST_BLOCKS).bit_length()
    firsts, seconds = np.triu_indices(count // size + 1)
    best, cuts = -np.inf, (MIN_PART_SAMPLES, 2 * MIN_PART_SAMPLES)
    while len(firsts):
        corners = gains.of(firsts * size, seconds * size)
        if corners[top := corners.argmax()] > best:
            best, cuts = corners[top], (int(firsts[top] * size), int(seconds[top] * size))
        if size == 1:
            break
        promising = gains.upper_bounds(firsts, seconds, size) > best
        size //= 2
        firsts = np.add.outer(2 * firsts[promising], [0, 0, 1, 1]).ravel()
        seconds = np.add.outer(2 * seconds[promising], [0, 1, 0, 1]).ravel()
        possible = (firsts <= seconds) & (seconds * size <= count)
        firsts, seconds = firsts[possible], seconds[possible]
    return cuts


def plausible_ranges(series: Floats, cuts: tuple[int, int]) -> list[tuple[int, int]]:
    """For each cut, the earliest and latest places that the likelihood ratio does not rule out at 95%."""
    gains, step = _Gains(series), max(len(series) // GRID, 1)
    places = np.union1d(np.arange(0, len(series), step), cuts)
    table = gains.of(places[:, None], places[None, :])
    noise = max(map(_long_run_variance, np.split(series, cuts)))
    plausible = table >= table.max() - CRITICAL * noise
    ends = (places[plausible.any(axis=other)][[0, -1]] for other in (1, 0))
    return [(max(int(low) - step + 1, 0), min(int(high) + step - 1, len(series))) for low, high in ends]


def _long_run_variance(part: Floats) -> float:
    """Sums the autocovariances until they reach zero, as slow sway holds few independent samples."""
    count = len(part)
    power = np.abs(np.fft.rfft(part - part.mean(), 2 * count)) ** 2
    covariances = np.fft.irfft(power)[:count] / count
    lags = max(int(np.argmax(covariances <= 0)), 1)
    shrinkage = (1 - lags / count) ** 2  # by taking out the part's own mean
    return float((2 * covariances[:lags].sum() - covariances[0]) / shrinkage)
