import json
from dataclasses import asdict

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.interpolate import PchipInterpolator

from edge_coach.face.indicators import Paths, measure
from edge_coach.face.measurement import Flaw, Measurement
from edge_coach.face.points import CORNERS_UP, LIDS_DOWN
from edge_coach.face.registration import GRID, LANDMARKS, warp

TIMES_S = np.arange(90) / 15
GAPS = st.lists(st.floats(0.001, 10), min_size=6, max_size=6)


def bump(start_s=1.0, rise_s=1.0, hold_s=1.0):
    return np.interp(TIMES_S, np.cumsum([start_s, rise_s, hold_s, rise_s]), [0, 1, 1, 0])


def smile(left=(0.06, 0.08), right=(0.06, 0.08), shape=None, stray=0, turn_rad=(0, 0), by_mesh=None):
    """Measures corners that move so far outward and up, with five patches each."""
    shape = bump() if shape is None else shape
    moves = np.array([left, right])[:, None] + stray * np.outer([0, 1], np.arange(-2, 3))[..., None]
    by_mesh = np.array(by_mesh or (left, right))
    return measure(
        Paths(TIMES_S, np.multiply.outer(shape, moves), np.outer(shape, turn_rad), by_mesh), CORNERS_UP
    )


def lids(left, right, irises_lost=(1, 1)):
    moves = np.c_[left, right][..., None, None] * (0, -0.1)
    return measure(
        Paths(TIMES_S, moves, np.zeros((len(TIMES_S), 2)), np.outer(irises_lost, (0, -0.1))), LIDS_DOWN
    )


@given(GAPS)
def test_a_warp_meets_every_landmark_and_never_runs_backwards(gaps):
    moments = np.cumsum(gaps)
    times, slopes = warp(LANDMARKS, moments)
    assert times[::10] == pytest.approx(moments)
    assert (np.diff(times) > 0).all() and (slopes > 0).all()
    assert times[10:41] == pytest.approx(PchipInterpolator(LANDMARKS, moments)(GRID[10:41]))


def test_registration_brings_an_early_quick_take_onto_a_late_slow_one():
    quick, slow = np.array([0, 0.5, 1, 2, 2.5, 3]), np.array([0, 1.5, 2.5, 4, 5, 5.9])
    peaks = [np.abs(warp(LANDMARKS, each)[0] - each[2]).argmin() for each in (quick, slow)]
    assert peaks == [20, 20]


def test_a_half_strength_side_gives_the_known_figures():
    found = smile(right=(0.03, 0.04))
    assert (found.symmetry, found.weak_side, found.borderline) == (0.5, "right", False)
    assert (found.left, found.right, found.intensity, found.speed) == (0.1, 0.05, 0.075, 1)
    assert (found.uncertainty, found.start_s) == (CORNERS_UP.least_uncertainty, 0.7)
    assert found.curves.symmetry == [None] * 10 + [0.5] * 31 + [None] * 10
    assert np.array(found.curves.intensity[10:41:10]) / 0.075 == pytest.approx([0.2, 0.9, 0.9, 0.2], abs=0.01)


def test_a_slower_movement_differs_in_speed_alone():
    quick, slow = smile(shape=bump(rise_s=0.6)), smile(shape=bump(1.4, rise_s=1.2))
    assert quick.speed == pytest.approx(2 * slow.speed, rel=0.02)
    assert quick.curves.speed[15] > 1.5 * slow.curves.speed[15]
    assert quick.curves.intensity[10:21] == pytest.approx(slow.curves.intensity[10:21], abs=0.012)


@pytest.mark.parametrize(
    ("share", "side", "borderline"),
    [(0.67, "left", False), (0.68, None, True), (0.81, None, True), (0.82, None, False)],
)
def test_a_side_is_named_only_beyond_both_the_uncertainty_and_a_healthy_unevenness(share, side, borderline):
    found = smile(left=(0.06 * share, 0.08 * share))
    assert (found.weak_side, found.borderline) == (side, borderline)


@pytest.mark.parametrize(
    "doubt",
    [{"stray": 0.02}, {"turn_rad": (0, 0.35)}, {"by_mesh": [(0.06, 0.08)] * 2}],
    ids=["patches disagree", "the head turns", "the mesh sees an even smile"],
)
def test_doubtful_evidence_widens_the_uncertainty_until_no_side_is_named(doubt):
    found = smile(right=(0.036, 0.048), **doubt)
    assert (found.symmetry, found.weak_side, found.borderline) == (0.6, None, True)


def test_the_mesh_may_even_out_a_weak_side_without_hiding_it():
    assert smile(right=(0.03, 0.04), by_mesh=[(0.06, 0.08)] * 2).weak_side == "right"


def test_the_mesh_may_overrule_a_take_whose_patches_disagree():
    assert smile(right=(0, 0), stray=0.025).weak_side == "right"
    assert smile(right=(0, 0), stray=0.025, by_mesh=[(0.06, 0.08)] * 2).weak_side is None


def test_a_mouth_that_slides_sideways_with_the_head_has_not_smiled():
    assert smile(left=(0.08, 0), right=(-0.08, 0)).not_measured is Flaw.NO_MOVEMENT


def test_a_movement_that_the_mesh_does_not_see_is_none():
    assert smile(by_mesh=[(0, 0.01)] * 2).not_measured is Flaw.NO_MOVEMENT


def test_a_corner_dragged_towards_the_sound_side_has_not_moved():
    assert smile(right=(-0.04, 0)).symmetry == 0


@pytest.mark.parametrize("shape", [0 * TIMES_S, 0.1 * bump(), -bump()], ids=["still", "slight", "backwards"])
def test_no_movement_is_never_symmetry(shape):
    assert smile(shape=shape) == Measurement(Flaw.NO_MOVEMENT)


def test_curves_end_unknown_if_the_face_is_not_seen_to_relax():
    curves = smile(shape=bump(hold_s=10)).curves
    assert None not in curves.intensity[:31] and set(curves.intensity[31:]) == {None}


@given(st.integers(0, 2**32), st.integers(1, 60))
def test_any_jumble_of_movement_gives_whole_figures_or_none(seed, count):
    rng = np.random.default_rng(seed)
    moves, turns_rad = rng.normal(0, 0.1, (count, 2, 3, 2)), rng.normal(0, 0.1, (count, 2))
    track = Paths(rng.uniform(0.03, 0.5, count).cumsum(), moves, turns_rad, rng.normal(0.1, 0.1, (2, 2)))
    for action in (CORNERS_UP, LIDS_DOWN):
        found = measure(track, action)
        assert found.not_measured or (0 <= found.symmetry <= 1 and found.speed > 0)
        json.dumps(asdict(found), allow_nan=False)


def test_a_blink_is_no_closing():
    blink = bump(rise_s=0.07, hold_s=0.1)
    assert lids(blink, blink).not_measured is Flaw.NO_MOVEMENT


@pytest.mark.parametrize(("lost", "side"), [(0.7, "left"), (1, None)])
def test_a_lid_that_lags_is_named_only_if_it_leaves_some_iris_in_view(lost, side):
    found = lids((1.05 * bump()).clip(0, 1), (2.1 * bump()).clip(0, 1), (lost, 1))
    assert (found.symmetry, found.weak_side) == (pytest.approx(0.5, abs=0.02), side)
