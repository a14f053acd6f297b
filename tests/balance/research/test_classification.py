import json
from dataclasses import replace

import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier

from edge_coach.analysis.own_files import starts_with
from edge_coach.balance.api import Effort, Variant, evaluate, load_model, read_cohort, train
from edge_coach.balance.research.evaluation import error_632_plus
from edge_coach.balance.research.forest import grow_forest
from edge_coach.balance.research.simulation import OWN_START
from edge_coach.errors import CoachError
from tests.balance.commands import run

QUICK = Effort(trees=15, resamples=8, jobs=1)
BOTH = Variant(("1", "2"), extended=True)
HEADER = "subject,group,protocol,file\n"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    run("balance", "simulate", "--cohort", folder := tmp_path_factory.mktemp("cohort"))
    return folder


@pytest.fixture(scope="module")
def cohort(folder):
    return read_cohort(folder / "cohort.csv", jobs=1)


def listing(folder, people, extra=""):
    rows = (
        f"s{number:02},{group},{each},s{number:02}-{each}.csv\n"
        for number, group in people
        for each in (1, 2)
    )
    (folder / "few.csv").write_text(HEADER + "".join(rows) + extra, encoding="utf-8")
    return folder / "few.csv"


def test_the_stored_forest_votes_as_scikit_learns_does():
    rng = np.random.default_rng(0)
    cases, new = rng.normal(size=(2, 120, 4))
    labels = (cases[:, 0] > 0) + (cases[:, 1] > 0.5).astype(int)
    theirs = RandomForestClassifier(200, random_state=0).fit(cases, labels).predict_proba(new)
    assert np.abs(grow_forest(cases, labels, 200, 0).shares(new, 3) - theirs).mean() < 0.02


def test_a_failed_estimate_and_a_missing_group_do_not_stop_a_forest():
    cases = np.array([[np.nan], [np.nan], [np.nan], [1], [2], [3]] * 3)
    forest = grow_forest(cases, np.array([2, 2, 2, 0, 0, 0] * 3), 10, 0)
    assert forest.shares(np.array([[np.nan], [2.5]]), 3).tolist() == [[0, 0, 1], [1, 0, 0]]


@pytest.mark.parametrize(
    ("errors", "expected"),
    [
        ((0, 0.5, 0.5), 0.5),
        ((0.2, 0.2, 0.5), 0.2),
        ((0, 0.25, 0.5), 0.25 * 0.632 / 0.816),
        ((0.5, 0.5, 0.5), 0.5),
    ],
)
def test_the_632_plus_rule_gives_known_answers(errors, expected):
    assert error_632_plus(*errors) == pytest.approx(expected)


def test_planted_groups_are_found_and_shuffled_ones_are_not(cohort):
    real, shuffled = (evaluate(cohort, [BOTH], QUICK, shuffle=each) for each in (False, True))
    assert real.scores[0].accuracy > real.chance + 0.2 and real.scores[0].error_632_plus < 0.3
    assert shuffled.scores[0].accuracy < shuffled.chance + 0.05 and shuffled.scores[0].error_632_plus > 0.48
    assert np.sum(real.scores[0].confusion, axis=1).tolist() == [22, 32, 16]


def test_a_persons_other_trials_never_help_to_classify_them(cohort):
    """With meaningless groups and each trial given thrice, any leak would score near 100%."""
    labels = np.tile(np.arange(20) % 2, 3)
    thrice = replace(cohort, cases=cohort.cases[:20] * 3, subjects=np.tile(np.arange(20), 3), labels=labels)
    (score,) = evaluate(thrice, [BOTH], QUICK).scores
    assert score.accuracy < 0.75 and score.error_632_plus > 0.25


def test_evaluate_gives_every_cell_of_the_table(folder):
    path = listing(folder, [(1, "a"), (2, "A"), (30, "$b"), (31, "$b")])
    options = "--trees", 3, "--resamples", 2, "--jobs", 1, "--plot", folder / "table.png"
    scores = json.loads(run("balance", "evaluate", path, *options, "--json").stdout)["scores"]
    assert len({json.dumps(score["variant"]) for score in scores}) == 12 and (folder / "table.png").exists()


