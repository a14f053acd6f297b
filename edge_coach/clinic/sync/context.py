"""Whose result a row is, and when it was really taken."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from edge_coach.records.database import Database
from edge_coach.records.rows import HealthRow, PlanRow, Row, Stamp, VisitRow


@dataclass(frozen=True)
class Context:
    codes: tuple[tuple[int, str], ...]  # each plan's sequence and patient code, oldest first
    trusted_moments: dict[str, Row | Stamp]  # for each boot, a moment at which the clock could be trusted

    def patient(self, row: Row) -> str | None:
        """By the plan in force then. Results from before the first code belong to it."""
        earlier = (code for sequence, code in reversed(self.codes) if sequence < row.sequence)
        return next(earlier, self.codes[0][1] if self.codes else None)

    def time(self, row: Row) -> datetime | None:
        """A wrong clock that was set later in the same boot can be corrected, through the uptime."""
        reference = row if row.clock_trusted else self.trusted_moments.get(row.boot_id)
        return reference.time + timedelta(seconds=row.uptime_s - reference.uptime_s) if reference else None


def read_context(database: Database, now: Stamp) -> Context:
    plans = database.rows(PlanRow)
    moments: list[Row | Stamp] = [*database.rows(HealthRow), *database.rows(VisitRow), now]
    return Context(
        tuple((plan.sequence, plan.content["patient"]) for plan in plans if plan.content.get("patient")),
        {moment.boot_id: moment for moment in moments if moment.clock_trusted},
    )
