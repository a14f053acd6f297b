"""What to analyze, and how."""

from dataclasses import dataclass
from math import inf
from pathlib import Path

from edge_coach.analysis.readers.table import plain_name
from edge_coach.assessment.setup import ADULT_SHOULDER_WIDTH_CM, Setup
from edge_coach.devices.video import USUAL_RATE_HZ
from edge_coach.errors import CoachError
from edge_coach.exercises import load_exercise
from edge_coach.terms import Classifier, PoseModel, Position, Side, View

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
    shoulder_width_cm: float = ADULT_SHOULDER_WIDTH_CM
    rate_hz: float = USUAL_RATE_HZ  # of an OpenPose folder, which holds no times
    person: Position | None = None  # the patient among several people; by default the most central and near

    def __post_init__(self) -> None:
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

    def __post_init__(self) -> None:
        if self.weights and self.classifier != Classifier.NETWORK:
            raise CoachError(self.weights, "only the network uses weights", "Add --classifier network")

    def setup(self, recording: Recording) -> Setup:
        exercise = load_exercise(plain_name(recording.exercise) or recording.exercise)
        return Setup(
            exercise,
            Side(recording.side),
            View(recording.view or exercise.view),
            classifier=Classifier(self.classifier),
            shoulder_width_cm=recording.shoulder_width_cm,
            network_weights=self.weights,
        )
