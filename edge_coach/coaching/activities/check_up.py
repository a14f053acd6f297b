"""A check-up as an activity."""

from collections.abc import Callable
from typing import Any

from edge_coach.coaching.activities.activity import Assignment, Choice
from edge_coach.coaching.dialogue import Dialogue, Stage
from edge_coach.coaching.events import CheckUpEnded, Reason

Findings = dict[str, Any]  # by column of the check-up's table
# Adds to its findings as it goes, and gives the reason if it ends early.
Measure = Callable[[Dialogue, Findings], Stage[Reason | None]]


class EndedEarlyError(Exception):
    """Leaves a check-up from deep inside it."""

    def __init__(self, reason: Reason) -> None:
        self.reason = reason


class CheckUp:
    """One attempt at a check-up. What it has found is stored however it ends."""

    pause_choices: tuple[Choice, ...] = ()  # a measurement cannot be taken up again halfway

    def __init__(self, measure: Measure, dialogue: Dialogue, assignment: Assignment) -> None:
        self._measure = measure
        self._dialogue = dialogue
        self._name = assignment.name
        self._findings: Findings = {}

    def begin(self) -> None:
        self._start_s = self._dialogue.now.time_s

    def perform(self, choice: Choice | None) -> Stage[Reason | None]:
        reason = yield from self._measure(self._dialogue, self._findings)
        self._dialogue.camera_on = False
        return reason

    def end(self, reason: Reason | None) -> None:
        dialogue = self._dialogue
        dialogue.record(CheckUpEnded(self._name, reason, dialogue.now.time_s - self._start_s, self._findings))
