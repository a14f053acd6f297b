"""Calibration, and the count that is shown, spoken and stored."""

from dataclasses import replace

import pytest
from simulated.stick_figure import perform, reach_to

from edge_coach.body import Patch
from edge_coach.coaching.events import (
    CorrectionSpoken,
    Reason,
    RepetitionMade,
    SessionBegun,
    SessionEnded,
    TargetPlaced,
    VisitBegun,
    VisitEnded,
)
from edge_coach.coaching.history import History, Resume
from edge_coach.coaching.sets.states import State
from edge_coach.coaching.signals import Notice
from edge_coach.plan.model import default_plan
from edge_coach.terms import Pattern, Side
from tests.coaching.story import PICTURE, Story, plan_of, shifted

TWO_SETS = plan_of({"name": "cup", "sets": 2, "repetitions": 3, "rest_s": 5})


def numbers(story):
    return [(made.set_number, made.number) for made in story.events(RepetitionMade)]


@pytest.mark.parametrize("rate_hz", [5, 30])
def test_every_repetition_is_stored_shown_and_spoken(rate_hz):
    story = Story(TWO_SETS, rate_hz=rate_hz).to_exercise().repeat(3).wait_for("rest_now").settle().repeat(3)
    assert numbers(story) == [(1, 1), (1, 2), (1, 3), (2, 1), (2, 2), (2, 3)]
    assert story.counted == [1, 2, 3, 1, 2, 3]
    spoken = [step for step in story.steps if step.speak and step.speak.isdigit()]
    assert [step.scene.body.score.count for step in spoken] == story.counted


def test_the_count_waits_until_the_repetition_is_saved():
    story = Story().to_exercise()
    story.disk_works = False
    story.repeat(2)
    assert (story.body.score.count, story.counted) == (0, [])
    story.disk_works = True
    assert (story.wait(1).body.score.count, story.counted) == (2, [2])


def test_a_silent_disk_does_not_hang_the_visit_and_its_late_news_does_not_enter_the_next_set():
    story = Story(TWO_SETS).to_exercise()
    story.disk_works = False
    story.repeat(3).wait_for("rest_now").settle()
    story.disk_works = True
    assert (story.wait(1).body.score.count, story.counted) == (0, [])


def test_counting_goes_on_once_the_patient_is_told_that_nothing_is_saved():
    story = Story().to_exercise()
    story.disk_works, story.notices = False, {Notice.DISK_FULL}
    assert story.wait(8).repeat(2).counted == [1, 2]
    assert story.said.index(Notice.DISK_FULL) < story.said.index("1")


def test_moving_while_getting_into_place_is_not_counted():
    story = Story().to_mirror().act(reach_to(1, rest_s=0) * 3).settle()
    assert numbers(story) == []


def test_the_comfortable_try_places_a_target_that_a_weak_arm_can_reach():
    story = Story().to_exercise()
    assert story.said[-2:] == ["comfortable_reach", "cup_how"] and not story.body.targets
    first, second = story.repeat(2, share=0.5).events(RepetitionMade)
    placed = story.events(TargetPlaced)[0]
    assert placed.reach == pytest.approx(0.5, abs=0.1)
    assert (first.target_reach, second.target_reach, second.repetition.reached) == (None, placed.reach, True)
    assert story.said.index("1") + 1 == story.said.index("target_set")


def test_only_the_therapist_raises_the_target_past_the_full_movement():
    assert Story().to_exercise().repeat(share=1.5).events(TargetPlaced) == [TargetPlaced(1.0)]


def test_the_calibration_can_be_redone_without_losing_the_count():
    story = Story().to_exercise().repeat(share=0.4)
    story.pause_for("new_target").settle().repeat(share=0.8)
    assert [placed.reach for placed in story.events(TargetPlaced)] == pytest.approx([0.4, 0.8], abs=0.1)
    assert story.counted == [1, 2]


def test_coming_back_into_the_box_measures_the_rest_posture_again():
    story = Story().to_exercise().wait(3, None)
    story.wait_until(lambda: story.state is State.NORMAL, shifted(100))
    assert story.body.rest.pose.points == pytest.approx(shifted(100).points)


def test_a_stored_trace_has_keypoints_and_no_pixels():
    story = Story().to_exercise()
    for _, pose in perform(reach_to(1), story.rate_hz):
        story.tick(replace(pose, patch=Patch(PICTURE[:96, :96, 0], pose.points[0], 200.0, (640, 480))))
    [made] = story.events(RepetitionMade)
    assert len(made.trace) > 10
    assert all(each.pose.patch is None and each.rest is None for each in made.trace)


def test_earlier_success_fades_the_corrections():
    story = Story(history=History(clean_shares={"cup": [1.0] * 3})).to_exercise()
    assert len(story.repeat(4, faults=[Pattern.OTHER]).events(CorrectionSpoken)) == 2
    assert story.events(SessionBegun)[0].correct_every == 2


def test_side_on_every_reach_is_confirmed_aloud():
    story = Story(plan_of({"name": "cup", "view": "oblique", "target_percent": 30})).to_exercise().repeat(3)
    assert sum(phrase.startswith("praise") for phrase in story.said) == 3
    assert "sit_oblique_left" in story.said and "reach_the_ring" not in story.said


def test_a_recording_is_counted_from_its_first_movement_while_the_coach_still_speaks():
    story = Story(default_plan().model_copy(update={"side": Side.LEFT}), non_interactive=True)
    story.wait(2).act(reach_to(1) * 8)
    assert numbers(story) == [(1, number) for number in range(1, 9)]
    story.visit.wind_up()
    assert story.wait(1).body.repetitions == 8
    assert story.events()[-2:] == [SessionEnded(Reason.INTERRUPTED), VisitEnded(Reason.INTERRUPTED)]


def test_a_recording_is_given_no_rest_between_sets():
    story = Story(TWO_SETS, non_interactive=True).wait(2).act(reach_to(1) * 5)
    assert numbers(story) == [(1, 1), (1, 2), (1, 3), (2, 1), (2, 2)]
    assert story.wait(3).counted[-3:] == [3, 1, 2]


def test_a_recording_that_ends_on_the_way_back_keeps_its_last_repetition():
    story = Story(non_interactive=True).wait(2).act([(1, 1), (0.5, 1), (0.8, 0.4)])
    assert numbers(story) == []
    story.visit.wind_up()
    assert [type(event) for event in story.wait(1).events()[-5:-3]] == [RepetitionMade, TargetPlaced]


def test_after_a_crash_the_visit_carries_on_from_the_last_saved_repetition_with_no_press():
    story = Story(TWO_SETS, History(resume=Resume(0, Side.LEFT, repetitions=4, target_reach=0.7))).settle()
    assert (story.said[0], story.body.score.count, story.body.score.set_number) == ("welcome_back", 1, 2)
    story.repeat(2).wait_for("comfortable")
    assert numbers(story) == [(2, 2), (2, 3)]
    assert story.events(VisitBegun)[0].resumed and story.events(SessionBegun)[0].resumed
    assert story.events(RepetitionMade)[0].target_reach == 0.7
