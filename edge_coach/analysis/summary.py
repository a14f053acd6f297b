"""What one recording held, and summary.json."""

import json
from dataclasses import asdict, dataclass, field
from math import inf, isfinite
from pathlib import Path
from typing import Any, NamedTuple

from edge_coach import __version__
from edge_coach.analysis.inputs import Recording
from edge_coach.assessment.results import Assessment, Repetition
from edge_coach.assessment.setup import Setup
from edge_coach.terms import Pattern, PoseModel

FORMAT_VERSION = 1
DECIMALS = 3
MIN_RATE_HZ = 4.5  # counting holds down to 5 frames a second


class Correction(NamedTuple):
    time_s: float
    pattern: Pattern


@dataclass
class Summary:
    recording: Recording
    setup: Setup
    model: PoseModel | None = None  # None for keypoints, which another program found
    backend: str | None = None
    repetitions: list[Repetition] = field(default_factory=list)
    corrections: list[Correction] = field(default_factory=list)
    first_s: float = inf
    last_s: float = -inf
    frames: int = 0
    tracked_frames: int = 0
    hand_seen_frames: int = 0
    rest_measured: bool = False  # False: the patient never kept still, and the first sighting stood in

    def add(self, assessment: Assessment, correction: Pattern | None) -> None:
        self.first_s, self.last_s = min(self.first_s, assessment.time_s), assessment.time_s
        self.frames += 1
        self.tracked_frames += assessment.pose is not None
        self.hand_seen_frames += assessment.movement.progress is not None
        self.rest_measured |= assessment.rest is not None and assessment.rest.steady
        if assessment.movement.finished:
            self.repetitions.append(assessment.movement.finished)
        if correction:
            self.corrections.append(Correction(assessment.time_s, correction))

    @property
    def caution(self) -> str:
        """Why the results may not mean what they seem to, or nothing."""
        if not self.tracked_frames:
            return "Nobody was seen."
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
            "file": Path(self.recording.path).absolute().name,  # its folders may name the patient
            "subject": self.recording.subject or None,
            "exercise": self.setup.exercise.name,
            "side": self.setup.side,
            "view": self.setup.view,
            "mirrored": self.recording.mirrored,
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
            "thresholds": asdict(self.setup.thresholds),
            "shoulder_width_cm": self.setup.shoulder_width_cm,
        }


def rounded(value: Any) -> Any:
    """With no more digits than mean anything, and None for the numbers that JSON lacks."""
    if isinstance(value, dict):
        return {key: rounded(item) for key, item in value.items()}
    if isinstance(value, list):
        return [rounded(item) for item in value]
    if isinstance(value, float):
        return round(value, DECIMALS) if isfinite(value) else None
    return value
