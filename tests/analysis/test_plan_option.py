"""Thresholds come from a plan, or from the one set of defaults."""

import json

import pytest
from environment import ROOT
from simulated.stick_figure import STILL, perform, reach_to, write_keypoints

from edge_coach.analysis import Method, Recording
from edge_coach.assessment.posture import Thresholds
from edge_coach.exercises import exercise_names
from edge_coach.plan.model import default_plan
from edge_coach.terms import Side
from tests.analysis.test_analyze import command

PLAN = """
shoulder_width_cm: 40
thresholds: {forward_deg: 6, tilt_deg: 5}
exercises:
  - name: cup
    thresholds: {forward_deg: 15, elevation_cm: 3}
"""


@pytest.fixture
def run(tmp_path):
    clip = write_keypoints(tmp_path / "clip.csv", perform(STILL + reach_to(1), rate_hz=10))

    def run_(plan, exercise):
        (tmp_path / "plan.yaml").write_text(plan)
        options = ["--exercise", exercise, "--side", "left", "--plan", tmp_path / "plan.yaml"]
        return command(clip, *options, "--out", tmp_path / "out")

    return run_


@pytest.mark.parametrize(
    ("exercise", "limits"), [("cup", {"forward_deg": 15, "elevation_cm": 3}), ("switch", {"forward_deg": 6})]
)
def test_an_exercises_thresholds_win_over_the_plans_and_those_over_the_defaults(
    run, tmp_path, exercise, limits
):
    assert run(PLAN, exercise).returncode == 0
    measured_by = json.loads((tmp_path / "out/summary.json").read_text())["measured_by"]
    assert measured_by["thresholds"] == Thresholds.changed(tilt_deg=5, **limits).in_use()
    assert measured_by["shoulder_width_cm"] == 40


def test_a_mistake_in_the_plan_is_named_and_nothing_is_written(run, tmp_path):
    done = run(PLAN.replace("tilt_deg: 5", "tilt_deg: steep"), "cup")
    assert (done.returncode, "plan.yaml" in done.stderr, "line 3" in done.stderr) == (2, True, True)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("exercise", [name for name in exercise_names() if name != "forward_reach"])
def test_analyze_the_default_plan_and_the_example_share_their_defaults(exercise):
    recording, plan = Recording("clip.mp4", exercise, Side.LEFT), default_plan()
    setups = [
        Method().setup(recording),
        Method(plan=ROOT / "firmware_configs/plans/example.yaml").setup(recording),
        plan.setup(plan.prescription_of(exercise), Side.LEFT),
    ]
    assert {setup.thresholds for setup in setups} == {Thresholds()}
