"""All seven clusterings of one cohort, and how good each is."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.metrics import silhouette_score

from edge_coach.analysis.face.cohort import agreement
from edge_coach.analysis.face.cohort.clustering import METHODS
from edge_coach.analysis.face.cohort.cohort import Entry, assemble, choose_indicators
from edge_coach.analysis.face.cohort.features import Features
from edge_coach.analysis.face.cohort.model import FittedCohort, Placement, fit

PAPERS_CLUSTERS = 4


@dataclass(frozen=True)
class ClusteringQuality:
    sizes: list[int]
    silhouette: float | None  # unknown if only one cluster has members
    contingency: list[list[int]] | None  # known if there are grades
    ccr: float | None  # known if there are also as many clusters as grades
    approximate_ccr: float | None
    commonest_share: float | None  # the CCR of always answering the commonest grade


@dataclass(frozen=True, eq=False)
class CohortStudy:
    model: FittedCohort
    features: Features
    placement: Placement
    qualities: Mapping[str, ClusteringQuality]
    ranking: list[agreement.Correlation]


def study(
    entries: Sequence[Entry], indicators: Sequence[str] = (), clusters: int = PAPERS_CLUSTERS, seed: int = 0
) -> CohortStudy:
    cohort = assemble(entries, choose_indicators(entries, indicators))
    model, features = fit(cohort, clusters, seed)
    placement = model.place(cohort)
    qualities = {method: _quality(method, placement, features) for method in METHODS}
    return CohortStudy(model, features, placement, qualities, agreement.rank_indicators(entries))


def _quality(method: str, placement: Placement, features: Features) -> ClusteringQuality:
    labels, clusters = placement.labels(method), len(placement.letters)
    table = agreement.contingency(labels, [entry.grade for entry in placement.cohort.entries], clusters)
    is_matched = table.any() and table.shape == (clusters, clusters)
    distances = METHODS[method].distances(features)
    return ClusteringQuality(
        sizes=np.bincount(labels, minlength=clusters).tolist(),
        silhouette=silhouette_score(distances, labels, metric="precomputed") if np.ptp(labels) else None,
        contingency=table.tolist() if table.any() else None,
        ccr=agreement.ccr(table) if is_matched else None,
        approximate_ccr=agreement.approximate_ccr(table) if is_matched else None,
        commonest_share=float(table.sum(0).max() / table.sum()) if is_matched else None,
    )
