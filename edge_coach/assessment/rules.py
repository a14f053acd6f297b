"""The default classifier: the therapist's thresholds on the estimated posture, and which labels last."""

from math import isnan, nan

from edge_coach.assessment.posture import Labels, Posture, Thresholds
from edge_coach.terms import Pattern

# An estimate this unsure says little more than a blind guess would, unless it is far beyond its own doubt.
MAX_UNCERTAINTY = Posture(forward_deg=6.0, rotation_deg=10.0, elevation_cm=1.5, tilt_deg=4.5)
BEYOND_DOUBT_SIGMAS = 2.0
MAX_MARGIN_SIGMAS = 0.7
CERTAIN = Posture(0, 0, 0, 0)

PERSISTENCE_S = 0.35  # half of the briefest real fault
MAX_FRAME_S = 0.25  # so that one frame after a gap is never enough


def judged(posture: Posture, uncertainty: Posture) -> Posture:
    """The posture, without the quantities that the camera could not make out."""
    return Posture(
        *(
            value if sigma <= max_sigma or abs(value) > BEYOND_DOUBT_SIGMAS * sigma else nan
            for value, sigma, max_sigma in zip(posture, uncertainty, MAX_UNCERTAINTY, strict=True)
        )
    )


def label(
    posture: Posture, limits: Thresholds, uncertainty: Posture = CERTAIN, healthy_rise_cm: float = 0.0
) -> Labels:
    """Compares a posture with the thresholds, leaving a margin for the estimate's uncertainty."""
    forward, rotation, elevation, tilt = posture
    margin = Posture(*map(_margin, uncertainty, MAX_UNCERTAINTY))
    tilted = _exceeds(abs(tilt), limits.tilt_deg, margin.tilt_deg)
    backwards = _exceeds(-forward, limits.backward_deg, margin.forward_deg)
    rises_cm = (limits.elevation_cm, limits.hike_cm and limits.hike_cm + healthy_rise_cm)
    max_rise_cm = min(filter(None, rises_cm))
    return {
        Pattern.TRUNK_FORWARD: _exceeds(forward, limits.forward_deg, margin.forward_deg),
        Pattern.TRUNK_ROTATION: _exceeds(abs(rotation), limits.rotation_deg, margin.rotation_deg),
        Pattern.SHOULDER_ELEVATION: _exceeds(elevation, max_rise_cm, margin.elevation_cm),
        Pattern.OTHER: True if tilted or backwards else None if None in (tilted, backwards) else False,
    }


def _margin(sigma: float, max_sigma: float) -> float:
    """Gives how far from a limit an estimate must be. A guess must neither correct nor praise."""
    return MAX_MARGIN_SIGMAS * sigma * min(sigma / max_sigma, 1) ** 2


def _exceeds(value: float, limit: float, margin: float) -> bool | None:
    """Whether a value is past a limit. One within the margin, on either side, is not judged."""
    return None if isnan(value - limit) or abs(value - limit) < margin else value >= limit


class Persistence:
    """Tells a compensation that lasts from a label that flickers.

    Evidence grows while a label is on and drains while it is off, so flicker only delays it.
    """

    def __init__(self) -> None:
        self._evidence_s = dict.fromkeys(Pattern, 0.0)
        self._time_s: float | None = None

    def update(self, time_s: float, labels: Labels) -> None:
        elapsed_s = 0.0 if self._time_s is None else min(time_s - self._time_s, MAX_FRAME_S)
        self._time_s = time_s
        for pattern, evidence_s in self._evidence_s.items():
            change_s = elapsed_s if labels[pattern] else -elapsed_s
            self._evidence_s[pattern] = min(max(evidence_s + change_s, 0.0), PERSISTENCE_S)

    @property
    def lasting(self) -> list[Pattern]:
        return [pattern for pattern, evidence_s in self._evidence_s.items() if evidence_s >= PERSISTENCE_S]

    def lingers(self, pattern: Pattern) -> bool:
        """Whether the fault is still there, flicker aside."""
        return self._evidence_s[pattern] > 0
