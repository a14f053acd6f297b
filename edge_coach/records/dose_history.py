"""Reads what the dose depends on: how much is done today, and how the last few days went."""

import json
from collections.abc import Iterable, Mapping, Sequence

from edge_coach.coaching.dose import DayOutcome, todays_step
from edge_coach.coaching.events import Answer
from edge_coach.coaching.history import Done, DoseStep, Slot
from edge_coach.plan.model import Plan
from edge_coach.records.database import Database
from edge_coach.records.days import UNDATED_DAY_S, Day
from edge_coach.records.rows import PlanRow, RepetitionRow, SessionRow, Stamp

# `recall` gives SQLite the function `verdict`.
COMPENSATED_SHARE = """
    SELECT avg(verdict(compensations != '[]', score IS NOT NULL)) FROM repetitions
    WHERE session_id IN (SELECT value FROM json_each(?))"""


def work_done(database: Database, plan: Plan, sessions: Iterable[SessionRow]) -> dict[Slot, Done]:
    """Sums what was done of each exercise. It counts under a new plan that keeps it in its place."""
    done: dict[Slot, Done] = {}
    prescribed = {(index, each.name) for index, each in enumerate(plan.exercises)}
    for session in (each for each in sessions if (each.exercise_index, each.exercise) in prescribed):
        slot = Slot(session.extra_round or 0, session.exercise_index)
        made = database.count(RepetitionRow, session_id=session.id)
        done[slot] = done.get(slot, Done()).plus(Done(made, session.ended and session.stop_reason is None))
    return done


def maybe_done_today(database: Database, plan: Plan, today: Day, before: Sequence[Day], now: Stamp) -> bool:
    """Whether the last dose was finished before a restart that, for want of a date, may have been today."""
    if not before or today.answers or (today.date and before[0].date) or now.uptime_s >= UNDATED_DAY_S:
        return False
    return _all_finished(plan, work_done(database, plan, before[0].sessions))


def dose_step(database: Database, plan: Plan, today: Day, before: Sequence[Day]) -> DoseStep:
    if last := _last_from_the_same_start(database, plan, today):
        return DoseStep(last.dose_step or 0, last.dose_change)
    days_away = (today.date - before[0].date).days if before and today.date and before[0].date else None
    return todays_step(plan, [_outcome(database, plan, day) for day in before], days_away)


def _all_finished(plan: Plan, done: Mapping[Slot, Done]) -> bool:
    return all(done.get(Slot(0, index), Done()).finished for index in range(len(plan.exercises)))


def _last_from_the_same_start(database: Database, plan: Plan, day: Day) -> SessionRow | None:
    """Gives a day's last session, if its plan had these exercises at these starting doses."""
    then = database.latest(PlanRow, id=day.sessions[0].plan_id) if day.sessions else None
    exercises = then.content.get("exercises", ()) if then else ()
    starts = [(each.get("name"), each.get("sets"), each.get("repetitions")) for each in exercises]
    return day.sessions[0] if starts == [(each.name, *each.dose(0)) for each in plan.exercises] else None


def _outcome(database: Database, plan: Plan, day: Day) -> DayOutcome:
    last = _last_from_the_same_start(database, plan, day)
    done = work_done(database, plan, (each for each in day.sessions if not (each.shorter or each.gentle)))
    # Gentle targets are near, so beside them any usual day would seem to compensate more.
    sessions = json.dumps([each.id for each in day.sessions if not each.gentle])
    return DayOutcome(
        step=last.dose_step or 0 if last else None,
        finished=_all_finished(plan, done),
        pain=bool(day.pains),
        strong_pain=day.said(Answer.STRONG_PAIN),
        tired=day.said(Answer.TIRED),
        compensated_share=database.connection.execute(COMPENSATED_SHARE, [sessions]).fetchone()[0],
    )
