"""What to analyze, and how."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING

from edge_coach.analysis.readers.headings import plain_name
from edge_coach.assessment.setup import Setup
from edge_coach.errors import CoachError
from edge_coach.exercises import Exercise, load_exercise
from edge_coach.terms import Classifier, PoseModel, Position, Side, View

if TYPE_CHECKING:
    from edge_coach.plan.model import Plan

SHOULDER_WIDTHS_CM = (20, 60)
RATES_HZ = (1, 1000)
PICTURE_SIDES_PX = (1, 100_000)
PICTURE_SIZE = re.compile(r"(\d{1,9}) ?[x*:\N{MULTIPLICATION SIGN}] ?(\d{1,9})", re.IGNORECASE)


def picture_size(text: str) -> tuple[float, float]:
    """Reads `1920x1080` as a width and a height."""
    if not (size := PICTURE_SIZE.fullmatch(text.strip())):
        raise CoachError(f"picture {text[:40]!r}", "that is no width and height", "Write it like 1920x1080")
    return int(size[1]), int(size[2])


@dataclass(frozen=True)
class Recording:
    """A video, a table of keypoints or their JSON, and what it shows."""

    path: Path
    exercise: str
    side: Side
    view: View | None = None  # the exercise's own
    subject: str = ""
    mirrored: bool = False
    from_s: float = -inf
    to_s: float = inf
    shoulder_width_cm: float | None = None  # the plan's, or an adult's
    rate_hz: float | None = None  # of keypoints that hold no times; JSON's is 30 by default
    person: Position | None = None  # the patient among several people; by default the most central and near
    layout: str | None = None  # of numbered keypoints, such as "BODY_25B"; by default it is recognised
    picture_px: tuple[float, float] | None = None  # width and height, for keypoints that run from 0 to 1
    sheet: str | None = None  # of a workbook that holds several tables

    def __post_init__(self) -> None:
        if self.shoulder_width_cm is not None:
            self._check_within("shoulder width", self.shoulder_width_cm, SHOULDER_WIDTHS_CM, "centimetres")
        if self.rate_hz is not None:
            self._check_within("frame rate", self.rate_hz, RATES_HZ, "frames a second")
        for length_px in self.picture_px or ():
            self._check_within("picture's width or height", length_px, PICTURE_SIDES_PX, "pixels")
        if not self.from_s < self.to_s:
            cause = f"the trim runs from {self.from_s:g} s to {self.to_s:g} s"
            raise CoachError(self.path, cause, "Make it end after it starts")

    @property
    def loaded_exercise(self) -> Exercise:
        return load_exercise(plain_name(self.exercise) or self.exercise)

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
        exercise = recording.loaded_exercise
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
