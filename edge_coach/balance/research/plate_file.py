"""Reads a force plate's export as a recording. Units and rate are read or asked for, and never guessed."""

from pathlib import Path

import numpy as np

from edge_coach.balance.recording import SETTLING_S, Recording
from edge_coach.balance.research.plates import net_and_feet_cm
from edge_coach.balance.research.sheet import Sheet
from edge_coach.body import Floats
from edge_coach.errors import CoachError
from edge_coach.terms import Centre, Length

SECONDS = {None: 1.0, "s": 1.0, "ms": 1e-3, "us": 1e-6, "min": 60.0}
MIN_HZ, FASTEST_HZ = 5, 20_000
MAX_S = 7_200
RATE_TOLERANCE = 0.02
GAP_S = 0.25
MAX_MISSING = 0.1  # of the recording's time
LIKELY_SWAY_CM = (0.02, 15)  # RMS; a person standing on a plate is within these
FURTHEST_CM = 100_000  # from the laboratory's origin
FROM_MOMENTS = "The centre is worked out from the moments, as if their origin lay in the plate's surface."


def read_recording(
    path: Path | str, units: Length | str | None = None, rate_hz: float | None = None
) -> Recording:
    sheet = Sheet(Path(path))
    net_cm, feet_cm = net_and_feet_cm(sheet, units)
    times_s = _times_s(sheet, rate_hz)
    paths_cm = [each for each in (net_cm, feet_cm) if each is not None]
    kept = np.isfinite(np.column_stack([times_s, *paths_cm])).all(axis=1)
    _check_span(sheet, times_s[kept])
    if max(np.abs(each[kept]).max() for each in paths_cm) > FURTHEST_CM:
        raise CoachError(path, "its centre of pressure lies off any plate", "Check its units and columns")
    net_cm, feet_cm = (None if each is None else each[kept] for each in (net_cm, feet_cm))
    return Recording(times_s[kept], net_cm, feet_cm, tuple(_notes(sheet, paths_cm[0][kept])))


def _times_s(sheet: Sheet, asked_hz: float | None) -> Floats:
    """The time column comes first. A rate stands in for one that is missing or cannot be in seconds."""
    if asked_hz is not None and not MIN_HZ <= asked_hz <= FASTEST_HZ:
        remedy = f"Give {MIN_HZ} to {FASTEST_HZ:,} samples a second"
        raise CoachError(f"--rate {asked_hz:g}", "that is not a force plate's rate", remedy)
    cause = "it has no time column, and does not state its rate"
    if column := sheet.layout.time:
        times_s = sheet[column] * SECONDS.get(sheet.units[column], np.nan)
        if timed_hz := _rate_of(sheet, times_s):
            if asked_hz and abs(asked_hz / timed_hz - 1) > RATE_TOLERANCE:
                cause = f"its {column} column runs at {timed_hz:.4g} Hz, not {asked_hz:g}"
                raise CoachError(sheet.path, cause, "Leave out --rate")
            return times_s
        cause = f"its {column} column, read as {sheet.units[column] or 'seconds'}, gives no likely rate"
    rate_hz = asked_hz or sheet.stated_rate_hz
    if not (rate_hz and MIN_HZ <= rate_hz <= FASTEST_HZ):
        raise CoachError(sheet.path, cause, "Give the samples a second with --rate")
    return np.arange(sheet.rows) / rate_hz


def _rate_of(sheet: Sheet, times_s: Floats) -> float | None:
    times_s = times_s[np.isfinite(times_s)]
    steps_s = np.diff(times_s)
    if (steps_s < 0).any():
        cause = f"its time runs backwards after {times_s[(steps_s < 0).argmax()]:g} s"
        raise CoachError(sheet.path, cause, "Export one trial, in order of time")
    if not (len(steps_s) and 1 / FASTEST_HZ <= np.median(steps_s) <= 1 / MIN_HZ):
        return None
    return float(1 / steps_s[steps_s < GAP_S].mean())


def _check_span(sheet: Sheet, times_s: Floats) -> None:
    steps_s = np.diff(times_s)
    span_s, missing_s = steps_s.sum() + steps_s[:1].sum(), steps_s[steps_s > GAP_S].sum()
    if round(span_s, 3) < SETTLING_S or span_s > MAX_S:
        cause = f"someone stands on the plate for {span_s:.1f} s"
        raise CoachError(sheet.path, cause, f"Give a trial of {SETTLING_S:g} to {MAX_S:,} s")
    if missing_s > MAX_MISSING * span_s:
        cause = f"{missing_s:.1f} s are unloaded or missing, most after {times_s[steps_s.argmax()]:g} s"
        raise CoachError(sheet.path, cause, "Cut the file to one unbroken stretch of standing")


def _notes(sheet: Sheet, kept_cm: Floats) -> list[str]:
    left_out, rms_cm = sheet.rows - len(kept_cm), np.sqrt(kept_cm.var(axis=0).sum())
    likely = LIKELY_SWAY_CM[0] < rms_cm < LIKELY_SWAY_CM[1]
    notes = {
        f"{left_out} unloaded or incomplete rows are left out.": left_out,
        f"Sway of {rms_cm:.2g} cm RMS is unlike standing. Check the units.": not likely,
        FROM_MOMENTS: sheet.layout.net.has_moments and not sheet.layout.net.has_centre,
    }
    return [note for note, applies in notes.items() if applies]


def write_recording(path: Path, recording: Recording) -> None:
    table = np.column_stack([recording.times_s, recording.paths_cm[Centre.NET]])
    np.savetxt(path, table, "%.4f", ",", header="time_s,cop_x_cm,cop_y_cm", comments="")
