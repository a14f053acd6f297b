"""Whose result a row is, and when it was really taken."""

from dataclasses import dataclass

from edge_coach.records.database import Database
from edge_coach.records.dates import Dates
from edge_coach.records.rows import PlanRow, Row, Stamp


@dataclass(frozen=True)
class Context:
    codes: tuple[tuple[int, str], ...]  # each plan's sequence and patient code, oldest first
    dates: Dates

    def patient(self, row: Row) -> str | None:
        """The code in the plan that was in force. Results from before the first code belong to it."""
        earlier = (code for sequence, code in reversed(self.codes) if sequence < row.sequence)
        return next(earlier, self.codes[0][1] if self.codes else None)


def read_context(database: Database, now: Stamp) -> Context:
    plans = database.rows(PlanRow)
    return Context(
        tuple((plan.sequence, plan.content["patient"]) for plan in plans if plan.content.get("patient")),
        Dates(database, now=now),
    )
