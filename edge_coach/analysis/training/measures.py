"""The measures of the paper's Tables 6, 7 and 9, in which Normal is a fifth label."""

from collections.abc import Sequence
from itertools import compress
from statistics import stdev
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from edge_coach.body import Floats
from edge_coach.terms import Pattern

LABELS = [*map(str, Pattern), "normal"]
Flags = NDArray[np.bool_]


class Fold(NamedTuple):
    """One fold's true and predicted labels, with a row for each frame and a column for each `Pattern`."""

    truth: Flags
    predicted: Floats  # 1, 0, or NaN for not judged


def f1(truth: Flags, predicted: Flags) -> float | None:
    """F1 over all the cells given. None where a label is neither present nor predicted."""
    return _share(2 * (truth & predicted).sum(), truth.sum() + predicted.sum())


def describe_labels(truth: Flags) -> dict[str, Any]:
    counts = with_normal(truth).sum(axis=0)
    return {
        "frames": len(truth),
        "multi_label_share": _share((truth.sum(axis=1) > 1).sum(), len(truth)),
        "irlbl": {label: _share(counts.max(), count) for label, count in zip(LABELS, counts, strict=True)},
    }


def score(folds: Sequence[Fold]) -> dict[str, Any]:
    """Scores a classifier. Table 9's measures are averaged over the folds; the rest pool all frames."""
    truth, predicted = (np.concatenate(part) for part in zip(*folds, strict=True))
    by_pattern = {
        str(name): f1(truth[:, index], predicted[:, index] > 0) for index, name in enumerate(Pattern)
    }
    present = [by_pattern[name] or 0.0 for name in compress(Pattern, truth.sum(axis=0))]
    return {
        "folds": len(folds),
        **_table_9(folds),
        "always_normal": _table_9([Fold(fold.truth, np.zeros(fold.predicted.shape)) for fold in folds]),
        "pattern_f1": by_pattern,
        "macro_f1": _share(sum(present), len(present)),
        "judged_share": _share(np.isfinite(predicted).sum(), predicted.size),
    }


def _table_9(folds: Sequence[Fold]) -> dict[str, Any]:
    each = [_micro_averages(fold) for fold in folds]
    return {name: _mean_and_sd([measures[name] for measures in each]) for name in each[0]}


def _micro_averages(fold: Fold) -> dict[str, float | None]:
    truth, predicted = with_normal(fold.truth), with_normal(fold.predicted > 0)
    predicted[np.isnan(fold.predicted).all(axis=1)] = False  # not judged is not Normal
    hits = (truth & predicted).sum()
    return {
        "precision": _share(hits, predicted.sum()),
        "recall": _share(hits, truth.sum()),
        "f1": f1(truth, predicted),
        "hamming_loss": _share((truth != predicted).sum(), truth.size),
    }


def with_normal(patterns: Flags) -> Flags:
    return np.column_stack([patterns, ~patterns.any(axis=1)])


def _mean_and_sd(values: list[float | None]) -> dict[str, float | None]:
    known = [value for value in values if value is not None]
    return {"mean": _share(sum(known), len(known)), "sd": stdev(known) if len(known) > 1 else None}


def _share(part: float, whole: float) -> float | None:
    return float(part / whole) if whole else None
