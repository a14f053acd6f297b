"""Groups the latest visits into days, even where the clock was not set."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date

from edge_coach.coaching.events import PAIN_TOPICS, Answer, Reason
from edge_coach.records.database import Database
from edge_coach.records.dates import Dates
from edge_coach.records.rows import AnswerRow, RepetitionRow, SessionRow, Stamp, VisitRow

UNDATED_DAY_S = 12 * 3600  # within one boot, visits closer than this are of one day


@dataclass
class Day:
    """One day's rows, the newest first."""

    last: VisitRow | Stamp  # the moment that earlier visits are compared with
    date: date | None
    sessions: list[SessionRow] = field(default_factory=list)
    answers: list[AnswerRow] = field(default_factory=list)  # those that stand

    @property
    def pains(self) -> list[AnswerRow]:
        return [row for row in self.answers if row.topic in PAIN_TOPICS and row.answer is not Answer.FINE]

    def said(self, answer: Answer) -> bool:
        return any(row.answer is answer for row in self.answers)


def recent_days(database: Database, dates: Dates, now: Stamp, resumed: VisitRow | None) -> Iterator[Day]:
    """Yields today, and then each earlier day with a visit. A visit that is being resumed is today's.

    With no dates, a new boot is taken for a new day, unless the power went in the middle of an exercise.
    """
    day = Day(now, now.time.date() if now.clock_trusted else None)
    for visit in database.newest_first(VisitRow):
        visit_date = dates.of(visit).day
        sessions = list(database.newest_first(SessionRow, visit_id=visit.id))
        if day.date and visit_date:
            same_day = day.date == visit_date
        elif visit.boot_id == day.last.boot_id:
            same_day = day.last.uptime_s - visit.uptime_s < UNDATED_DAY_S
        else:
            same_day = (
                day.last.uptime_s < UNDATED_DAY_S and bool(sessions) and _cut_short(sessions[0], database)
            )
            day.last = visit if same_day else day.last
        if not (same_day or visit == resumed):
            yield day
            day = Day(visit, visit_date)
        day.sessions += sessions
        day.answers += (
            row for row in database.newest_first(AnswerRow, visit_id=visit.id) if not row.taken_back
        )
    yield day


def _cut_short(session: SessionRow, database: Database) -> bool:
    interrupted = not session.ended or session.stop_reason is Reason.INTERRUPTED
    asked = session.sets * session.repetitions_per_set
    return interrupted and database.count(RepetitionRow, session_id=session.id) < asked
