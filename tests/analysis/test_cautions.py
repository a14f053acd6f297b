"""Recordings with a second person in them, or with the other arm moving."""

import json
from math import nan

import pytest
from simulated.stick_figure import STILL, perform, reach_to, write_keypoints

from edge_coach.analysis import Recording, analyze, analyze_table
from edge_coach.assessment.posture import Posture
from edge_coach.terms import Position, Side
from tests.analysis.readers.test_openpose import person, read
from tests.analysis.test_analyze import command
from tests.two_people import write_nearer_carer


@pytest.fixture(scope="module")
def nearer_carer(tmp_path_factory):
    return write_nearer_carer(tmp_path_factory.mktemp("clip") / "clip.mp4")


@pytest.fixture
def left_arm(tmp_path):
    return write_keypoints(tmp_path / "clip.csv", perform(STILL + 2 * reach_to(1), rate_hz=10))


def test_a_second_person_is_told_of_with_whom_was_followed_and_how_to_choose(nearer_carer, tmp_path):
    done = command(nearer_carer, "--exercise", "cup", "--side", "right", "--out", tmp_path)
    summary = json.loads((tmp_path / "summary.json").read_text())
    assert (summary["repetitions"], summary["recording"]["person"]) == ([], "right")
    assert summary["caution"] in done.stdout
    assert all(words in summary["caution"] for words in ("more than one", "on the right", "--person"))


def test_a_table_chooses_the_patient_as_the_file_shows_them_mirrored_or_not(nearer_carer, tmp_path):
    table = tmp_path / "study.csv"
    table.write_text(
        f"file,side,mirrored,person\n{nearer_carer},right,no,Left\n{nearer_carer},left,yes,left\n"
    )
    for outcome in analyze_table(table, tmp_path / "out", exercise="cup"):
        assert len(outcome.summary.repetitions) == 1
        assert outcome.summary.caution.endswith("The one on the left of the picture was followed.")


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize(("wanted", "followed"), [(None, "left"), (Position.RIGHT, "right")])
def test_an_openpose_folder_is_cautioned_too(tmp_path, mirrored, wanted, followed):
    read(tmp_path, {number: [person(300), person(500)] for number in range(20)})
    recording = Recording(tmp_path, "cup", Side.LEFT, mirrored=mirrored, rate_hz=10, person=wanted)
    assert f"The one on the {followed} of" in analyze(recording, tmp_path / "out").caution


def test_a_second_person_in_a_frame_or_two_is_a_glitch(tmp_path):
    read(tmp_path, {number: [person(300), person(500)][: 1 + (number % 8 < 2)] for number in range(30)})
    assert analyze(Recording(tmp_path, "cup", Side.LEFT, rate_hz=10), tmp_path / "out").caution == ""


def test_a_choice_among_one_person_is_told_of(left_arm, tmp_path):
    recording = Recording(left_arm, "cup", Side.LEFT, person=Position.LEFT)
    assert "Only one person" in analyze(recording, tmp_path / "out").caution


def test_a_lean_that_was_not_judged_is_named_and_leaves_no_score(left_arm, tmp_path, monkeypatch):
    monkeypatch.setattr("edge_coach.assessment.assessor.judged", lambda *_: Posture(nan, 0, 0, 0))
    summary = analyze(Recording(left_arm, "cup", Side.LEFT), tmp_path / "out")
    assert [each.score for each in summary.repetitions] == [None, None]
    assert "A forward lean could not be judged in 2 of 2 repetitions, which have no score." in summary.caution


def test_the_other_arm_is_named_when_only_it_moves(left_arm, tmp_path):
    named, mistaken = (analyze(Recording(left_arm, "cup", side), tmp_path / side) for side in Side)
    assert named.caution == ""
    assert "only the other arm, the left, was moving" in mistaken.caution
