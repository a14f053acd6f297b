"""How clusters and indicators compare with a clinician's House-Brackmann grades."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.stats import spearmanr

from edge_coach.analysis.face.cohort.cohort import Entry, indicators_in
from edge_coach.analysis.face.cohort.curves import Labels

NUMERALS = ("I", "II", "III", "IV", "V", "VI")
# The paper merges the rare grades, IV into III and V into VI, to match its four clusters.
MERGED = ("I", "II", "III-IV", "III-IV", "V-VI", "V-VI")
MIN_GRADES_TO_RANK = 5


@dataclass(frozen=True)
class Correlation:
    indicator: str
    spearman: float  # of a curve's mean with the grade; negative if the indicator falls as palsy worsens
    measurements: int


def grade_columns(clusters: int) -> list[str]:
    return list(dict.fromkeys(_headings(clusters)))


def contingency(labels: Labels, grades: Sequence[int | None], clusters: int) -> Labels:
    """Counts the measurements by cluster and `grade_columns`."""
    columns = grade_columns(clusters)
    table = np.zeros((clusters, len(columns)), np.intp)
    for label, grade in zip(labels, grades, strict=True):
        if grade:
            table[label, columns.index(_headings(clusters)[grade - 1])] += 1
    return table


def ccr(table: Labels) -> float:
    """The correct classification rate: the share of measurements in the cluster of their grade's rank."""
    return float(table.trace() / table.sum())


def approximate_ccr(table: Labels) -> float:
    """The share of a grade that is at most one cluster away, averaged over the grades that occur."""
    near, totals = np.triu(np.tril(table, 1), -1).sum(0), table.sum(0)
    return float(np.mean(near[totals > 0] / totals[totals > 0]))


def rank_indicators(entries: Sequence[Entry]) -> list[Correlation]:
    """Ranks indicators by their correlation with the grades, the strongest first.

    One that does not vary, or has too few grades, cannot be ranked.
    """
    found = []
    for name in indicators_in(entries):
        graded = [entry for entry in entries if entry.grade and name in entry.curves]
        means, grades = [np.nanmean(each.curves[name]) for each in graded], [each.grade for each in graded]
        if len(graded) >= MIN_GRADES_TO_RANK and len(set(means)) > 1 and len(set(grades)) > 1:
            found.append(Correlation(name, float(spearmanr(means, grades).statistic), len(graded)))
    return sorted(found, key=lambda each: -abs(each.spearman))


def _headings(clusters: int) -> tuple[str, ...]:
    return MERGED if clusters == len(set(MERGED)) else NUMERALS
