"""Reads a force plate's export as a recording. Units and rate are read or asked for, and never guessed."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from edge_coach.balance.recording import SETTLING_S, Recording
from edge_coach.balance.research.sheet import Plate, PlateSheet
from edge_coach.body import Floats
from edge_coach.errors import CoachError
from edge_coach.terms import Centre, Length

SECONDS = {None: 1.0, "s": 1.0, "ms": 1e-3, "us": 1e-6, "min": 60.0}
MIN_RATE_HZ = 5
MAX_RATE_HZ = 20_000
MAX_DURATION_S = 7_200
RATE_TOLERANCE = 0.02
GAP_S = 0.25
MAX_MISSING_SHARE = 0.1  # of the recording's time
LIKELY_SWAY_CM = (0.02, 15)  # RMS; a person standing on a plate is within these
MAX_POSITION_CM = 100_000  # from the laboratory's origin
FROM_MOMENTS = "The centre is worked out from the moments, as if their origin lay in the plate's surface."

CENTIMETRES = {"m": 100.0, "cm": 1.0, "mm": 0.1, "in": 2.54}
LOADED_SHARE = 0.5  # of the standing load
FOOT_LOADED_SHARE = 0.1  # a foot may hand most of its load to the other, and still be down
MIN_FEET_APART_CM = 3.0


def read_recording(
    path: Path | str, units: Length | str | None = None, rate_hz: float | None = None
) -> Recording:
    sheet = PlateSheet(Path(path))
    net_cm, feet_cm = net_and_feet_cm(sheet, units)
    times_s = _times_s(sheet, rate_hz)
    paths_cm = [each for each in (net_cm, feet_cm) if each is not None]
    kept = np.isfinite(np.column_stack([times_s, *paths_cm])).all(axis=1)
    _check_span(sheet, times_s[kept])
    if max(np.abs(each[kept]).max() for each in paths_cm) > MAX_POSITION_CM:
        raise CoachError(path, "its centre of pressure lies off any plate", "Check its units and columns")
    net_cm, feet_cm = (None if each is None else each[kept] for each in (net_cm, feet_cm))
    return Recording(times_s[kept], net_cm, feet_cm, tuple(_notes(sheet, paths_cm[0][kept])))


def _times_s(sheet: PlateSheet, asked_hz: float | None) -> Floats:
    """Each row's time, from the time column, or from a rate if that is missing or cannot be seconds."""
    if asked_hz is not None and not MIN_RATE_HZ <= asked_hz <= MAX_RATE_HZ:
        remedy = f"Give {MIN_RATE_HZ} to {MAX_RATE_HZ:,} samples a second"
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
    if not (rate_hz and MIN_RATE_HZ <= rate_hz <= MAX_RATE_HZ):
        raise CoachError(sheet.path, cause, "Give the samples a second with --rate")
    return np.arange(sheet.rows) / rate_hz


def _rate_of(sheet: PlateSheet, times_s: Floats) -> float | None:
    times_s = times_s[np.isfinite(times_s)]
    steps_s = np.diff(times_s)
    if (steps_s < 0).any():
        cause = f"its time runs backwards after {times_s[(steps_s < 0).argmax()]:g} s"
        raise CoachError(sheet.path, cause, "Export one trial, in order of time")
    if not (len(steps_s) and 1 / MAX_RATE_HZ <= np.median(steps_s) <= 1 / MIN_RATE_HZ):
        return None
    return float(1 / steps_s[steps_s < GAP_S].mean())


def _check_span(sheet: PlateSheet, times_s: Floats) -> None:
    steps_s = np.diff(times_s)
    span_s, missing_s = steps_s.sum() + steps_s[:1].sum(), steps_s[steps_s > GAP_S].sum()
    if round(span_s, 3) < SETTLING_S or span_s > MAX_DURATION_S:
        cause = f"someone stands on the plate for {span_s:.1f} s"
        raise CoachError(sheet.path, cause, f"Give a trial of {SETTLING_S:g} to {MAX_DURATION_S:,} s")
    if missing_s > MAX_MISSING_SHARE * span_s:
        cause = f"{missing_s:.1f} s are unloaded or missing, most after {times_s[steps_s.argmax()]:g} s"
        raise CoachError(sheet.path, cause, "Cut the file to one unbroken stretch of standing")


