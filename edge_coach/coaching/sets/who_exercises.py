"""Asks which of the people in view is the patient. It takes a press, since a very weak arm cannot wave."""

from dataclasses import replace

from edge_coach.body import Group
from edge_coach.coaching.dialogue import Dialogue, Stage
from edge_coach.coaching.scenes import Mirror, Scene
from edge_coach.coaching.signals import Button

REPEAT_AFTER_S = 10.0  # of quiet
MAX_WAIT_S = 25.0  # with no answer, the coach goes on with the person it shows
ALONE_S = 2.0  # the others have left


def ask_who_exercises(dialogue: Dialogue, group: Group, mirror: Mirror) -> Stage[None]:
    """Offers each person in turn. A no to all of them is left as a press of stop, which pauses."""
    choice, voice = dialogue.patient_choice, dialogue.voice
    voice.drop_waiting()
    voice.say("company_seen", "this_person")
    dialogue.asking = True
    pose, refusals = dialogue.now.pose, 0
    offered_s = dialogue.now.time_s
    together_s = offered_s
    while True:
        yield Scene("this_person", replace(mirror, pose=pose))
        now, press = dialogue.now, dialogue.take_press()
        pose = now.pose if now.frame else pose
        if now.pose and now.pose.group:
            group, together_s = now.pose.group, now.time_s
        if press is Button.STOP:
            choice.follow(group.next_px)
            refusals += 1
            if refusals >= len(group.necks_px):
                dialogue.press = Button.STOP
                break
            offered_s = now.time_s
            voice.say("this_person")
        elif press is Button.GO:
            choice.follow(group.followed_px)
            choice.asked = True
            break
        elif now.time_s - offered_s > MAX_WAIT_S:
            choice.asked = True
            break
        elif now.time_s - together_s > ALONE_S:
            voice.hush()
            break
        elif voice.quiet_s > REPEAT_AFTER_S:
            voice.say("this_person")
    dialogue.asking = False
