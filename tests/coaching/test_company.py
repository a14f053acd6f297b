"""A carer in view beside the patient."""

from dataclasses import replace

import numpy as np

from edge_coach.body import Group
from edge_coach.coaching.activities.activity import Choice
from edge_coach.coaching.events import TargetPlaced
from tests.coaching.story import GO, SEATED, STOP, Story, plan_of, shifted

PATIENT, CARER = 320, 470


class Visitors(Story):
    """A story whose tracker starts on the carer, if she is there, and does as it is told."""

    def __init__(self, *given, carer=True, **options):
        self.carer, self.followed, self.requests = carer, CARER if carer else PATIENT, []
        super().__init__(*given, **options)

    def tick(self, pose=SEATED, presses=()):
        if self.carer:
            necks = np.array([[self.followed, 200], [PATIENT + CARER - self.followed, 200]])
            pose = pose if self.followed == PATIENT else shifted(CARER - PATIENT)
            pose = replace(pose, group=Group.of(necks[0], [necks[1]]))
        super().tick(pose, presses)
        if request := self.last.follow:
            self.requests.append(None if request.neck_px is None else request.neck_px[0])
            self.followed = self.requests[-1] or CARER

    def to_question(self):
        return self.to_mirror().wait_for("this_person")


def test_no_then_yes_moves_from_the_carer_to_the_patient_for_the_whole_visit():
    plan = plan_of({"name": "cup", "sets": 2, "repetitions": 1})
    story = Visitors(plan).to_question()
    assert story.body.choosing
    story.press(STOP).wait(2).press(GO).settle().repeat().wait_for("rest_now").press(GO).settle().repeat()
    assert (story.requests, story.counted) == ([PATIENT, PATIENT], [1, 1])
    assert story.said.count("company_seen") == 1


def test_with_no_answer_the_coach_goes_on_with_the_person_it_shows():
    story = Visitors()
    story.followed = PATIENT
    story.to_question().wait(26)
    assert not story.body.choosing
    assert (story.settle().repeat().counted, story.said.count("company_seen")) == ([1], 1)


def test_no_to_everyone_pauses_and_the_question_comes_back():
    story = Visitors().to_question().press(STOP, STOP)
    assert story.title == "paused_comfortable"
    assert story.press(GO, GO).wait(1).body.choosing


def test_the_question_goes_when_the_carer_does():
    story = Visitors().to_question()
    story.carer = False
    assert (story.settle().repeat().counted, story.requests) == ([1], [])


def test_a_carer_who_joins_an_exercise_does_not_interrupt_it():
    story = Visitors(carer=False).to_exercise().repeat()
    story.carer = True
    assert (story.repeat().counted, story.requests) == ([1, 2], [PATIENT])
    assert "company_seen" not in story.said


def test_a_wrong_choice_is_undone_from_the_pause_and_its_target_with_it():
    story = Visitors().to_question().press(STOP, GO).settle().repeat()
    story.pause_for(Choice.OTHER_PERSON).wait_for("this_person").press(STOP, GO).settle().repeat()
    assert None in story.requests
    assert len(story.events(TargetPlaced)) == 2


def test_a_patient_alone_is_not_offered_another_person():
    assert Choice.OTHER_PERSON not in Story().to_exercise().press(STOP, GO, STOP, GO).body.phrases


def test_a_recording_is_not_asked():
    assert "company_seen" not in Visitors(non_interactive=True).wait(10).said
