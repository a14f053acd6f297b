from dataclasses import replace

import numpy as np
import pytest

from edge_coach.assessment.setup import Setup
from edge_coach.body import HEAD, HIPS, SHOULDERS, Joint
from edge_coach.coaching.sets.positioning import misplacement, refinement
from edge_coach.coaching.sets.states import State
from edge_coach.exercises import load_exercise
from edge_coach.terms import Side, View
from tests.coaching.story import SEATED, Story, plan_of, shifted

SIZE_PX = (640, 480)
FRONT, SIDE_ON = (Setup(load_exercise("cup"), Side.LEFT, view) for view in (View.FRONT, View.SIDE))


def without(joints):
    points = SEATED.points.copy()
    points[joints] = np.nan
    return replace(SEATED, points=points)


def scaled(across, down):
    return replace(SEATED, points=(SEATED.points - (320, 200)) * (across, down) + (320, 200))


@pytest.mark.parametrize(
    "pose", [shifted(-220), shifted(220), shifted(0, 240), shifted(0, -120), without(HIPS)]
)
def test_the_box_is_generous(pose):
    assert misplacement(pose, SIZE_PX, FRONT) is None


@pytest.mark.parametrize(
    ("pose", "advice"),
    [
        (None, "nobody_seen"),
        (shifted(-260), "move_left"),
        (shifted(260), "move_right"),
        (shifted(0, -140), "move_back"),
        (without(HEAD), "move_into_box"),
        (without(SHOULDERS), "move_into_box"),
    ],
)
def test_advice_is_in_the_patients_own_directions(pose, advice):
    assert misplacement(pose, SIZE_PX, FRONT) == advice


def test_side_on_the_far_shoulder_may_be_hidden():
    pose = without([Joint.RIGHT_SHOULDER])
    assert misplacement(pose, SIZE_PX, SIDE_ON) is None
    assert refinement(pose, SIZE_PX, SIDE_ON) is None


def test_a_patient_who_faces_the_wrong_way_or_is_far_off_is_told():
    assert refinement(SEATED, SIZE_PX, FRONT) is None
    assert refinement(SEATED, SIZE_PX, SIDE_ON) == "sit_side_left"
    assert refinement(scaled(0.2, 1), SIZE_PX, FRONT) == "sit_front"
    assert refinement(scaled(0.25, 0.25), SIZE_PX, FRONT) == "move_closer"


def test_a_seat_that_cannot_be_bettered_is_accepted_in_the_end():
    story = Story(plan_of({"name": "cane"})).to_mirror().wait(20)
    assert (story.state, story.title) == (State.OUT, "sit_side_left")
    assert story.wait(20).state is State.NORMAL
