"""Summary, advice, goodbye and sleep."""

from dataclasses import replace

from edge_coach.coaching.dialogue import Dialogue, Ending, Stage
from edge_coach.coaching.events import Reason, Topic
from edge_coach.coaching.history import HoldKind
from edge_coach.coaching.progress import news, progress, week
from edge_coach.coaching.scenes import Achievement, Backdrop, Scene
from edge_coach.coaching.signals import Button
from edge_coach.coaching.stages.advice import advise_hold
from edge_coach.coaching.stages.check_in import AFTER, check_out, wants_to_change

SUMMARY_S = 30.0
GOODBYE_S = 3.0
ASLEEP = Scene("asleep", Backdrop.DARK, go=None, stop=None)


def farewell(dialogue: Dialogue, ending: Ending) -> Stage[None]:
    """Ends the visit with advice or a summary, and sleeps until the patient wants to begin again."""
    dialogue.close_records(ending.reason)
    if dialogue.exercised_today or ending.reason is Reason.INTERRUPTED:
        while not ending.call_therapist and (yield from _summarise(dialogue, ending)):
            if not (yield from wants_to_change(dialogue, AFTER)):
                break
            dialogue.open_records(dialogue.side, resumed=True)
            ending = replace(ending, call_therapist=(yield from check_out(dialogue)))
            dialogue.close_records(ending.reason)
    if ending.call_therapist:
        yield from advise_hold(dialogue, HoldKind.STRONG_PAIN)
    else:
        yield from dialogue.inform(Scene("goodbye", go=None, stop=None), GOODBYE_S)
    yield from sleep(dialogue)


def sleep(dialogue: Dialogue) -> Stage[None]:
    dialogue.voice.hush()
    dialogue.press = None
    while dialogue.take_press() is None:
        yield ASLEEP


def _summarise(dialogue: Dialogue, ending: Ending) -> Stage[bool]:
    """Shows what the patient has done, and gives True if they go back to the last questions."""
    title, detail = "all_done" if ending.reason is None else "good_effort", news(dialogue)
    minutes = round(dialogue.practice_s / 60)
    back = "back" if Topic.TIREDNESS_AFTER in dialogue.answers else None
    dialogue.voice.say(title, *filter(None, [detail]))
    while (press := dialogue.take_press()) is None and dialogue.voice.quiet_s < SUMMARY_S:
        # Made afresh each step, since the last repetition may only now be saved.
        achievement = Achievement(dialogue.tally.total, week(dialogue), progress(dialogue), minutes)
        yield Scene(title, achievement, detail, go="finish", stop=back)
    return press is Button.STOP and back is not None
