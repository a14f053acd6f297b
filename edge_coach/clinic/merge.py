"""Joins one patient's histories by row id. A replaced device and its replacement each have rows of their own.

The page does the same in `records/merge.js`, and a test holds the two to one answer.
"""

import heapq
import re
import sqlite3
import struct
from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from math import inf
from typing import Any, NamedTuple, Self

from pydantic_core import from_json

from edge_coach.clinic.contents import CONTENT_VERSION, Contents, ExportSummary, Table
from edge_coach.clinic.parts import PackedTexts
from edge_coach.coaching.events import Reason
from edge_coach.records import schema
from edge_coach.records.database import RESULT_KINDS, scratch_connection
from edge_coach.records.nested import Document
from edge_coach.records.rows import KINDS, AnswerRow, PlanRow, Row, Span, VisitRow

SEQUENCE = re.compile(rb'"sequence":\d+')
# A replacement calls a visit interrupted that the old device finished, and a stop is explained afterwards.
REASON_RANKS = {Reason.INTERRUPTED: -1, Reason.PAIN: 1, Reason.TIRED: 1}

# Each row once: what it is sorted by, and where its best copy is.
ENTRIES = "CREATE TABLE entries (id, kind, place_s, sequence, state, history, position, UNIQUE (id, kind))"
PLACE = "SELECT place_s, rowid FROM entries WHERE id = ? AND kind = ?"
BETTER_COPY = "UPDATE entries SET (state, history, position) = (?1, ?2, ?3) WHERE rowid = ?4 AND state <= ?1"
MERGED = "SELECT sequence, history, kind, position FROM entries ORDER BY place_s, rowid"

# Counts a table's rows up to a sequence, and gives so many of the last of them.
RowsUpTo = Callable[[type[Row], int, int], tuple[int, list[Document]]]


@dataclass(frozen=True)
class Digest:
    """What the head of an export tells of it."""

    summary: ExportSummary
    last_rows: Mapping[type[Row], list[Document]]  # all that it has of rows that change, and else one
    visited_s: float  # the latest trusted time of a visit, or 0
    plan_ids: frozenset[str]

    @classmethod
    def of(cls, summary: ExportSummary, tables: Mapping[str, list[Document]]) -> Self:
        rows = {kind: tables.get(kind.table, []) for kind in RESULT_KINDS}
        last_rows = {
            kind: each if issubclass(kind, Span | AnswerRow) else each[-1:] for kind, each in rows.items()
        }
        times = (datetime.fromisoformat(row["time"]) for row in rows[VisitRow] if row["clock_trusted"])
        return cls(
            summary,
            last_rows,
            max(map(datetime.timestamp, times), default=0),
            frozenset(row["id"] for row in rows[PlanRow]),
        )


class _Entry(NamedTuple):
    sequence: int
    kind: int  # its place in `KINDS`
    position: int  # in its table
    id: str
    time_s: float | None  # None if its date is unknown
    state: bytes


def progress_of(row: Mapping[str, Any]) -> tuple[float, ...]:
    """Higher for the later state of a row. Only visits, sessions, check-ups and answers change."""
    reason = REASON_RANKS.get(row.get("stop_reason", ""), 0)
    amendments = bool(row.get("site")) + bool(row.get("taken_back")) - (row.get("answer") == "pain")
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
    texts = [PackedTexts() for _ in KINDS]
    sources = [[history.tables[kind].texts for kind in KINDS] for history in histories]
    with scratch_connection() as scratch:  # years of ids would not fit in a Pi's memory
        scratch.execute(ENTRIES)
        for number, history in enumerate(histories):
            _enter(scratch, number, _timeline(history, in_use=history is histories[-1]))
        sequence = 0
        for own, number, kind, position in scratch.execute(MERGED):
            sequence = max(sequence + 1, own)
            text = SEQUENCE.sub(b'"sequence":%d' % sequence, sources[number][kind][position], count=1)
            texts[kind].append(text, sequence)
    return {kind: Table(kind, each) for kind, each in zip(KINDS, texts, strict=True)}


def _enter(scratch: sqlite3.Connection, history: int, timeline: Iterator[tuple[float, _Entry]]) -> None:
    place_s = -inf
    for time_s, entry in timeline:
        known = scratch.execute(PLACE, [entry.id, entry.kind]).fetchone()
        place_s = max(place_s, known[0] if known else time_s)
        if known:
            scratch.execute(BETTER_COPY, [entry.state, history, entry.position, known[1]])
        else:
            values = [entry.id, entry.kind, place_s, entry.sequence, entry.state, history, entry.position]
            scratch.execute("INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?)", values)


def _timeline(history: Contents, *, in_use: bool) -> Iterator[tuple[float, _Entry]]:
    """A history's rows in order. The undated go as late as they can on the device in use, else as early."""
    dated = ((each.sequence, each.time_s) for each in _entries(history) if each.time_s is not None)
    following: tuple[float, float] = (-inf, -inf)  # the sequence and the time of the next dated row
    for entry in _entries(history):
        while in_use and entry.time_s is None and following[0] < entry.sequence:
            following = next(dated, (inf, inf))
        yield following[1] if entry.time_s is None else entry.time_s, entry


def _entries(history: Contents) -> Iterator[_Entry]:
    return heapq.merge(*(_entries_of(number, history.tables[kind]) for number, kind in enumerate(KINDS)))


def _entries_of(kind: int, table: Table) -> Iterator[_Entry]:
    for position, row in enumerate(map(from_json, table.texts)):
        time_s = datetime.fromisoformat(time).timestamp() if (time := row["date"]["time"]) else None
        yield _Entry(row["sequence"], kind, position, row["id"], time_s, _state_of(row))


def _state_of(row: Document) -> bytes:
    """Sorts higher for a row's better copy: the later, the one summed from more repetitions, the dated."""
    duration_s, ended, reason, amendments = progress_of(row)
    done, is_dated = row.get("summary", {}).get("done", 0), row["date"]["time"] is not None
    return struct.pack(">dBBBIB", max(duration_s, 0), ended, reason + 1, amendments, done, is_dated)
