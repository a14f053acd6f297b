"""Asks how the patient is: before, during and after.

Green always says that all is well. Any other answer is stored at once, in case the plug is pulled, and is
then read back, so that a slip can be taken back.
"""

from collections.abc import Callable
from dataclasses import replace

from edge_coach.coaching.dialogue import Dialogue, Ending, Stage
from edge_coach.coaching.events import (
    Answer,
    Answered,
    PainLocated,
    PainRated,
    Reason,
    Site,
    StopExplained,
    Topic,
)
from edge_coach.coaching.scenes import Backdrop, BodyMap, Scene, Urgency
from edge_coach.coaching.stages.advice import advise_emergency

USUAL = Scene("feel_as_usual", Backdrop.ANSWERS, go="yes_same", stop="no_different")
SIGNS = tuple(
    replace(USUAL, title=title, urgency=Urgency.SERIOUS)
    for title in ("same_strength", "same_face", "same_speech")
)
COMFORT = Scene("comfortable", Backdrop.ANSWERS, go="yes_comfortable", stop="no_hurts")
AMOUNT = Scene("pain_mild", Backdrop.ANSWERS, go="yes_a_little", stop="no_a_lot", urgency=Urgency.SERIOUS)
ENERGY = Scene("enough_energy", Backdrop.ANSWERS, go="yes_energy", stop="no_tired")
BEFORE = (Topic.FEELING, Topic.PAIN_BEFORE, Topic.TIREDNESS_BEFORE)
AFTER = (Topic.PAIN_AFTER, Topic.TIREDNESS_AFTER)
STRONG_PAIN = Ending(Reason.PAIN, call_therapist=True)


def check_in(dialogue: Dialogue) -> Stage[Ending | None]:
    """Asks how the patient feels, recent pain first, and gives an ending unless they are fit to go on."""
    first_two = (_pain, _feeling) if dialogue.history.last_pain else (_feeling, _pain)
    for question in (*first_two, _tiredness):
        if ending := (yield from question(dialogue)):
            return ending
    return None


def check_out(dialogue: Dialogue) -> Stage[bool]:
    """Asks about pain and tiredness afterwards, and gives True for strong pain."""
    if (yield from _ask_pain(dialogue, Topic.PAIN_AFTER, _comfort(dialogue))) is Answer.STRONG_PAIN:
        return True
    yield from _ask_energy(dialogue, Topic.TIREDNESS_AFTER)
    return False


def after_stop(dialogue: Dialogue, *, hurts: bool | None) -> Stage[Ending | None]:
    """Finds the reason for a stop, given what a pause has learnt of pain. None is that the visit goes on."""
    if hurts is not False:
        answer = yield from _ask_pain(dialogue, Topic.PAIN_DURING, _comfort(dialogue), hurts=bool(hurts))
        if answer is not Answer.FINE:
            dialogue.record(StopExplained(Reason.PAIN))
            return (yield from _after_pain(dialogue, answer))
        if (yield from dialogue.ask(Scene("carry_on"))):
            return None
    if (yield from _ask_energy(dialogue, Topic.TIREDNESS_AFTER)) is Answer.FINE:
        return Ending(Reason.STOPPED)
    dialogue.record(StopExplained(Reason.TIRED))
    return Ending(Reason.TIRED)


def wants_to_change(dialogue: Dialogue, topics: tuple[Topic, ...]) -> Stage[bool]:
    """Offers to ask again, and if so takes back the last answer on each of the topics."""
    wanted = yield from dialogue.ask(Scene("change_answer"))
    for topic in topics if wanted else ():
        dialogue.take_back(topic)
    return wanted


def _feeling(dialogue: Dialogue) -> Stage[Ending | None]:
    def ask() -> Stage[Scene | None]:
        if (yield from dialogue.ask(USUAL)):
            dialogue.record(Answered(Topic.FEELING, Answer.FINE))
            return None
        dialogue.record(Answered(Topic.FEELING, Answer.DIFFERENT))
        for sign in SIGNS:
            if not (yield from dialogue.ask(sign)):
                yield from _warning_sign(dialogue, sign)
        return Scene("feel_different")

    if (yield from _confirmed(dialogue, Topic.FEELING, ask)) is Answer.FINE:
        return None
    willing = yield from dialogue.ask(Scene("still_exercise", detail="call_if_worried"))
    return None if willing else Ending(Reason.UNWELL)


