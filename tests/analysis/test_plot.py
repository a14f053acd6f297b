import re
from xml.etree import ElementTree

import numpy as np
import pytest
from simulated.stick_figure import AT_REST, STILL, perform, reach_to, write_keypoints

from edge_coach.analysis import Recording, analyze
from edge_coach.analysis.angles import arm_angles_deg
from edge_coach.analysis.plot import BLUE, LEFT_PX, ORANGE, PLOT_PX, REACHED_FILL, SHORT_FILL, TOP_PX
from edge_coach.body import Joint, Pose
from edge_coach.terms import Side
from tests.analysis.test_analyze import rows_of


def plotted(tmp_path, poses, name="clip.csv"):
    summary = analyze(Recording(write_keypoints(tmp_path / name, poses), "cup", Side.LEFT), tmp_path / "out")
    return summary, ElementTree.parse(tmp_path / "out/plot.svg").getroot()


def spans_s(svg, fill, last_s):
    boxes = [each for each in svg if each.get("fill") == fill and float(each.get("y")) >= TOP_PX]
    edges = {(float(each.get("x")), float(each.get("x")) + float(each.get("width"))) for each in boxes}
    return (np.ravel(sorted(edges)) - LEFT_PX) / PLOT_PX * last_s


def test_the_plot_shows_each_repetition_and_compensation_at_its_time(tmp_path):
    poses = perform(STILL + reach_to(1) + reach_to(0.5), rate_hz=10)
    for _, pose in poses[28:38]:
        pose.points[: Joint.LEFT_HIP, 0] += 0.3 * (pose.points[: Joint.LEFT_HIP, 1] - 320)
    summary, svg = plotted(tmp_path, poses)
    for each, fill in zip(summary.repetitions, (REACHED_FILL, SHORT_FILL), strict=True):
        assert spans_s(svg, fill, 8.9) == pytest.approx([each.start_s, each.end_s], abs=0.01)
    assert spans_s(svg, ORANGE, 8.9)[[0, -1]] == pytest.approx([2.8, 3.7], abs=0.15)


def test_a_curve_breaks_where_nobody_was_seen_and_keeps_one_step_a_pixel(tmp_path):
    poses = perform([(8, 0)], rate_hz=200)
    for _, pose in poses[600:800]:
        pose.points[:] = np.nan
    _, svg = plotted(tmp_path, poses)
    curves = [each.get("d") for each in svg if each.get("stroke") == BLUE]
    assert {curve.count("M") for curve in curves} == {2}
    assert max(len(re.findall("[ML]", curve)) for curve in curves) < PLOT_PX


def test_a_files_name_stays_text_in_the_plot(tmp_path):
    _, svg = plotted(tmp_path, perform([(0.01, 0)]), "a&amp;'s.csv")
    assert any((each.text or "").startswith("a&amp;'s.csv") for each in svg)


def points_with(**moved):
    points = AT_REST.copy()
    for name, place in moved.items():
        points[Joint[name.upper()]] = place
    return points


def test_angles_are_against_the_trunk_and_the_same_for_a_tilted_camera(tmp_path):
    points = points_with(
        left_elbow=(420, 200), left_wrist=(460, 160), right_elbow=(280, 260), right_wrist=(280, 320)
    )
    turn = np.array([[np.cos(0.3), np.sin(0.3)], [-np.sin(0.3), np.cos(0.3)]])
    plotted(tmp_path, [(0, Pose(points @ turn, np.ones(len(Joint))))])
    (row,) = rows_of(tmp_path / "out/frames.csv")
    names = [f"{side}_{joint}_2d_deg" for side in ("left", "right") for joint in ("shoulder", "elbow")]
    assert [float(row[name]) for name in names] == pytest.approx([90, 45, 0, 0], abs=0.01)


@pytest.mark.parametrize(
    ("wrist", "unknown"), [((np.nan, np.nan), [1]), ((378, 270), [1]), ((376, 999), [0, 1])]
)
def test_a_bone_that_is_unseen_or_points_at_the_camera_has_no_angle(wrist, unknown):
    angles_deg = arm_angles_deg(Pose(points_with(left_wrist=wrist), np.ones(len(Joint))))
    assert np.flatnonzero(np.isnan(angles_deg)).tolist() == unknown
