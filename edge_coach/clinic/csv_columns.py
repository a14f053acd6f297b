"""The CSV tables and their columns, for both `edge-coach open` and the page's downloads."""

from dataclasses import fields

from edge_coach.records.dates import RowDate
from edge_coach.records.rows import KINDS, RepetitionRow, Row, SessionRow, TraceRow
from edge_coach.terms import Pattern

# Each column's name, and the keys that lead to its value in an exported row. To that row the writer adds the
# `patient` and the row's `session`. A value that is a group becomes a column for each of its members.
Columns = dict[str, tuple[str, ...]]

SESSION_COLUMNS = ("exercise", "side", "view")
LEFT_OUT = "left_out"  # 1 if the therapist has left the session out of the trends, which only the page knows


def _columns(kind: type[Row]) -> Columns:
    columns: Columns = {name: (name,) for name in ("patient", *kind.model_fields)}
    columns |= {f"date_{field.name}": ("date", field.name) for field in fields(RowDate)}
    if "session_id" in kind.model_fields:
        columns |= {name: ("session", name) for name in (*SESSION_COLUMNS, LEFT_OUT)}
    if kind is SessionRow:
        columns |= {name: (name,) for name in (LEFT_OUT, "summary")}
    if kind is RepetitionRow:
        columns |= {str(name): ("verdicts", name) for name in ("judged", "compensated", *Pattern)}
    return columns


CSV_TABLES = {kind.table: _columns(kind) for kind in KINDS if kind is not TraceRow}
