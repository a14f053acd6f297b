"""Turns what the camera sees, and for how long, into the triggers of the state table."""

from math import inf

from edge_coach.assessment.excursions import HALFWAY
from edge_coach.assessment.results import Assessment
from edge_coach.assessment.setup import Setup
from edge_coach.body import Pose
from edge_coach.coaching.sets.positioning import NOBODY, misplacement, refinement
from edge_coach.coaching.sets.states import Trigger
from edge_coach.speech.phrases import Pace
from edge_coach.terms import Pattern

IN_PLACE_S = 0.5  # in place for this long
OUT_OF_PLACE_S = 1.5  # out of place for this long: more than a lean, or a carer crossing
REMIND_S = 8.0  # the paper's th_pos
MAX_REMINDERS = 3
GOOD_ENOUGH_S = 25.0  # a room may not allow the ideal seat
SLOW_S = 7.0  # the paper's th_tg
IDLE_S = 12.0
HELD_S = 3.0  # at the target
WAIT_FACTORS = {Pace.NORMAL: 1.0, Pace.SLOW: 1.5}

FAULTS = {
    Pattern.TRUNK_ROTATION: Trigger.ROTATES,
    Pattern.SHOULDER_ELEVATION: Trigger.SHRUGS,
    Pattern.TRUNK_FORWARD: Trigger.LEANS,
    Pattern.OTHER: Trigger.LEANS,
}


class Reminder:
    """Comes due at intervals, but only so many times running."""

    def __init__(self, interval_s: float, time_s: float, most: float = MAX_REMINDERS) -> None:
        self._most = most
        self._interval_s = interval_s
        self.restart(time_s)

    def restart(self, time_s: float) -> None:
        self._since_s = time_s
        self._given = 0

    def due(self, time_s: float) -> bool:
        if self._given == self._most or time_s - self._since_s < self._interval_s:
            return False
        self._since_s = time_s
        self._given += 1
        return True


class PlaceWatch:
    def __init__(self, setup: Setup, time_s: float, *, strict: bool) -> None:
        self._setup = setup
        self._strict_until_s = time_s + GOOD_ENOUGH_S if strict else time_s
        self._changed_s = time_s
        self._reminder = Reminder(REMIND_S, time_s)
        self.advice: str | None = NOBODY

    def triggers(self, time_s: float, pose: Pose | None, size_px: tuple[int, int]) -> set[Trigger]:
        advice = misplacement(pose, size_px, self._setup)
        if pose and not advice and time_s < self._strict_until_s:
            advice = refinement(pose, size_px, self._setup)
        if (advice is None) != (self.advice is None):
            self._changed_s = time_s
        if advice is None or (advice == NOBODY) != (self.advice == NOBODY):
            self._reminder.restart(time_s)
        self.advice = advice
        lasted_s = time_s - self._changed_s
        if advice is None and lasted_s >= IN_PLACE_S:
            self._strict_until_s = time_s
            return {Trigger.IN_PLACE}
        if advice is None or lasted_s < OUT_OF_PLACE_S:
            return set()
        return {Trigger.MOVED_OUT, Trigger.STILL_OUT} if self._reminder.due(time_s) else {Trigger.MOVED_OUT}


class HandWatch:
    def __init__(self, time_s: float, pace: Pace) -> None:
        factor = WAIT_FACTORS[pace]
        self._idle = Reminder(IDLE_S * factor, time_s, most=inf)
        self._slow = Reminder(SLOW_S * factor, time_s)
        self._held = Reminder(HELD_S * factor, time_s, most=1)
        self._held_long = Reminder(IDLE_S, time_s)
        self._reached = False

    def held(self, assessment: Assessment) -> bool:
        """Whether it is time to ask for a hand that stays at the target to come back."""
        time_s, movement = assessment.time_s, assessment.movement
        if movement.reached and (movement.progress or 0) > HALFWAY:
            return self._held.due(time_s) or self._held_long.due(time_s)
        self._held.restart(time_s)
        self._held_long.restart(time_s)
        return False

    def triggers(self, assessment: Assessment) -> set[Trigger]:
        time_s, movement = assessment.time_s, assessment.movement
        just_reached = movement.reached and not self._reached
        self._reached = movement.reached
        (self._idle if movement.under_way else self._slow).restart(time_s)
        happened = {
            Trigger.STOPPED: movement.finished is not None or self._idle.due(time_s),
            Trigger.REACHED: just_reached,
            Trigger.SLOW: not movement.reached and self._slow.due(time_s),
        }
        return {trigger for trigger, holds in happened.items() if holds}
