"""The paper's seven clusterings."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from pydantic import Field
from scipy.cluster.hierarchy import cut_tree, linkage
from scipy.linalg import eigh
from scipy.special import logsumexp, softmax
from scipy.stats import multivariate_normal
from sklearn.cluster import KMeans
from sklearn.covariance import ledoit_wolf
from sklearn.mixture import GaussianMixture

from edge_coach.analysis.face.cohort.curves import Array, Fitted, Labels
from edge_coach.analysis.face.cohort.features import Features, distances
from edge_coach.body import Floats

K_MEANS_STARTS = 10
MAX_CLUSTERS = 8

FUZZINESS = 2  # the default of R's fclust
MAX_FUZZY_ROUNDS = 1000
FUZZY_TOLERANCE = 1e-7

SHAPES = ("spherical", "diag", "tied", "full")  # mclust's VII, VVI, EEE and VVV
MIXTURE_STARTS = 3
MIN_VARIANCE = 1e-4  # an indicator's whole variance is 1; without this a cluster can shrink to one curve

MAX_FUNFEM_ROUNDS = 50
FUNFEM_TOLERANCE = 1e-6


def find_medoids(distances: Floats, count: int) -> list[int]:
    """Kaufman and Rousseeuw's partitioning around medoids: builds greedily, then swaps while it helps."""
    medoids: list[int] = []
    for _ in range(count):
        total, added = _best_addition(distances, medoids)
        medoids.append(added)
    while True:
        remainders = [[each for each in medoids if each != removed] for removed in medoids]
        (lowest, added), rest = min((_best_addition(distances, rest), rest) for rest in remainders)
        if lowest >= total:
            return medoids
        total, medoids = lowest, [*rest, added]


def _best_addition(distances: Floats, medoids: list[int]) -> tuple[float, int]:
    """The least total distance that one more medoid can bring, and that medoid."""
    totals = np.minimum(distances, distances[medoids].min(0, initial=np.inf)).sum(1)
    totals[medoids] = np.inf
    return float(totals.min()), int(totals.argmin())


class NearestWarped(Fitted):
    """Puts a measurement wholly in the cluster of the medoid nearest by dynamic time warping."""

    kind: Literal["warped"] = "warped"
    medoids: list[Array]  # for each indicator, by cluster and time

    def memberships(self, features: Features) -> Floats:
        return np.asarray(np.eye(len(self.medoids[0]))[features.warped_to(self.medoids).argmin(1)])


class NearestScores(Fitted):
    """Puts a measurement wholly in the cluster of the point nearest by component scores."""

    kind: Literal["scores"] = "scores"
    points: Array
    clusters: list[Annotated[int, Field(ge=0, lt=MAX_CLUSTERS)]]  # of each point

    def memberships(self, features: Features) -> Floats:
        nearest = distances(features.scores, self.points).argmin(1)
        return np.asarray(np.eye(max(self.clusters) + 1)[self.clusters][nearest])


def fit_dtw(features: Features, count: int, seed: int) -> NearestWarped:
    medoids = find_medoids(features.warped, count)
    return NearestWarped(medoids=[curves[medoids] for curves in features.series])


def fit_hierarchical(features: Features, count: int, seed: int) -> NearestScores:
    """Clusters by Ward's linkage. A tree has no centres, so a new measurement joins its nearest member."""
    labels = cut_tree(linkage(features.scores, "ward"), count)
    return NearestScores(points=features.scores, clusters=labels.ravel().tolist())


def fit_k_means(features: Features, count: int, seed: int) -> NearestScores:
    return NearestScores(points=k_means(features.scores, count, seed)[0], clusters=list(range(count)))


def fit_pam(features: Features, count: int, seed: int) -> NearestScores:
    medoids = find_medoids(distances(features.scores), count)
    return NearestScores(points=features.scores[medoids], clusters=list(range(count)))


def k_means(points: Floats, count: int, seed: int) -> tuple[Floats, Labels]:
    found = KMeans(count, n_init=K_MEANS_STARTS, random_state=seed).fit(points)
    return found.cluster_centers_, found.labels_


class Fuzzy(Fitted):
    """Bezdek's fuzzy k-means, on the curves as sampled."""

    kind: Literal["fuzzy"] = "fuzzy"
    centres: Array

    def memberships(self, features: Features) -> Floats:
        closeness = distances(features.samples, self.centres).clip(FUZZY_TOLERANCE) ** (-2 / (FUZZINESS - 1))
        return np.asarray(closeness / closeness.sum(1, keepdims=True))


def fit_fuzzy(features: Features, count: int, seed: int) -> Fuzzy:
    fuzzy = Fuzzy(centres=k_means(features.samples, count, seed)[0])
    for _ in range(MAX_FUZZY_ROUNDS):
        weights = fuzzy.memberships(features) ** FUZZINESS
        before, fuzzy = fuzzy, Fuzzy(centres=(weights / weights.sum(0)).T @ features.samples)
        if abs(fuzzy.centres - before.centres).max() < FUZZY_TOLERANCE:
            break
    return fuzzy


class Mixture(Fitted):
    """Model-based clustering of the scores: Gaussian mixtures, with the covariance's shape chosen by BIC."""

    kind: Literal["mixture"] = "mixture"
    weights: Array
    means: Array
    covariances: Array

    def memberships(self, features: Features) -> Floats:
        normals = map(multivariate_normal, self.means, self.covariances)
        densities = np.column_stack([normal.logpdf(features.scores) for normal in normals])
        return np.asarray(softmax(densities + np.log(self.weights), axis=1))


