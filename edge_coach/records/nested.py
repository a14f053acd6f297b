"""The results as one plain document, each row inside the one it belongs to, with its date and verdicts."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from edge_coach.coaching.events import Answer
from edge_coach.records import schema
from edge_coach.records.database import Database
from edge_coach.records.dates import Dates
from edge_coach.records.day_doses import DayDoses
from edge_coach.records.holds import holds_begun
from edge_coach.records.rows import (
    CHECK_UPS,
    AnswerRow,
    CorrectionRow,
    PlanRow,
    RepetitionRow,
    Row,
    SessionRow,
    VisitRow,
)
from edge_coach.records.verdicts import summarise, verdicts_of

Document = dict[str, Any]
SESSION_IDS = "SELECT session_id FROM repetitions GROUP BY session_id ORDER BY min(sequence)"


def derived_fields(row: Row, dates: Dates) -> Document:
    """What every document adds to a stored row: its `date`, and a repetition's `verdicts`."""
    fields: Document = {"date": dates.of(row).document()}
    if isinstance(row, RepetitionRow):
        fields["verdicts"] = verdicts_of(row)
    return fields


def session_fields(session: SessionRow, doses: DayDoses) -> Document:
    """What every document adds to a session besides: its `day_dose`."""
    dose = doses.of(session)
    return {"day_dose": dose._asdict() if dose else None}


def nested_results(database: Database) -> Document:
    return {"sessions": list(each_session(database))} | beside_sessions(database)


def each_session(database: Database, *, with_details: bool = True) -> Iterator[Document]:
    """Yields the sessions one at a time. Their details are their repetitions and corrections."""
    dates = Dates(database)
    doses = DayDoses(database)
    for session in database.each(SessionRow):
        repetitions = database.rows(RepetitionRow, session_id=session.id)
        document = _document(session, dates) | session_fields(session, doses)
        document["summary"] = asdict(summarise(repetitions))
        if with_details:
            document["repetitions"] = [_document(each, dates) for each in repetitions]
            document["corrections"] = _documents(database, dates, CorrectionRow, session_id=session.id)
        yield document


def beside_sessions(database: Database) -> Document:
    """All of the document but its sessions."""
    dates = Dates(database)
    answers = defaultdict(list)
    for answer in _answers(database, dates):
        answers[answer["visit_id"]].append(answer)
    visits = _documents(database, dates, VisitRow)
    return {
        "version": schema.VERSION,
        "visits": [visit | {"answers": answers[visit["id"]]} for visit in visits],
        "check_ups": check_ups(database),
        "plans": _documents(database, dates, PlanRow),
        "stray_repetitions": _strays(database, dates),
    }


def check_ups(database: Database) -> dict[str, list[Document]]:
    dates = Dates(database)
    return {name: _documents(database, dates, kind) for name, kind in CHECK_UPS.items()}


def worrying_answers(database: Database) -> list[Document]:
    """The answers that tell of pain or of feeling unwell."""
    answers = _answers(database, Dates(database))
    return [each for each in answers if each["answer"] not in (Answer.FINE, Answer.TIRED)]


def _answers(database: Database, dates: Dates) -> list[Document]:
    """Every answer, with the `hold` that it began."""
    holds = holds_begun(database, dates)
    return [each | {"hold": holds.get(each["id"])} for each in _documents(database, dates, AnswerRow)]


def _strays(database: Database, dates: Dates) -> list[Document]:
    """The repetitions whose session a salvage lost."""
    known = {session.id for session in database.each(SessionRow)}
    lost = [owner for (owner,) in database.connection.execute(SESSION_IDS) if owner not in known]
    return [each for owner in lost for each in _documents(database, dates, RepetitionRow, session_id=owner)]


def _document(row: Row, dates: Dates) -> Document:
    return row.model_dump(mode="json") | derived_fields(row, dates)


def _documents(database: Database, dates: Dates, kind: type[Row], **equal: object) -> list[Document]:
    return [_document(row, dates) for row in database.each(kind, **equal)]
