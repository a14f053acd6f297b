"""What the next visit needs to know of the earlier ones."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date, timedelta

from edge_coach.assessment.workspace import ReachResult
from edge_coach.coaching.events import Reason
from edge_coach.coaching.history import History, Resume
from edge_coach.plan.model import Plan
from edge_coach.records.database import Database
from edge_coach.records.dates import Dates
from edge_coach.records.rows import (
    CHECK_UPS,
    PlanRow,
    ReachTestRow,
    RepetitionRow,
    Row,
    SessionRow,
    Stamp,
    VisitRow,
)
from edge_coach.records.verdicts import verdict

RESUME_WITHIN_S = 600  # any later, the patient should be asked how they are

# `verdict` and `repaired_day` are the functions that `_add_sql_functions` gives SQLite.
DAY = "CASE WHEN r.clock_trusted THEN substr(r.time, 1, 10) ELSE repaired_day(r.boot_id, r.uptime_s) END"
# Without a date, one boot stands for one day. Only the arm's own tries at the exercise say how well it went.
CLEAN_SHARES = f"""
    SELECT exercise, avg(NOT verdict(compensations != '[]', score)) AS share,
           coalesce({DAY}, r.boot_id) AS day
    FROM repetitions r JOIN sessions s ON s.id = r.session_id
    WHERE day NOT IN (:today, :boot_id) AND different_movement IS NOT 1 AND helped IS NOT 1
    GROUP BY exercise, day HAVING share IS NOT NULL ORDER BY min(r.sequence)"""
ACTIVE_DAYS = f"SELECT DISTINCT {DAY} FROM repetitions r"
FINISHED_TODAY = f"""
    SELECT exercise_index FROM sessions r
    WHERE plan_id = :plan_id AND ended AND stop_reason IS NULL AND {DAY} = :today"""


@dataclass(frozen=True)
class Past:
    history: History = field(default_factory=History)
    plan: PlanRow | None = None  # the latest stored
    visit: VisitRow | None = None  # with `session`, what `history.resume` carries on
    session: SessionRow | None = None
    interrupted: tuple[Row, ...] = ()  # left open by a crash or a pulled plug, and now marked so


def recall(database: Database, plan: Plan, now: Stamp, *, may_resume: bool = True) -> Past:
    dates = Dates(database, now=now)
    _add_sql_functions(database, dates)
    stored = database.latest(PlanRow)
    plan_id = stored.id if stored and stored.holds(plan) else None
    session = _resumable(database, dates, plan_id, now) if may_resume else None
    visit = database.latest(VisitRow, id=session.visit_id) if session else None
    left_open = [*database.rows(VisitRow, ended=False), *database.rows(SessionRow, ended=False)]
    interrupted = [
        span.model_copy(update={"ended": True, "stop_reason": Reason.INTERRUPTED})
        for span in left_open
        if span not in (visit, session)
    ]
    today = now.time.date() if now.clock_trusted else None
    history = History(
        weekday=today.weekday() if today else None,
        active_weekdays=_active_weekdays(database, today) if today else frozenset(),
        finished_today=_finished(database, plan_id, today) if today else frozenset(),
        clean_shares=_clean_shares(database, today, now.boot_id),
        days_since_check_up=_days_since_check_up(database, dates, now),
        reach_tests=_reach_tests(database, dates, now),
        resume=_resume(database, session) if session else None,
    )
    return Past(history, stored, visit, session, tuple(interrupted))


def _add_sql_functions(database: Database, dates: Dates) -> None:
    """Lets the queries use the shared rules: reading years of rows into Python would delay the visit."""

    def repaired_day(boot_id: str, uptime_s: float) -> str | None:
        time = dates.repaired_time(boot_id, uptime_s)
        return time.date().isoformat() if time else None

    database.connection.create_function("verdict", 2, verdict)
    database.connection.create_function("repaired_day", 2, repaired_day)


def _resumable(database: Database, dates: Dates, plan_id: str | None, now: Stamp) -> SessionRow | None:
    session = database.latest(SessionRow)
    if session is None or session.ended or session.plan_id != plan_id:
        return None
    last = database.latest(RepetitionRow, session_id=session.id) or session
    if last.boot_id == now.boot_id:
        age_s = now.uptime_s - last.uptime_s
    elif now.clock_trusted and (time := dates.of(last).time):
        age_s = (now.time - time).total_seconds()
    else:
        return None
    return session if 0 <= age_s <= RESUME_WITHIN_S else None


def _resume(database: Database, session: SessionRow) -> Resume:
    saved = len(database.rows(RepetitionRow, session_id=session.id))
    return Resume(
        session.exercise_index, session.side, saved, session.target_reach, session.shorter, session.gentle
    )


def _active_weekdays(database: Database, today: date) -> frozenset[int]:
    active = {day for (day,) in database.connection.execute(ACTIVE_DAYS)}
    week_so_far = (today - timedelta(days) for days in range(today.weekday() + 1))
    return frozenset(day.weekday() for day in week_so_far if str(day) in active)


def _finished(database: Database, plan_id: str | None, today: date) -> frozenset[int]:
    found = database.connection.execute(FINISHED_TODAY, {"plan_id": plan_id, "today": str(today)})
    return frozenset(index for (index,) in found)


def _days_since_check_up(database: Database, dates: Dates, now: Stamp) -> dict[str, int]:
    """The age of each check-up. One whose age is unknown is left out, and so is offered again."""
    days = {}
    for name, kind in CHECK_UPS.items():
        last = database.latest(kind, stop_reason=None)
        if last and (age_days := _age_days(last, dates, now)) is not None:
            days[name] = age_days
    return days


def _age_days(row: Row, dates: Dates, now: Stamp) -> int | None:
    time = dates.of(row).time
    if time and now.clock_trusted and time <= now.time:
        return (now.time.date() - time.date()).days
    return timedelta(seconds=now.uptime_s - row.uptime_s).days if row.boot_id == now.boot_id else None


def _reach_tests(database: Database, dates: Dates, now: Stamp) -> list[ReachResult]:
    return [
        ReachResult(
            test.side,
            test.reach,
            {each["name"]: each["share"] for each in test.directions},
            _age_days(test, dates, now),
        )
        for test in database.rows(ReachTestRow)
        if test.reach is not None
    ]


def _clean_shares(database: Database, today: date | None, boot_id: str) -> dict[str, list[float]]:
    shares = defaultdict(list)
    values = {"today": str(today), "boot_id": boot_id}
    for exercise, share, _ in database.connection.execute(CLEAN_SHARES, values):
        shares[exercise].append(share)
    return dict(shares)
