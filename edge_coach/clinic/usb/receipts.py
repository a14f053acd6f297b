"""Which results the clinic has opened, and so which a wipe would lose."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from pydantic import Field, NonNegativeInt, ValidationError

from edge_coach.atomic import atomic_file
from edge_coach.clinic.usb.enrolment import Enrolment, is_enrolled, load_enrolment
from edge_coach.clinic.usb.files import SAVE_AGAIN, ClinicFile
from edge_coach.clinic.usb.keys import Stored
from edge_coach.clinic.usb.outcomes import FileOutcome, accepted, refused
from edge_coach.coaching.messages import Message, News
from edge_coach.errors import CoachError
from edge_coach.records.database import RESULT_KINDS, Database, read_records
from edge_coach.records.rows import CorrectionRow, RepetitionRow, Row, Span, TraceRow

FILE_NAME = "receipts.json"
COUNTED_KINDS = (RepetitionRow, CorrectionRow)


class Marks(Stored):
    """Names results. A session's repetitions and corrections may be counted instead, since they are many."""

    results: frozenset[str] = frozenset()
    counts: dict[str, dict[str, NonNegativeInt]] = Field(default_factory=dict)  # by table, then by session

    def __bool__(self) -> bool:
        return bool(self.results or self.counts)

    def plus(self, other: "Marks") -> "Marks":
        counts = {
            kind.table: Counter(self.counts.get(kind.table)) | Counter(other.counts.get(kind.table))
            for kind in COUNTED_KINDS
        }
        return Marks(
            results=self.results | other.results, counts={name: each for name, each in counts.items() if each}
        )


class Receipt(Marks):
    patient: str
    results: frozenset[str]


class Received(Marks):
    """All the receipts so far. Those made under earlier keys no longer count: their exports may be lost."""

    version: int = 1
    enrolment: str


def mark_of(row: Row) -> str:
    return f"{row.id}/open" if isinstance(row, Span) and not row.ended else row.id


def received(data: Path) -> Marks:
    """What valid receipts have named."""
    with suppress(OSError, ValidationError):
        kept = Received.model_validate_json((data / FILE_NAME).read_bytes())
        if is_enrolled(data) and kept.enrolment == load_enrolment(data).enrolment:
            return Marks(results=kept.results, counts=kept.counts)
    return Marks()


def uncovered(data: Path, kinds: Iterable[type[Row]] = RESULT_KINDS) -> Iterator[Row]:
    """Yields the results that no valid receipt names. Years of them would not fit in a Pi's memory."""
    marks = received(data)
    with read_records(data) as database:
        for kind in kinds:
            rows = _beyond_counts(database, kind, marks) if kind in COUNTED_KINDS else database.each(kind)
            yield from (row for row in rows if mark_of(row) not in marks.results)


def uncovered_replays(data: Path) -> int:
    """Counts the replays whose repetition no valid receipt names."""
    with read_records(data) as database:
        return sum(database.count(TraceRow, repetition_id=row.id) for row in uncovered(data, [RepetitionRow]))


def _beyond_counts(database: Database, kind: type[Row], marks: Marks) -> Iterator[Row]:
    """Yields each session's rows after as many as the receipts count."""
    counts = marks.counts.get(kind.table, {})
    for session_id, stored in database.connection.execute(
        f"SELECT session_id, count(*) FROM {kind.table} GROUP BY 1"
    ):
        if stored > (counted := counts.get(session_id, 0)):
            yield from islice(database.each(kind, session_id=session_id), counted, None)


def take_receipts(data: Path, enrolment: Enrolment, files: Sequence[ClinicFile]) -> Iterator[FileOutcome]:
    known = marks = received(data)
    for file in files:
        try:
            marks = marks.plus(_opened(file, enrolment))
        except CoachError as error:
            yield refused(News.RECEIPT_REFUSED, error)
    if marks == known:
        return
    with atomic_file(data / FILE_NAME) as draft:
        draft.write_text(Received(enrolment=enrolment.enrolment, **dict(marks)).model_dump_json())
    if missing := sum(1 for _ in uncovered(data)):
        note = f"It lacks {missing:,} of the results. Open today's export, and save another receipt."
        yield FileOutcome(
            Message(News.RECEIPT_TAKEN, News.RECEIPT_PARTIAL, note), f"The receipt is kept. {note}"
        )
    else:
        yield accepted(News.RECEIPT_TAKEN, "", "The receipt covers every result", News.RECEIPT_WHOLE)


def _opened(file: ClinicFile, enrolment: Enrolment) -> Receipt:
    try:
        receipt = Receipt.model_validate_json(file.unseal(enrolment.enrolment, enrolment.keys.receipt))
    except ValidationError as error:
        raise CoachError(file.path, "it lists no results", SAVE_AGAIN) from error
    if receipt.patient != enrolment.patient:
        raise CoachError(file.path, f"it is not for {enrolment.patient}", SAVE_AGAIN)
    return receipt
