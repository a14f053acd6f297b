"""Spectral arc length (SPARC; Balasubramanian and others, 2015): nearer zero is smoother."""

import numpy as np

from edge_coach.body import Floats

PADDING_LEVEL = 4
CEILING_HZ = 10.0
AMPLITUDE_THRESHOLD = 0.05
MIN_RATE_HZ = 2 * CEILING_HZ * 0.98  # a 20 fps camera's clock is not exact
MAX_GAP_S = 0.15
MIN_SAMPLES = 6
BLUR_S = 0.08  # a Gaussian's sigma; without it, a pose network's jitter reads as a halting arm


def sparc(speeds: Floats, rate_hz: float) -> float | None:
    """Of one movement's evenly sampled speed. None when the rate cannot show the whole band."""
    if rate_hz < MIN_RATE_HZ or not speeds.any():
        return None
    size = 2 ** (int(np.ceil(np.log2(len(speeds)))) + PADDING_LEVEL)
    spectrum = np.abs(np.fft.rfft(speeds, size))[np.fft.rfftfreq(size, 1 / rate_hz) <= CEILING_HZ]
    spectrum /= spectrum.max()
    strong = np.flatnonzero(spectrum >= AMPLITUDE_THRESHOLD)
    rises = np.diff(spectrum[strong[0] : strong[-1] + 1])
    return -float(np.hypot(1 / len(rises), rises).sum())


def path_smoothness(times_s: Floats, points: Floats) -> float | None:
    """SPARC of a path whose samples may be uneven. None when they are too few or have a gap."""
    if len(times_s) < MIN_SAMPLES or np.diff(times_s).max() > MAX_GAP_S:
        return None
    even_s, step_s = np.linspace(times_s[0], times_s[-1], len(times_s), retstep=True)
    blur = np.exp(-0.5 * np.arange(-3, 3, step_s / BLUR_S) ** 2)
    steps = [np.convolve(np.diff(np.interp(even_s, times_s, axis)), blur) for axis in points.T]
    return sparc(np.hypot(*steps), 1 / float(step_s))
