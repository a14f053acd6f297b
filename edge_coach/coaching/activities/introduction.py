"""Introduces an exercise, by its name and arm or with its film. Each gives False at a press of stop."""

from edge_coach.assessment.setup import Setup
from edge_coach.coaching.dialogue import Dialogue, Stage
from edge_coach.coaching.scenes import Demonstration, Scene
from edge_coach.coaching.signals import Button
from edge_coach.exercises import FILM_S

SPOKEN_S = 0.01


def announce(dialogue: Dialogue, setup: Setup) -> Stage[bool]:
    name, arm = _name_and_arm(dialogue, setup)
    press = yield from dialogue.inform(Scene(name, detail=arm, go="ready", stop="stop"), SPOKEN_S)
    return press is not Button.STOP


def demonstrate(dialogue: Dialogue, setup: Setup, times: int) -> Stage[bool]:
    """Plays the way out and the way back, each with its own words. The film waits for them, at any pace."""
    exercise, voice = setup.exercise.name, dialogue.voice
    halves = [([dialogue.phrasebook.about(exercise, "how")], FILM_S / 2), (["and_back"], FILM_S / 2)]
    played_s = 0.0
    for phrases, length_s in [([*_name_and_arm(dialogue, setup), "watch_first"], 0.0), *halves * times]:
        voice.say(*phrases)
        start_s = dialogue.now.time_s
        while (shown_s := dialogue.now.time_s - start_s) < length_s or voice.busy:
            if press := dialogue.take_press():
                voice.hush()
                return press is Button.GO
            film = Demonstration(exercise, setup.side, played_s + min(shown_s, length_s))
            yield Scene(phrases[0], film, go="ready", stop="stop")
        played_s += length_s
    return True


def _name_and_arm(dialogue: Dialogue, setup: Setup) -> tuple[str, str]:
    exercise, arm = setup.exercise, f"{setup.side}_arm"
    if exercise.two_handed:
        arm = f"{arm}_helped"
    elif exercise.on_table:
        arm = f"{arm}_on_table"
    return dialogue.phrasebook.about(exercise.name, "name"), arm