def _notes(sheet: PlateSheet, kept_cm: Floats) -> list[str]:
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


@dataclass(frozen=True, eq=False)
class _Pressure:
    centre_cm: Floats
    load: Floats | None


def net_and_feet_cm(sheet: PlateSheet, units: str | None) -> tuple[Floats | None, Floats | None]:
    """The net centre of pressure, and the point between the feet. NaN where nobody is on the plate."""
    net = sheet.layout.net
    net_cm = _read(sheet, net, units, LOADED_SHARE).centre_cm if net.has_centre or net.has_moments else None
    if not sheet.layout.feet:
        return net_cm, None
    left, right = (_read(sheet, foot, units, FOOT_LOADED_SHARE) for foot in sheet.layout.feet)
    return _weighted_cm(left, right) if net_cm is None else net_cm, (left.centre_cm + right.centre_cm) / 2


def _weighted_cm(left: _Pressure, right: _Pressure) -> Floats | None:
    """Combines the feet's centres by load. None without loads, or if the feet seem to overlap.

    Overlapping feet are each measured from their own plate's origin.
    """
    across_cm = right.centre_cm - left.centre_cm
    if left.load is None or right.load is None or np.mean(np.hypot(*across_cm.T) < MIN_FEET_APART_CM) > 0.5:
        return None
    with np.errstate(invalid="ignore"):
        return np.asarray(left.centre_cm + across_cm * (right.load / (left.load + right.load))[:, None])


def _read(sheet: PlateSheet, plate: Plate, units: str | None, loaded_share: float) -> _Pressure:
    level = _level_axes(sheet, plate)
    columns = plate.centre if plate.has_centre else plate.moment
    centre_cm = np.column_stack([_in_cm(sheet, columns[axis], units) for axis in level])
    vertical = next((sheet[column] for axis, column in plate.force.items() if axis not in level), None)
    if vertical is None:
        return _Pressure(np.where(_jumps_to_zero(centre_cm)[:, None], np.nan, centre_cm), None)
    load = np.abs(np.nan_to_num(vertical))
    loaded = np.where(load > loaded_share * np.percentile(load, 95), 1, np.nan)
    if not plate.has_centre:
        centre_cm = centre_cm[:, ::-1] * (-1, 1) / (loaded * vertical)[:, None]
    return _Pressure(centre_cm * loaded[:, None], load)


def _level_axes(sheet: PlateSheet, plate: Plate) -> list[str]:
    """The two horizontal axes. Of three, the one along which the centre stays put is the vertical."""
    spans = {axis: np.ptp(np.nan_to_num(sheet[column])) for axis, column in plate.centre.items()}
    return sorted(sorted(spans, key=lambda axis: -spans[axis])[:2]) if plate.has_centre else ["x", "y"]


def _jumps_to_zero(centre_cm: Floats) -> NDArray[np.bool_]:
    """Marks the zeros that an empty plate writes. A path through zero gets there in ordinary steps."""
    zero = (centre_cm == 0).all(axis=1)
    steps_cm = np.nan_to_num(np.hypot(*np.diff(centre_cm, axis=0).T))
    edges = zero[1:] != zero[:-1]
    jumps = np.flatnonzero(edges & (steps_cm > steps_cm[~edges].max(initial=0)))
    runs = np.concatenate([[0], np.cumsum(edges)])
    return np.asarray(zero & (np.isin(runs, runs[[*jumps, *(jumps + 1)]]) | zero.all()))


def _in_cm(sheet: PlateSheet, column: str, asked: str | None) -> Floats:
    """Converts a column's length unit to centimetres. A moment's follows its newtons, as in Nmm."""
    stated = (sheet.units[column] or "").removeprefix("n") or sheet.stated_unit
    if stated and asked and stated != asked:
        raise CoachError(sheet.path, f"it says {column} is in {stated}, not {asked}", "Leave out --units")
    if (unit := stated or asked or "") not in CENTIMETRES:
        cause = f"it does not say whether {column} is in m, cm or mm"
        raise CoachError(sheet.path, cause, "Give the unit with --units m, --units cm or --units mm")
    return sheet[column] * CENTIMETRES[unit]
