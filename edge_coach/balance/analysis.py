"""Analyzes one recording: its sway measures, its style and any warnings."""

from dataclasses import asdict, dataclass
from typing import Any

from edge_coach.balance.recording import Measures, Recording, measure
from edge_coach.balance.style import Style, sway_of
from edge_coach.body import Floats
from edge_coach.errors import CoachError
from edge_coach.terms import Centre

FORMAT = 1
UNCERTAIN_INTERVAL_S = 10.0  # an interval this wide says little of when sway changed
NO_NET = "The file has no net centre or forces, so area, velocity and RMS are of the point between the feet."


@dataclass(frozen=True, eq=False)
class Analysis:
    recording: Recording
    path_cm: Floats  # that the measures are of
    measures: Measures
    centre: Centre  # that the style is of
    style: Style

    @property
    def warnings(self) -> list[str]:
        uncertain = (
            f"Change point {number} is uncertain: it may lie anywhere from {low:.1f} to {high:.1f} s."
            for number, (low, high) in enumerate(self.style.change_intervals_s, 1)
            if high - low > UNCERTAIN_INTERVAL_S
        )
        invalid = (
            f"Phase {number} is not a valid CIR process: {phase.flaw}."
            for number, phase in enumerate(self.style.phases, 1)
            if phase.flaw
        )
        return [
            *self.recording.notes,
            *([NO_NET] if self.recording.net_cm is None else []),
            *uncertain,
            *invalid,
        ]

    def document(self) -> dict[str, Any]:
        return {
            "version": FORMAT,
            "samples": len(self.path_cm),
            "start_s": float(self.recording.times_s[0]),
            "duration_s": self.recording.duration_s,
            "rate_hz": self.recording.rate_hz,
            **asdict(self.measures),
            "centre": self.centre,
            "sway_rate_hz": self.style.sway.rate_hz,
            **self.style.document(),
            "warnings": self.warnings,
        }


def analyze(recording: Recording, centre: Centre | None = None) -> Analysis:
    """Measures sway and style. Style is of the point between the feet, as in the paper, if it is known."""
    paths_cm = recording.paths_cm
    centre = centre or next(iter(paths_cm))
    if centre not in paths_cm:
        raise CoachError(f"--centre {centre}", "the recording has no such centre", "Leave the option out")
    path_cm = paths_cm.get(Centre.NET, paths_cm[centre])
    style = sway_of(recording.times_s, paths_cm[centre]).style()
    return Analysis(recording, path_cm, measure(path_cm, recording.duration_s), centre, style)
