"""Analyzes one recording: its sway measures, its style and any warnings."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from edge_coach.balance.recording import (
    RATE_HZ,
    AxisMeasures,
    Measures,
    Recording,
    low_passed,
    measure,
    measure_axis,
)
from edge_coach.balance.style import Style, sway_of
from edge_coach.body import Floats
from edge_coach.errors import CoachError
from edge_coach.terms import Centre

FORMAT = 1
UNCERTAIN_INTERVAL_S = 10.0  # an interval this wide says little of when sway changed
LOW_PASS_HZ = 11.0  # just over the usual 10, so that what was filtered there already is not filtered twice
MIN_LOW_PASS_HZ = 1.0
NOISY_SHARE = 0.2  # of an unfiltered velocity
NO_NET = (
    "The file does not say how its plates lie or share the load, "
    "so area, velocity and RMS are of the point between the feet."
)
RANDOM = "The centre jumps about at random, as on an empty plate. Check that someone stood on it."


@dataclass(frozen=True, eq=False)
class Analysis:
    recording: Recording
    path_cm: Floats  # that the measures are of
    measures: Measures
    centre: Centre  # that the style is of
    style: Style
    low_pass_hz: float | None = None  # that the path was filtered at

    @property
    def axes(self) -> dict[str, AxisMeasures]:
        columns = zip(self.recording.axes, self.path_cm.T, strict=True)
        return {axis: measure_axis(column, self.recording.duration_s) for axis, column in columns}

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
            *self._noise_warnings(),
            *uncertain,
            *invalid,
        ]

    def _noise_warnings(self) -> list[str]:
        recording = self.recording
        raw_cm = self.path_cm if recording.net_cm is None else recording.net_cm
        smooth_cm = self.path_cm
        if not self.low_pass_hz and recording.rate_hz > 2 * LOW_PASS_HZ:
            smooth_cm = low_passed(recording.times_s, raw_cm, LOW_PASS_HZ)
        # Independent samples differ from their neighbours by twice their variance, and sway by far less.
        if np.diff(raw_cm, axis=0).var(axis=0).sum() > 1.5 * raw_cm.var(axis=0).sum():
            return [RANDOM]
        smooth_cm_s = measure(smooth_cm, recording.duration_s).velocity_cm_s
        if smooth_cm_s < (1 - NOISY_SHARE) * self.measures.velocity_cm_s:
            return [
                f"Noise adds to the velocity: with --low-pass {LOW_PASS_HZ:g} it is {smooth_cm_s:.2f} cm/s."
            ]
        return []

    def document(self) -> dict[str, Any]:
        return {
            "version": FORMAT,
            "samples": len(self.path_cm),
            "start_s": float(self.recording.times_s[0]),
            "duration_s": self.recording.duration_s,
            "rate_hz": self.recording.rate_hz,
            "low_pass_hz": self.low_pass_hz,
            **asdict(self.measures),
            "axes": {axis: asdict(measures) for axis, measures in self.axes.items()},
            "centre": self.centre,
            "sway_rate_hz": self.style.sway.rate_hz,
            **self.style.document(),
            "warnings": self.warnings,
        }


def analyze(recording: Recording, centre: Centre | None = None, low_pass_hz: float | None = None) -> Analysis:
    """Measures sway and style. Style is of the point between the feet, as in the paper, if it is known.

    The measures are of the filtered path, or a sensor's noise would count as movement. A `low_pass_hz` of 0
    turns that off. By default it is off at the paper's rate and under, as for recordings made at home.
    """
    paths_cm = recording.paths_cm
    centre = centre or next(iter(paths_cm))
    if centre not in paths_cm:
        raise CoachError(f"--centre {centre}", "the recording has no such centre", "Leave the option out")
    path_cm = paths_cm.get(Centre.NET, paths_cm[centre])
    if cutoff_hz := _cutoff_hz(recording.rate_hz, low_pass_hz):
        path_cm = low_passed(recording.times_s, path_cm, cutoff_hz)
    style = sway_of(recording.times_s, paths_cm[centre]).style()
    return Analysis(recording, path_cm, measure(path_cm, recording.duration_s), centre, style, cutoff_hz)


def _cutoff_hz(rate_hz: float, asked_hz: float | None) -> float | None:
    if asked_hz is None:
        return LOW_PASS_HZ if round(rate_hz) > RATE_HZ else None
    if asked_hz and not MIN_LOW_PASS_HZ <= asked_hz < rate_hz / 2:
        remedy = f"Give from {MIN_LOW_PASS_HZ:g} Hz to under half of that rate, or 0 for no filter"
        raise CoachError(f"--low-pass {asked_hz:g}", f"it does not suit a rate of {rate_hz:.4g} Hz", remedy)
    return asked_hz or None
