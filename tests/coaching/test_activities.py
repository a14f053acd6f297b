"""Whatever follows the protocol gets its pauses, its records and its count from the visit."""

from dataclasses import replace
from functools import partial

import pytest

from edge_coach.assessment.results import Repetition
from edge_coach.coaching import visit
from edge_coach.coaching.activities.activity import Choice
from edge_coach.coaching.activities.check_up import CheckUp
from edge_coach.coaching.activities.session import Session
from edge_coach.coaching.events import CheckUpEnded, Reason, RepetitionMade, SessionEnded
from edge_coach.coaching.history import History, Resume
from edge_coach.coaching.scenes import Mirror, Scene, Target, Urgency
from edge_coach.coaching.sets.states import State
from edge_coach.coaching.signals import Button, Notice
from edge_coach.coaching.stages import programme
from edge_coach.exercises import load_exercise
from edge_coach.terms import Side
from tests.coaching import story as stories
from tests.coaching.story import GO, STOP, Story, plan_of

WON = Repetition(0, 1, True, (), 1, 0.5, None, None, {}, 100)
TARGETS = (Target((100, 100)), Target((500, 100)))


class PressingGame(Session):
    """Two targets, and each press of go wins the next one."""

    def run_set(self, counter):
        dialogue = self.dialogue
        while not counter.complete:
            score = counter.score(dialogue.tally.count)
            yield Scene("cup_how", Mirror(State.NORMAL, Side.LEFT, score, None, None, TARGETS, None))
            if (press := dialogue.take_press()) is Button.STOP:
                return False
            if press:
                counter.record(WON, (), target_reach=(0.4, 0.8)[counter.made % 2])
        return True


def start(monkeypatch, activities, *arguments):
    monkeypatch.setattr(stories, "Visit", partial(visit.Visit, activities=activities))
    return Story(*arguments)


@pytest.fixture
def game(monkeypatch):
    as_game = load_exercise("cup").model_copy(update={"activity": "pressing"})
    monkeypatch.setattr(programme, "load_exercise", lambda name: as_game)
    plan = plan_of({"name": "cup", "sets": 2, "repetitions": 2})
    return partial(start, monkeypatch, {"pressing": PressingGame}, plan)


def test_a_game_needs_only_its_own_set(game):
    story = game().to_mirror()
    assert story.body.targets == TARGETS
    story.press(GO, GO).wait_for("rest_now").press(GO, GO, GO).wait_for("comfortable")
    made = [(each.set_number, each.number, each.target_reach) for each in story.events(RepetitionMade)]
    assert made == [(1, 1, 0.4), (1, 2, 0.8), (2, 1, 0.4), (2, 2, 0.8)]
    assert story.events(SessionEnded) == [SessionEnded(None)]


def test_a_game_pauses_with_its_own_choices_and_carries_on(game):
    story = game().to_mirror().press(GO, STOP, GO, STOP, GO)
    assert Choice.WATCH_AGAIN in story.body.phrases and Choice.NEW_TARGET not in story.body.phrases
    assert story.press(GO, GO).body.score.count == 1
    assert story.press(STOP, STOP).events(SessionEnded) == [SessionEnded(Reason.STOPPED)]


def test_a_game_resumes_after_a_crash(game):
    story = game(History(resume=Resume(0, Side.LEFT, repetitions=3))).press(GO)
    assert [(each.set_number, each.number) for each in story.events(RepetitionMade)] == [(2, 2)]


def test_a_check_up_that_the_patient_walks_away_from_is_stored_once_with_its_findings(monkeypatch):
    def measure(dialogue, findings):
        dialogue.camera_on = True
        findings["measured"] = 1
        while True:
            yield Scene("face_relax")

    story = start(monkeypatch, {"face": partial(CheckUp, measure)}, plan_of(face=True))
    while story.title != "face_relax":
        story.press(GO)
    story.wait(200, pose=None)
    (ended,) = story.events(CheckUpEnded)
    assert (ended.reason, ended.findings) == (Reason.LEFT, {"measured": 1})


@pytest.mark.parametrize("urgency", [Urgency.NONE, Urgency.EMERGENCY])
def test_an_emergency_is_protected_by_its_urgency_whatever_its_words(monkeypatch, urgency):
    def ask_for_ever(dialogue, **_):
        yield from dialogue.ask(replace(Scene("same_face"), urgency=urgency))

    monkeypatch.setattr(visit, "welcome", ask_for_ever)
    story = Story()
    story.notices = {Notice.TOO_HOT}
    story.wait(20)
    protected = urgency is Urgency.EMERGENCY
    assert (Notice.TOO_HOT not in story.said, not story.visit.interruptible) == (protected, protected)
