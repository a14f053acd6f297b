from itertools import combinations

import numpy as np
import pytest
import ruptures
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, signal, stats

from edge_coach.analysis.readers.table import Table
from edge_coach.balance.api import Recording, Study, Sway, analyze, read_recording
from edge_coach.balance.change_points import find_change_points
from edge_coach.balance.recording import ellipse_scale, low_passed, measure, resampled
from edge_coach.balance.research.simulation import draw_runs
from edge_coach.balance.style import Cir, fit_cir, sway_of
from edge_coach.errors import CoachError
from edge_coach.terms import Mixing

STEP_S = 0.025
TIMES_S = np.arange(2800) * STEP_S


@pytest.fixture(scope="module")
def runs():
    return [sway.distances_mm for mixing in Mixing for sway in draw_runs(6, mixing, seed=1)]


def squares_left(series, cuts):
    return sum(np.var(part) * len(part) for part in np.split(series, cuts))


@pytest.mark.parametrize(
    ("kind", "suffix", "units", "count"), [("bds", "", None, 48), ("pds", "grf", "m", 2)]
)
def test_area_and_velocity_are_the_published_ones(reference, kind, suffix, units, count):
    folder, compared = reference / "data/balance" / kind, 0
    for row in Table(folder / f"{kind.upper()}infoCOP.txt", ["trial"]):
        if (path := folder / f"{row.text('trial')}{suffix}.txt").exists():
            recording, compared = read_recording(path, units), compared + 1
            published = row.number("coparea"), row.number("copvelo")
            for low_pass_hz, tolerance in ((0, 1e-9), (None, 0.02)):
                measures = analyze(recording, low_pass_hz=low_pass_hz).measures
                assert (measures.area_cm2, measures.velocity_cm_s) == pytest.approx(published, rel=tolerance)
    assert compared >= count


def test_a_circle_has_its_known_measures():
    measures = measure(2 * np.column_stack([np.cos(np.pi * TIMES_S), np.sin(np.pi * TIMES_S)]), 70)
    known = {"area_cm2": 2 * np.pi * 5.991, "velocity_cm_s": 2 * np.pi, "rms_cm": 2}
    assert vars(measures) == pytest.approx(known, rel=3e-3)
    assert ellipse_scale(10) == pytest.approx(stats.f.ppf(0.95, 2, 8) * 2 * 9 * 11 / 80)


def ellipse(times_s):
    return np.column_stack([0.2 * np.cos(np.pi * times_s), 0.6 * np.sin(np.pi * times_s)])


def test_each_axis_has_its_known_measures():
    axes = analyze(Recording(TIMES_S, ellipse(TIMES_S), axes=("ml", "ap"))).document()["axes"]
    assert axes["ml"] == pytest.approx({"rms_cm": 0.1414, "range_cm": 0.4, "velocity_cm_s": 0.4}, rel=2e-3)
    assert axes["ap"] == pytest.approx({"rms_cm": 0.4243, "range_cm": 1.2, "velocity_cm_s": 1.2}, rel=2e-3)


@pytest.mark.parametrize(("rate_hz", "jitter"), [(100, 0), (1000, 0), (2000, 0), (63, 0.9)])
def test_noise_and_mains_hum_are_not_velocity(rate_hz, jitter):
    rng = np.random.default_rng(0)
    times_s = np.cumsum(1 + rng.uniform(-jitter, jitter, 20 * rate_hz)) / rate_hz
    noise_cm = rng.normal(0, 0.01, (len(times_s), 2)) + (not jitter) * 0.02 * np.sin(377 * times_s)[:, None]
    noisy = Recording(times_s, ellipse(times_s) + noise_cm)
    true = measure(ellipse(times_s), noisy.duration_s)
    assert vars(analyze(noisy).measures) == pytest.approx(vars(true), rel=0.03)
    unfiltered = analyze(noisy, low_pass_hz=0)
    assert unfiltered.measures.velocity_cm_s > 1.2 * true.velocity_cm_s and "Noise" in unfiltered.warnings[0]


def test_the_filter_is_a_butterworth_run_both_ways():
    path_cm = np.random.default_rng(0).normal(size=(5000, 2)).cumsum(axis=0)
    theirs = signal.sosfiltfilt(signal.butter(8, 11, fs=1000, output="sos"), path_cm, axis=0, padlen=1000)
    assert low_passed(np.arange(5000) / 1000, path_cm, 11) == pytest.approx(theirs, abs=0.01)


@pytest.mark.parametrize("low_pass_hz", [-1, 0.5, 20, np.nan])
def test_a_filter_that_cannot_work_is_refused(low_pass_hz):
    with pytest.raises(CoachError, match="--low-pass"):
        analyze(Recording(TIMES_S, ellipse(TIMES_S)), low_pass_hz=low_pass_hz)


def test_a_centre_that_is_only_noise_gets_a_warning():
    noise = Recording(TIMES_S, np.random.default_rng(0).normal(size=(2800, 2)))
    assert "empty plate" in analyze(noise).warnings[0]


