import json
import subprocess
import sys
from pathlib import Path

import pytest

from edge_coach.records.database import read_records
from edge_coach.records.rows import ReachTestRow, RepetitionRow, TraceRow

SCRIPT = Path(__file__).parents[2] / "scripts/simulate-course"
FIGURES = {
    *("movements", "true_movements", "visit_s", "practice_s", "first_movement_s", "longest_silence_s"),
    *("success_share", "true_reach", "measured_reach", "told_improved", "pain", "spoken"),
}


def simulate(data, *options):
    command = [sys.executable, SCRIPT, "--seed", "11", "--days", "2", "--data", data, "--json", *options]
    return subprocess.run(command, capture_output=True, text=True)


def test_a_course_leaves_the_records_that_its_figures_describe(tmp_path):
    days = json.loads(simulate(tmp_path / "data", "--patient", "improving").stdout)["days"]
    assert [set(day) for day in days] == [FIGURES, FIGURES]
    for day in days:
        assert day["movements"] == pytest.approx(day["true_movements"], rel=0.03)
        assert day["first_movement_s"] < day["practice_s"] < day["visit_s"] and day["longest_silence_s"] < 20
    with read_records(tmp_path / "data") as database:
        stored = [len(database.rows(kind)) for kind in (RepetitionRow, TraceRow)]
        (test,) = database.rows(ReachTestRow)
    assert stored == [sum(day["movements"] for day in days)] * 2
    assert [day["measured_reach"] for day in days] == [test.reach] * 2


def test_an_arm_that_barely_moves_is_credited_from_the_first_day(tmp_path):
    days = json.loads(simulate(tmp_path, "--patient", "severe", "--days", "1").stdout)["days"]
    assert 60 <= days[0]["movements"] <= days[0]["true_movements"]


def test_a_folder_that_holds_anything_is_refused_and_left_alone(tmp_path):
    (tmp_path / "records.sqlite").write_text("someone's results")
    done = simulate(tmp_path, "--patient", "steady")
    assert (done.returncode, done.stdout) == (2, "") and str(tmp_path) in done.stderr
    assert [each.name for each in tmp_path.iterdir()] == ["records.sqlite"]
