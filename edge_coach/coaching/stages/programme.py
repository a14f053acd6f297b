"""Runs the day's activities: first the check-ups that are due, since exercise tires, then the exercises."""

from math import inf

from edge_coach.coaching.activities.activity import Activities, Assignment, run_activity
from edge_coach.coaching.dialogue import Dialogue, Ending, Stage
from edge_coach.coaching.dose import next_round, task_of
from edge_coach.coaching.events import Reason
from edge_coach.coaching.history import Resume, Slot
from edge_coach.coaching.scenes import Scene
from edge_coach.coaching.stages.check_in import after_stop, check_out
from edge_coach.exercises import load_exercise

UNASKED_CHECK_UPS = {"reach_test"}  # seated, brief and much like the exercises


def run_check_ups(dialogue: Dialogue, activities: Activities) -> Stage[Ending | None]:
    """Offers each due check-up to a patient who feels well. Gives an ending if the visit is to stop here."""
    for name, prescribed in dialogue.plan.check_ups.items():
        due = dialogue.history.days_since_check_up.get(name, inf) >= prescribed.every_days
        if due and dialogue.feels_well and not (dialogue.gentle or dialogue.trying):
            ending = yield from _offer_check_up(dialogue, activities, Assignment(name, dialogue.side))
            if ending:
                return ending
    return None


def run_exercises(
    dialogue: Dialogue, activities: Activities, extra_round: int, resume: Resume | None = None
) -> Stage[Ending]:
    """Runs a round, asks how it went, and offers each extra round that the plan and the answers allow."""
    while True:
        ending = yield from _run_round(dialogue, activities, extra_round, resume)
        if not dialogue.exercises_done or dialogue.non_interactive:
            return ending
        if (yield from check_out(dialogue)):
            return Ending(ending.reason, call_therapist=True)
        following = next_round(dialogue)
        if following is None or following <= extra_round:
            return ending
        if not (yield from dialogue.ask(Scene("one_more_round", stop="not_now"))):
            return ending
        extra_round, resume = following, None


def _run_round(
    dialogue: Dialogue, activities: Activities, extra_round: int, resume: Resume | None
) -> Stage[Ending]:
    """Runs what is left of each exercise, with no press needed."""
    dialogue.camera_on = True
    dialogue.exercises_done = False
    left_out = None
    for index in range(resume.exercise_index if resume else 0, len(dialogue.plan.exercises)):
        name = dialogue.plan.exercises[index].name
        while not task_of(dialogue, Slot(extra_round, index)).done:
            assignment, resume = Assignment(name, dialogue.side, index, extra_round, resume), None
            activity = activities[load_exercise(name).activity](dialogue, assignment)
            reason = yield from run_activity(dialogue, activity)
            if reason not in (Reason.STOPPED, Reason.PAIN):
                left_out = reason or left_out
                break
            if ending := (yield from after_stop(dialogue, hurts=reason is Reason.PAIN)):
                return ending
        resume = None
    dialogue.exercises_done = True
    return Ending(left_out)


def _offer_check_up(
    dialogue: Dialogue, activities: Activities, assignment: Assignment
) -> Stage[Ending | None]:
    question = None if assignment.name in UNASKED_CHECK_UPS else f"{assignment.name}_offer"
    while question is None or (yield from dialogue.ask(Scene(question, stop="not_now"))):
        reason = yield from run_activity(dialogue, activities[assignment.name](dialogue, assignment))
        if reason is Reason.STOPPED and (ending := (yield from after_stop(dialogue, hurts=None))):
            return ending
        if reason in (None, Reason.SKIPPED, Reason.NO_HELPER) or not dialogue.feels_well:
            break
        question = "check_up_again"
    return None
