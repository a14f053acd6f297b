"""Healthy people and survivors' own movement, through the real networks and the default settings."""

import json

import numpy as np
import pytest

from edge_coach.analysis import Method, Recording, analyze
from edge_coach.devices.video import Video
from edge_coach.terms import Pattern, PoseModel, Side, View
from tests.assessment.test_posture_in_video import assess

BACK_AT_REST_S = 9  # both clips set off at once, so until then their first frame is the rest
each_model = pytest.mark.parametrize("model", PoseModel)


@pytest.fixture
def summary_of(reference, tmp_path):
    def summary_of_(name, model, **changes):
        clip = reference / f"data/{name}.mp4"
        about = json.loads(clip.with_suffix(".json").read_text()) | changes
        recording = Recording(clip, about["exercise"], about["side"], about["view"])
        return analyze(recording, tmp_path, Method(model))

    return summary_of_


@each_model
@pytest.mark.parametrize(("name", "count"), [("webcam_one_arm", 3), ("wlu120", 1), ("wlu121", 1)])
def test_a_healthy_raise_is_counted_and_not_corrected(summary_of, model, name, count):
    summary = summary_of(f"people/{name}", model)
    assert [(each.compensations, each.reached) for each in summary.repetitions] == [((), True)] * count
    assert summary.corrections == []


@each_model
@pytest.mark.parametrize(("name", "asked"), [("webcam_one_arm", "cup"), ("sign_thanks", "side_raise")])
def test_another_movement_does_not_reach_the_target(summary_of, model, name, asked):
    repetitions = summary_of(f"people/{name}", model, exercise=asked).repetitions
    assert {(each.different_movement, each.reached) for each in repetitions} == {(True, False)}


def test_a_survivors_drink_is_counted_once(summary_of):
    assert len(summary_of("replayed/stroke08_cup_front_left", PoseModel.MOVENET).repetitions) == 3


def test_a_blurred_face_does_not_hide_the_person_from_blazepose(summary_of):
    assert len(summary_of("people/wlu118", PoseModel.BLAZEPOSE).repetitions) == 1


@each_model
@pytest.mark.parametrize("name", ["turn_held_long", "arms_held_long"])
def test_a_posture_that_is_held_is_no_moved_chair(reference, model, name):
    clip = Video(reference / f"data/video/keraal/{name}.avi")
    assessments = assess(clip, model, "switch", Side.LEFT, View.FRONT)
    assert len({each.rest for each in assessments if each.rest and each.time_s < BACK_AT_REST_S}) == 1
    assert np.mean([each.labels[Pattern.TRUNK_ROTATION] is not None for each in assessments]) > 0.7
