import numpy as np
import pytest

from edge_coach.analysis.readers.keypoints import KeypointTable
from edge_coach.analysis.readers.poses import Reading
from edge_coach.body import Joint
from edge_coach.errors import CoachError

HEADER = (
    "time_s,note,left_shoulder_x,left_shoulder_y,right_shoulder_x,right_shoulder_y,"
    "left_wrist_x,left_wrist_y,left_wrist_score\n"
)


def read(tmp_path, rows, **options):
    path = tmp_path / "points.csv"
    path.write_text(HEADER + rows)
    return list(KeypointTable(path, Reading(**options)))


def test_joints_go_by_name_and_absent_ones_are_unseen(tmp_path):
    ((time_s, pose),) = read(tmp_path, "0.5,fine,360,200,280,201,400,300,0.9\n")
    assert time_s == 0.5
    assert pose.points[Joint.LEFT_WRIST].tolist() == [400, 300]
    assert pose.scores[[Joint.LEFT_WRIST, Joint.LEFT_SHOULDER, Joint.NOSE]].tolist() == [0.9, 1, 0]
    assert np.isnan(pose.points[Joint.NOSE]).all()


@pytest.mark.parametrize("wrist", ["400,300,0.05", "0,0,", ",,", "400,,0.9"])
def test_a_doubtful_or_lost_joint_is_unseen(tmp_path, wrist):
    ((_, pose),) = read(tmp_path, f"0,,360,200,280,201,{wrist}\n")
    assert np.isnan(pose.points[Joint.LEFT_WRIST]).all()


def test_a_row_without_shoulders_is_nobody(tmp_path):
    assert read(tmp_path, "0,,,,,,400,300,1\n") == [(0, None)]


def test_in_a_mirror_image_the_left_hand_is_the_right(tmp_path):
    ((_, pose),) = read(tmp_path, "0,,360,200,280,201,400,300,0.9\n", mirrored=True)
    assert pose.points[Joint.RIGHT_WRIST].tolist() == [240, 300]
    assert pose.points[Joint.LEFT_SHOULDER].tolist() == [360, 201]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("", "no rows"),
        (",,1,1,2,2,3,3,1\n", "line 2: time_s is empty"),
        ("1,,1,1,2,2,3,3,1\n1,,1,1,2,2,3,3,1\n", "line 3: time_s goes from 1 to 1"),
        ("1,,1,1,2,2,3,3,1\n2,,1,1,2", "line 3: the file is cut short"),
    ],
)
def test_a_broken_file_is_refused(tmp_path, rows, message):
    with pytest.raises(CoachError, match=message):
        read(tmp_path, rows)
