"""What to analyze, and how."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING

from edge_coach.analysis.readers.table import plain_name
from edge_coach.assessment.setup import Setup
from edge_coach.devices.video import USUAL_RATE_HZ
from edge_coach.errors import CoachError
from edge_coach.exercises import load_exercise
from edge_coach.terms import Classifier, PoseModel, Position, Side, View

if TYPE_CHECKING:
    from edge_coach.plan.model import Plan

SHOULDER_WIDTHS_CM = (20, 60)
RATES_HZ = (1, 1000)


@dataclass(frozen=True)
class Recording:
    """A video, a keypoint CSV or an OpenPose folder, and what it shows."""

    path: Path
    exercise: str
    side: Side
    view: View | None = None  # the exercise's own
    subject: str = ""
    mirrored: bool = False
    from_s: float = -inf
    to_s: float = inf
    shoulder_width_cm: float | None = None  # the plan's, or an adult's
    rate_hz: float = USUAL_RATE_HZ  # of an OpenPose folder, which holds no times
    person: Position | None = None  # the patient among several people; by default the most central and near

    def __post_init__(self) -> None:
        if self.shoulder_width_cm is not None:
            self._check_within("shoulder width", self.shoulder_width_cm, SHOULDER_WIDTHS_CM, "centimetres")
        self._check_within("frame rate", self.rate_hz, RATES_HZ, "frames a second")
        if not self.from_s < self.to_s:
            cause = f"the trim runs from {self.from_s:g} s to {self.to_s:g} s"
            raise CoachError(self.path, cause, "Make it end after it starts")

    def _check_within(self, name: str, value: float, limits: tuple[int, int], unit: str) -> None:
        if not limits[0] <= value <= limits[1]:
            raise CoachError(self.path, f"its {name} is {value:g}", f"Give {limits[0]} to {limits[1]} {unit}")


@dataclass(frozen=True)
class Method:
    """The pose model and classifier that measure a recording."""

    model: PoseModel | None = None  # MoveNet with a Coral, BlazePose without
    classifier: Classifier = Classifier.RULES
    weights: Path | None = None  # a clinic's own, for the network classifier
    annotate: bool = False  # also write an annotated copy of each video
    plan: Path | None = None  # gives the thresholds and the shoulder width

    def __post_init__(self) -> None:
        if self.weights and self.classifier != Classifier.NETWORK:
            raise CoachError(self.weights, "only the network uses weights", "Add --classifier network")
        _ = self._plan  # so that a mistake in it is refused before any work

    def setup(self, recording: Recording) -> Setup:
        exercise = load_exercise(plain_name(recording.exercise) or recording.exercise)
        side, plan = Side(recording.side), self._plan
        setup = (
            plan.setup(plan.prescription_of(exercise.name), side)
            if plan
            else Setup(exercise, side, exercise.view)
        )
        return replace(
            setup,
            view=View(recording.view or exercise.view),
            classifier=Classifier(self.classifier),
            shoulder_width_cm=recording.shoulder_width_cm or setup.shoulder_width_cm,
            network_weights=self.weights,
        )

    @cached_property
    def _plan(self) -> "Plan | None":
        if self.plan is None:
            return None
        from edge_coach.plan.model import Plan
        from edge_coach.plan.yaml_file import read_yaml

        return read_yaml(Path(self.plan), Plan)
