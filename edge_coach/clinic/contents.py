"""What an export holds, before it is sealed and after it is opened."""

import sqlite3
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from itertools import groupby, islice, takewhile
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, Field
from pydantic_core import from_json, to_json

from edge_coach import __version__
from edge_coach.devices.clock import Clock
from edge_coach.plan.model import Plan
from edge_coach.plan.store import PlanStore
from edge_coach.records import schema
from edge_coach.records.database import RESULT_KINDS, Database, load_rows, read_records
from edge_coach.records.dates import Dates
from edge_coach.records.day_doses import DayDoses
from edge_coach.records.holds import awaits_new_plan, holds_begun
from edge_coach.records.nested import Document, derived_fields, session_fields
from edge_coach.records.rows import (
    CHECK_UPS,
    KINDS,
    AnswerRow,
    PlanRow,
    ReachTestRow,
    RepetitionRow,
    Row,
    SessionRow,
    TraceRow,
    VisitRow,
)
from edge_coach.records.verdicts import SessionSummary, summarise

CONTENT_VERSION = 2  # in version 1, rows had no `date`, `verdicts` or `summary`
WEEK_DAYS = 7
RECENT_DAYS = 28  # grave concerns are shown this far back, however short the period
# Far above real use. They keep an export's head small where no date can be trusted.
MAX_DIGEST_VISITS = 300
MAX_DIGEST_REPETITIONS = 8_000
MAX_DIGEST_REACH_TESTS = 1_000
ROWS_PER_PIECE = 500

WrittenTables = Iterator[tuple[str, Iterator[bytes]]]  # each one's name, and the JSON of its rows


@dataclass(frozen=True)
class Table:
    """One table's rows with their derived fields, kept as JSON, which takes a sixth of the memory."""

    kind: type[Row]
    texts: list[bytes]

    def __len__(self) -> int:
        return len(self.texts)

    def __getitem__(self, index: int) -> Row:
        return self.kind.model_validate_json(self.texts[index])

    def __iter__(self) -> Iterator[Row]:
        return map(self.kind.model_validate_json, self.texts)

    def with_days(self) -> Iterator[tuple[Row, date | None]]:
        """Yields each row with the day of its `date`, or None where that is unknown."""
        for row, text in zip(self, self.texts, strict=True):
            time = from_json(text)["date"]["time"]
            yield row, datetime.fromisoformat(time).date() if time else None

    def last(self, count: int) -> Self:
        return replace(self, texts=self.texts[-count:])

    def since(self, sequence: int) -> Self:
        return replace(self, texts=self.texts[bisect_left(self, sequence, key=lambda row: row.sequence) :])


class ExportSummary(BaseModel, serialize_by_alias=True):
    """What an export says of itself."""

    patient: str | None
    plan: Plan
    time: datetime
    clock_trusted: bool
    sequence: int
    schema_version: int = Field(alias="schema")
    content_version: int = 1
    software_version: str
    counts: dict[str, int]
    set_up_at: datetime | None = None  # of the device that exported it
    on_hold: bool = False  # repeated strong pain holds exercise until a new plan


@dataclass(frozen=True)
class Contents:
    summary: ExportSummary
    tables: Mapping[type[Row], Table]

    def rows(self) -> Iterator[Row]:
        return (row for table in self.tables.values() for row in table)

    def results_json(self) -> Iterator[bytes]:
        return self.json_of(kind for kind in KINDS if kind is not TraceRow)

    def traces_json(self) -> Iterator[bytes]:
        return self._json({}, [TraceRow])

    def digest_json(self) -> Iterator[bytes]:
        """Enough for a line of the caseload: the last week, the recent concerns and the reach tests."""
        week, recent = self._start_of_last(WEEK_DAYS), self._start_of_last(RECENT_DAYS)
        tables = {kind: Table(kind, []) for kind in RESULT_KINDS} | {PlanRow: self.tables[PlanRow]}
        tables[RepetitionRow] = self.tables[RepetitionRow].since(week).last(MAX_DIGEST_REPETITIONS)
        for kind in (VisitRow, AnswerRow, SessionRow):
            tables[kind] = self.tables[kind].since(recent)
        for check_up in CHECK_UPS.values():
            attempts = self.tables[check_up].since(recent)
            tables[check_up] = Table(
                check_up, [text for text in attempts.texts if from_json(text)["stop_reason"]]
            )
        tables[ReachTestRow] = self.tables[ReachTestRow].last(MAX_DIGEST_REACH_TESTS)
        return replace(self, tables=tables).json_of(RESULT_KINDS)

    def _start_of_last(self, days: int) -> int:
        """The sequence of the last visit known to lie before them, so that a long silence shows its start."""
        visits = self.tables[VisitRow].last(MAX_DIGEST_VISITS)
        dated = [(day, visit.sequence) for visit, day in visits.with_days() if day]
        if dated:
            end = self.summary.time.date() if self.summary.clock_trusted else dated[-1][0]
            if earlier := [sequence for day, sequence in dated if day <= end - timedelta(days)]:
                return earlier[-1]
        return visits[0].sequence if len(visits) == MAX_DIGEST_VISITS else 0

    def json_of(self, kinds: Iterable[type[Row]]) -> Iterator[bytes]:
        return self._json(self.summary.model_dump(), kinds)

    def _json(self, fields: dict[str, Any], kinds: Iterable[type[Row]]) -> Iterator[bytes]:
        """Yields it in pieces, with a line for each row, so that neither writer nor reader holds it whole."""
        yield to_json(fields | {"tables": {}}).removesuffix(b"}}")
        for place, kind in enumerate(kinds):
            yield b'%b\n"%b":[' % (b"," if place else b"", kind.table.encode())
            texts = self.tables[kind].texts
            for start in range(0, len(texts), ROWS_PER_PIECE):
                yield (b",\n" if start else b"\n") + b",\n".join(texts[start : start + ROWS_PER_PIECE])
            yield b"\n]"
        yield b"}}"


