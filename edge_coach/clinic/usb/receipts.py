"""Which results the clinic has opened, and so which a wipe would lose."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from edge_coach.atomic import atomic_file
from edge_coach.clinic.usb.enrolment import Enrolment, is_enrolled, load_enrolment
from edge_coach.clinic.usb.files import SAVE_AGAIN, ClinicFile
from edge_coach.clinic.usb.keys import Stored
from edge_coach.clinic.usb.outcomes import FileOutcome, accepted, refused
from edge_coach.coaching.messages import Message, News
from edge_coach.errors import CoachError
from edge_coach.records.database import RESULT_KINDS, read_records
from edge_coach.records.rows import Row, Span

FILE_NAME = "receipts.json"


class Receipt(Stored):
    patient: str
    results: frozenset[str]


class Received(Stored):
    """All the receipts so far. Those made under earlier keys no longer count: their exports may be lost."""

    version: int = 1
    enrolment: str
    results: frozenset[str]


def mark_of(row: Row) -> str:
    return f"{row.id}/open" if isinstance(row, Span) and not row.ended else row.id


def received(data: Path) -> frozenset[str]:
    """The marks of the results that valid receipts have named."""
    with suppress(OSError, ValidationError):
        kept = Received.model_validate_json((data / FILE_NAME).read_bytes())
        if is_enrolled(data) and kept.enrolment == load_enrolment(data).enrolment:
            return kept.results
    return frozenset()


def uncovered(data: Path) -> Iterator[Row]:
    """Yields the results that no valid receipt names. Years of them would not fit in a Pi's memory."""
    marks = received(data)
    with read_records(data) as database:
        yield from (row for kind in RESULT_KINDS for row in database.each(kind) if mark_of(row) not in marks)


def take_receipts(data: Path, enrolment: Enrolment, files: Sequence[ClinicFile]) -> Iterator[FileOutcome]:
    marks: set[str] = set()
    for file in files:
        try:
            marks |= _opened(file, enrolment).results
        except CoachError as error:
            yield refused(News.RECEIPT_REFUSED, error)
    if not marks or marks <= (known := received(data)):
        return
    with atomic_file(data / FILE_NAME) as draft:
        draft.write_text(Received(enrolment=enrolment.enrolment, results=known | marks).model_dump_json())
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
