import csv
import json

import pytest

from edge_coach.balance.api import tabulate
from edge_coach.balance.research import trials
from edge_coach.errors import CoachError
from tests.balance.commands import run
from tests.balance.research.trials import T, X, Y


@pytest.fixture
def folder(write, tmp_path):
    write("Time,x_cm,y_cm", T, X, Y, name="a.csv")
    write("Time,ML (cm),AP (cm)", T, 2 * X, Y, name="day 2/b.txt")
    write("Time,x,y", T, X, Y, name="c.csv")
    write("Time,x_cm,y_cm", T, X, Y, name="._a.csv")
    return tmp_path


def test_each_trial_gets_the_row_that_analyze_gives_and_a_bad_one_its_problem(folder):
    for _ in range(2):  # the second run finds the first one's table
        done = run("balance", "table", folder, folder / "a.csv", "--from", 1, "--out", folder / "all.csv")
    first, bad, second = csv.DictReader((folder / "all.csv").read_text("utf-8-sig").splitlines())
    alone = json.loads(run("balance", "analyze", first["file"], "--from", 1, "--json").stdout)
    assert [
        float(first[name]) for name in ("start_s", "area_cm2", "y_rms_cm", "change_2_s", "phase_3_mu")
    ] == [
        1,
        alone["area_cm2"],
        alone["axes"]["y"]["rms_cm"],
        alone["change_points_s"][1],
        alone["phases"][2]["mu"],
    ]
    assert float(second["ml_range_cm"]) == pytest.approx(4, abs=0.01) and second["x_range_cm"] == ""
    assert bad["area_cm2"] == "" and "--units" in bad["problem"] and bad["problem"] in done.stderr
    assert "2 of 3" in done.stdout


def test_nothing_is_written_if_every_trial_is_bad(folder):
    with pytest.raises(CoachError, match="--units"):
        tabulate([folder / "c.csv"], folder / "all.csv")
    assert not (folder / "all.csv").exists()


def test_a_trial_is_never_written_over(folder):
    with pytest.raises(CoachError, match="something else"):
        tabulate([folder], folder / "a.csv")


def test_the_most_trials_are_accepted(folder, monkeypatch):
    monkeypatch.setattr(trials, "MAX_TRIALS", 3)
    assert len(tabulate([folder], folder / "all.csv")) == 3
    monkeypatch.setattr(trials, "MAX_TRIALS", 2)
    with pytest.raises(CoachError, match="3 trials"):
        tabulate([folder], folder / "all.csv")
