"""Pixels to labels, through the real networks."""

import json
from importlib.resources import files
from pathlib import Path

import numpy as np
import pytest

from edge_coach.assessment.assessor import Assessor
from edge_coach.assessment.setup import Setup
from edge_coach.body import Frame
from edge_coach.coaching.sets.corrections import Corrector
from edge_coach.devices.video import Video
from edge_coach.exercises import load_exercise
from edge_coach.pose.tracker import open_tracker
from edge_coach.terms import Pattern, PoseModel, Side, View

DEMO = files("edge_coach.app") / "demo_patient.mp4"
DEMO_TRUTH = json.loads((Path(__file__).parents[1] / "app/demo_patient.json").read_text())["repetitions"]


def assess(frames, model=PoseModel.BLAZEPOSE, exercise="cup", side=Side.RIGHT, view=View.FRONT):
    tracker, assessor = open_tracker(model), Assessor(Setup(load_exercise(exercise), side, view))
    return [assessor.assess(frame.time_s, tracker.track(frame)) for frame in frames]


def labels_of(assessments):
    return np.array([list(each.labels.values()) for each in assessments], float)  # NaN: not judged


@pytest.mark.parametrize("nudged_at_s", [DEMO_TRUTH[0]["end_s"] + 0.3, DEMO_TRUTH[1]["start_s"] + 1])
def test_a_nudged_camera_at_five_frames_a_second_changes_no_correction(nudged_at_s):
    frames = (
        Frame(
            np.roll(frame.image, (-18, 35), (0, 1)) if frame.time_s > nudged_at_s else frame.image,
            frame.time_s,
        )
        for index, frame in enumerate(Video(DEMO))
        if index % 6 == 0
    )
    assessments, corrector = assess(frames), Corrector()

    spoken = [pattern for each in assessments if (pattern := corrector.update(each))]

    assert spoken == [pattern for each in DEMO_TRUTH for pattern in each["compensations"]]
    assert len({each.rest for each in assessments if each.rest.steady}) == 2


@pytest.mark.parametrize(
    ("name", "model"),
    [
        ("000_cup_front_right", PoseModel.MOVENET),
        ("003_cane_oblique_right", PoseModel.BLAZEPOSE),
        ("006_cane_side_right", PoseModel.BLAZEPOSE),
    ],
)
def test_posture_follows_the_truth_in_each_view(reference, name, model):
    clip, (_, exercise, view, side) = reference / f"data/rendered-body/{name}.mp4", name.split("_")
    truth = np.genfromtxt(clip.with_suffix(".csv"), delimiter=",", skip_header=1)[:, 8:12]

    postures = np.array(
        [each.posture for each in assess(Video(clip), model, exercise, Side(side), View(view))]
    )

    assert np.isfinite(postures).mean() > 0.95
    assert (np.sqrt(np.nanmean((postures - truth) ** 2, 0)) < (3, 3, 1.2, 3)).all()


@pytest.mark.parametrize(("model", "least"), [(PoseModel.BLAZEPOSE, 0.9), (PoseModel.MOVENET, 0.7)])
def test_a_real_persons_turns_follow_motion_capture(reference, model, least):
    clip = reference / "data/video/keraal/trunk_rotation.avi"
    targets = np.loadtxt(clip.with_suffix(".vicon.txt"))[::2].reshape(-1, 17, 7)
    line = (targets[:, 7, :2] - targets[:, 8, :2]) @ (1, 1j)

    assessments = assess(Video(clip), model)

    true_deg = np.angle(line / line[0], deg=True)[: len(assessments)]
    measured_deg = np.array([each.posture.rotation_deg for each in assessments])
    turned = np.array([bool(each.labels[Pattern.TRUNK_ROTATION]) for each in assessments])
    assert (
        np.corrcoef(true_deg[np.isfinite(measured_deg)], measured_deg[np.isfinite(measured_deg)])[0, 1]
        > least
    )
    assert turned[true_deg > 20].mean() > 0.5
    assert turned[true_deg < -20].mean() > 0.5


@pytest.mark.parametrize("model", PoseModel)
@pytest.mark.parametrize("take", [0, 1])
def test_a_real_person_raising_both_arms_neither_leans_forward_nor_turns(reference, model, take):
    trunk = labels_of(assess(Video(reference / f"data/video/keraal/arms_raised_{take}.avi"), model))[:, :2]
    assert np.isfinite(trunk).all(1).mean() >= 0.5
    assert (trunk == 1).any(1).mean() <= 0.1
