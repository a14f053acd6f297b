from itertools import combinations

import numpy as np
import pytest
from scipy.linalg import subspace_angles
from scipy.stats import multivariate_normal
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from edge_coach.analysis.face.cohort import agreement
from edge_coach.analysis.face.cohort.clustering import find_medoids, fit_funfem, fit_fuzzy
from edge_coach.analysis.face.cohort.curves import (
    FUNCTIONS,
    Components,
    basis,
    coefficients_of,
    curves_of,
    warped_distances,
)
from edge_coach.analysis.face.cohort.features import Features, distances

# The paper's Tables 6 to 9, with Table 10's CCR and approximate CCR.
PAPER = {
    "dtw": ([[33, 16, 8, 0], [21, 3, 6, 2], [2, 1, 6, 8], [1, 0, 3, 10]], 0.4333, 0.8742),
    "fuzzy": ([[31, 16, 8, 0], [17, 0, 4, 1], [2, 0, 2, 6], [7, 4, 9, 13]], 0.3833, 0.8105),
    "funfem": ([[31, 15, 4, 0], [18, 3, 6, 2], [5, 2, 7, 2], [3, 0, 6, 16]], 0.475, 0.894),
    # Table 10 prints 0.8567 here, which is the last row's figure and not that of Table 9a.
    "hierarchical": ([[32, 16, 9, 0], [17, 2, 3, 2], [2, 0, 2, 6], [6, 2, 9, 12]], 0.4, 0.8171),
    "k_means": ([[43, 16, 10, 0], [1, 0, 2, 5], [12, 4, 10, 9], [1, 0, 1, 6]], 0.4917, 0.7717),
    "pam": ([[28, 15, 4, 0], [19, 1, 8, 1], [2, 0, 1, 6], [8, 4, 10, 13]], 0.3583, 0.85),
    "mixture": ([[27, 8, 7, 0], [15, 7, 3, 0], [13, 5, 7, 7], [2, 0, 6, 13]], 0.45, 0.8567),
}


@pytest.fixture
def read_r(reference):
    import rdata

    def read(name):
        return (rdata.read_rds if name.endswith(".rds") else rdata.read_rda)(reference / "data/curves" / name)

    return read


@pytest.mark.parametrize(("table", "ccr", "approximate"), PAPER.values(), ids=PAPER)
def test_the_papers_rates_follow_from_its_tables(table, ccr, approximate):
    assert agreement.ccr(np.array(table)) == pytest.approx(ccr, abs=5e-5)
    assert agreement.approximate_ccr(np.array(table)) == pytest.approx(approximate, abs=0.0025)


def test_grades_are_merged_as_in_the_paper_and_the_ungraded_are_not_counted():
    grades = [*np.repeat([1, 2, 3, 4, 5, 6], [57, 20, 18, 5, 5, 15]), None]
    assert agreement.contingency(np.zeros(121, int), grades, 4)[0].tolist() == [57, 20, 23, 20]


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_warped_distances_equal_those_of_r(read_r):
    series = list(read_r("uciCT.rda")["CharTraj"].values())[:20]
    curves = np.array([np.interp(np.linspace(0, 1, 205), np.linspace(0, 1, len(s)), s) for s in series])
    expected = np.asarray(read_r("distmat_dtwb.rds"))
    assert warped_distances(curves, None, 18) == pytest.approx(expected, abs=1e-9)
    assert warped_distances(curves[:2], curves, 18) == pytest.approx(expected[:2], abs=1e-9)


def test_a_shift_within_the_window_costs_nothing_in_any_batch():
    bumps = np.eye(12)[[4, 6] * 50]
    assert not warped_distances(bumps, None, 2).any()
    assert (warped_distances(bumps, None, 1)[::2, 1::2] > 0).all()


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_canadian_temperatures_have_their_known_shares_of_variance(read_r):
    daily = np.asarray(read_r("CanadianWeather.rda")["CanadianWeather"]["dailyAv"])[..., 0].T
    angles = 2 * np.pi * np.outer(np.arange(0.5, 365), np.arange(1, 33)) / 365
    fourier = np.hstack([np.full((365, 1), np.sqrt(0.5)), np.sin(angles), np.cos(angles)])
    known = [0.8844, 0.0848, 0.0201, 0.0053]
    assert Components.of(daily @ fourier).shares[:4] == pytest.approx(known, abs=5e-5)
    in_splines = Features.of([daily]).components
    assert in_splines.shares[:4] == pytest.approx(known, abs=0.01)
    assert in_splines.kept == 2


def test_thirteen_orthonormal_splines_hold_a_cubic_exactly():
    assert basis(20_001).T @ basis(20_001) / 20_000 == pytest.approx(np.eye(13), abs=0.005)
    cubic = np.linspace(0, 1, 31)[None] ** 3
    assert curves_of(coefficients_of(cubic), 31) == pytest.approx(cubic)
    assert (coefficients_of(cubic) ** 2).sum() == pytest.approx(1 / 7)


def test_no_swap_of_a_medoid_shortens_the_distances():
    apart = distances(np.random.default_rng(1).normal(size=(16, 2)))
    medoids = find_medoids(apart, 3)
    swaps = [[*kept, other] for kept in combinations(medoids, 2) for other in range(16)]
    assert apart[medoids].min(0).sum() == min(apart[each].min(0).sum() for each in swaps)


def test_a_curve_midway_belongs_half_to_each_fuzzy_cluster():
    features = Features.of([np.outer([0, 0.1, 1, 1.9, 2], np.ones(31))])
    memberships = fit_fuzzy(features, 2, 0).memberships(features)
    assert memberships[2] == pytest.approx([0.5, 0.5], abs=1e-4)
    assert memberships[0].max() > 0.98


class TestFunFem:
    """Three groups in noise that is correlated, so that Fisher's subspace is not that of the means."""

    random = np.random.default_rng(0)
    groups = np.repeat([0, 1, 2], 1000)
    means = 10 * np.eye(3, FUNCTIONS)
    mixing = np.eye(FUNCTIONS) + 0.8 * np.eye(FUNCTIONS, k=-3)
    features = Features.of([curves_of(means[groups] + random.normal(size=(3000, FUNCTIONS)) @ mixing, 31)])

    def test_its_subspace_is_the_discriminant_one_and_not_the_principal_one(self):
        axes = fit_funfem(self.features, 3, 0).axes
        fishers = LinearDiscriminantAnalysis().fit(self.features.coefficients, self.groups).scalings_
        assert np.degrees(subspace_angles(axes, fishers)).max() < 2
        assert np.degrees(subspace_angles(axes, self.features.components.axes[:2].T)).min() > 20

    def test_its_densities_are_those_of_the_models_covariance(self):
        model, some = fit_funfem(self.features, 3, 0), self.features.coefficients[::500]
        axes, constant = model.axes, FUNCTIONS * np.log(2 * np.pi) / 2
        for at, mean in enumerate(model.means):
            covariance = axes * model.variances[at] @ axes.T + model.noises[at] * (np.eye(13) - axes @ axes.T)
            expected = multivariate_normal(mean, covariance).logpdf(some) + np.log(model.weights[at])
            assert model.log_densities(some)[:, at] - constant == pytest.approx(expected)
