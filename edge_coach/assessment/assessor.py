"""Turns each pose into an assessment. Every frame takes this path, live or recorded."""

from dataclasses import replace
from typing import NamedTuple

from edge_coach.assessment.estimation.estimator import UNKNOWN, Estimate, Estimator
from edge_coach.assessment.estimation.turn import CLEAR_NARROWING_DEG
from edge_coach.assessment.own_rise import OwnRise
from edge_coach.assessment.paper.network import PaperNetwork
from edge_coach.assessment.paper.rules import PaperRules
from edge_coach.assessment.posture import NOT_JUDGED, Labels
from edge_coach.assessment.repetitions import RepetitionCounter
from edge_coach.assessment.rest import Rest, RestFinder, rest_of
from edge_coach.assessment.results import Assessment, Repetition
from edge_coach.assessment.rules import judged, label
from edge_coach.assessment.seat import SeatMonitor
from edge_coach.assessment.setup import Setup
from edge_coach.body import Pose
from edge_coach.terms import Classifier

PAPER_CLASSIFIERS: dict[Classifier, type[PaperRules | PaperNetwork]] = {
    Classifier.PAPER_RULES: PaperRules,
    Classifier.NETWORK: PaperNetwork,
}


class _Baseline(NamedTuple):
    rest: Rest
    estimator: Estimator
    seat: SeatMonitor
    own_rise: OwnRise

    def judge(self, time_s: float, pose: Pose) -> Estimate:
        """Estimates a pose, without the quantities that are in doubt."""
        estimate = self.estimator.estimate(time_s, pose)
        self.seat.update(time_s, pose, estimate)
        if estimate is UNKNOWN or self.seat.in_doubt:
            return UNKNOWN
        return replace(
            estimate,
            posture=judged(estimate.posture, estimate.uncertainty),
            healthy_rise_cm=min(estimate.healthy_rise_cm, self.own_rise.allowance_cm(estimate.arm.raise_deg)),
        )


class Assessor:
    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        paper_classifier = PAPER_CLASSIFIERS.get(setup.classifier)
        self._paper = paper_classifier(setup) if paper_classifier else None
        self._counter = RepetitionCounter(setup)
        self._rest_finder = RestFinder(setup.side)
        self._baseline: _Baseline | None = None
        self._latest = UNKNOWN
        self._has_counted = False
        self._reaching = False

    @property
    def _rest(self) -> Rest | None:
        return self._baseline.rest if self._baseline else None

    def assess(self, time_s: float, pose: Pose | None) -> Assessment:
        estimate = self._estimate(time_s, pose) if pose else UNKNOWN
        labels = NOT_JUDGED if estimate is UNKNOWN else self._label(pose, estimate)
        movement = self._counter.update(time_s, pose, self._rest, estimate, labels)
        self._has_counted |= movement.finished is not None
        self._reaching = movement.under_way
        if movement.finished and self._baseline and not self._setup.exercise.any_direction:
            self._baseline.own_rise.learn(movement.finished, self._counter.estimates_of(movement.finished))
        return Assessment(
            time_s,
            pose,
            self._rest,
            estimate.posture,
            estimate.uncertainty,
            labels,
            movement,
            estimate.arm,
            estimate.posture.elevation_cm - estimate.healthy_rise_cm,
        )

    def aim_at(self, reach: float) -> None:
        """Places the target at this share of the exercise's full movement."""
        self._counter.aim_at(reach)

    def count_small_efforts(self) -> None:
        """Counts the smallest movement that the camera can tell from its own jitter."""
        self._counter.count_small_efforts()

    def finish(self) -> Repetition | None:
        """The repetition that the end of a recording cut short, if it was as good as done."""
        return self._counter.finish()

    def _estimate(self, time_s: float, pose: Pose) -> Estimate:
        if self._baseline is None:
            self._use_rest(rest_of([pose], steady=False))
        settled = self._baseline and self._baseline.rest.steady and not self._baseline.seat.moved
        if not settled and (poses := self._rest_finder.still_poses(time_s, pose, self._in_effort(pose))):
            self._use_rest(rest_of(poses, steady=True))
        if self._baseline and self._baseline.estimator.is_due(time_s, pose):
            self._latest = self._baseline.judge(time_s, pose)
        return self._latest

    def _in_effort(self, pose: Pose) -> bool:
        """Whether the trunk is turned, or the hand is out from a stand-in rest that has served before.

        With a tremor or a jittery camera, the first still moment can be a hold at the target.
        """
        if self._baseline is None:
            return False
        holding = self._reaching and self._has_counted and not self._baseline.rest.steady
        return holding or self._baseline.estimator.narrowed_deg(pose) >= CLEAR_NARROWING_DEG

    def _use_rest(self, rest: Rest | None) -> None:
        if rest:
            self._baseline = _Baseline(
                rest, Estimator(self._setup, rest), SeatMonitor(rest, self._setup.side), OwnRise()
            )

    def _label(self, pose: Pose | None, estimate: Estimate) -> Labels:
        if self._paper and pose and self._rest:
            return self._paper.judge(pose, self._rest)
        return label(estimate.posture, self._setup.thresholds, estimate.uncertainty, estimate.healthy_rise_cm)