def test_change_points_are_those_of_ruptures(runs):
    rng = np.random.default_rng(0)
    for series in [*runs, rng.normal(size=1001), rng.normal(size=1024).cumsum(), np.sin(np.arange(700) / 3)]:
        assert [*find_change_points(series), len(series)] == ruptures.KernelCPD(
            "linear", min_size=2
        ).fit_predict(series, 2)


@given(st.lists(st.integers(0, 4), min_size=6, max_size=45))
def test_no_other_cuts_leave_less(values):
    series = np.array(values, float)
    others = (cuts for cuts in combinations(range(2, len(series) - 1), 2) if cuts[1] - cuts[0] >= 2)
    found = find_change_points(series)
    assert min(np.diff([0, *found, len(series)])) >= 2
    assert squares_left(series, found) == pytest.approx(min(squares_left(series, cuts) for cuts in others))


def test_an_hour_of_sway_is_cut_where_it_changes():
    series = np.random.default_rng(0).normal(size=144_000) + 5 * (np.arange(144_000) // 50_001 == 1)
    assert find_change_points(series) == (50_001, 100_002)


def test_the_closed_forms_agree_with_an_optimiser(runs):
    for series in runs[::4]:
        before, after = series[:599], series[1:600]

        def misfit(theta, before=before, after=after):
            return -stats.norm.logpdf(
                after, theta[0] * before + theta[1], abs(theta[2]) * np.sqrt(before)
            ).sum()

        best = optimize.minimize(misfit, (0.9, 0.5, 0.2), method="Nelder-Mead", tol=1e-10)
        assert fit_cir(series[:600], STEP_S).theta(STEP_S) == pytest.approx(best.x, abs=1e-6)


def test_a_distance_of_zero_does_not_spoil_the_fit(runs):
    series = runs[0][:600]
    assert fit_cir(np.append(0, series), STEP_S) == fit_cir(series, STEP_S)


@pytest.mark.parametrize(
    ("phase", "flaw"),
    [
        (Cir(-0.1, 5, 1), "lambda"),
        (Cir(1, -5, 1), "mean"),
        (Cir(0.1, 2, 1), "zero"),
        (fit_cir(np.ones(99), 1), "still"),
    ],
)
def test_a_fit_that_is_no_cir_process_says_why(phase, flaw):
    assert flaw in phase.flaw and Cir(1, 5, 1).flaw is None


def test_the_simulation_study_is_reproduced():
    study = Study(200).document()
    first, second, third = study["median_theta_error"]
    assert study["both_within_2_s"] >= 0.9 and min(study["interval_coverage"]) >= 0.93
    assert first < 0.02 and third < 0.06 and second > max(first, third)


def test_slow_sway_hides_its_change_points_and_the_intervals_say_so():
    study = Study(200, Mixing.SLOW).document()
    assert study["both_within_2_s"] < 0.2
    assert min(study["median_interval_s"]) > 10 and min(study["interval_coverage"]) > 0.85


def test_the_summaries_are_the_papers():
    sway = Sway(
        np.select([TIMES_S < 15, TIMES_S < 30, TIMES_S < 50], [1, 4, 9], 2) + np.sin(np.pi * 8 * TIMES_S) / 9
    )
    assert sway.contrasts_mm == pytest.approx([3, 5, -7])
    assert sway.style().summary[:2].tolist() == [30, 50] and sway.style(fixed=True).summary[:2].tolist() == [
        15,
        50,
    ]
    assert sway.style(fixed=True).summary[[2, 4]] == pytest.approx([1, 2], abs=0.01)
    assert Sway(sway.distances_mm[:2000]).contrasts_mm is None


@pytest.mark.parametrize(("rate_hz", "sway_hz"), [(25, 25), (40, 40), (50, 40), (1000, 40)])
def test_sway_is_in_millimetres_from_the_median_of_the_first_ten_seconds(rate_hz, sway_hz):
    times_s = np.arange(20 * rate_hz) / rate_hz
    sway = sway_of(100 + times_s, np.outer(times_s, (0.3, 0.4)) + 7)
    assert sway.rate_hz == pytest.approx(sway_hz)
    expected = 5 * np.abs(np.arange(len(sway.distances_mm)) / sway_hz - (5 - 0.5 / sway_hz))
    assert sway.distances_mm[1:-1] == pytest.approx(expected[1:-1])


def test_uneven_samples_are_averaged_and_not_merely_joined_up():
    rng = np.random.default_rng(0)
    times_s = np.cumsum(rng.uniform(0, 0.032, 5000))
    points = resampled(times_s, (np.sin(times_s) + rng.normal(0, 0.1, 5000))[:, None], TIMES_S, 0.1)
    assert np.std(points[:, 0] - np.sin(TIMES_S)) < 0.05


def test_a_dead_weight_has_unknown_phases_and_not_zero_ones():
    document = analyze(Recording(TIMES_S, np.ones((2800, 2)))).document()
    assert [(phase["mu"], phase["valid"]) for phase in document["phases"]] == [(None, False)] * 3
