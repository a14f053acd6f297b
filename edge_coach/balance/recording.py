"""The path of the pressure under a standing person, and the usual measures of its sway."""

from dataclasses import dataclass

import numpy as np

from edge_coach.body import Floats
from edge_coach.terms import Centre

# The paper's protocol: quiet, perturbed, quiet again.
RATE_HZ = 40
CHANGES_S = (15.0, 50.0)
DURATION_S = 70.0
SETTLING_S = 10.0  # its median position is where sway is measured from

COVERAGE = 0.95
FILTER_ORDER = 8
FILTER_PADDING_CYCLES = 10  # of the cut-off, in which the filter's ringing dies away


@dataclass(frozen=True, eq=False)
class Recording:
    times_s: Floats
    net_cm: Floats | None  # samples x 2; None if two plates gave no forces to weigh the feet by
    feet_cm: Floats | None = None  # halfway between the two feet's own centres
    notes: tuple[str, ...] = ()  # what its reader left out or assumed
    axes: tuple[str, str] = ("x", "y")  # as the file names them

    @property
    def duration_s(self) -> float:
        """The recording's length, counting one interval for each sample."""
        return float(self.times_s[-1] - self.times_s[0]) * len(self.times_s) / (len(self.times_s) - 1)

    @property
    def rate_hz(self) -> float:
        return len(self.times_s) / self.duration_s

    @property
    def paths_cm(self) -> dict[Centre, Floats]:
        paths = {Centre.FEET: self.feet_cm, Centre.NET: self.net_cm}
        return {centre: path for centre, path in paths.items() if path is not None}


def resampled(times_s: Floats, points: Floats, grid_s: Floats, window_s: float) -> Floats:
    """The mean of the samples in a window around each moment (SWARII, after Audiffren and Contal).

    A mean stands at the mean time of its samples, so an uneven clock shifts nothing.
    """
    firsts, lasts = (np.searchsorted(times_s, grid_s + side * window_s / 2) for side in (-1, 1))
    firsts, lasts = firsts[lasts > firsts], lasts[lasts > firsts]
    table = np.column_stack([times_s, points])
    sums = np.vstack([np.zeros(table.shape[1]), np.cumsum(table - table[0], axis=0)])
    mean_times_s, *means = (table[0] + (sums[lasts] - sums[firsts]) / (lasts - firsts)[:, None]).T
    return np.column_stack([np.interp(grid_s, mean_times_s, column) for column in means])


def low_passed(times_s: Floats, points: Floats, cutoff_hz: float) -> Floats:
    """Filters as a Butterworth filter would, run forwards and backwards. The clock may be uneven."""
    grid_s, step_s = np.linspace(times_s[0], times_s[-1], len(times_s), retstep=True)
    padding = min(round(FILTER_PADDING_CYCLES / cutoff_hz / step_s), 4 * len(grid_s))
    even = resampled(times_s, points, grid_s, float(step_s))
    padded = np.pad(even, [(padding, padding), (0, 0)], "reflect", reflect_type="odd")
    size = 1 << (len(padded) - 1).bit_length()  # other sizes can take many times as long
    gains = 1 / (1 + (np.fft.rfftfreq(size, step_s) / cutoff_hz) ** (2 * FILTER_ORDER))
    columns = (np.fft.irfft(np.fft.rfft(each - each[0], size) * gains) + each[0] for each in padded.T)
    return np.column_stack([np.interp(times_s, grid_s, each[padding:][: len(grid_s)]) for each in columns])


@dataclass(frozen=True)
class Measures:
    area_cm2: float  # of the ellipse that a further sample would fall in
    velocity_cm_s: float
    rms_cm: float  # from the mean position


def measure(path_cm: Floats, duration_s: float) -> Measures:
    """Measures area, velocity and RMS as Duarte's public data sets define them."""
    covariance = np.cov(path_cm.T)
    area_cm2 = np.pi * np.sqrt(max(np.linalg.det(covariance), 0)) * ellipse_scale(len(path_cm))
    length_cm = np.hypot(*np.diff(path_cm, axis=0).T).sum()
    return Measures(float(area_cm2), float(length_cm / duration_s), float(np.sqrt(path_cm.var(axis=0).sum())))


@dataclass(frozen=True)
class AxisMeasures:
    rms_cm: float
    range_cm: float
    velocity_cm_s: float


def measure_axis(positions_cm: Floats, duration_s: float) -> AxisMeasures:
    length_cm = np.abs(np.diff(positions_cm)).sum()
    return AxisMeasures(float(positions_cm.std()), float(np.ptp(positions_cm)), float(length_cm / duration_s))


def ellipse_scale(count: int) -> float:
    """The 95% ellipse's squared radius in standard deviations, from the closed form of F(2, n - 2)."""
    freedom = count - 2
    f_quantile = freedom / 2 * np.expm1(-2 / freedom * np.log(1 - COVERAGE))
    return float(f_quantile * 2 * (count - 1) * (count + 1) / (count * freedom))
