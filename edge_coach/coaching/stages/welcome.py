"""From the first screen to the first exercise."""

from dataclasses import replace

from edge_coach.coaching.dialogue import UNATTENDED_S, Dialogue, Ending, Stage
from edge_coach.coaching.dose import next_round, tasks, withhold_growth
from edge_coach.coaching.events import DoseChange, Reason
from edge_coach.coaching.progress import progress, week
from edge_coach.coaching.scenes import Agenda, Greeting, Scene
from edge_coach.coaching.signals import Button
from edge_coach.coaching.stages.check_in import BEFORE, check_in, wants_to_change
from edge_coach.plan.fields import WEEK
from edge_coach.terms import Side

LESSON_S = 1.5  # once spoken
TRY_RED_S = 20.0
TRIES_AT_RED = 2
PLAN_S = 4.0  # once spoken, to read it or go back
FAMILIAR_PLAN_S = 1.5


def welcome(dialogue: Dialogue, *, no_patient: bool) -> Stage[Side | None]:
    """Greets the patient, and gives the arm to exercise, or None if nobody wants to."""
    while (yield from _offer_a_try(dialogue) if no_patient else _invite(dialogue)):
        if dialogue.history.first_visit and not dialogue.trying:
            yield from _teach_the_buttons(dialogue)
        if side := dialogue.plan.side or (yield from _ask_arm(dialogue)):
            return side
        if dialogue.trying:
            break
    return None


def get_ready(dialogue: Dialogue) -> Stage[Ending | None]:
    """Checks in, and shows what is planned. From there the patient can go back and change an answer."""
    while not (ending := (yield from check_in(dialogue))):
        withhold_growth(dialogue)
        extra_round = next_round(dialogue)
        if extra_round is None:  # the answers have taken away the rest of today's dose
            return Ending()
        if (yield from _show_plan(dialogue, extra_round)) is not Button.STOP:
            return None
        if not (yield from wants_to_change(dialogue, BEFORE)):
            return Ending(Reason.STOPPED)
    return ending


def _offer_a_try(dialogue: Dialogue) -> Stage[bool]:
    scene = Scene("no_patient", detail="only_trying", go="trying", stop="not_now")
    if (yield from dialogue.inform(scene, UNATTENDED_S)) is Button.GO:
        dialogue.begin_trying()
    return dialogue.trying


def _invite(dialogue: Dialogue) -> Stage[bool]:
    history, extra_round = dialogue.history, next_round(dialogue)
    detail = None if history.regular else "press_to_start"
    scene = Scene("welcome", Greeting(week(dialogue), progress(dialogue)), detail, go="start", stop="not_now")
    if extra_round is None:
        scene = replace(scene, title="done_today", detail=None, go="ok", stop=None)
    elif extra_round:
        scene = replace(scene, title="done_today", detail="one_more_round", go="yes")
    elif history.weekday is not None and WEEK[history.weekday] not in dialogue.plan.days:
        scene = replace(scene, title="rest_day", detail=None)
    press = yield from dialogue.inform(scene, UNATTENDED_S)
    if press is Button.STOP:
        return (yield from _offer_a_visitor(dialogue))
    if press is not Button.GO or extra_round is None:
        return False
    if history.maybe_done_today and not (yield from dialogue.ask(Scene("first_today"))):
        yield from dialogue.inform(Scene("all_done", go="ok", stop=None), PLAN_S)
        return False
    return True


def _offer_a_visitor(dialogue: Dialogue) -> Stage[bool]:
    """Lets someone else try, if the plan allows it and the patient is not recovering from pain."""
    if not dialogue.plan.visitors or dialogue.gentle or (yield from dialogue.ask(Scene("are_you_patient"))):
        return False
    if (yield from dialogue.ask(Scene("just_trying", detail="nothing_saved"))):
        dialogue.begin_trying()
    return dialogue.trying


def _teach_the_buttons(dialogue: Dialogue) -> Stage[None]:
    """Names the button just pressed, has the other tried, and says where a helper sits. Nobody can fail."""
    lesson = Scene("green_means", detail="press_red", go=None, stop="no")
    for _ in range(TRIES_AT_RED):
        if (yield from dialogue.inform(lesson, TRY_RED_S)) is Button.STOP:
            break
    yield from dialogue.inform(Scene("red_means", go="next", stop=None), LESSON_S)
    yield from dialogue.inform(Scene("carer_seat", detail="carer_gap", go="next", stop=None), PLAN_S)


def _show_plan(dialogue: Dialogue, extra_round: int) -> Stage[Button | None]:
    history = dialogue.history
    scene = Scene("todays_plan", Agenda(tasks(dialogue, extra_round)), go="start", stop="back")
    if dialogue.gentle:
        scene = replace(scene, title="gentle_today")
    elif dialogue.dose.change is DoseChange.GROWN and not history.movements_today:
        scene = replace(scene, title="dose_grown")
    elif history.regular:
        scene = replace(scene, title="let_us_begin")
    return dialogue.inform(scene, FAMILIAR_PLAN_S if history.regular else PLAN_S)


def _ask_arm(dialogue: Dialogue) -> Stage[Side | None]:
    for side in (Side.RIGHT, Side.LEFT):
        if (yield from dialogue.ask(Scene(f"use_{side}_arm"))):
            return side
    return None
