from dataclasses import replace
from math import nan
from zipfile import ZipFile

import numpy as np
import pytest

from edge_coach.assessment.paper.network import (
    INPUT_JOINTS,
    Cascade,
    PaperNetwork,
    input_count,
    load_cascades,
    save_cascades,
)
from edge_coach.assessment.setup import Setup
from edge_coach.body import Joint
from edge_coach.errors import CoachError
from edge_coach.exercises import exercise_names, load_exercise
from edge_coach.terms import Pattern, Side, View
from tests.assessment.paper.test_rules import SEATED, moved, seen, tilted

INPUTS = input_count(View.FRONT)
ALWAYS = [np.vstack([np.zeros((INPUTS, 1)), [1]])]


def shoulder_above(spines):
    layer = np.zeros((INPUTS + 1, 1))
    layer[2 * INPUT_JOINTS[View.FRONT].index(Joint.LEFT_SHOULDER) + 1], layer[-1] = 1, -spines
    return [layer]


@pytest.fixture
def setup(tmp_path):
    heads = {Pattern.SHOULDER_ELEVATION: ALWAYS, Pattern.OTHER: shoulder_above(0.3)}
    save_cascades({("cup", View.FRONT): Cascade(shoulder_above(0.1), heads)}, tmp_path / "own.npz")
    return Setup(load_exercise("cup"), Side.LEFT, View.FRONT, network_weights=tmp_path / "own.npz")


def shrug(setup, height_px, shoulder=Joint.LEFT_SHOULDER):
    return list(PaperNetwork(setup).judge(*seen(moved(shoulder, (0, -height_px)))).values())


def test_c2_speaks_only_once_c1_has_and_an_untaught_pattern_is_not_judged(setup):
    assert shrug(setup, 5) == [None, None, False, False]
    assert shrug(setup, 20) == [None, None, True, False]
    assert shrug(setup, 40) == [None, None, True, True]


def test_a_right_arm_is_mirrored(setup):
    right = replace(setup, side=Side.RIGHT)
    assert shrug(right, 20, Joint.RIGHT_SHOULDER) == shrug(setup, 20) != shrug(right, 20)


def test_without_one_of_its_joints_nothing_is_judged(setup):
    assert PaperNetwork(setup).judge(*seen(moved(Joint.NOSE, nan))) == dict.fromkeys(Pattern)


def test_another_exercise_borrows_a_network_but_another_view_cannot(setup):
    assert shrug(replace(setup, exercise=load_exercise("switch")), 20) == shrug(setup, 20)
    with pytest.raises(CoachError, match="no network for the side view"):
        PaperNetwork(replace(setup, view=View.SIDE))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 2}, "version 2"),
        ({"cup/front/c1/0": np.zeros((3, 1))}, "do not fit"),
        ({"cup/front/c1/0": np.zeros((INPUTS + 1, 4))}, "last layer"),
        ({"cup/front/c1/0": np.full((INPUTS + 1, 1), nan)}, "finite"),
        ({"cup/front/c1/0": np.array([{}], object)}, "allow_pickle"),
        ({"cup/front/slouch/0": ALWAYS[0]}, "slouch"),
    ],
)
def test_wrong_weights_are_refused(setup, change, cause):
    with np.load(setup.network_weights) as archive:
        arrays = dict(archive)
    np.savez(setup.network_weights, **arrays | change)
    with pytest.raises(CoachError, match=cause):
        PaperNetwork(setup)


@pytest.mark.parametrize("kept_bytes", [0, 300])
def test_a_file_cut_short_is_refused(setup, kept_bytes):
    setup.network_weights.write_bytes(setup.network_weights.read_bytes()[:kept_bytes])
    with pytest.raises(CoachError, match="does not hold network weights"):
        PaperNetwork(setup)


@pytest.mark.parametrize("view", View)
@pytest.mark.parametrize("exercise", exercise_names())
def test_the_shipped_networks_call_rest_normal(exercise, view):
    network = PaperNetwork(Setup(load_exercise(exercise), Side.LEFT, view))
    assert network.judge(*seen(SEATED)) == dict.fromkeys(Pattern, False)


def test_the_shipped_network_sees_a_sideways_tilt():
    assert PaperNetwork(Setup(load_exercise("cup"), Side.LEFT, View.FRONT)).judge(*seen(tilted(-12)))[
        Pattern.OTHER
    ]


def test_an_array_that_claims_more_than_memory_holds_is_refused(tmp_path):
    with ZipFile(path := tmp_path / "weights.npz", "w") as archive, archive.open("version.npy", "w") as entry:
        np.lib.format.write_array_header_1_0(
            entry, {"descr": "<f4", "fortran_order": False, "shape": (2**60,)}
        )
    with pytest.raises(CoachError, match="does not hold network weights"):
        load_cascades(path)
