import json
import tracemalloc

import numpy as np
import pytest

from edge_coach.analysis.readers.openpose import AlphaPoseResults, OpenPoseFolder
from edge_coach.analysis.readers.poses import Reading
from edge_coach.body import Joint
from edge_coach.errors import CoachError
from edge_coach.terms import Position

BODY_25 = {0: (0, -60), 2: (-40, 0), 4: (-50, 110), 5: (40, 0), 7: (55, 100), 9: (-25, 120), 15: (-8, -68)}


def person(x, scale=1.0):
    rows = np.zeros((25, 3))
    for index, (dx, dy) in BODY_25.items():
        rows[index] = x + scale * dx, 200 + scale * dy, 0.8
    return {"pose_keypoints_2d": rows.ravel().tolist()}


def read(folder, frames, **options):
    for number, people in frames.items():
        (folder / f"take2_{number}_keypoints.json").write_text(json.dumps({"people": people}))
    return list(OpenPoseFolder(folder, Reading(10, **options)))


def noses(poses):
    return [pose and pose.points[Joint.NOSE, 0] for _, pose in poses]


def test_body_25_joints_get_their_coco_places(tmp_path):
    ((_, pose),) = read(tmp_path, {0: [person(300)]})
    joints = [Joint.RIGHT_WRIST, Joint.LEFT_WRIST, Joint.RIGHT_HIP, Joint.RIGHT_EYE, Joint.LEFT_SHOULDER]
    assert pose.points[joints].tolist() == [[250, 310], [355, 300], [275, 320], [292, 132], [340, 200]]
    assert np.isnan(pose.points[Joint.LEFT_HIP]).all()


def test_time_follows_the_frame_numbers_across_gaps(tmp_path):
    assert read(tmp_path, {8: [], 9: [], 12: []}) == [(0, None), (0.1, None), (0.4, None)]


def test_the_patient_is_the_most_central_person_who_is_not_far_behind(tmp_path):
    assert noses(read(tmp_path, {0: [person(100), person(320, scale=0.3), person(380)]})) == [380]


def test_a_carer_who_passes_the_centre_does_not_take_over(tmp_path):
    frames = {0: [person(420), person(60)], 1: [person(300), person(421)], 2: [person(250)], 3: [person(422)]}
    assert noses(read(tmp_path, frames)) == [420, 421, None, 422]


def test_a_chosen_patient_is_never_replaced_by_the_carer(tmp_path):
    carer = person(320)
    frames = {0: [carer, person(100)], 1: [carer], 90: [carer], 200: [carer, person(40)]}
    assert noses(read(tmp_path, frames, person=Position.LEFT)) == [100, None, None, 40]


def test_the_middle_is_the_middle_of_the_people_and_not_of_the_picture(tmp_path):
    frames = {0: [person(320), person(600), person(460)]}
    assert noses(read(tmp_path, frames, person=Position.MIDDLE)) == [460]


def test_someone_far_behind_is_not_company(tmp_path):
    ((_, pose),) = read(tmp_path, {0: [person(320), person(100, scale=0.3)]})
    assert pose.group is None


@pytest.mark.parametrize("text", ["", '{"people": [{"pose_keypoints_2d": [1, 2]}]}', "[]", '{"people": 1}'])
def test_a_file_of_another_kind_is_named(tmp_path, text):
    (tmp_path / "take2_1_keypoints.json").write_text(text)
    with pytest.raises(CoachError, match=r"take2_1_keypoints\.json: it does not hold the keypoints"):
        read(tmp_path, {0: []})


def test_two_recordings_in_one_folder_are_refused(tmp_path):
    (tmp_path / "take1_0_keypoints.json").write_text("{}")
    with pytest.raises(CoachError, match="same frame number"):
        read(tmp_path, {0: []})


def test_an_empty_folder_is_refused(tmp_path):
    with pytest.raises(CoachError, match="no numbered JSON"):
        read(tmp_path, {})


def test_alphaposes_results_are_read_in_a_few_times_their_size(tmp_path):
    people = [{"image_id": f"{number}.jpg", "keypoints": [100.5] * 51} for number in range(1000)]
    (path := tmp_path / "alphapose-results.json").write_text(json.dumps(people, separators=",:"))
    tracemalloc.start()
    try:
        AlphaPoseResults(path, Reading())
        assert tracemalloc.get_traced_memory()[1] < 6 * path.stat().st_size
    finally:
        tracemalloc.stop()
