"""Measures how well one repetition was done: its score, range, smoothness and peaks."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from statistics import fmean

import numpy as np

from edge_coach.assessment.estimation.estimator import Estimate
from edge_coach.assessment.excursions import Excursion
from edge_coach.assessment.posture import NOT_JUDGED, Labels
from edge_coach.assessment.results import Repetition
from edge_coach.assessment.setup import Setup
from edge_coach.assessment.technique import HELPED_PROBABILITY, Technique, judge_technique
from edge_coach.body import Floats
from edge_coach.terms import Pattern, View

REACHED_SHARE = 0.7  # of the way to the target: arms differ in length, and one camera cannot measure depth
MIN_JUDGED_SHARE = 0.5  # of a repetition, for it to have a score or a range
PEAK_PERCENTILE = 95  # a peak is what the highest twentieth of the frames reach, so no one frame sets it
BONES_TRUNKS = np.array([0.56, 0.52])  # upper arm and forearm
# What each view can usually see. A repetition in which one of these was not judged has no score.
NEEDED_FOR_SCORE = {
    View.FRONT: tuple(Pattern),
    View.OBLIQUE: (Pattern.TRUNK_FORWARD, Pattern.TRUNK_ROTATION),
    View.SIDE: (Pattern.TRUNK_FORWARD,),
}

SPARC_PADDING_LEVEL = 4
SPARC_CUTOFF_HZ = 10.0
SPARC_AMPLITUDE_THRESHOLD = 0.05
SPARC_MIN_RATE_HZ = 2 * SPARC_CUTOFF_HZ * 0.98  # a 20 fps camera's clock is not exact
SPARC_MAX_GAP_S = 0.15
SPARC_MIN_SAMPLES = 6
SPARC_BLUR_S = 0.08  # a Gaussian's sigma; without it, a pose network's jitter reads as a halting arm


@dataclass(frozen=True)
class FrameSample:
    time_s: float
    arm_px: Floats  # shoulder, elbow and wrist; NaN where unseen
    trunk_px: float
    estimate: Estimate  # without the quantities that were not judged
    labels: Labels
    lasting: list[Pattern]


def attained(reach: float, aim: float) -> float:
    """The share of the way to the target: 1 once it counts as reached."""
    return min(reach / (REACHED_SHARE * aim), 1.0)


def describe(
    excursion: Excursion, samples: Sequence[FrameSample], setup: Setup, reach: float, aim: float
) -> Repetition:
    """Measures an excursion as a repetition.

    `reach` is how far the hand came and `aim` where the target was, as shares of the full movement.
    Another movement than the exercise's has none of the exercise's measures, and scores 0.
    """
    start_s, end_s = excursion.start_s, excursion.end_s
    during, whole = between(samples, start_s, end_s), between(samples, excursion.outward_s[0], end_s)
    technique = judge_technique(setup.exercise, [sample.estimate for sample in whole])
    right = not technique.different_movement
    compensations = tuple(pattern for pattern in Pattern if any(pattern in s.lasting for s in during))
    judged_shares = _judged_shares(during)
    scored = all(judged_shares[pattern] >= MIN_JUDGED_SHARE for pattern in NEEDED_FOR_SCORE[setup.view])
    share = attained(reach, aim) if right else 0.0
    return Repetition(
        start_s=start_s,
        end_s=end_s,
        reached=share == 1,
        compensations=compensations,
        judged_share=fmean(judged_shares.values()),
        reach=reach if right else None,
        range_deg=_range_deg(whole) if right else None,
        smoothness=_smoothness(between(samples, *excursion.outward_s)) if right else None,
        peaks=_peaks(during, judged_shares),
        score=100 * share * _clean_share(during, compensations, technique) if scored else None,
        **vars(technique),
    )


def between(samples: Sequence[FrameSample], start_s: float, end_s: float) -> list[FrameSample]:
    """Gives the samples of a recent stretch of time, without passing through the older ones."""
    since = takewhile(lambda sample: sample.time_s >= start_s, reversed(samples))
    return [sample for sample in since if sample.time_s <= end_s][::-1]


def _judged_shares(samples: list[FrameSample]) -> dict[Pattern, float]:
    """Gives the share of a repetition in which each pattern was judged.

    Faults come when the hand is out, and so does doubt. So it is the lesser of the whole's and the top's.
    """
    judged = np.array([[sample.labels[pattern] is not None for pattern in Pattern] for sample in samples])
    wrists_px = np.array([sample.arm_px[-1] for sample in samples])
    seen = np.isfinite(wrists_px).all(axis=1)
    out_px = np.where(seen, np.hypot(*(wrists_px - wrists_px[seen.argmax()]).T), np.inf)
    shares = np.minimum(judged.mean(axis=0), judged[out_px >= np.median(out_px)].mean(axis=0))
    return dict(zip(Pattern, shares.tolist(), strict=True))


def _clean_share(
    samples: list[FrameSample], compensations: tuple[Pattern, ...], technique: Technique
) -> float:
    """Gives the share of the judged time that was free of those compensations and of help."""
    return fmean(
        not any(sample.labels[pattern] for pattern in compensations)
        and not (technique.helped and sample.estimate.helped >= HELPED_PROBABILITY)
        for sample in samples
        if sample.labels != NOT_JUDGED
    )


def _range_deg(samples: list[FrameSample]) -> float | None:
    """The larger swing of upper arm and forearm, each as its angle from hanging straight down.

    The angle comes from how far the bone drops over its length, which is the same from every side. The
    angle in the picture would jump by 180 degrees as a bone swings past the camera.
    """
    bones = np.diff([sample.arm_px / sample.trunk_px for sample in samples], axis=1)
    bones = bones[np.isfinite(bones).all(axis=(1, 2))]
    if len(bones) < MIN_JUDGED_SHARE * len(samples):
        return None
    seen = np.linalg.norm(bones, axis=2)
    lengths = np.maximum(seen, BONES_TRUNKS)
    angles_deg = np.degrees(np.arccos(bones[..., 1] / lengths))
    low, high = np.percentile(angles_deg, [100 - PEAK_PERCENTILE, PEAK_PERCENTILE], axis=0)
    return float((high - low).max())


def _smoothness(outward: list[FrameSample]) -> float | None:
    """SPARC of the way out. It is for one discrete movement, so the hold and the return are left out."""
    seen = [sample for sample in outward if np.isfinite(sample.arm_px[-1]).all()]
    return path_smoothness(np.array([s.time_s for s in seen]), np.array([s.arm_px[-1] for s in seen]))


def _peaks(samples: list[FrameSample], judged_shares: dict[Pattern, float]) -> dict[str, float | None]:
    """Gives the peak of each quantity that has a threshold. One that was mostly not judged has none."""
    table = np.array([(*sample.estimate.posture, sample.estimate.healthy_rise_cm) for sample in samples])
    forward, rotation, elevation, tilt, healthy_rise = table.T
    quantities = {
        "forward_deg": (forward, Pattern.TRUNK_FORWARD),
        "rotation_deg": (abs(rotation), Pattern.TRUNK_ROTATION),
        "elevation_cm": (elevation, Pattern.SHOULDER_ELEVATION),
        "tilt_deg": (abs(tilt), Pattern.OTHER),
        "backward_deg": (-forward, Pattern.TRUNK_FORWARD),
        "hike_cm": (elevation - healthy_rise, Pattern.SHOULDER_ELEVATION),
    }
    return {
        name: _peak(values)
        if judged_shares[pattern] >= MIN_JUDGED_SHARE or any(pattern in s.lasting for s in samples)
        else None
        for name, (values, pattern) in quantities.items()
    }


def _peak(values: Floats) -> float | None:
    known = values[np.isfinite(values)]
    return max(0.0, float(np.percentile(known, PEAK_PERCENTILE))) if len(known) else None


def sparc(speeds: Floats, rate_hz: float) -> float | None:
    """Spectral arc length (Balasubramanian and others, 2015) of one movement's evenly sampled speed.

    Nearer zero is smoother. None when the rate cannot show the whole band.
    """
    if rate_hz < SPARC_MIN_RATE_HZ or not speeds.any():
        return None
    size = 2 ** (int(np.ceil(np.log2(len(speeds)))) + SPARC_PADDING_LEVEL)
    spectrum = np.abs(np.fft.rfft(speeds, size))[np.fft.rfftfreq(size, 1 / rate_hz) <= SPARC_CUTOFF_HZ]
    spectrum /= spectrum.max()
    strong = np.flatnonzero(spectrum >= SPARC_AMPLITUDE_THRESHOLD)
    rises = np.diff(spectrum[strong[0] : strong[-1] + 1])
    return -float(np.hypot(1 / len(rises), rises).sum())


def path_smoothness(times_s: Floats, points: Floats) -> float | None:
    """SPARC of a path whose samples may be uneven. None when they are too few or have a gap."""
    if len(times_s) < SPARC_MIN_SAMPLES or np.diff(times_s).max() > SPARC_MAX_GAP_S:
        return None
    even_s, step_s = np.linspace(times_s[0], times_s[-1], len(times_s), retstep=True)
    blur = np.exp(-0.5 * np.arange(-3, 3, step_s / SPARC_BLUR_S) ** 2)
    steps = [np.convolve(np.diff(np.interp(even_s, times_s, axis)), blur) for axis in points.T]
    return sparc(np.hypot(*steps), 1 / float(step_s))