def gather(folder: Path, clock: Clock | None = None, patient: str | None = None) -> Contents:
    """Reads one consistent view of a data folder, even while the coach is writing to it."""
    clock = clock or Clock(None)
    with read_records(folder) as database:
        plan = PlanStore(folder).current()
        return read_contents(database, patient or plan.patient, plan, clock.now(), clock.trusted)


def read_contents(
    database: Database, patient: str | None, plan: Plan, time: datetime, clock_trusted: bool
) -> Contents:
    """Reads every row with its date and verdicts, for an export made at that time."""
    dates = Dates(database, today=time.date() if clock_trusted else None)
    tables = _read_tables(database, dates)
    summary = ExportSummary(
        patient=patient,
        plan=plan,
        time=time,
        clock_trusted=clock_trusted,
        sequence=max((rows[-1].sequence for rows in tables.values() if rows), default=0),
        schema=schema.VERSION,
        content_version=CONTENT_VERSION,
        software_version=__version__,
        counts={kind.table: len(rows) for kind, rows in tables.items()},
        on_hold=awaits_new_plan(database, dates, plan),
    )
    return Contents(summary, tables)


def _read_tables(database: Database, dates: Dates) -> dict[type[Row], Table]:
    tables = {kind: Table(kind, []) for kind in KINDS}

    def add(row: Row, fields: Document) -> None:
        tables[type(row)].texts.append(b"%b,%b" % (to_json(row)[:-1], to_json(fields)[1:]))

    summaries: dict[str, SessionSummary] = {}
    for session_id, group in groupby(database.each(RepetitionRow), lambda row: row.session_id):
        repetitions = list(group)
        for row in repetitions:
            add(row, derived_fields(row, dates))
        if session_id in summaries:  # its repetitions are not all together
            repetitions = database.rows(RepetitionRow, session_id=session_id)
        summaries[session_id] = summarise(repetitions)
    doses = DayDoses(database)
    for session in database.each(SessionRow):
        summary = summaries.get(session.id) or summarise([])
        add(session, derived_fields(session, dates) | session_fields(session, doses) | {"summary": summary})
    holds = holds_begun(database, dates)
    for answer in database.each(AnswerRow):
        add(answer, derived_fields(answer, dates) | {"hold": holds.get(answer.id)})
    for kind in tables.keys() - {RepetitionRow, SessionRow, AnswerRow}:
        for other in database.each(kind):
            add(other, derived_fields(other, dates))
    return tables


def parse_contents(summary: ExportSummary, *parts: Iterable[bytes]) -> Contents:
    """Reads an export from the lines of its parts. Raises `ValueError` or `KeyError` unless it is whole."""
    tables = (table for lines in parts for table in _split_tables(iter(lines)))
    is_current = (summary.schema_version, summary.content_version) == (schema.VERSION, CONTENT_VERSION)
    return _validated(summary, tables) if is_current else _migrated(summary, tables)


def _validated(summary: ExportSummary, written: WrittenTables) -> Contents:
    """Checks each row of an export of this version, and keeps it as it was written."""
    tables = {kind.table: Table(kind, []) for kind in KINDS}
    for name, texts in written:
        if (table := tables.get(name)) is None:
            raise ValueError(f"there is no table {name}")
        for text in texts:
            table.kind.model_validate_json(text)
            table.texts.append(text)
    _check_counts(summary, {name: len(table) for name, table in tables.items()})
    return Contents(summary, {table.kind: table for table in tables.values()})


def _migrated(summary: ExportSummary, written: WrittenTables) -> Contents:
    """Migrates an older export as a database of its version would be, and derives its fields afresh."""
    counts: Counter[str] = Counter()

    def rows(name: str, texts: Iterable[bytes]) -> Iterator[Document]:
        for text in texts:
            counts[name] += 1
            yield from_json(text)

    tables = ((name, rows(name, texts)) for name, texts in written)
    try:
        with load_rows(summary.schema_version, tables) as database:
            contents = read_contents(
                database, summary.patient, summary.plan, summary.time, summary.clock_trusted
            )
            if any(len(table) != database.count(kind) for kind, table in contents.tables.items()):
                raise ValueError("some of its rows are garbled")
    except (sqlite3.Error, OverflowError) as error:
        raise ValueError("its rows do not fit their tables") from error
    _check_counts(summary, counts)
    as_written = summary.model_dump(include={"sequence", "software_version", "on_hold"})
    return replace(contents, summary=contents.summary.model_copy(update=as_written))


def _check_counts(summary: ExportSummary, counts: Mapping[str, int]) -> None:
    if Counter(counts) != Counter(summary.counts):
        raise ValueError("its rows are not those that its summary counts")


def _split_tables(lines: Iterator[bytes]) -> WrittenTables:
    """Yields each table's name and its rows. These must be taken before the next table is."""
    for opening in islice(lines, 1, None):
        name = opening.partition(b'":')[0].removeprefix(b'"').decode()
        yield name, (line.rstrip(b",\n") for line in takewhile(lambda line: line.startswith(b"{"), lines))
