"""Whom to call. The number is always spoken to its last digit, whatever is pressed."""

from dataclasses import replace
from math import inf

from edge_coach.coaching.dialogue import ASK_AGAIN_S, MAX_REPEATS, UNATTENDED_S, Dialogue, Stage
from edge_coach.coaching.history import HoldKind
from edge_coach.coaching.scenes import Backdrop, Scene, Telephone, Urgency
from edge_coach.coaching.signals import Button

ANY_MOBILE_EMERGENCY = "112"  # mobile phones take it as an emergency call in most countries
ASK_FOR_S = 30.0


def advise_emergency(dialogue: Dialogue, question: Scene) -> Stage[None]:
    """Shows the emergency number until the patient goes back to the question and says that all is well.

    That takes red and then green, so pressing on at either button cannot dismiss it.
    """
    advice = _emergency(dialogue, go="repeat", stop="mistake")
    question = replace(question, urgency=Urgency.EMERGENCY)
    while True:
        leaving = (yield from _advise(dialogue, advice, inf)) is Button.STOP
        if leaving and (yield from dialogue.inform(question, ASK_FOR_S)) is Button.GO:
            return


def advise_hold(dialogue: Dialogue, hold: HoldKind) -> Stage[None]:
    """Says why there is no exercise, and whom to call."""
    number = dialogue.plan.phones.therapist
    body = Telephone(number) if number else Backdrop.PICTURE
    scene = Scene("no_more_today", body, "call_therapist", go="ok", stop=None, urgency=Urgency.SERIOUS)
    if hold is HoldKind.REPEATED_PAIN:
        scene = replace(scene, title="exercise_on_hold", detail="call_for_new_plan")
    elif hold is HoldKind.WARNING_SIGNS:
        scene = replace(_emergency(dialogue, go="ok", stop=None), urgency=Urgency.SERIOUS)
    yield from _advise(dialogue, scene, UNATTENDED_S)
    # With no date, only time that the coach has itself been running shows that the day is over.
    if hold is not HoldKind.REPEATED_PAIN and dialogue.history.weekday is None:
        scene = Scene("no_more_today", detail="leave_me_on", go="ok", stop=None, urgency=Urgency.SERIOUS)
        yield from dialogue.inform(scene, ASK_FOR_S)


def _emergency(dialogue: Dialogue, go: str, stop: str | None) -> Scene:
    number = dialogue.plan.phones.emergency
    detail = "do_not_wait" if number else "dial_on_mobile"
    body = Telephone(number or ANY_MOBILE_EMERGENCY)
    return Scene("call_emergency", body, detail, go, stop, urgency=Urgency.EMERGENCY)


def _advise(dialogue: Dialogue, scene: Scene, wait_s: float) -> Stage[Button | None]:
    """Speaks a scene in full with no buttons, and then gives the first press, or None after a long wait."""
    voice = dialogue.voice
    digits = [*filter(str.isdigit, scene.body.number)] if isinstance(scene.body, Telephone) else []
    for telling in range(1 + MAX_REPEATS):
        voice.say_in_full(scene.title, *filter(None, [scene.detail]), *digits)
        while voice.busy:
            yield replace(scene, go=None, stop=None)
        dialogue.press = None
        while voice.quiet_s < (ASK_AGAIN_S if telling < MAX_REPEATS else wait_s):
            yield scene
            if press := dialogue.take_press():
                return press
    return None