def fit_mixture(features: Features, count: int, seed: int) -> Mixture:
    scores = features.scores
    effort = {"n_init": MIXTURE_STARTS, "max_iter": 1000, "random_state": seed, "reg_covar": MIN_VARIANCE}
    mixtures = (GaussianMixture(count, covariance_type=shape, **effort) for shape in SHAPES)
    best = min((mixture.fit(scores) for mixture in mixtures), key=lambda mixture: mixture.bic(scores))
    return Mixture(weights=best.weights_, means=best.means_, covariances=_whole_covariances(best))


def _whole_covariances(mixture: GaussianMixture) -> Floats:
    (count, width), covariances = mixture.means_.shape, mixture.covariances_
    if mixture.covariance_type in ("spherical", "diag"):
        covariances = covariances.reshape(count, -1, 1) * np.eye(width)
    return np.broadcast_to(covariances, (count, width, width))


class Discriminative(Fitted):
    """funFEM: the discriminative functional mixture of Bouveyron, Côme and Jacques, as model AkjBk.

    All clusters share one subspace of functions, with a dimension fewer than there are clusters. Each has its
    own variance along each axis of it, and one variance for the noise outside. Every round of EM begins with
    an F step, which turns the subspace to where the clusters are best told apart.
    """

    kind: Literal["discriminative"] = "discriminative"
    axes: Array  # orthonormal, one to a column
    weights: Array
    means: Array
    variances: Array  # by cluster and axis
    noises: Array

    def memberships(self, features: Features) -> Floats:
        return np.asarray(softmax(self.log_densities(features.coefficients), axis=1))

    def log_densities(self, coefficients: Floats) -> Floats:
        """The weighted log density of each curve in each cluster, up to a constant."""
        inside, outside = _squares(coefficients, self.means, self.axes)
        costs = (inside / self.variances + np.log(self.variances)).sum(2)
        costs += outside / self.noises + _dimensions_outside(self.axes) * np.log(self.noises)
        return np.asarray(np.log(self.weights) - costs / 2)


def fit_funfem(features: Features, count: int, seed: int) -> Discriminative:
    coefficients = features.coefficients
    # Shrunk, or with more coefficients than curves any grouping at all could be told apart perfectly.
    total = ledoit_wolf(coefficients)[0] + FUNFEM_TOLERANCE * np.eye(coefficients.shape[1])
    memberships = np.eye(count)[k_means(coefficients, count, seed)[1]]
    likelihood = -np.inf
    for _ in range(MAX_FUNFEM_ROUNDS):
        model = _refitted(coefficients, memberships, total)
        densities = model.log_densities(coefficients)
        memberships = softmax(densities, axis=1)
        before, likelihood = likelihood, logsumexp(densities, axis=1).mean()
        if abs(likelihood - before) < FUNFEM_TOLERANCE or memberships.sum(0).min() < 1:
            break
    return model


def _refitted(coefficients: Floats, memberships: Floats, total: Floats) -> Discriminative:
    weights, shares = memberships.mean(0), memberships / memberships.sum(0)
    means = shares.T @ coefficients
    axes = _fisher_axes(means, weights, total)
    inside, outside = _squares(coefficients, means, axes)
    return Discriminative(
        axes=axes,
        weights=weights,
        means=means,
        variances=(shares[..., None] * inside).sum(0) + MIN_VARIANCE,
        noises=(shares * outside).sum(0) / _dimensions_outside(axes) + MIN_VARIANCE,
    )


def _fisher_axes(means: Floats, weights: Floats, total: Floats) -> Floats:
    """The axes along which the variance between clusters is the greatest share of the total."""
    between = np.cov(means.T, aweights=weights, bias=True)
    directions = eigh(between, total)[1][:, ::-1]
    return np.linalg.qr(directions[:, : len(means) - 1])[0]


def _squares(coefficients: Floats, means: Floats, axes: Floats) -> tuple[Floats, Floats]:
    """Each curve's squared offset from each mean: along each axis, and in all other directions together."""
    offsets = coefficients[:, None] - means
    inside = (offsets @ axes) ** 2
    return inside, (offsets**2).sum(2) - inside.sum(2)


def _dimensions_outside(axes: Floats) -> int:
    return int(axes.shape[0] - axes.shape[1])


Rule = Annotated[
    NearestWarped | NearestScores | Fuzzy | Discriminative | Mixture,
    Field(discriminator="kind"),
]


@dataclass(frozen=True)
class ClusteringMethod:
    title: str
    fit: Callable[[Features, int, int], Rule]  # given the number of clusters and a seed
    distances: Callable[[Features], Floats] = lambda features: distances(features.scores)  # for silhouettes
    is_soft: bool = False  # its memberships lie between 0 and 1


METHODS = {
    "dtw": ClusteringMethod("DTW partitioning", fit_dtw, lambda features: features.warped),
    "fuzzy": ClusteringMethod(
        "Fuzzy k-means", fit_fuzzy, lambda features: distances(features.samples), is_soft=True
    ),
    "funfem": ClusteringMethod(
        "funFEM", fit_funfem, lambda features: distances(features.coefficients), is_soft=True
    ),
    "hierarchical": ClusteringMethod("Hierarchical", fit_hierarchical),
    "k_means": ClusteringMethod("k-means", fit_k_means),
    "pam": ClusteringMethod("PAM", fit_pam),
    "mixture": ClusteringMethod("Model-based", fit_mixture, is_soft=True),
}
