"""Asks how the patient feels, before and after. Only a final yes leads into exercise."""

from edge_coach.coaching.dialogue import Dialogue, Ending, Stage
from edge_coach.coaching.events import Answer, Answered, Reason, StopExplained, Topic
from edge_coach.coaching.scenes import Scene, Urgency


def check_in(dialogue: Dialogue) -> Stage[Ending | None]:
    """Asks how the patient feels, and gives an ending unless they are fit to go on."""
    for question in (_feeling, _pain, _tiredness):
        if ending := (yield from question(dialogue)):
            return ending
    return None


def check_out(dialogue: Dialogue) -> Stage[bool]:
    """Asks about pain and tiredness afterwards, and gives True for strong pain."""
    if (yield from _rate_pain(dialogue, Topic.PAIN_AFTER)) is Answer.STRONG_PAIN:
        return True
    tired = yield from dialogue.ask(Scene("tired_now"))
    dialogue.record(Answered(Topic.TIREDNESS_AFTER, Answer.TIRED if tired else Answer.FINE))
    return False


def ask_why(dialogue: Dialogue, reason: Reason) -> Stage[Ending]:
    """Asks the reason for a skip or a stop, which is stored already in case the plug is pulled now."""
    if (yield from dialogue.ask(Scene("stopped_for_pain"))):
        dialogue.record(StopExplained(Reason.PAIN))
        strong = (yield from _rate_known_pain(dialogue, Topic.PAIN_DURING)) is Answer.STRONG_PAIN
        return Ending(Reason.PAIN, call_therapist=strong)
    if (yield from dialogue.ask(Scene("tired_now"))):
        dialogue.record(StopExplained(Reason.TIRED))
        return Ending(Reason.TIRED)
    return Ending(reason)


def _feeling(dialogue: Dialogue) -> Stage[Ending | None]:
    if (yield from dialogue.ask(Scene("feel_as_usual"))):
        dialogue.record(Answered(Topic.FEELING, Answer.FINE))
        return None
    for sign in ("new_weakness", "new_droop", "new_speech_trouble"):
        if (yield from dialogue.ask(Scene(sign, urgency=Urgency.SERIOUS))):
            dialogue.record(Answered(Topic.FEELING, Answer.WARNING_SIGNS))
            return Ending(Reason.WARNING_SIGNS)
    dialogue.record(Answered(Topic.FEELING, Answer.DIFFERENT))
    willing = yield from dialogue.ask(Scene("still_exercise", detail="call_if_worried"))
    return None if willing else Ending(Reason.UNWELL)


def _pain(dialogue: Dialogue) -> Stage[Ending | None]:
    answer = yield from _rate_pain(dialogue, Topic.PAIN_BEFORE)
    if answer is Answer.STRONG_PAIN:
        return Ending(Reason.PAIN, call_therapist=True)
    willing = answer is Answer.FINE or (
        yield from dialogue.ask(Scene("go_gently", detail="stop_if_it_hurts"))
    )
    return None if willing else Ending(Reason.PAIN)


def _tiredness(dialogue: Dialogue) -> Stage[Ending | None]:
    rested = yield from dialogue.ask(Scene("enough_energy"))
    dialogue.record(Answered(Topic.TIREDNESS_BEFORE, Answer.FINE if rested else Answer.TIRED))
    if rested:
        return None
    dialogue.shorter = yield from dialogue.ask(Scene("shorter_visit"))
    willing = dialogue.shorter or (yield from dialogue.ask(Scene("full_visit")))
    return None if willing else Ending(Reason.TIRED)


def _rate_pain(dialogue: Dialogue, topic: Topic) -> Stage[Answer]:
    if not (yield from dialogue.ask(Scene("free_of_pain", go="no_pain", stop="some_pain"))):
        return (yield from _rate_known_pain(dialogue, topic))
    dialogue.record(Answered(topic, Answer.FINE))
    return Answer.FINE


def _rate_known_pain(dialogue: Dialogue, topic: Topic) -> Stage[Answer]:
    dialogue.gentle = True
    strong = yield from dialogue.ask(Scene("strong_pain", urgency=Urgency.SERIOUS))
    answer = Answer.STRONG_PAIN if strong else Answer.MILD_PAIN
    dialogue.record(Answered(topic, answer))
    return answer
