"""Summary, advice, goodbye and sleep."""

from edge_coach.coaching.dialogue import Dialogue, Ending, Stage
from edge_coach.coaching.events import Reason
from edge_coach.coaching.scenes import Achievement, Backdrop, Scene, Telephone, Urgency

SUMMARY_S = 30.0
GOODBYE_S = 3.0
ADVICE_S = 5.0  # an earlier press of go is the last answer over again
ANY_MOBILE_EMERGENCY = "112"  # mobile phones take it as an emergency call in most countries
ASLEEP = Scene("asleep", Backdrop.DARK, go=None, stop=None)


def farewell(dialogue: Dialogue, ending: Ending) -> Stage[None]:
    """Ends the visit with advice or a summary, and sleeps until the patient wants to begin again."""
    dialogue.close_records(ending.reason)
    phones = dialogue.plan.phones
    if ending.reason is Reason.WARNING_SIGNS:
        detail = "do_not_wait" if phones.emergency else "dial_on_mobile"
        number = phones.emergency or ANY_MOBILE_EMERGENCY
        understood = yield from _advise(dialogue, "call_emergency", detail, number, Urgency.EMERGENCY)
    elif ending.call_therapist:
        understood = yield from _advise(
            dialogue, "call_therapist", "no_more_today", phones.therapist, Urgency.SERIOUS
        )
    else:
        if dialogue.tally.total or ending.reason is Reason.INTERRUPTED:
            yield from _summarise(dialogue, ending)
        yield from dialogue.inform(Scene("goodbye", go=None, stop=None), GOODBYE_S)
        understood = True
    if understood:
        yield from sleep(dialogue)


def sleep(dialogue: Dialogue) -> Stage[None]:
    dialogue.voice.hush()
    while dialogue.take_press() is None:
        yield ASLEEP


def _summarise(dialogue: Dialogue, ending: Ending) -> Stage[None]:
    title = "all_done" if ending.reason is None else "good_effort"
    dialogue.voice.say(title)
    while dialogue.take_press() is None and dialogue.voice.quiet_s < SUMMARY_S:
        # Made afresh each step, since the last repetition may only now be saved.
        yield Scene(title, Achievement(dialogue.tally.total, dialogue.week()), go="finish", stop=None)


def _advise(dialogue: Dialogue, title: str, detail: str, number: str | None, urgency: Urgency) -> Stage[bool]:
    """Shows whom to call until answered. Gives False for going back, which mends a mistaken press."""
    scene = Scene(
        title,
        Telephone(number) if number else Backdrop.PICTURE,
        detail,
        go="ok",
        stop="back",
        urgency=urgency,
    )
    while True:
        asked_s = dialogue.now.time_s
        understood = yield from dialogue.ask(scene, *filter(str.isdigit, number or ""))
        if not understood or dialogue.now.time_s - asked_s >= ADVICE_S:
            return understood
