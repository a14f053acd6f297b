"""Joins one patient's histories by row id. A replaced device and its replacement each have rows of their own.

The page does the same in `records/merge.js`, and a test holds the two to one answer.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from math import inf
from typing import Any, Self

from pydantic_core import from_json

from edge_coach.clinic.contents import CONTENT_VERSION, Contents, ExportSummary, Table
from edge_coach.coaching.events import Reason
from edge_coach.records import schema
from edge_coach.records.database import RESULT_KINDS
from edge_coach.records.nested import Document
from edge_coach.records.rows import KINDS, AnswerRow, Row, Span, VisitRow

SEQUENCE = re.compile(rb'"sequence":\d+')
# A replacement calls a visit interrupted that the old device finished, and a stop is explained afterwards.
REASON_RANKS = {Reason.INTERRUPTED: -1, Reason.PAIN: 1, Reason.TIRED: 1}

# Counts a table's rows up to a sequence, and gives so many of the last of them.
RowsUpTo = Callable[[type[Row], int, int], tuple[int, list[Document]]]


@dataclass(frozen=True)
class Digest:
    """What the head of an export tells of it."""

    summary: ExportSummary
    last_rows: Mapping[type[Row], list[Document]]  # all that it has of rows that change, and else one
    visited_s: float  # the latest trusted time of a visit, or 0

    @classmethod
    def of(cls, summary: ExportSummary, tables: Mapping[str, list[Document]]) -> Self:
        rows = {kind: tables.get(kind.table, []) for kind in RESULT_KINDS}
        last_rows = {
            kind: each if issubclass(kind, Span | AnswerRow) else each[-1:] for kind, each in rows.items()
        }
        times = (datetime.fromisoformat(row["time"]) for row in rows[VisitRow] if row["clock_trusted"])
        return cls(summary, last_rows, max(map(datetime.timestamp, times), default=0))


@dataclass(slots=True)
class _Entry:
    kind: type[Row]
    text: bytes
    id: str
    sequence: int
    time_s: float | None  # None if its date is unknown
    place_s: float = -inf  # what it is sorted by


def progress_of(row: Mapping[str, Any]) -> tuple[float, ...]:
    """Higher for the later state of a row. Only visits, sessions, check-ups and answers change."""
    reason = REASON_RANKS.get(row.get("stop_reason", ""), 0)
    amendments = bool(row.get("site")) + bool(row.get("taken_back"))
    return row.get("duration_s") or 0, bool(row.get("ended")), reason, amendments


def begins_with(rows_up_to: RowsUpTo, digest: Digest) -> bool:
    """Whether a history begins with every result of an export, which then need not be opened."""
    for kind, rows in digest.last_rows.items():
        if rows_up_to(kind, digest.summary.sequence, 0)[0] != digest.summary.counts.get(kind.table, 0):
            return False
        own = rows_up_to(kind, rows[-1]["sequence"], len(rows))[1] if rows else []
        if len(own) != len(rows) or not all(map(_is_as_far_as, own, rows)):
            return False
    return True


def _is_as_far_as(own: Document, row: Document) -> bool:
    return own["id"] == row["id"] and progress_of(own) >= progress_of(row)


def rows_up_to(contents: Contents, kind: type[Row], sequence: int, last: int) -> tuple[int, list[Document]]:
    texts = contents.tables[kind].texts
    count = bisect_right(texts, sequence, key=lambda text: from_json(text)["sequence"])
    return count, list(map(from_json, texts[max(count - last, 0) : count]))


def merge(histories: Sequence[Contents], summary: ExportSummary) -> Contents:
    """Gives each row once, in its latest state. The last history is that of the device in use."""
    tables = histories[0].tables if len(histories) == 1 else _merged_tables(histories)
    totals = {
        "sequence": max((rows[-1].sequence for rows in tables.values() if rows), default=0),
        "counts": {kind.table: len(rows) for kind, rows in tables.items()},
        "schema_version": schema.VERSION,
        "content_version": CONTENT_VERSION,
    }
    return Contents(summary.model_copy(update=totals), tables)


def _merged_tables(histories: Sequence[Contents]) -> dict[type[Row], Table]:
    """Interleaves the histories by date, keeping the order of each. A sequence rises only if it must."""
    by_id: dict[str, _Entry] = {}
    for history in histories:
        place_s = -inf
        for entry in _timeline(history, in_use=history is histories[-1]):
            known = by_id.setdefault(entry.id, entry)
            place_s = max(place_s, known.place_s)
            if known is entry:
                entry.place_s = place_s
            elif known.text != entry.text and _state_of(entry) >= _state_of(known):
                known.text = entry.text
    tables, sequence = {kind: Table(kind, []) for kind in KINDS}, 0
    for entry in sorted(by_id.values(), key=lambda each: each.place_s):
        sequence = max(sequence + 1, entry.sequence)
        tables[entry.kind].texts.append(SEQUENCE.sub(b'"sequence":%d' % sequence, entry.text, count=1))
    return tables


def _timeline(history: Contents, *, in_use: bool) -> list[_Entry]:
    """A history's rows in order. The undated go as late as they can on the device in use, else as early."""
    entries = sorted(_entries(history), key=lambda each: each.sequence)
    undated_s = inf if in_use else -inf
    for entry in reversed(entries):
        entry.place_s = undated_s if entry.time_s is None else entry.time_s
        if in_use:
            undated_s = entry.place_s
    return entries


def _entries(history: Contents) -> Iterator[_Entry]:
    for kind, table in history.tables.items():
        for text in table.texts:
            row = from_json(text)
            time_s = datetime.fromisoformat(time).timestamp() if (time := row["date"]["time"]) else None
            yield _Entry(kind, text, row["id"], row["sequence"], time_s)


def _state_of(entry: _Entry) -> tuple[float, ...]:
    """Higher for the better copy of a row: the later, the one summed from more repetitions, the dated."""
    row = from_json(entry.text)
    return *progress_of(row), row.get("summary", {}).get("done", 0), row["date"]["time"] is not None
