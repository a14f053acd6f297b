import csv
import json
from dataclasses import asdict, replace
from datetime import UTC, datetime

import numpy as np
import pytest
from simulated.clinic import PASSPHRASE, Clinic
from simulated.face_cohort import planted_entries, write_curves
from simulated.histories import store
from typer.testing import CliRunner

from edge_coach.cli import app
from edge_coach.errors import CoachError
from edge_coach.face.indicators import Paths, measure
from edge_coach.face.points import ACTIONS
from edge_coach.records.rows import FaceRow
from edge_coach.terms import Expression

HOSTILE = '=<img src="x">{{7*7}}'


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), input=PASSPHRASE, catch_exceptions=False)


def cluster(*arguments):
    return json.loads(run("face", "cluster", *arguments, "--json").stdout)


def smile(symmetry):
    """As the check-up measures and stores it."""
    (action,), times_s = ACTIONS[Expression.SMILING], np.arange(60) / 15
    effort = np.interp(times_s, [1, 1.5, 2.5, 3], [0, 0.15, 0.15, 0])
    moves = np.outer(effort, (1, symmetry))[..., None, None] * action.heading
    return asdict(measure(Paths(times_s, moves, np.zeros((len(times_s), 2))), action))


def export(folder, clinic, takes):
    stamp = {"clock_trusted": True, "boot_id": "b", "uptime_s": 0, "software_version": "1", "visit_id": "v"}
    stamp |= {"duration_s": 60, "stop_reason": None}
    days = {f"{clinic.patient}{day}": datetime(2026, 3, day + 1, tzinfo=UTC) for day in range(len(takes))}
    rows = [
        FaceRow(id=name, time=day, takes={"smiling": take}, **stamp)
        for (name, day), take in zip(days.items(), takes, strict=True)
    ]
    folder.mkdir(exist_ok=True)
    run("enrol", clinic.save_setup(folder / "setup.json"), "--data", folder / "data")
    store(folder / "data", rows)
    run("export", "--data", folder / "data", "--out", folder / "stick")
    return next((folder / "stick").glob("*.export"))


@pytest.mark.parametrize(
    ("name", "cause"),
    [("clusters.csv", "would replace it"), ("a.MP4", "is a video"), ("", "holds no export")],
)
def test_the_wrong_input_is_named(tmp_path, name, cause):
    (tmp_path / name).touch()
    with pytest.raises(CoachError, match=cause):
        run("face", "cluster", tmp_path / name, "--out", tmp_path)


def test_a_table_becomes_a_page_in_which_names_stay_text_and_a_cohort_to_place_others_in(tmp_path):
    first, *others = planted_entries(20)
    table = write_curves(tmp_path / "curves.csv", [replace(first, name=HOSTILE), *others])
    assert "not a clinical grade" in run("face", "cluster", table, "--out", tmp_path).stdout
    page = (tmp_path / "cohort.html").read_text(encoding="utf-8")
    assert page.count("<img") == page.count('<img src="data:image/png') == 3
    assert "&lt;img src=&#34;x&#34;&gt;{{7*7}}" in page
    assert "not a clinical grade" in page
    rows = list(csv.DictReader((tmp_path / "clusters.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert (rows[0]["id"], rows[0]["dtw_cluster"], rows[-1]["dtw_cluster"]) == (f"'{HOSTILE}", "A", "D")

    new = write_curves(tmp_path / "new.csv", planted_entries(20, seed=3)[-1:])
    printed = run("face", "cluster", new, "--place-in", tmp_path / "fitted.json").stdout
    assert printed.split("P-019")[1].split().count("D") == 7


def test_exports_are_grouped_with_each_check_up_once(tmp_path):
    ann = export(tmp_path / "a", Clinic("Ann"), [smile(each) for each in (0.2, 0.25, 0.9, 0.95)])
    bob = export(tmp_path / "b", Clinic("Bob", "2b" * 16), [{"not_measured": "no_movement"}, smile(0.3)])
    found = cluster(bob, ann, ann, "--clusters", 2, "--indicator", "smiling.symmetry")
    assert {each["id"]: set(each["clusters"].values()) for each in found["measurements"]} == {
        "Ann 2026-03-01": {"B"},
        "Ann 2026-03-02": {"B"},
        "Ann 2026-03-03": {"A"},
        "Ann 2026-03-04": {"A"},
        "Bob 2026-03-02": {"B"},
    }
    assert found["left_out"] == {"Bob 2026-03-01": "smiling.symmetry was not measured"}

    (video := tmp_path / "cy-smiling.json").write_text(json.dumps(smile(0.85) | {"exercise": "smiling"}))
    latest = cluster(ann, bob, video, "--latest", "--clusters", 2)["measurements"]
    assert [(each["id"], each["clusters"]["pam"]) for each in latest] == [
        ("Ann 2026-03-04", "A"),
        ("Bob 2026-03-02", "B"),
        ("cy", "A"),
    ]


def test_a_cohort_that_is_refused_leaves_nothing_behind(tmp_path):
    table = write_curves(tmp_path / "curves.csv", planted_entries(3))
    with pytest.raises(CoachError, match="4 clusters need more"):
        cluster(table, "--out", tmp_path / "out")
    assert list(tmp_path.iterdir()) == [table]
