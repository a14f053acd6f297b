"""From the first screen to the patient's decision to begin."""

from dataclasses import replace

from edge_coach.coaching.dialogue import Dialogue, Stage
from edge_coach.coaching.scenes import Greeting, Scene
from edge_coach.coaching.signals import Button
from edge_coach.coaching.stages.menu import agenda
from edge_coach.plan.fields import WEEK
from edge_coach.terms import Side

UNATTENDED_S = 600.0  # switched on in an empty room, after a power cut say


def welcome(dialogue: Dialogue, *, no_patient: bool) -> Stage[Side | None]:
    """Greets the patient, and gives the arm to exercise, or None if nobody wants to."""
    while (yield from _offer_a_try(dialogue) if no_patient else _invite(dialogue)):
        side = dialogue.plan.side or (yield from _ask_arm(dialogue))
        if side and (yield from _show_plan(dialogue)):
            return side
        dialogue.trying = False
    return None


def _offer_a_try(dialogue: Dialogue) -> Stage[bool]:
    scene = Scene("no_patient", detail="only_trying", go="trying", stop="not_now")
    dialogue.trying = (yield from dialogue.inform(scene, UNATTENDED_S)) is Button.GO
    return dialogue.trying


def _invite(dialogue: Dialogue) -> Stage[bool]:
    today = dialogue.history.weekday
    scene = Scene("welcome", Greeting(dialogue.week()), "press_to_start", go="start", stop="not_now")
    if today is not None and WEEK[today] not in dialogue.plan.days:
        scene = replace(scene, title="rest_day", detail=None)
    if len(dialogue.history.finished_today) >= len(dialogue.plan.exercises):
        scene = replace(scene, title="done_today", detail=None)
    press = yield from dialogue.inform(scene, UNATTENDED_S)
    if press is not Button.STOP:
        return press is Button.GO
    dialogue.trying = yield from dialogue.ask(Scene("just_trying", detail="nothing_saved"))
    return dialogue.trying


def _show_plan(dialogue: Dialogue) -> Stage[bool]:
    names = (dialogue.phrasebook.about(each.name, "name") for each in dialogue.plan.exercises)
    return dialogue.ask(Scene("todays_plan", agenda(dialogue), go="next", stop="back"), *names)


def _ask_arm(dialogue: Dialogue) -> Stage[Side | None]:
    for side in (Side.RIGHT, Side.LEFT):
        if (yield from dialogue.ask(Scene(f"use_{side}_arm"))):
            return side
    return None
