"""How well one repetition was done."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from edge_coach.assessment.excursions import Excursion
from edge_coach.assessment.posture import Labels, Posture
from edge_coach.assessment.results import Repetition
from edge_coach.assessment.smoothness import path_smoothness
from edge_coach.body import Floats
from edge_coach.terms import Pattern

REACHED_SHARE = 0.7  # of the way to the target: arms differ in length, and one camera cannot measure depth
MIN_JUDGED_SHARE = 0.5  # of a repetition, for it to have a score or a range
PEAK_PERCENTILE = 95  # a peak is what the highest twentieth of the frames reach, so no one frame sets it
BONES_TRUNKS = np.array([0.56, 0.52])  # upper arm and forearm


@dataclass(frozen=True)
class FrameSample:
    time_s: float
    arm_px: Floats  # shoulder, elbow and wrist; NaN where unseen
    trunk_px: float
    posture: Posture
    labels: Labels
    lasting: list[Pattern]


def attained(reach: float, aim: float) -> float:
    """The share of the way to the target: 1 once it counts as reached."""
    return min(reach / (REACHED_SHARE * aim), 1.0)


def describe(excursion: Excursion, moments: Sequence[FrameSample], reach: float, aim: float) -> Repetition:
    """`reach` is how far the hand came and `aim` where the target was, as shares of the full movement."""
    start_s, end_s = excursion.start_s, excursion.end_s
    during, outward = _between(moments, start_s, end_s), _between(moments, *excursion.outward_s)
    judged = [moment for moment in during if any(label is not None for label in moment.labels.values())]
    compensations = tuple(pattern for pattern in Pattern if any(pattern in m.lasting for m in during))
    share = attained(reach, aim)
    judged_share = len(judged) / len(during)
    return Repetition(
        start_s=start_s,
        end_s=end_s,
        reached=share == 1,
        compensations=compensations,
        judged_share=judged_share,
        reach=reach,
        range_deg=_range_deg(_between(moments, excursion.outward_s[0], end_s)),
        smoothness=_smoothness(outward),
        peaks=_peaks(np.array([moment.posture for moment in during])),
        score=_score(share, judged, compensations) if judged_share >= MIN_JUDGED_SHARE else None,
    )


def _between(moments: Sequence[FrameSample], start_s: float, end_s: float) -> list[FrameSample]:
    return [moment for moment in moments if start_s <= moment.time_s <= end_s]


def _score(attained_share: float, judged: list[FrameSample], compensations: tuple[Pattern, ...]) -> float:
    """100, times the share of the way to the target, times the share of the time without compensation."""
    clean = sum(not any(moment.labels[pattern] for pattern in compensations) for moment in judged)
    return 100 * attained_share * clean / len(judged)


def _range_deg(moments: list[FrameSample]) -> float | None:
    """The larger swing of upper arm and forearm, each as its angle from hanging straight down.

    The angle comes from how far the bone drops over its length, which is the same from every side. The
    angle in the picture would jump by 180 degrees as a bone swings past the camera.
    """
    bones = np.diff([moment.arm_px / moment.trunk_px for moment in moments], axis=1)
    bones = bones[np.isfinite(bones).all(axis=(1, 2))]
    if len(bones) < MIN_JUDGED_SHARE * len(moments):
        return None
    seen = np.linalg.norm(bones, axis=2)
    lengths = np.maximum(seen, BONES_TRUNKS)
    angles_deg = np.degrees(np.arccos(bones[..., 1] / lengths))
    low, high = np.percentile(angles_deg, [100 - PEAK_PERCENTILE, PEAK_PERCENTILE], axis=0)
    return float((high - low).max())


def _smoothness(outward: list[FrameSample]) -> float | None:
    """SPARC is for one discrete movement, so the hold and the return are left out."""
    seen = [moment for moment in outward if np.isfinite(moment.arm_px[-1]).all()]
    return path_smoothness(np.array([m.time_s for m in seen]), np.array([m.arm_px[-1] for m in seen]))


def _peaks(postures: Floats) -> dict[str, float | None]:
    forward, rotation, elevation, tilt = postures.T
    return {
        "forward_deg": _peak(forward),
        "rotation_deg": _peak(abs(rotation)),
        "elevation_cm": _peak(elevation),
        "tilt_deg": _peak(abs(tilt)),
        "backward_deg": _peak(-forward),
    }


def _peak(values: Floats) -> float | None:
    known = values[np.isfinite(values)]
    return max(0.0, float(np.percentile(known, PEAK_PERCENTILE))) if len(known) else None
