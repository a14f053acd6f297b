import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from edge_coach.analysis.training.measures import Fold, describe_labels, score

TRUTH = np.array([[0, 0, 0, 0]] * 6 + [[0, 0, 1, 0]] * 3 + [[0, 1, 1, 0]], bool)


def test_imbalance_is_the_commonest_label_over_each():
    described = describe_labels(TRUTH)
    assert list(described["irlbl"].values()) == [None, 6, 1.5, None, 1]
    assert described["multi_label_share"] == 0.1


@given(st.integers(0, 999))
def test_the_measures_are_scikit_learns_with_normal_as_a_fifth_label(seed):
    truth, predicted = np.random.default_rng(seed).random((2, 50, 4)) < 0.25
    scored = score([Fold(truth, predicted.astype(float))])
    five = [np.column_stack([each, ~each.any(axis=1)]) for each in (truth, predicted)]
    expected = [
        *metrics.precision_recall_fscore_support(*five, average="micro")[:3],
        metrics.hamming_loss(*five),
    ]
    assert [scored[name]["mean"] for name in ("precision", "recall", "f1", "hamming_loss")] == pytest.approx(
        expected
    )
    assert list(scored["pattern_f1"].values()) == pytest.approx(
        metrics.f1_score(truth, predicted, average=None)
    )


def test_the_baseline_always_answers_normal():
    scored = score([Fold(TRUTH, TRUTH.astype(float))])
    assert (scored["f1"]["mean"], scored["macro_f1"]) == (1, 1)
    assert scored["always_normal"]["f1"]["mean"] == pytest.approx(2 * 6 / (11 + 10))
    assert scored["pattern_f1"]["trunk_forward"] is None


def test_each_fold_counts_the_same_however_long():
    right, wrong = Fold(TRUTH, TRUTH.astype(float)), Fold(TRUTH[:1], np.ones((1, 4)))
    assert score([right, wrong])["f1"] == pytest.approx({"mean": 0.5, "sd": 0.5**0.5})


def test_refusing_to_judge_earns_nothing():
    scored = score([Fold(TRUTH, np.full(TRUTH.shape, np.nan))])
    assert (scored["f1"]["mean"], scored["precision"]["mean"], scored["judged_share"]) == (0, None, 0)
