"""What the next visit needs to know of the earlier ones."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from itertools import islice

from edge_coach.assessment.workspace import ReachResult
from edge_coach.coaching.dose import COMPARED_DAYS, PAIN_FREE_DAYS
from edge_coach.coaching.events import PAIN_TOPICS, Answer, Reason, Site
from edge_coach.coaching.history import MIN_TRYING_S, Done, History, Resume, Totals
from edge_coach.plan.model import Plan
from edge_coach.records import schema
from edge_coach.records.database import Database, load_rows
from edge_coach.records.dates import Dates
from edge_coach.records.days import Day, recent_days
from edge_coach.records.dose_history import dose_step, maybe_done_today, work_done
from edge_coach.records.holds import hold_in_force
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
MAX_REACH_TEST_TRIES = 2  # after so many unfinished, it waits as if it had been done

# `_add_sql_functions` gives SQLite `repaired_day`.
DAY = "CASE WHEN r.clock_trusted THEN substr(r.time, 1, 10) ELSE repaired_day(r.boot_id, r.uptime_s) END"
# Without a date, one boot stands for one day.
CLEAN_SHARES = f"""
    SELECT exercise, 1.0 * sum(clean) / sum(clean + compensated) AS share, coalesce({DAY}, r.boot_id) AS day
    FROM tallies r JOIN sessions s ON s.id = r.session_id WHERE day NOT IN (:today, :boot_id)
    GROUP BY exercise, day HAVING share IS NOT NULL ORDER BY min(s.sequence)"""
MOVEMENTS_BY_DAY = f"""
    SELECT coalesce({DAY}, r.boot_id) AS day, sum(movements) FROM (
        SELECT time, clock_trusted, boot_id, uptime_s, movements FROM tallies WHERE movements
        UNION ALL SELECT time, clock_trusted, boot_id, uptime_s, 0
        FROM sessions WHERE practice_s >= {MIN_TRYING_S}
    ) r GROUP BY day"""
DAYS_DONE = f"""
    SELECT exercise, count(DISTINCT day) FROM (
        SELECT exercise, coalesce({DAY}, r.boot_id) AS day FROM sessions r WHERE ended AND stop_reason IS NULL
    ) WHERE day NOT IN (:today, :boot_id) GROUP BY exercise"""
LAST_TARGETS = """
    SELECT exercise, target_reach FROM sessions
    WHERE typeof(target_reach) = 'real' AND NOT gentle AND side = coalesce(?, side) ORDER BY sequence"""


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
    hold = hold_in_force(database, dates, plan, now)
    session = _resumable(database, dates, plan_id, now) if may_resume and not hold else None
    visit = database.latest(VisitRow, id=session.visit_id) if session else None
    left_open = [*database.rows(VisitRow, ended=False), *database.rows(SessionRow, ended=False)]
    interrupted = [
        span.model_copy(update={"ended": True, "stop_reason": Reason.INTERRUPTED})
        for span in left_open
        if span not in (visit, session)
    ]
    days = recent_days(database, dates, now, visit)
    today = next(days)
    telling = (day for day in days if day.sessions or day.pains)
    before = list(islice(telling, max(1 + COMPARED_DAYS, PAIN_FREE_DAYS)))
    movements = dict(map(tuple, database.connection.execute(MOVEMENTS_BY_DAY)))
    movements_today = sum(database.count(RepetitionRow, session_id=each.id) for each in today.sessions)
    not_today = {"today": str(today.date), "boot_id": now.boot_id}
    history = History(
        weekday=today.date.weekday() if today.date else None,
        active_weekdays=_active_weekdays(movements, today.date) if today.date else frozenset(),
        first_visit=not movements,
        earlier=_earlier_totals(movements, movements_today, str(today.date or now.boot_id)),
        movements_today=movements_today,
        done_today=work_done(database, plan, (each for each in today.sessions if each != session)),
        maybe_done_today=maybe_done_today(database, plan, today, before, now),
        dose=dose_step(database, plan, today, before),
        hold=hold.kind if hold else None,
        last_pain=_last_pain(today, *before),
        gentle=any(day.pains for day in (today, *before[:1])),
        recovering=today.said(Answer.TIRED) or any(day.pains for day in before[:PAIN_FREE_DAYS]),
        days_done=dict(map(tuple, database.connection.execute(DAYS_DONE, not_today))),
        last_targets=dict(map(tuple, database.connection.execute(LAST_TARGETS, [plan.side]))),
        clean_shares=_clean_shares(database, not_today),
        days_since_check_up=_days_since_check_up(database, dates, now),
        reach_tests=_reach_tests(database),
        resume=_resume(database, session) if session else None,
    )
    return Past(history, stored, visit, session, tuple(interrupted))


def with_unsaved(past: Past, rows: Iterable[Row], plan: Plan, now: Stamp) -> Past:
    """Adds the pain and the exercise that a failing disk has not taken, so that neither is forgotten."""
    with load_rows(schema.VERSION, []) as database:
        database.put(rows)
        saved, unsaved = past.history, recall(database, plan, now, may_resume=False).history
    slots = {*saved.done_today, *unsaved.done_today}
    done = {
        slot: saved.done_today.get(slot, Done()).plus(unsaved.done_today.get(slot, Done())) for slot in slots
    }
    history = replace(
        saved,
        weekday=unsaved.weekday,
        first_visit=saved.first_visit and unsaved.first_visit,
        movements_today=saved.movements_today + unsaved.movements_today,
        done_today=done,
        maybe_done_today=saved.maybe_done_today and not unsaved.done_today,
        hold=saved.hold or unsaved.hold,
        last_pain=unsaved.last_pain or saved.last_pain,
        gentle=saved.gentle or unsaved.gentle,
        recovering=saved.recovering or unsaved.recovering,
        resume=None,
    )
    return Past(history, past.plan)


def _add_sql_functions(database: Database, dates: Dates) -> None:
    """Lets the queries use the shared rules: reading years of rows into Python would delay the visit."""

    def repaired_day(boot_id: str, uptime_s: float) -> str | None:
        time = dates.repaired_time(boot_id, uptime_s)
        return time.date().isoformat() if time else None

    database.connection.create_function("verdict", 2, verdict)
    database.connection.create_function("repaired_day", 2, repaired_day)


def _resumable(database: Database, dates: Dates, plan_id: str | None, now: Stamp) -> SessionRow | None:
    """Gives the session that was cut off moments ago, unless the patient had stopped it."""
    session = database.latest(SessionRow)
    if session is None or session.ended or session.stop_reason or session.plan_id != plan_id:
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
    return Resume(
        session.exercise_index,
        session.side,
        database.count(RepetitionRow, session_id=session.id),
        session.target_reach,
        session.shorter,
        session.gentle,
        session.extra_round or 0,
    )


def _active_weekdays(movements: Mapping[str, int], today: date) -> frozenset[int]:
    week_so_far = (today - timedelta(days) for days in range(today.weekday() + 1))
    return frozenset(day.weekday() for day in week_so_far if str(day) in movements)


def _earlier_totals(movements: Mapping[str, int], movements_today: int, today: str) -> Totals:
    others = [count for day, count in movements.items() if day != today]
    return Totals(len(others), sum(movements.values()) - movements_today, max(others, default=0))


def _last_pain(*days: Day) -> Site | None:
    asked = [row for day in days for row in day.answers if row.topic in PAIN_TOPICS]
    pains = (row for day in days for row in day.pains if row.visit_id == asked[0].visit_id)
    return next((row.site or Site.ELSEWHERE for row in pains), None)


def _days_since_check_up(database: Database, dates: Dates, now: Stamp) -> dict[str, int]:
    """The age of each check-up. One whose age is unknown is left out, and so is offered again."""
    days = {}
    for name, kind in CHECK_UPS.items():
        last = database.latest(kind, stop_reason=None)
        if kind is ReachTestRow:  # it is not asked for, so an arm that cannot do it would fail it daily
            tries = list(islice(database.newest_first(kind), MAX_REACH_TEST_TRIES))
            given_up = len(tries) == MAX_REACH_TEST_TRIES and all(each.stop_reason for each in tries)
            last = tries[0] if given_up else last
        if last and (age_days := _age_days(last, dates, now)) is not None:
            days[name] = age_days
    return days


def _age_days(row: Row, dates: Dates, now: Stamp) -> int | None:
    time = dates.of(row).time
    if time and now.clock_trusted and time <= now.time:
        return (now.time.date() - time.date()).days
    return timedelta(seconds=now.uptime_s - row.uptime_s).days if row.boot_id == now.boot_id else None


def _reach_tests(database: Database) -> list[ReachResult]:
    return [
        ReachResult(test.side, test.reach, {each["name"]: each["share"] for each in test.directions})
        for test in database.rows(ReachTestRow)
        if test.reach is not None
    ]


def _clean_shares(database: Database, not_today: Mapping[str, str]) -> dict[str, list[float]]:
    shares = defaultdict(list)
    for exercise, share, _ in database.connection.execute(CLEAN_SHARES, not_today):
        shares[exercise].append(share)
    return dict(shares)
