"""Runs the day's activities: first the check-ups that are due, since exercise tires, then the exercises."""

from math import inf

from edge_coach.coaching.activities.activity import Activities, Assignment, run_activity
from edge_coach.coaching.dialogue import Dialogue, Ending, Stage
from edge_coach.coaching.events import Reason
from edge_coach.coaching.history import Resume
from edge_coach.coaching.scenes import Scene
from edge_coach.coaching.stages.check_in import ask_why, check_out
from edge_coach.coaching.stages.menu import running_order
from edge_coach.exercises import load_exercise
from edge_coach.terms import Side


def run_check_ups(dialogue: Dialogue, activities: Activities, side: Side) -> Stage[Ending | None]:
    """Offers each due check-up to a patient who feels well. Gives an ending if the visit is to stop here."""
    for name, prescribed in dialogue.plan.check_ups.items():
        due = dialogue.history.days_since_check_up.get(name, inf) >= prescribed.every_days
        if due and dialogue.feels_well:
            ending = yield from _offer_check_up(dialogue, activities, Assignment(name, side))
            if ending:
                return ending
    return None


def run_exercises(
    dialogue: Dialogue, activities: Activities, side: Side, first: int, resume: Resume | None = None
) -> Stage[Ending]:
    """Runs every exercise from the first on, with no press needed."""
    dialogue.camera_on = True
    skipped = False
    for index in running_order(dialogue, first):
        name = dialogue.plan.exercises[index].name
        assignment = Assignment(name, side, index, index != first, resume if index == first else None)
        activity = activities[load_exercise(name).activity](dialogue, assignment)
        if reason := (yield from run_activity(dialogue, activity)):
            ending = Ending(reason) if dialogue.trying else (yield from ask_why(dialogue, reason))
            if reason is not Reason.SKIPPED or ending.call_therapist:
                return ending
            skipped = True
    dialogue.exercises_done = True
    strong_pain = not (dialogue.trying or dialogue.non_interactive) and (yield from check_out(dialogue))
    return Ending(Reason.SKIPPED if skipped else None, call_therapist=strong_pain)


def _offer_check_up(
    dialogue: Dialogue, activities: Activities, assignment: Assignment
) -> Stage[Ending | None]:
    question = f"{assignment.name}_offer"
    while (yield from dialogue.ask(Scene(question, stop="not_now"))):
        reason = yield from run_activity(dialogue, activities[assignment.name](dialogue, assignment))
        if reason is Reason.WARNING_SIGNS:
            return Ending(reason)
        if reason is Reason.STOPPED:
            ending = yield from ask_why(dialogue, reason)
            if ending.call_therapist:
                return ending
        if reason in (None, Reason.SKIPPED, Reason.NO_HELPER) or not dialogue.feels_well:
            break
        question = "check_up_again"
    return None
