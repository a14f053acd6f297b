"""What an export holds, before it is sealed and after it is opened."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from itertools import islice
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, Field
from pydantic_core import to_json

from edge_coach import __version__
from edge_coach.clinic.report.product import RECENT_DAYS, WEEK_DAYS
from edge_coach.devices.clock import Clock
from edge_coach.plan.model import Plan
from edge_coach.plan.store import PlanStore
from edge_coach.records import schema
from edge_coach.records.database import MAX_ROWS_KEPT, read_records
from edge_coach.records.rows import (
    CHECK_UPS,
    KINDS,
    AnswerRow,
    PlanRow,
    RepetitionRow,
    Row,
    SessionRow,
    TraceRow,
    VisitRow,
)

RESULT_KINDS = tuple(kind for kind in KINDS if kind not in MAX_ROWS_KEPT)
# Far above real use. They keep an export's head small where no date can be trusted.
MAX_DIGEST_VISITS, MAX_DIGEST_REPETITIONS = 300, 8_000
ROWS_A_PIECE = 500


@dataclass(frozen=True)
class Table:
    """Its rows are kept as JSON, which takes a sixth of the memory."""

    kind: type[Row]
    texts: list[bytes]

    @classmethod
    def of(cls, kind: type[Row], rows: Iterable[Row]) -> Self:
        return cls(kind, [to_json(row) for row in rows])

    def __len__(self) -> int:
        return len(self.texts)

    def __getitem__(self, index: int) -> Row:
        return self.kind.model_validate_json(self.texts[index])

    def __iter__(self) -> Iterator[Row]:
        return map(self.kind.model_validate_json, self.texts)

    def last(self, count: int) -> Self:
        return replace(self, texts=self.texts[-count:])

    def since(self, sequence: int) -> Self:
        return replace(self, texts=self.texts[bisect_left(self, sequence, key=lambda row: row.sequence) :])


class ExportSummary(BaseModel, serialize_by_alias=True):
    patient: str | None
    plan: Plan
    time: datetime
    clock_trusted: bool
    sequence: int
    schema_version: int = Field(alias="schema")
    software_version: str
    counts: dict[str, int]

    @property
    def rank(self) -> tuple[int, int]:
        """Higher for the newer of one enrolment's exports, whatever the clock said."""
        return self.sequence, self.plan.revision


@dataclass(frozen=True)
class Contents:
    cover: ExportSummary
    tables: Mapping[type[Row], Table]

    def rows(self) -> Iterator[Row]:
        return (row for table in self.tables.values() for row in table)

    def results_json(self) -> Iterator[bytes]:
        return self.json_of(kind for kind in KINDS if kind is not TraceRow)

    def traces_json(self) -> Iterator[bytes]:
        return self._json({}, [TraceRow])

    def digest_json(self) -> Iterator[bytes]:
        """Enough for a line of the caseload: the last week's repetitions, and the recent concerns."""
        week, recent = self._start_of_last(WEEK_DAYS), self._start_of_last(RECENT_DAYS)
        tables = {kind: Table(kind, []) for kind in RESULT_KINDS} | {PlanRow: self.tables[PlanRow]}
        tables[RepetitionRow] = self.tables[RepetitionRow].since(week).last(MAX_DIGEST_REPETITIONS)
        for kind in (VisitRow, AnswerRow, SessionRow):
            tables[kind] = self.tables[kind].since(recent)
        for check_up in CHECK_UPS.values():
            attempts = self.tables[check_up].since(recent)
            tables[check_up] = Table.of(check_up, (row for row in attempts if dict(row)["stop_reason"]))
        return Contents(self.cover, tables).json_of(RESULT_KINDS)

    def _start_of_last(self, days: int) -> int:
        """The sequence of the last visit known to lie before them, so that a long silence shows its start."""
        visits = list(self.tables[VisitRow].last(MAX_DIGEST_VISITS))
        dated = [visit for visit in visits if visit.clock_trusted]
        if dated:
            end = self.cover.time if self.cover.clock_trusted else dated[-1].time
            if earlier := [visit for visit in dated if visit.time.date() <= end.date() - timedelta(days)]:
                return earlier[-1].sequence
        return visits[0].sequence if len(visits) == MAX_DIGEST_VISITS else 0

    def json_of(self, kinds: Iterable[type[Row]]) -> Iterator[bytes]:
        return self._json(self.cover.model_dump(), kinds)

    def _json(self, fields: dict[str, Any], kinds: Iterable[type[Row]]) -> Iterator[bytes]:
        """In pieces, and with a line for each row, so that neither writer nor reader holds it whole."""
        yield to_json(fields | {"tables": {}}).removesuffix(b"}}")
        for place, kind in enumerate(kinds):
            yield b'%b\n"%b":[' % (b"," if place else b"", kind.table.encode())
            texts = self.tables[kind].texts
            for start in range(0, len(texts), ROWS_A_PIECE):
                yield (b",\n" if start else b"\n") + b",\n".join(texts[start : start + ROWS_A_PIECE])
            yield b"\n]"
        yield b"}}"


def gather(folder: Path, clock: Clock | None = None, patient: str | None = None) -> Contents:
    """One consistent view of a data folder, even while the coach is writing to it."""
    with read_records(folder) as database:
        tables = {kind: Table.of(kind, database.each(kind)) for kind in KINDS}
    plan, clock = PlanStore(folder).current(), clock or Clock(None)
    cover = ExportSummary(
        patient=patient or plan.patient,
        plan=plan,
        time=clock.now(),
        clock_trusted=clock.trusted,
        sequence=max((rows[-1].sequence for rows in tables.values() if rows), default=0),
        schema=schema.VERSION,
        software_version=__version__,
        counts={kind.table: len(rows) for kind, rows in tables.items()},
    )
    return Contents(cover, tables)


def parse_contents(cover: ExportSummary, *parts: Iterable[bytes]) -> Contents:
    """From the lines of each part. A table that is newer than the export is empty."""
    tables = {kind.table: Table(kind, []) for kind in KINDS}
    for lines in parts:
        for line in islice(lines, 1, None):
            if line.startswith(b'"'):
                table = tables[line.split(b'"')[1].decode()]
            elif line.startswith(b"{"):
                table.texts.append(to_json(table.kind.model_validate_json(line.rstrip(b",\n"))))
    if any(len(tables[name]) != count for name, count in cover.counts.items()):
        raise ValueError("its rows are not those that its cover counts")
    return Contents(cover, {table.kind: table for table in tables.values()})
