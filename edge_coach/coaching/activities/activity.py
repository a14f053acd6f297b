"""The protocol that every activity follows, and the one function that runs any of them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Protocol

from edge_coach.coaching.dialogue import Dialogue, Stage
from edge_coach.coaching.events import Answer, Answered, Paused, Reason, Topic
from edge_coach.coaching.history import Resume
from edge_coach.coaching.scenes import Options, Scene
from edge_coach.coaching.stages.check_in import COMFORT
from edge_coach.terms import Side


class Choice(StrEnum):
    """What a pause can offer. Each is a phrase."""

    CARRY_ON = "carry_on"
    SKIP = "skip_exercise"
    WATCH_AGAIN = "watch_again"
    NEW_TARGET = "new_target"
    OTHER_PERSON = "other_person"


@dataclass(frozen=True)
class Assignment:
    """What the visit asks of an activity. All but the first two are for the plan's exercises."""

    name: str  # of the exercise or check-up
    side: Side
    exercise_index: int = 0
    extra_round: int = 0
    resume: Resume | None = None


class Activity(Protocol):
    """Something the patient does in a visit: an exercise's sets, a game or a check-up."""

    @property
    def pause_choices(self) -> Sequence[Choice]:
        """What a pause offers to change: three at most. With none, a press of stop ends the activity."""

    def begin(self) -> None:
        """Stores that it has begun."""

    def perform(self, choice: Choice | None) -> Stage[Reason | None]:
        """Runs to the end, or gives the reason why not. After a pause it is called again, with the choice."""

    def end(self, reason: Reason | None) -> None:
        """Stores how it ended. It is called exactly once, even if the visit is closed around it."""


# By the name of a check-up, or by the `activity` in an exercise's file.
Activities = Mapping[str, Callable[[Dialogue, Assignment], Activity]]


def run_activity(dialogue: Dialogue, activity: Activity) -> Stage[Reason | None]:
    """Runs an activity with its pauses, and gives the reason if it ended early.

    Pain is given as the reason but stored as a stop, since the patient may yet take it back.
    """
    activity.begin()
    dialogue.begin_activity(on_end=activity.end)
    reason = yield from activity.perform(None)
    while reason is Reason.STOPPED and activity.pause_choices:
        dialogue.record(Paused(stopped=True))
        outcome = yield from _pause(dialogue, activity.pause_choices)
        if isinstance(outcome, Reason):
            reason = outcome
            break
        dialogue.record(Paused(stopped=False))
        reason = yield from activity.perform(outcome)
    dialogue.end_activity(Reason.STOPPED if reason is Reason.PAIN else reason)
    return reason


def _pause(dialogue: Dialogue, choices: Sequence[Choice]) -> Stage[Choice | Reason]:
    """Asks about pain, and then how to go on. From any question, three presses of stop end the activity."""
    dialogue.voice.hush()
    if not (yield from dialogue.ask(replace(COMFORT, title="paused_comfortable"))):
        return Reason.PAIN
    dialogue.record(Answered(Topic.PAIN_DURING, Answer.FINE))
    if (yield from dialogue.ask(Scene(Choice.CARRY_ON))):
        return Choice.CARRY_ON
    if (yield from dialogue.ask(Scene("change_something", stop="stop"))):
        for choice in choices:
            if (yield from dialogue.ask(Scene(choice, Options(tuple(choices))))):
                return Reason.SKIPPED if choice is Choice.SKIP else choice
    return Reason.STOPPED
