"""What comes between sets. Each runs on by itself, and gives False if the patient pressed stop."""

from math import ceil

from edge_coach.assessment.setup import Setup
from edge_coach.coaching.dialogue import Dialogue, Stage
from edge_coach.coaching.scenes import Countdown, Demonstration, Scene
from edge_coach.coaching.signals import Button

MIN_DEMONSTRATION_S = 10.0  # about two repetitions


def demonstrate(dialogue: Dialogue, setup: Setup) -> Stage[bool]:
    name, how = (dialogue.phrasebook.about(setup.exercise.name, topic) for topic in ("name", "how"))
    dialogue.voice.say(name, "watch_first", how, "and_back")
    start_s = dialogue.now.time_s
    while (press := dialogue.take_press()) is None:
        shown_s = dialogue.now.time_s - start_s
        if shown_s > MIN_DEMONSTRATION_S and not dialogue.voice.busy:
            break
        yield Scene(how, Demonstration(setup.exercise.name, setup.side, shown_s), go="ready", stop="pause")
    return press is not Button.STOP


def rest(dialogue: Dialogue, rest_s: int) -> Stage[bool]:
    dialogue.voice.say("rest_now")
    end_s = dialogue.now.time_s + rest_s
    while (press := dialogue.take_press()) is None and dialogue.now.time_s < end_s:
        left_s = ceil(end_s - dialogue.now.time_s)
        yield Scene("rest_now", Countdown(left_s, rest_s), go="ready", stop="pause")
    return press is not Button.STOP
