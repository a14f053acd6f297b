import csv
import json
import re

import pytest
from typer.testing import CliRunner

from edge_coach.analysis.training import fitting
from edge_coach.analysis.training.fitting import GRID, Design
from edge_coach.cli import app
from edge_coach.errors import CoachError
from edge_coach.terms import Pattern


def coach(*words, jobs=1):
    result = CliRunner().invoke(app, [*map(str, words), f"--jobs={jobs}"], catch_exceptions=False)
    assert result.exit_code == 0
    return json.loads(result.stdout) if "--json" in words else result.stdout


def network_f1(evaluation):
    return evaluation["all"]["leave_one_subject_out"]["network"]["pattern_f1"]


def test_analyze_uses_what_train_learnt(record, tmp_path):
    record("ann", called=Pattern.OTHER)
    weights, out = tmp_path / "own.npz", tmp_path / "out"
    [network] = coach("train", tmp_path, "--out", weights, "--json")["networks"]
    assert (network["patterns"], network["c2"]) == (
        ["other"],
        {"layers": 1, "units": 64, "learning_rate": 0.001},
    )
    options = ["--exercise=cup", "--side=left", "--classifier=network", "--weights", weights, "--out", out]
    coach("analyze", record("bob"), *options)
    rows = list(csv.DictReader((out / "frames.csv").read_text().splitlines()))
    assert "".join(row["other"] for row in rows) == 30 * "0" + 20 * "1" + 10 * "0"
    assert {row["shoulder_elevation"] for row in rows} == {""}


def test_the_same_seed_gives_the_same_weights(record, tmp_path):
    record("ann")
    paths = [tmp_path / f"{name}.npz" for name in "abc"]
    for path, seed in zip(paths, (1, 1, 2), strict=True):
        coach("train", tmp_path, "--out", path, "--seed", seed)
    assert paths[0].read_bytes() == paths[1].read_bytes() != paths[2].read_bytes()


def test_training_without_any_compensation_is_refused_and_writes_nothing(record, tmp_path):
    record("ann", called=None)
    with pytest.raises(CoachError, match="nothing to tell apart"):
        coach("train", tmp_path, "--out", tmp_path / "own.npz")
    assert len(list(tmp_path.iterdir())) == 2


def test_evaluate_scores_all_three_classifiers_by_subject_and_the_network_by_exercise(record, tmp_path):
    for subject in ("ann", "bob"):
        record(subject, "cup")
        record(subject, "switch")
    evaluation = coach("evaluate", tmp_path, "--json", jobs=2)
    cup = evaluation["exercises"]["cup"]
    assert (cup["subjects"], cup["frames"], cup["irlbl"]["shoulder_elevation"]) == (2, 120, 2)
    assert list(cup["leave_one_subject_out"]) == ["rules", "paper-rules", "network"]
    assert network_f1(evaluation)["shoulder_elevation"] > 0.9
    assert evaluation["leave_one_exercise_out"]["exercises"] == ["cup", "switch"]
    assert evaluation["leave_one_exercise_out"]["network"]["f1"]["mean"] > 0.9


def test_the_subject_left_out_teaches_nothing(record, tmp_path):
    record("ann", "cup", Pattern.OTHER)
    record("ann", "switch", Pattern.OTHER)
    record("bob", "cup", Pattern.TRUNK_FORWARD)
    scores = network_f1(coach("evaluate", tmp_path, "--classifier=network", "--json"))
    assert (scores["other"], scores["trunk_forward"]) == (0, 0)


def test_one_subject_cannot_be_left_out_but_given_weights_can_be_scored(record, tmp_path):
    record("ann")
    with pytest.raises(CoachError, match="--shipped"):
        coach("evaluate", tmp_path)
    coach("train", tmp_path, "--out", tmp_path / "own.npz")
    evaluation = coach("evaluate", tmp_path, "--weights", tmp_path / "own.npz", "--json")
    assert network_f1(evaluation)["shoulder_elevation"] > 0.9
    assert re.search(r"always Normal +0.67", coach("evaluate", tmp_path, "--shipped"))


def test_the_grid_is_the_papers():
    assert len(set(GRID)) == 3 * 11 * 7
    assert {design for pair in fitting.TABLE_10.values() for design in pair} <= set(GRID)


def test_search_passes_over_a_design_that_cannot_learn(record, tmp_path, monkeypatch):
    monkeypatch.setattr(fitting, "GRID", [Design(1, 16, 1e-9), Design(1, 24, 0.1)])
    record("ann")
    record("bob")
    [network] = coach("train", tmp_path, "--out", tmp_path / "own.npz", "--search", "--json")["networks"]
    assert network["c1"]["units"] == 24


def test_search_never_borrows_the_subject_left_out(record, tmp_path):
    record("ann")
    record("bob")
    with pytest.raises(CoachError, match="besides any being tested"):
        coach("evaluate", tmp_path, "--search")
