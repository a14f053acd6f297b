"""The plan in the data folder, and the last good one behind it."""

import logging
from contextlib import suppress
from pathlib import Path

import yaml

from edge_coach.atomic import atomic_file
from edge_coach.errors import CoachError
from edge_coach.plan.model import Plan, default_plan
from edge_coach.plan.yaml_file import read_yaml

log = logging.getLogger(__name__)

PLAN_FILE = "plan.yaml"
LAST_GOOD_FILE = "last-good-plan.yaml"


class PlanStore:
    def __init__(self, folder: Path) -> None:
        self.refusal: CoachError | None = None
        self.path = folder / PLAN_FILE
        self._last_good = folder / LAST_GOOD_FILE

    def read(self) -> Plan:
        return read_yaml(self.path, Plan) if self.path.exists() else default_plan()

    def last_good(self) -> Plan | None:
        with suppress(CoachError):
            return read_yaml(self._last_good, Plan)
        return None

    def current(self) -> Plan:
        """Reads the plan afresh for a visit. A plan with a mistake gives way to the last good one.

        So does another patient's, unless a caller who knows whose the results are has accepted it.
        """
        last_good = self.last_good()
        try:
            plan = self.read()
            if last_good and last_good.patient not in (None, plan.patient) and self.path.exists():
                cause = f"it is not for {last_good.patient}, whose folder this is"
                raise CoachError(self.path, cause, "Give each patient a folder of their own")
            self.refusal = None
        except CoachError as error:
            log.warning("%s", error)
            self.refusal = error
            return last_good or default_plan()
        if self.path.exists() and plan != last_good:
            with suppress(CoachError):  # the records will tell of a disk that takes no writes
                _copy(self.path, self._last_good)
        return plan

    def accept_patient(self) -> None:
        """Lets the plan file hold, whichever patient it names."""
        with suppress(CoachError):  # a plan with a mistake stays refused
            if self.path.exists() and self.read() != self.last_good():
                _copy(self.path, self._last_good)

    def take_in(self, source: Path) -> None:
        """Makes a copy of the file the plan."""
        _copy(source, self.path)
        self.accept_patient()

    def put(self, plan: Plan) -> None:
        settings = plan.model_dump(mode="json", exclude_none=True)
        with atomic_file(self.path) as draft:
            draft.write_text(yaml.safe_dump(settings, sort_keys=False), encoding="utf-8")
        self.accept_patient()


def _copy(source: Path, target: Path) -> None:
    with atomic_file(target) as draft:
        draft.write_bytes(source.read_bytes())
