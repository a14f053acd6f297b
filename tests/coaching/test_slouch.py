"""The rest posture of a later set, against the first."""

from dataclasses import replace

import numpy as np
import pytest
from simulated.stick_figure import perform, reach_to

from edge_coach.body import HIPS, Joint
from edge_coach.coaching.events import RepetitionMade
from edge_coach.coaching.sets.states import State
from edge_coach.terms import RestChange
from tests.coaching.story import SEATED, Story, plan_of, shifted

TWO_SETS = plan_of({"name": "cup", "sets": 2, "repetitions": 1, "rest_s": 5})


def upper_body(move):
    points = SEATED.points.copy()
    points[: Joint.LEFT_HIP] = move(points[: Joint.LEFT_HIP])
    return replace(SEATED, points=points)


def tilted(points):
    pelvis, (cos, sin) = SEATED.points[HIPS].mean(axis=0), (np.cos(0.25), np.sin(0.25))
    return pelvis + (points - pelvis) @ [[cos, sin], [-sin, cos]]


SUNK, LISTING = upper_body(lambda points: points + np.array([0, 15])), upper_body(tilted)


def after_one_set():
    return Story(TWO_SETS).to_exercise().repeat().wait_for("rest_now").forget()


def until_exercising(story, pose):
    return story.wait_until(lambda: story.state is State.NORMAL, pose)


@pytest.mark.parametrize("slouch", [SUNK, LISTING], ids=["sunk", "listing"])
def test_a_patient_who_has_slouched_is_asked_to_sit_up_and_measured_after_it(slouch):
    story = after_one_set()
    story.wait_until(lambda: story.title == "sit_up_again", slouch).settle()
    assert story.body.rest.pose.points == pytest.approx(SEATED.points)


def test_a_patient_who_cannot_sit_up_is_asked_once_and_may_go_on():
    assert until_exercising(after_one_set(), SUNK).said.count("sit_up_again") == 1


@pytest.mark.parametrize(("sunk_px", "change"), [(0, None), (15, RestChange.SLOUCHED)])
def test_a_slouch_that_stays_is_stored_with_the_repetitions_measured_against_it(sunk_px, change):
    story = until_exercising(after_one_set(), upper_body(lambda points: points + np.array([0, sunk_px])))
    for _, pose in perform(reach_to(1), story.rate_hz):
        pose.points[: Joint.LEFT_HIP, 1] += sunk_px
        story.tick(pose)
    assert [made.repetition.rest_change for made in story.events(RepetitionMade)] == [change]


@pytest.mark.parametrize("pose", [SEATED, shifted(60), shifted(0, -15)], ids=["same", "moved", "taller"])
def test_a_patient_who_sits_as_well_as_before_is_left_in_peace(pose):
    assert "sit_up_again" not in until_exercising(after_one_set(), pose).said


def test_measuring_again_accepts_a_new_seat():
    story = Story().to_exercise().pause_for("new_target")
    assert "sit_up_again" not in until_exercising(story, SUNK).said
