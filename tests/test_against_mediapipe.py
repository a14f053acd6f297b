import json
import subprocess
import sys

import pytest
from environment import ROOT


def run_script(name, *words):
    return json.loads(subprocess.check_output([sys.executable, ROOT / "scripts" / name, *words, "--json"]))


@pytest.mark.parametrize("clip", ["pose_1.mp4", "keraal/trunk_rotation.avi"])
def test_blazepose_places_the_joints_where_mediapipe_does(reference, clip):
    result = run_script("compare-mediapipe", reference / "data/video" / clip)
    gaps = result["gap_trunks"]
    assert result["tracked_by_us"] >= 0.98 * result["tracked_by_mediapipe"] > 0
    assert len(gaps) == 5
    # A twentieth of a trunk is about 2.5 cm.
    assert max(gap["median"] for gap in gaps.values()) < 0.05
    assert gaps["shoulders"]["p95"] < 0.08


def test_the_benchmark_measures_both_programs_and_ours_stays_small(reference):
    table = run_script("benchmark", "ratios", "--clips", reference / "data/video/pose_1.mp4")["ratios"]
    rows = {row["Program"]: row for row in table}
    peer = rows["MediaPipe Pose, its pose calls alone"]
    ours = rows["`analyze --model blazepose`, whole process"]
    assert ours["Ratio"] == pytest.approx(ours["CPU ms a frame"] / peer["CPU ms a frame"])
    assert 30 < ours["Peak MB"] < 300
