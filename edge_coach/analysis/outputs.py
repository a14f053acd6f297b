"""The outputs of one recording's analysis: summary.json and the lines of frames.csv."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from math import inf, isfinite
from pathlib import Path
from typing import Any, NamedTuple
from unicodedata import category

import numpy as np

from edge_coach import __version__
from edge_coach.analysis.angles import ANGLE_COLUMNS, arm_angles_deg
from edge_coach.analysis.inputs import Recording
from edge_coach.analysis.readers.keypoints import KEYPOINT_COLUMNS
from edge_coach.assessment.posture import Posture
from edge_coach.assessment.quality import NEEDED_FOR_SCORE
from edge_coach.assessment.results import Assessment, Repetition
from edge_coach.assessment.setup import Setup
from edge_coach.coaching.company import CompanyCaution
from edge_coach.coaching.sets.other_arm import OtherArmWatch
from edge_coach.terms import Pattern, PoseModel

FORMAT_VERSION = 1
DECIMALS = 3
MIN_RATE_HZ = 4.5  # counting holds down to 5 frames a second
UNJUDGED = {
    Pattern.TRUNK_FORWARD: ("A forward lean", "forward_deg"),
    Pattern.TRUNK_ROTATION: ("A turn", "rotation_deg"),
    Pattern.SHOULDER_ELEVATION: ("A raised shoulder", "elevation_cm"),
    Pattern.OTHER: ("A tilt or backward lean", "tilt_deg"),
}

MEASURES = [*Posture._fields, *(f"{name}_sd" for name in Posture._fields), "progress"]
ARM_MEASURES = ["hike_cm", "arm_raise_deg", "elbow_deg", *ANGLE_COLUMNS]
HEADER = (
    ",".join(["frame", "time_s", "tracked", *Pattern, *MEASURES, *KEYPOINT_COLUMNS, *ARM_MEASURES]) + "\n"
)

# One format for the whole line costs a quarter of the csv module's time, and every cell is a number.
LINE = (
    "%d,%.6f,%d"
    + ",%.0f" * len(Pattern)
    + ",%.2f" * len(MEASURES)
    + ",%.6g" * len(KEYPOINT_COLUMNS)
    + ",%.2f" * len(ARM_MEASURES)
    + "\n"
)
NO_KEYPOINTS = [np.nan] * len(KEYPOINT_COLUMNS)


class Correction(NamedTuple):
    time_s: float
    pattern: Pattern


@dataclass
class Summary:
    recording: Recording
    setup: Setup
    model: PoseModel | None = None  # None for keypoints, which another program found
    backend: str | None = None
    read_as: str | None = None  # the layout and axes that were recognised in keypoints
    repetitions: list[Repetition] = field(default_factory=list)
    corrections: list[Correction] = field(default_factory=list)
    first_s: float = inf
    last_s: float = -inf
    frames: int = 0
    tracked_frames: int = 0
    hand_seen_frames: int = 0
    rest_measured: bool = False  # False: the patient never kept still, and the first sighting stood in
    other_arm_s: float | None = None  # when the live coach would have named the arm

    def __post_init__(self) -> None:
        self._other_arm = OtherArmWatch(self.setup)
        self._company = CompanyCaution(self.recording.person, mirrored=self.recording.mirrored)

    def add(self, assessment: Assessment, correction: Pattern | None) -> None:
        self.first_s = min(self.first_s, assessment.time_s)
        self.last_s = assessment.time_s
        self.frames += 1
        self.tracked_frames += assessment.pose is not None
        self.hand_seen_frames += assessment.movement.progress is not None
        self.rest_measured |= assessment.rest is not None and assessment.rest.steady
        if assessment.movement.finished:
            self.repetitions.append(assessment.movement.finished)
        if self._other_arm.mistaken(assessment):
            self.other_arm_s = assessment.time_s
        self._company.add(assessment.time_s, assessment.pose)
        if correction:
            self.corrections.append(Correction(assessment.time_s, correction))

    @property
    def caution(self) -> str:
        """The warnings that the results may mislead, or an empty string."""
        if not self.tracked_frames:
            return "Nobody was seen."
        cautions = [self._company.text, self._arm_caution(), self._view_caution(), *self._unjudged_cautions()]
        return " ".join(filter(None, cautions))

    def _unjudged_cautions(self) -> Iterator[str]:
        """Names each pattern that a score needs, and that some repetition did not show."""
        for pattern in NEEDED_FOR_SCORE[self.setup.view]:
            name, quantity = UNJUDGED[pattern]
            if count := sum(each.score is None and each.peaks[quantity] is None for each in self.repetitions):
                share = f"{count} of {len(self.repetitions)}"
                yield f"{name} could not be judged in {share} repetitions, which have no score."

    def _arm_caution(self) -> str:
        if self.other_arm_s is None:
            return ""
        side = self.setup.side
        moved = f"At {self.other_arm_s:.1f} s only the other arm, the {side.other}, was moving."
        return f"{moved} The {side} arm is counted: check --side and --mirrored."

    def _view_caution(self) -> str:
        if self.frames < MIN_RATE_HZ * (self.last_s - self.first_s):
            return "There are under 5 frames a second, too few to count by. Are the times in seconds?"
        if self.hand_seen_frames < self.tracked_frames / 2:
            return f"The {self.setup.side} hand was mostly out of sight, so repetitions may be missing."
        if not self.rest_measured:
            return "The person never kept still, so posture is measured against their first frame."
        return ""

    def write(self, path: Path) -> None:
        document = {
            "version": FORMAT_VERSION,
            "recording": self._recording(),
            "measured_by": self._measured_by(),
            "frames": self.frames,
            "tracked_frames": self.tracked_frames,
            "hand_seen_frames": self.hand_seen_frames,
            "rest_measured": self.rest_measured,
            "caution": self.caution or None,
            "repetitions": [asdict(each) | {"duration_s": each.duration_s} for each in self.repetitions],
            "corrections": [each._asdict() for each in self.corrections],
        }
        path.write_text(json.dumps(rounded(document), indent=2) + "\n", encoding="utf-8")

    def _recording(self) -> dict[str, Any]:
        return {
            "file": printable(Path(self.recording.path).absolute().name),  # its folders may name the patient
            "read_as": self.read_as,
            "subject": self.recording.subject or None,
            "exercise": self.setup.exercise.name,
            "side": self.setup.side,
            "view": self.setup.view,
            "mirrored": self.recording.mirrored,
            "person": self._company.followed,
            "from_s": self.first_s,
            "to_s": self.last_s,
        }

    def _measured_by(self) -> dict[str, Any]:
        weights = self.setup.network_weights
        return {
            "edge_coach": __version__,
            "model": self.model,
            "backend": self.backend,
            "classifier": self.setup.classifier,
            "weights": weights and Path(weights).name,
            "thresholds": self.setup.thresholds.in_use(),
            "shoulder_width_cm": self.setup.shoulder_width_cm,
        }


def printable(name: str) -> str:
    """Replaces what no document can hold, such as the bytes of a file's name that are not UTF-8."""
    return "".join(
        "\N{REPLACEMENT CHARACTER}" if category(each) in ("Cc", "Cs", "Cn") else each for each in name
    )


def rounded(value: Any) -> Any:
    """Rounds the floats in a document, and turns those that JSON cannot hold into None."""
    if isinstance(value, dict):
        return {key: rounded(item) for key, item in value.items()}
    if isinstance(value, list):
        return [rounded(item) for item in value]
    if isinstance(value, float):
        return round(value, DECIMALS) if isfinite(value) else None
    return value


def frame_line(number: int, assessment: Assessment, shrunk_by: int) -> str:
    """Formats one assessment as a line. What is unknown is an empty cell.

    Joints are in the pixels of the file, whatever size was tracked.
    """
    pose = assessment.pose
    values = (
        number,
        assessment.time_s,
        pose is not None,
        *(assessment.labels[pattern] for pattern in Pattern),
        *assessment.posture,
        *assessment.uncertainty,
        assessment.movement.progress,
        *(np.column_stack([pose.points * shrunk_by, pose.scores]).ravel().tolist() if pose else NO_KEYPOINTS),
        assessment.hike_cm,
        assessment.arm.raise_deg,
        assessment.arm.elbow_deg,
        *arm_angles_deg(pose),
    )
    return (LINE % tuple(np.nan if value is None else value for value in values)).replace("nan", "")
