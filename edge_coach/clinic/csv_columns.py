"""The CSV files and their columns, for both `edge-coach open` and the page's downloads."""

from dataclasses import dataclass

from edge_coach.plan.model import Dose
from edge_coach.records.rows import (
    KINDS,
    AnswerRow,
    BalanceRow,
    FaceRow,
    ReachTestRow,
    RepetitionRow,
    Row,
    SessionRow,
    TraceRow,
)
from edge_coach.terms import Pattern

# Each column's name, and the keys that lead to its value in an exported row. To that row the writer adds the
# `patient`, its `session`, `day` and `time_of_day`. A group becomes a column for each of its members.
Columns = dict[str, tuple[str, ...]]

SESSION_COLUMNS = ("exercise", "side", "view")
LEFT_OUT = "left_out"  # 1 if the therapist has left the session out of the trends, which only the page knows
UNREADABLE = {"path"}  # packed samples, which only `results.json` holds


@dataclass(frozen=True)
class Sheet:
    """One CSV file. It has a line for each row of its table, or for each of a row's `parts`."""

    table: str
    columns: Columns
    parts: str | None = None  # a field that holds several; the writer adds each as `part`, with its `key`


def _named(*names: str) -> Columns:
    return {str(name): (name,) for name in names}


LEADING = _named("patient", "day", "time_of_day")  # spreadsheets do not read the ISO `time` as a date
TRAILING = {
    **_named(*Row.model_fields),
    "time": ("date", "time"),  # never what an unset clock read
    **{f"date_{name}": ("date", name) for name in ("status", "earliest_day", "latest_day")},
}


def _parts_sheet(kind: type[Row], parts: str, key: str, *names: str) -> Sheet:
    columns = {key: ("key",)} | {name: ("part", name) for name in names}
    return Sheet(kind.table, LEADING | columns | {"check_up_id": ("id",)}, parts)


FACE_FIGURES = (
    *("not_measured", "region", "symmetry", "weak_side", "borderline", "intensity", "speed", "left", "right"),
    *("uncertainty", "lesser_side", "other_symmetry", "other_lesser_side"),
)
PARTS_SHEETS = {
    "reach_directions": _parts_sheet(
        ReachTestRow, "directions", "number", "name", "bearing_deg", "arms", "share"
    ),
    "balance_phases": _parts_sheet(BalanceRow, "periods", "phase", "area_cm2", "velocity_cm_s", "rms_cm"),
    "face_exercises": _parts_sheet(FaceRow, "takes", "exercise", *FACE_FIGURES),
}


def _table_sheet(kind: type[Row]) -> Sheet:
    """Puts what a therapist looks for first, and identifiers last."""
    columns = dict(LEADING)
    if "session_id" in kind.model_fields:
        columns |= {name: ("session", name) for name in (*SESSION_COLUMNS, LEFT_OUT)}
    if kind is SessionRow:
        columns |= _named(*SESSION_COLUMNS, "sets", "repetitions_per_set", "stop_reason", "summary", LEFT_OUT)
        columns |= {f"day_dose_{name}": ("day_dose", name) for name in Dose._fields}
    if kind is AnswerRow:
        columns |= _named("topic", "answer", "site", "taken_back", "hold")
    if kind is RepetitionRow:
        columns |= {str(name): ("verdicts", name) for name in ("judged", "compensated", *Pattern)}
    elsewhere = {*TRAILING, *UNREADABLE, *(each.parts for each in PARTS_SHEETS.values())}
    own = (name for name in kind.model_fields if name not in elsewhere)
    return Sheet(kind.table, columns | _named(*sorted(own, key=lambda name: name.endswith("_id"))) | TRAILING)


CSV_SHEETS = {kind.table: _table_sheet(kind) for kind in KINDS if kind is not TraceRow} | PARTS_SHEETS
