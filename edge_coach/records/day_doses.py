"""Works out the dose that was due on a session's day, in a plan that lets it grow."""

from contextlib import suppress
from functools import cache

from pydantic import ValidationError

from edge_coach.plan.model import Dose, Plan, Prescription
from edge_coach.records.database import Database
from edge_coach.records.rows import PlanRow, SessionRow


class DayDoses:
    """The doses of one database's sessions. A session's own `sets` are only what was left of that day's."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._exercises_of = cache(self._read_exercises)

    def of(self, session: SessionRow) -> Dose | None:
        """None if its step or its plan is not known."""
        if session.dose_step is not None:
            with suppress(IndexError, OverflowError):  # a lost plan, or a garbled row
                return self._exercises_of(session.plan_id)[session.exercise_index].dose(session.dose_step)
        return None

    def _read_exercises(self, plan_id: str) -> tuple[Prescription, ...]:
        row = self._database.latest(PlanRow, id=plan_id)
        try:
            return Plan.model_validate(row.content).exercises if row else ()
        except ValidationError:
            return ()
