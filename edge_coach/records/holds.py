"""Decides from the records whether exercise is on hold. The coach obeys it, and the report shows it."""

from dataclasses import dataclass
from itertools import islice, pairwise

from edge_coach.coaching.events import PAIN_TOPICS, Answer
from edge_coach.coaching.history import HoldKind
from edge_coach.plan.model import Plan
from edge_coach.records.database import Database
from edge_coach.records.dates import Dates
from edge_coach.records.rows import AnswerRow, PlanRow, Stamp, VisitRow

MIN_HOLD_S = 8 * 3600  # so that pain just before midnight is not forgotten just after
UNDATED_HOLD_S = 16 * 3600  # from the morning to midnight
REPEATED_WITHIN_DAYS = 7  # or within so many visits, if a date is unknown

LAST_UPTIMES = """
    SELECT boot_id, max(uptime_s) FROM (
        SELECT sequence, boot_id, uptime_s FROM health
        UNION ALL SELECT sequence, boot_id, uptime_s FROM visits
    ) WHERE sequence > ? AND typeof(uptime_s) = 'real' GROUP BY boot_id"""


@dataclass(frozen=True)
class Hold:
    kind: HoldKind
    answer: AnswerRow  # the one that began it


def hold_in_force(database: Database, dates: Dates, plan: Plan, now: Stamp) -> Hold | None:
    """Gives the hold under this plan, if there is one. An answer that was taken back begins none."""
    signs = _last(database, Answer.WARNING_SIGNS, 1)
    pains = _last(database, Answer.STRONG_PAIN, 1)
    if signs and not _day_is_over(signs[0], database, dates, now):
        return Hold(HoldKind.WARNING_SIGNS, signs[0])
    if awaits_new_plan(database, dates, plan):
        return Hold(HoldKind.REPEATED_PAIN, pains[0])
    if pains and not _day_is_over(pains[0], database, dates, now):
        return Hold(HoldKind.STRONG_PAIN, pains[0])
    return None


def awaits_new_plan(database: Database, dates: Dates, plan: Plan) -> bool:
    """Whether repeated strong pain holds exercise under this plan."""
    pains = _last(database, Answer.STRONG_PAIN, 2)
    return len(pains) == 2 and _is_repeated(pains[1], pains[0], database, dates, plan)


def holds_begun(database: Database, dates: Dates) -> dict[str, HoldKind]:
    """Gives the hold that each report of strong pain began, by its id.

    One with no site is left out: it may be from a coach that asked for none, and held nothing.
    """
    pains = [row for row in database.each(AnswerRow, answer=Answer.STRONG_PAIN) if not row.taken_back]
    holds = {row.id: HoldKind.STRONG_PAIN for row in pains if row.site}
    for first, second in pairwise(pains):
        visits = [database.latest(VisitRow, id=each.visit_id) for each in (first, second)]
        plan_ids = {visit and visit.plan_id for visit in visits}
        if second.site and len(plan_ids) == 1 and _are_close(first, second, database, dates):
            holds[second.id] = HoldKind.REPEATED_PAIN
    return holds


def _last(database: Database, answer: Answer, count: int) -> list[AnswerRow]:
    rows = database.newest_first(AnswerRow, answer=answer)
    return list(islice((row for row in rows if not row.taken_back), count))


def _day_is_over(answer: AnswerRow, database: Database, dates: Dates, now: Stamp) -> bool:
    """Whether a later day has certainly come. With no dates, only time spent switched on is certain."""
    made = dates.of(answer)
    if now.clock_trusted and made.time and made.time <= now.time:
        return made.time.date() < now.time.date() and (now.time - made.time).total_seconds() >= MIN_HOLD_S
    if now.clock_trusted and made.latest_day and made.latest_day < now.time.date():
        return True
    uptimes_s = {answer.boot_id: answer.uptime_s}
    uptimes_s |= dict(map(tuple, database.connection.execute(LAST_UPTIMES, [answer.sequence])))
    uptimes_s[now.boot_id] = now.uptime_s
    return sum(uptimes_s.values()) - answer.uptime_s >= UNDATED_HOLD_S


def _is_repeated(first: AnswerRow, second: AnswerRow, database: Database, dates: Dates, plan: Plan) -> bool:
    """Whether two reports of strong pain came close together, and the plan has not been changed since."""
    last_asked = next(row for row in database.newest_first(AnswerRow) if row.topic in PAIN_TOPICS)
    if last_asked.visit_id != second.visit_id or _has_new_plan(first, database, plan):
        return False
    return _are_close(first, second, database, dates)


def _are_close(first: AnswerRow, second: AnswerRow, database: Database, dates: Dates) -> bool:
    first_day, second_day = dates.of(first).day, dates.of(second).day
    if first_day and second_day:
        return (second_day - first_day).days <= REPEATED_WITHIN_DAYS
    earlier = (visit for visit in database.newest_first(VisitRow) if visit.sequence < second.sequence)
    recent = islice(earlier, 1 + REPEATED_WITHIN_DAYS)
    return first.visit_id in {visit.id for visit in recent}


def _has_new_plan(answer: AnswerRow, database: Database, plan: Plan) -> bool:
    """Whether the plan has changed since an answer. An older one, used after a fault, is not new."""
    visit = database.latest(VisitRow, id=answer.visit_id)
    then = database.latest(PlanRow, id=visit.plan_id) if visit else None
    return then is None or not (then.holds(plan) or plan.revision < then.content.get("revision", 0))
