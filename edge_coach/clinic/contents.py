"""What an export holds, before it is sealed and after it is opened."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta
from itertools import groupby, islice
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, Field
from pydantic_core import from_json, to_json

from edge_coach import __version__
from edge_coach.clinic.parts import ROWS_PER_PART, PackedTexts, Part
from edge_coach.clinic.totals import totals_of
from edge_coach.devices.clock import Clock
from edge_coach.plan.model import Plan
from edge_coach.plan.store import PlanStore
from edge_coach.records import schema
from edge_coach.records.database import RESULT_KINDS, Database, read_records
from edge_coach.records.dates import Dates
from edge_coach.records.day_doses import DayDoses
from edge_coach.records.holds import awaits_new_plan, holds_begun
from edge_coach.records.nested import Document, derived_fields, session_fields
from edge_coach.records.rows import (
    CHECK_UPS,
    KINDS,
    AnswerRow,
    CorrectionRow,
    PlanRow,
    ReachTestRow,
    RepetitionRow,
    Row,
    SessionRow,
    TraceRow,
    VisitRow,
)
from edge_coach.records.verdicts import summarise

CONTENT_VERSION = 3  # in version 1, rows had no `date`, `verdicts` or `summary`, and in 2 no `totals`
# The large tables, which are held in parts.
DETAIL_KINDS: tuple[type[Row], ...] = (RepetitionRow, CorrectionRow, TraceRow)
OUTLINE_KINDS = tuple(kind for kind in KINDS if kind not in DETAIL_KINDS)
WEEK_DAYS = 7
RECENT_DAYS = 28  # grave concerns are shown this far back, however short the period
# Far above real use. They keep an export's head small where no date can be trusted.
MAX_DIGEST_VISITS = 300
MAX_DIGEST_REACH_TESTS = 1_000
SESSION_OF_REPETITION = "SELECT session_id FROM repetitions WHERE id = ?"


@dataclass(frozen=True, eq=False)
class Table:
    """One table's rows with their derived fields, kept as JSON, which takes a sixth of the memory."""

    kind: type[Row]
    texts: Sequence[bytes]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Table) and (self.kind, *self.texts) == (other.kind, *other.texts)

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
    earlier_enrolments: tuple[str, ...] = ()  # that the device knows to be the same patient's
    on_hold: bool = False  # repeated strong pain holds exercise until a new plan


@dataclass(frozen=True)
class Contents:
    summary: ExportSummary
    tables: Mapping[type[Row], Table]
    lost_sessions: Sequence[Document] = field(default_factory=list)  # stand-ins for those that a salvage lost

    def rows(self) -> Iterator[Row]:
        return (row for table in self.tables.values() for row in table)

    def parts(self) -> Iterator[tuple[type[Row], Part]]:
        """Yields the parts of the large tables, in the order in which `outline_json` lists them."""
        for kind in DETAIL_KINDS:
            texts = self.tables[kind].texts
            assert isinstance(texts, PackedTexts)
            yield from ((kind, part) for part in texts.parts)

    def outline_json(self) -> Iterator[bytes]:
        """The small tables, which are all that a report opens with, and a list of the others' parts."""
        parts = [
            {
                "table": kind.table,
                "rows": part.rows,
                "last": part.last,
                "sessions": part.sessions,
                "bytes": part.size_bytes,
            }
            for kind, part in self.parts()
        ]
        return self._json({"parts": parts, "lost_sessions": self.lost_sessions}, OUTLINE_KINDS)

    def digest_json(self) -> Iterator[bytes]:
        """Enough for a line of the caseload: the recent sessions and concerns, and the reach tests."""
        recent = self._start_of_last(RECENT_DAYS)
        tables = {kind: Table(kind, []) for kind in RESULT_KINDS} | {PlanRow: self.tables[PlanRow]}
        for kind in (VisitRow, AnswerRow, SessionRow):
            tables[kind] = self.tables[kind].since(recent)
        for check_up in CHECK_UPS.values():
            attempts = self.tables[check_up].since(recent)
            tables[check_up] = Table(
                check_up, [text for text in attempts.texts if from_json(text)["stop_reason"]]
            )
        tables[ReachTestRow] = self.tables[ReachTestRow].last(MAX_DIGEST_REACH_TESTS)
        tables[RepetitionRow] = self.tables[RepetitionRow].last(1)  # see `merge.begins_with`
        lost = [each for each in self.lost_sessions if each["sequence"] >= recent]
        return replace(self, tables=tables)._json({"lost_sessions": lost}, RESULT_KINDS)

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
        return self._json({}, kinds)

    def _json(self, fields: dict[str, Any], kinds: Iterable[type[Row]]) -> Iterator[bytes]:
        """Yields it in pieces, with a line for each row, so that neither writer nor reader holds it whole."""
        yield to_json(self.summary.model_dump() | fields | {"tables": {}}, inf_nan_mode="null").removesuffix(
            b"}}"
        )
        for place, kind in enumerate(kinds):
            yield b'%b\n"%b":[' % (b"," if place else b"", kind.table.encode())
            texts, separator = iter(self.tables[kind].texts), b"\n"
            while some := list(islice(texts, ROWS_PER_PART)):
                yield separator + b",\n".join(some)
                separator = b",\n"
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
    details, sums = _read_details(database, dates)
    tables = {
        kind: details[kind] if kind in details else _read_table(kind, database, dates, sums) for kind in KINDS
    }
    known = {row.id for row in tables[SessionRow]}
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
    return Contents(summary, tables, [each for each in sums.values() if each["id"] not in known])