def _warning_sign(dialogue: Dialogue, sign: Scene) -> Stage[None]:
    """Ends the visit with the emergency number, and returns only if the patient takes the sign back."""
    dialogue.record(Answered(Topic.FEELING, Answer.WARNING_SIGNS))
    dialogue.close_records(Reason.WARNING_SIGNS)
    yield from advise_emergency(dialogue, sign)
    dialogue.take_back(Topic.FEELING)
    dialogue.answers[Topic.FEELING] = Answer.DIFFERENT  # what led to the question still stands
    dialogue.open_records(dialogue.side, resumed=True)


def _pain(dialogue: Dialogue) -> Stage[Ending | None]:
    question = _comfort(dialogue)
    if site := dialogue.history.last_pain:
        question = replace(COMFORT, title="comfortable_now", detail=f"{site}_hurt")
    answer = yield from _ask_pain(dialogue, Topic.PAIN_BEFORE, question)
    return None if answer is Answer.FINE else (yield from _after_pain(dialogue, answer))


def _after_pain(dialogue: Dialogue, answer: Answer) -> Stage[Ending | None]:
    if answer is Answer.STRONG_PAIN:
        return STRONG_PAIN
    willing = yield from dialogue.ask(Scene("go_gently", detail="stop_if_it_hurts"))
    return None if willing else Ending(Reason.PAIN)


def _tiredness(dialogue: Dialogue) -> Stage[Ending | None]:
    dialogue.shorter = False
    if (yield from _ask_energy(dialogue, Topic.TIREDNESS_BEFORE)) is Answer.FINE:
        return None
    dialogue.shorter = yield from dialogue.ask(Scene("shorter_visit"))
    willing = dialogue.shorter or (yield from dialogue.ask(Scene("full_visit")))
    return None if willing else Ending(Reason.TIRED)


def _comfort(dialogue: Dialogue) -> Scene:
    return replace(COMFORT, detail=None if dialogue.history.regular else "red_if_it_hurts")


def _ask_pain(dialogue: Dialogue, topic: Topic, question: Scene, *, hurts: bool = False) -> Stage[Answer]:
    """Asks whether, how much and where. With `hurts`, the patient has already said that it does."""

    def ask() -> Stage[Scene | None]:
        nonlocal hurts
        if not hurts and (yield from dialogue.ask(question)):
            dialogue.record(Answered(topic, Answer.FINE))
            return None
        hurts = False
        dialogue.record(Answered(topic, Answer.PAIN))
        mild = yield from dialogue.ask(AMOUNT)
        dialogue.record(PainRated(topic, Answer.MILD_PAIN if mild else Answer.STRONG_PAIN))
        site = yield from _locate_pain(dialogue)
        dialogue.record(PainLocated(topic, site))
        return Scene("have_mild_pain" if mild else "have_strong_pain", BodyMap(dialogue.side, site))

    answer = yield from _confirmed(dialogue, topic, ask)
    dialogue.gentle |= answer is not Answer.FINE
    return answer


def _locate_pain(dialogue: Dialogue) -> Stage[Site]:
    for site in (Site.SHOULDER, Site.ARM, Site.HAND):
        if (yield from dialogue.ask(Scene(f"pain_in_{site}", BodyMap(dialogue.side, site)))):
            return site
    return Site.ELSEWHERE


def _ask_energy(dialogue: Dialogue, topic: Topic) -> Stage[Answer]:
    def ask() -> Stage[Scene | None]:
        rested = yield from dialogue.ask(ENERGY if topic in BEFORE else replace(ENERGY, title="energy_left"))
        dialogue.record(Answered(topic, Answer.FINE if rested else Answer.TIRED))
        return None if rested else Scene("feel_tired")

    return _confirmed(dialogue, topic, ask)


def _confirmed(dialogue: Dialogue, topic: Topic, ask: Callable[[], Stage[Scene | None]]) -> Stage[Answer]:
    """Asks until an answer stands. `ask` stores one, and unless all is well gives a scene to read it back.

    An answer given twice running stands, so that someone in distress who only presses red is believed.
    """
    taken_back = None
    while (read_back := (yield from ask())) and dialogue.answers[topic] is not taken_back:
        if (yield from dialogue.ask(replace(read_back, detail="is_that_right"))):
            break
        taken_back = dialogue.answers[topic]
        dialogue.take_back(topic)
    return dialogue.answers[topic]
