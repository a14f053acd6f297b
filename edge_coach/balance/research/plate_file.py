"""Reads a force plate's file as a recording of one person standing."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from edge_coach.balance.recording import SETTLING_S, Recording
from edge_coach.balance.research.plates import clock
from edge_coach.balance.research.plates.export import MAX_RATE_HZ, MIN_RATE_HZ, Export, Reading
from edge_coach.balance.research.plates.stance import Stance, find_stance
from edge_coach.balance.research.plates.standing import STEPPING_CM, is_settled
from edge_coach.balance.research.plates.table_file import read_table
from edge_coach.body import Floats
from edge_coach.errors import CoachError
from edge_coach.terms import Centre, Length

MAX_DURATION_S = 7_200
MAX_MISSING_SHARE = 0.1  # of the recording's time
LIKELY_SWAY_CM = (0.02, 15)  # RMS; a person standing on a plate is within these
MAX_POSITION_CM = 100_000  # from the laboratory's origin
ROUNDING_S = 1e-6


def read_recording(
    path: Path | str, units: Length | str | None = None, rate_hz: float | None = None, **options: Any
) -> Recording:
    """Reads a table or a C3D file. The options are those of `Reading`."""
    path, reading = Path(path), Reading(units, rate_hz, **options)
    with np.errstate(all="ignore"):  # an empty plate divides by zero
        export = _read_export(path, reading)
        rate_hz = _checked_rate_hz(path, export, reading)
        first_s = float(np.nanmin(export.times_s))
        export = _trimmed(path, export, reading)
        stance = find_stance(path, export, rate_hz, reading.plate)
        return _recording(path, export, stance, reading, first_s)


def write_recording(path: Path, recording: Recording) -> None:
    table = np.column_stack([recording.times_s, recording.paths_cm[Centre.NET]])
    np.savetxt(path, table, "%.4f", ",", header="time_s,cop_x_cm,cop_y_cm", comments="")


def _read_export(path: Path, reading: Reading) -> Export:
    if path.suffix.lower() != ".c3d":
        return read_table(path, reading)
    from edge_coach.balance.research.plates.c3d_file import read_c3d

    return read_c3d(path, reading)


def _checked_rate_hz(path: Path, export: Export, reading: Reading) -> float:
    if not (rate_hz := clock.rate_of(export.times_s)):
        remedy = f"Give a trial of {SETTLING_S:g} s or more, at {MIN_RATE_HZ} to {MAX_RATE_HZ:,} Hz"
        raise CoachError(path, "it has too few samples, or no rate that a plate has", remedy)
    if reading.rate_hz and not clock.agree(reading.rate_hz, rate_hz):
        raise CoachError(path, f"it runs at {rate_hz:.4g} Hz, not {reading.rate_hz:g}", "Leave out --rate")
    return rate_hz


def _trimmed(path: Path, export: Export, reading: Reading) -> Export:
    after_s = export.times_s - np.nanmin(export.times_s) + ROUNDING_S
    inside = np.flatnonzero((after_s >= reading.span_s[0]) & (after_s < reading.span_s[1]))
    if len(inside) < 2:
        cause = f"it lasts {np.nanmax(after_s):.1f} s, so the trim leaves nothing"
        raise CoachError(path, cause, "Give --from and --to in seconds after its first row")
    rows = slice(inside[0], inside[-1] + 1)
    plates, net = [each.during(rows) for each in export.plates], export.net and export.net.during(rows)
    return replace(export, times_s=export.times_s[rows], plates=plates, net=net)


def _recording(path: Path, export: Export, stance: Stance, reading: Reading, first_s: float) -> Recording:
    after_s, pressed = export.times_s - first_s, stance.pressed
    if np.abs(stance.path_cm[pressed]).max(initial=0) > MAX_POSITION_CM:
        raise CoachError(path, "its centre of pressure lies off any plate", "Check its units and columns")
    if not pressed.any():
        cause = "the plate is empty or idle: its centre is missing or never moves"
        raise CoachError(path, cause, "Check that this is the right trial and plate")
    _check_length(path, after_s[pressed])
    chosen_ends = reading.from_s is not None, reading.to_s is not None
    kept = is_settled(after_s, stance.path_cm, stance.load_n, pressed, chosen_ends)
    _check_length(path, after_s[kept])
    _check_unbroken(path, after_s[kept], stance.path_cm[kept])
    spreads_cm = (stance.path_cm[kept] - stance.path_cm[kept][0]).std(axis=0)
    rms_cm = np.hypot(*spreads_cm)
    is_likely = LIKELY_SWAY_CM[0] < rms_cm < LIKELY_SWAY_CM[1]
    if export.assumed_unit and not is_likely:
        cause = f"it states no unit, and its format's usual one ({export.assumed_unit}) gives no likely sway"
        raise CoachError(path, cause, "Give the unit with --units m, --units cm or --units mm")
    used = "{:.1f} to {:.1f} s".format(*after_s[kept][[0, -1]])
    notes = {
        f"{np.sum(~pressed)} unloaded or incomplete rows are left out.": not pressed.all(),
        f"Stepping on or off is left out, and {used} is measured.": (pressed & ~kept).any(),
        f"Sway of {rms_cm:.2g} cm RMS is unlike standing. Check the units.": not is_likely,
        "The centre never moves along one axis. Check the columns.": not spreads_cm.all(),
    }
    net_cm, feet_cm = (None if each is None else each[kept] for each in (stance.net_cm, stance.feet_cm))
    said = (*(note for note, applies in notes.items() if applies), *stance.notes, *export.notes)
    return Recording(export.times_s[kept], net_cm, feet_cm, said, stance.axes)


def _length_s(times_s: Floats) -> tuple[float, float]:
    """How long some samples last, counting one interval for each, and that interval."""
    rate_hz = clock.rate_of(times_s)
    step_s = 1 / rate_hz if rate_hz else 0
    return (float(np.ptp(times_s)) + step_s if len(times_s) else 0), step_s


def _check_length(path: Path, times_s: Floats) -> None:
    length_s, step_s = _length_s(times_s)
    slack_s = step_s / 2 + ROUNDING_S  # times are rounded
    if not SETTLING_S - slack_s <= length_s <= MAX_DURATION_S + slack_s:
        cause = f"someone stands on the plate for {length_s:.{1 + 2 * (abs(length_s - SETTLING_S) < 0.1)}f} s"
        raise CoachError(path, cause, f"Give a trial of {SETTLING_S:g} to {MAX_DURATION_S:,} s")


def _check_unbroken(path: Path, times_s: Floats, path_cm: Floats) -> None:
    length_s, step_s = _length_s(times_s)
    gaps = np.flatnonzero(np.diff(times_s) > clock.GAP_S)
    gaps_s = times_s[gaps + 1] - times_s[gaps] - step_s
    moved = np.hypot(*(path_cm[gaps + 1] - path_cm[gaps]).T) > STEPPING_CM
    if gaps_s.sum() > MAX_MISSING_SHARE * length_s + ROUNDING_S:
        cause = (
            f"{gaps_s.sum():.1f} s are unloaded or missing, most after {times_s[gaps[gaps_s.argmax()]]:g} s"
        )
    elif moved.any():
        cause = (
            f"the person steps off after {times_s[gaps[moved.argmax()]]:g} s, and comes back to another place"
        )
    else:
        return
    longest_s = max(np.split(times_s, gaps + 1), key=len)
    remedy = f"Choose one stretch of standing, such as --from {longest_s[0]:.2f} --to {longest_s[-1]:.2f}"
    raise CoachError(path, cause, remedy)