def _read_details(database: Database, dates: Dates) -> tuple[dict[type[Row], Table], dict[str, Document]]:
    """Packs the large tables, and sums them up for each session that they name."""
    texts = {kind: PackedTexts() for kind in DETAIL_KINDS}
    corrections: Counter[str] = Counter()
    sums: dict[str, Document] = {}

    def add(row: Row, session_id: str | None) -> None:
        texts[type(row)].append(_text(row, derived_fields(row, dates)), row.sequence, session_id)

    def sum_up(session_id: str, first: Row, repetitions: list[RepetitionRow]) -> None:
        place = {"id": session_id, "sequence": first.sequence, "date": dates.of(first).document()}
        sums[session_id] = place | _sums(repetitions, corrections[session_id])

    for correction in database.each(CorrectionRow):
        add(correction, correction.session_id)
        corrections[correction.session_id] += 1
    for session_id, group in groupby(database.each(RepetitionRow), lambda row: row.session_id):
        repetitions = list(group)
        for repetition in repetitions:
            add(repetition, session_id)
        if session_id in sums:  # its repetitions are not all together
            repetitions = database.rows(RepetitionRow, session_id=session_id)
        sum_up(session_id, repetitions[0], repetitions)
    for session_id in sorted(corrections.keys() - sums.keys()):
        sum_up(session_id, database.rows(CorrectionRow, session_id=session_id)[0], [])
    for trace in database.each(TraceRow):
        found = database.connection.execute(SESSION_OF_REPETITION, [trace.repetition_id]).fetchone()
        add(trace, str(found[0]) if found else None)
    return {kind: Table(kind, each) for kind, each in texts.items()}, sums


def _read_table(kind: type[Row], database: Database, dates: Dates, sums: Mapping[str, Document]) -> Table:
    doses = DayDoses(database)
    holds = holds_begun(database, dates) if kind is AnswerRow else {}

    def fields_of(row: Row) -> Document:
        if isinstance(row, SessionRow):
            own = sums.get(row.id) or _sums([], 0)
            return session_fields(row, doses) | {"summary": own["summary"], "totals": own["totals"]}
        return {"hold": holds.get(row.id)} if isinstance(row, AnswerRow) else {}

    return Table(
        kind, [_text(row, derived_fields(row, dates) | fields_of(row)) for row in database.each(kind)]
    )


def _sums(repetitions: list[RepetitionRow], corrections: int) -> Document:
    return {"summary": summarise(repetitions), "totals": totals_of(repetitions, corrections)}


def _text(row: Row, fields: Document) -> bytes:
    own = row.__pydantic_serializer__.to_json(row)
    return b"%b,%b" % (own[:-1], to_json(fields, inf_nan_mode="null")[1:])
