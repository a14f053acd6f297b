import json
from dataclasses import replace

import numpy as np
import pytest
from simulated.face_cohort import planted_curves, planted_entries, planted_groups

from edge_coach.analysis.face.cohort.clustering import METHODS
from edge_coach.analysis.face.cohort.cohort import Entry, choose_indicators, comparable
from edge_coach.analysis.face.cohort.model import load_model
from edge_coach.analysis.face.cohort.study import study
from edge_coach.errors import CoachError
from edge_coach.face.registration import GRID

SMILE = "smiling.symmetry"


@pytest.fixture(scope="module")
def planted():
    return study(planted_entries(120))


@pytest.mark.parametrize("method", METHODS)
def test_each_clustering_finds_planted_groups_in_order_of_severity(planted, method):
    assert planted.placement.labels(method).tolist() == planted_groups(120).tolist()
    assert planted.placement.memberships[method].sum(1) == pytest.approx(1)
    quality = planted.qualities[method]
    assert (quality.ccr, quality.approximate_ccr, quality.commonest_share) == (1, 1, 0.4)
    assert quality.silhouette > 0.5


def test_grades_have_no_say_in_the_order():
    reversed_grades = [replace(each, grade=7 - each.grade) for each in planted_entries(40)]
    assert study(reversed_grades).qualities["pam"].ccr < 0.3


def test_two_indicators_in_different_units_find_groups_that_neither_shows_alone():
    groups = np.arange(60) % 4
    smiles = planted_curves(np.where(groups < 2, 0.9, 0.3))
    brows = planted_curves(np.where(groups % 2, 0.3, 0.9), seed=1) / 100
    entries = [Entry(str(at), {SMILE: smiles[at], "raising.intensity": brows[at]}) for at in range(60)]
    found = study(entries, ["all"])
    for method in METHODS:
        assert len(set(zip(groups, found.placement.labels(method), strict=True))) == 4
        assert found.qualities[method].sizes == [15] * 4
        assert found.qualities[method].ccr is None


def test_indicators_are_ranked_by_how_they_follow_the_grades():
    entries, noise = planted_entries(40), planted_curves([0.5] * 40, seed=9)
    for entry, curve in zip(entries, noise, strict=True):
        entry.curves.update({"blowing.speed": curve, "closing.symmetry": np.ones(len(GRID))})
    first, second = study(entries).ranking
    assert (first.indicator, second.indicator) == (SMILE, "blowing.speed")
    assert first.spearman < -0.9 < -0.4 < second.spearman


def test_indicators_are_chosen_by_name_exercise_or_kind():
    entries = planted_entries(1, indicators=[SMILE, "smiling.speed", "closing_baring.speed"])
    assert choose_indicators(entries) == [SMILE]
    assert choose_indicators(entries, ["Smiling Speed", "smiling"]) == ["smiling.speed", SMILE]
    assert choose_indicators(entries, ["speed"]) == ["closing_baring.speed", "smiling.speed"]
    with pytest.raises(CoachError, match="no baring"):
        choose_indicators(entries, ["baring"])


def test_what_is_unknown_is_left_out_and_never_filled_in():
    entries = planted_entries(40)
    for entry in entries:
        entry.curves[SMILE][:10] = entry.curves[SMILE][41:] = np.nan
    entries[0].curves[SMILE][31:] = np.nan
    cohort = study([*entries, Entry("still")]).placement.cohort
    assert cohort.indicators[0].span == slice(10, 41)
    assert cohort.left_out == {"P-000": f"part of {SMILE} is missing", "still": f"{SMILE} was not measured"}


@pytest.mark.parametrize("levels", [[0.9] * 20, [0.9, 0.2] * 10, [0.1, 0.4, 0.6, 0.9]])
def test_too_few_different_curves_are_refused(levels):
    with pytest.raises(CoachError, match="more different curves"):
        study([Entry(str(at), {SMILE: np.full(len(GRID), level)}) for at, level in enumerate(levels)])


def test_a_stored_cohort_places_newcomers_with_their_group_and_knows_a_stranger(planted, tmp_path):
    (path := tmp_path / "fitted.json").write_text(planted.model.model_dump_json())
    model, stranger = load_model(path), Entry("stranger", {SMILE: 0.5 + np.sin(12 * GRID) * 2})
    placement = model.place(comparable([*planted_entries(20, seed=5), stranger], model.indicators))
    for method in METHODS:
        assert placement.labels(method)[:20].tolist() == planted_groups(20).tolist()
    assert placement.unlike == [False] * 20 + [True]
    assert "P-0" not in path.read_text()


@pytest.mark.parametrize(
    "damage",
    [
        lambda stored: stored.update(version=2),
        lambda stored: stored["clusterings"].pop("pam"),
        lambda stored: stored["clusterings"]["fuzzy"].update(order=[0, 1, 2, 9]),
        lambda stored: stored["components"].update(mean=[1, 2]),
        lambda stored: stored["components"].update(axes={}),
    ],
)
def test_a_damaged_cohort_is_refused(planted, tmp_path, damage):
    damage(stored := planted.model.model_dump())
    (path := tmp_path / "fitted.json").write_text(json.dumps(stored))
    with pytest.raises(CoachError, match="not a whole fitted cohort"):
        load_model(path)
