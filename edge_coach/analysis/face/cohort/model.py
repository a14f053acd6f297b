"""A fitted cohort, in which new measurements can be placed. It holds curves, but no names or grades."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from string import ascii_uppercase
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, ValidationError, model_validator

from edge_coach.analysis.face.cohort.clustering import MAX_CLUSTERS, METHODS, Rule
from edge_coach.analysis.face.cohort.cohort import FaceCohort
from edge_coach.analysis.face.cohort.curves import Components, Fitted, Labels
from edge_coach.analysis.face.cohort.features import Features, Indicator, distances
from edge_coach.analysis.readers.whole_file import read_at_most
from edge_coach.body import Floats
from edge_coach.errors import CoachError

MAX_MODEL_BYTES = 100_000_000
OUTLIER_RADII = 1.5  # times as far from the cohort's mean as its furthest member
DECIMALS = 6  # curves that agree this far are the same curve


class Clustering(Fitted):
    rule: Rule
    order: list[int]  # its clusters, from the least affected to the most

    def memberships(self, features: Features) -> Floats:
        return self.rule.memberships(features)[:, self.order]


@dataclass(frozen=True, eq=False)
class Placement:
    cohort: FaceCohort
    letters: str  # clusters go by letter, so that none is taken for a grade
    memberships: Mapping[str, Floats]  # for each method, by measurement and cluster
    unlike: list[bool]  # far outside the fitted cohort, so that no cluster describes it

    def labels(self, method: str) -> Labels:
        return np.asarray(self.memberships[method].argmax(1))


class FittedCohort(Fitted):
    format: Literal["edge-coach face cohort"]
    version: Literal[1]
    clusters: Annotated[int, Field(ge=2, le=MAX_CLUSTERS)]
    indicators: list[Indicator]
    components: Components
    radius: float
    clusterings: dict[str, Clustering]

    @model_validator(mode="after")
    def _parts_fit(self) -> Self:
        flat = Features([np.zeros((1, each.stop - each.start)) for each in self.indicators], self.components)
        try:
            shapes = {name: each.memberships(flat).shape for name, each in self.clusterings.items()}
        except (IndexError, TypeError) as error:
            raise ValueError("its parts are of different sizes") from error
        if shapes != dict.fromkeys(METHODS, (1, self.clusters)):
            raise ValueError("it lacks a clustering or a cluster")
        return self

    def place(self, cohort: FaceCohort) -> Placement:
        if not cohort.entries:
            name, reason = next(iter(cohort.left_out.items()))
            raise CoachError(name, reason, "Measure it again, from rest until the face has relaxed")
        features = Features(cohort.series, self.components)
        memberships = {name: each.memberships(features) for name, each in self.clusterings.items()}
        unlike = _from_mean(features) > OUTLIER_RADII * self.radius
        return Placement(cohort, ascii_uppercase[: self.clusters], memberships, unlike.tolist())


def fit(cohort: FaceCohort, clusters: int, seed: int) -> tuple[FittedCohort, Features]:
    features = _features(cohort, clusters)
    rules = {name: method.fit(features, clusters, seed) for name, method in METHODS.items()}
    model = FittedCohort(
        format="edge-coach face cohort",
        version=1,
        clusters=clusters,
        indicators=list(cohort.indicators),
        components=features.components,
        radius=_from_mean(features).max(),
        clusterings={name: _by_severity(rule, features) for name, rule in rules.items()},
    )
    return model, features


def load_model(path: Path) -> FittedCohort:
    remedy = "Name the fitted.json that `face cluster --out` wrote"
    try:
        return FittedCohort.model_validate_json(read_at_most(path, MAX_MODEL_BYTES, remedy))
    except ValidationError as error:
        raise CoachError(path, "it is not a whole fitted cohort of this version", remedy) from error


def _features(cohort: FaceCohort, clusters: int) -> Features:
    if _distinct_count(np.hstack(cohort.series)) > clusters:
        features = Features.of(cohort.series)
        if _distinct_count(features.scores) > clusters:
            return features
    cause = f"{clusters} clusters need more different curves than its {len(cohort.entries)} usable ones"
    raise CoachError("The cohort", cause, "Give more measurements, or ask for fewer clusters or indicators")


def _distinct_count(rows: Floats) -> int:
    return len(np.unique(rows.round(DECIMALS), axis=0))


def _from_mean(features: Features) -> Floats:
    return distances(features.coefficients, features.components.mean[None])[:, 0]


def _by_severity(rule: Rule, features: Features) -> Clustering:
    """Orders the clusters by their curves' level. Grades are not used, or agreement would prove nothing."""
    memberships = rule.memberships(features)
    labels = memberships.argmax(1)
    members = (features.levels[labels == cluster] for cluster in range(memberships.shape[1]))
    levels = np.array([each.mean() if len(each) else -np.inf for each in members])
    return Clustering(rule=rule, order=np.argsort(-levels).tolist())
