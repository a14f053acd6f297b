"""Tells a slouch from a new rest posture, since each set measures its own."""

from edge_coach.assessment.estimation.estimator import Estimator
from edge_coach.assessment.rest import Rest, mean_of_seen
from edge_coach.assessment.rules import judged
from edge_coach.assessment.seat import MOVED_PROBABILITY
from edge_coach.assessment.setup import Setup
from edge_coach.body import SHOULDERS
from edge_coach.terms import View

SUNK_TRUNKS = 0.08  # about 4 cm


class SlouchWatch:
    """Holds the visit's first rest posture, for as long as the chair faces the same way."""

    def __init__(self) -> None:
        self._first: tuple[View, Rest] | None = None

    def forget(self) -> None:
        self._first = None

    def slouched(self, rest: Rest, setup: Setup) -> bool:
        if not rest.steady:
            return False
        if self._first is None or self._first[0] is not setup.view:
            self._first = setup.view, rest
            return False
        first = self._first[1]
        return _has_sunk(first, rest) or _leans(first, rest, setup)


def _has_sunk(first: Rest, rest: Rest) -> bool:
    drop_px = mean_of_seen(rest.pose.points[SHOULDERS] - first.pose.points[SHOULDERS])[1]
    return bool(drop_px > SUNK_TRUNKS * first.body_px)


def _leans(first: Rest, rest: Rest, setup: Setup) -> bool:
    """Whether it leans past the therapist's limits. Leaning further back is sitting up."""
    estimate = Estimator(setup, first).estimate(0.0, rest.pose)
    if estimate.seat_moved > MOVED_PROBABILITY:
        return False
    posture, limits = judged(estimate.posture, estimate.uncertainty), setup.thresholds
    return posture.forward_deg > limits.forward_deg or abs(posture.tilt_deg) > limits.tilt_deg