def test_a_trained_model_is_plain_json_that_classifies_new_files(folder, tmp_path):
    people = [(number, "early" if number <= 22 else "other") for number in range(2, 70, 2)]
    model = tmp_path / "model.json"
    run("balance", "train", listing(folder, people), "--out", model, "--trees", 50, "--with-u", "--jobs", 1)
    assert json.loads(model.read_text())["variant"] == {
        "protocols": ["1", "2"],
        "fixed": False,
        "extended": True,
    }
    loaded, unseen = load_model(model), [sorted(folder.glob(f"s{number:02}-*")) for number in range(1, 70, 2)]
    votes = [loaded.classify(files) for files in unseen]
    right = [next(iter(each)) == ("early" if index < 11 else "other") for index, each in enumerate(votes)]
    assert np.mean(right) > 0.8
    assert json.loads(run("balance", "classify", model, *unseen[0], "--json").stdout)["votes"] == votes[0]
    with pytest.raises(CoachError, match="2 protocol"):
        loaded.classify([folder / "s01-1.csv"])


@pytest.mark.parametrize(("column", "value"), [("lows", 0), ("highs", 10**6), ("features", 99), ("votes", 3)])
def test_a_damaged_model_is_refused(cohort, tmp_path, column, value):
    document = train(cohort, BOTH, trees=2).model_dump()
    document["forest"][column][1] = value
    (tmp_path / "model.json").write_text(json.dumps(document))
    with pytest.raises(CoachError, match="not a whole balance model"):
        load_model(tmp_path / "model.json")


def test_a_model_of_the_feet_refuses_a_single_plate(cohort, folder):
    model = train(cohort, Variant(("1",)), trees=1).model_copy(update={"centre": "feet"})
    with pytest.raises(CoachError, match="never mixed"):
        model.classify([folder / "s01-1.csv"])


@pytest.mark.parametrize(
    ("extra", "cause"),
    [
        ("s05,b,1,s05-1.csv", "s05 lacks a recording"),
        ("s05,c,1,s05-1.csv\ns05,c,2,s05-2.csv", "only one person"),
        ("s05,b,1,s01-1.csv", "listed twice"),
        ("s05,,1,s05-1.csv", "group is empty"),
        ("s05,b,1,gone.csv\ns05,b,2,s05-2.csv", "no such file"),
    ],
)
def test_a_faulty_cohort_is_refused(folder, extra, cause):
    with pytest.raises(CoachError, match=cause):
        read_cohort(listing(folder, [(1, "a"), (2, "a"), (3, "b"), (4, "b")], extra))


def test_one_person_is_one_however_their_id_is_spelt(folder):
    extra = "René,b,1.0,s05-1.csv\nRENE\N{COMBINING ACUTE ACCENT}.,b,2,s05-2.csv"
    path = listing(folder, [(1, "a"), (2, "a"), (3, "b")], extra)
    assert read_cohort(path, jobs=1).subjects.tolist() == [1, 2, 3, 0]


def test_a_model_over_the_limit_is_neither_saved_nor_loaded(cohort, tmp_path, monkeypatch):
    model, path = train(cohort, Variant(("1",), fixed=True), trees=1), tmp_path / "model.json"
    model.save(path)
    monkeypatch.setattr("edge_coach.balance.research.model.MAX_MODEL_BYTES", path.stat().st_size - 1)
    for use in (model.save, load_model):
        with pytest.raises(CoachError, match=r"over \S+ MB"):
            use(path)


def test_a_model_replaces_only_a_model(cohort, tmp_path):
    model, mine = train(cohort, Variant(("1",), fixed=True), trees=1), tmp_path / "cohort.csv"
    for _ in range(2):
        model.save(tmp_path / "model.json")
    mine.write_text(HEADER)
    with pytest.raises(CoachError, match="would be replaced"):
        model.save(mine)


@pytest.mark.parametrize("name", ["cohort.csv", "s01-1.csv"])
def test_a_made_up_cohort_replaces_only_a_made_up_one(folder, tmp_path, name):
    assert starts_with(folder / "cohort.csv", OWN_START)
    (tmp_path / name).write_text(HEADER)
    with pytest.raises(CoachError, match="could replace it"):
        run("balance", "simulate", "--cohort", tmp_path)


def test_the_study_is_printed_and_drawn(tmp_path):
    assert (
        "100.0% of runs" in run("balance", "simulate", "--runs", 3, "--plot", tmp_path / "study.png").stdout
    )
    assert (tmp_path / "study.png").stat().st_size > 10_000
