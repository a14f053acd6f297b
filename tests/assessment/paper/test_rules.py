from math import nan

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge_coach.assessment.paper.kinematics import Variables, kinematic_variables, normalise
from edge_coach.assessment.paper.rules import PaperRules, PaperThresholds, rule_margins
from edge_coach.assessment.rest import Rest
from edge_coach.assessment.setup import Setup
from edge_coach.body import HEAD, HIPS, OPPOSITE_JOINTS, Joint, Pose
from edge_coach.exercises import load_exercise
from edge_coach.terms import Pattern, Side, View

FORWARD, ROTATION, ELEVATION, OTHER = Pattern
# Mid-hip at (0, 0), a spine of 100 px, and 40 px from the neck to each shoulder.
HEAD_PX = [(0, -140), (8, -148), (-8, -148), (18, -142), (-18, -142)]
BODY_PX = [(40, -100), (-40, -100), (50, -50), (-50, -50), (45, -10), (-45, -10), (25, 0), (-25, 0)]
SEATED = np.array(HEAD_PX + BODY_PX, float)


def seen(points, resting=SEATED, spine_px=100):
    scores = np.ones(len(Joint))
    return Pose(points, scores), Rest(Pose(resting, scores), spine_px, scores, steady=True)


def moved(joints, by, points=SEATED):
    points = points.copy()
    points[joints] += by
    return points


def tilted(degrees):
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    points = SEATED @ [[cos, sin], [-sin, cos]]
    points[HIPS] = SEATED[HIPS]
    return points


def variables(points, resting=SEATED, side=Side.LEFT, view=View.FRONT, spine_px=100):
    return kinematic_variables(normalise(*seen(points, resting, spine_px), side, view))


def judge(points, resting=SEATED, side=Side.LEFT, view=View.FRONT):
    return PaperRules(Setup(load_exercise("cup"), side, view)).judge(*seen(points, resting))


def test_the_mid_hip_is_the_origin_and_the_spine_is_one_long():
    joints = normalise(*seen(SEATED + 7, SEATED + 7), Side.LEFT, View.FRONT)
    assert joints.now[Joint.LEFT_SHOULDER] == pytest.approx([0.4, 1])
    assert joints.now[HIPS].mean(axis=0) == pytest.approx([0, 0])


def test_a_shrug_has_its_known_variables():
    shrug = variables(moved(Joint.LEFT_SHOULDER, (0, -40)))
    assert (shrug.own_shoulder_deg, shrug.far_shoulder_deg) == pytest.approx((45, 0))
    assert (shrug.shoulder_dx, shrug.shoulder_dy) == pytest.approx((0, 0.2))
    assert shrug.chest_growth == pytest.approx(np.hypot(0.8, 0.4) - 0.8)


def test_the_spine_angle_is_taken_at_the_hip():
    assert variables(tilted(12)).spine_deg == pytest.approx(12)


def test_a_head_a_tenth_wider_has_a_fifth_more_area():
    assert variables(moved(HEAD, 0.1 * SEATED[HEAD])).head_growth == pytest.approx(0.21)


@given(st.floats(0.2, 8), st.floats(-900, 900), st.sampled_from(View), st.integers(0, 99))
def test_size_place_and_side_make_no_difference(scale, shift, view, seed):
    points = SEATED + np.random.default_rng(seed).normal(0, 5, SEATED.shape)
    twin, resting_twin = (each[OPPOSITE_JOINTS] * (-scale, scale) + shift for each in (points, SEATED))
    expected = variables(points, view=view)
    assert np.allclose(variables(twin, resting_twin, Side.RIGHT, view, 100 * scale), expected)


@pytest.mark.parametrize(
    ("view", "changes", "expected"),
    [
        (View.FRONT, {"head_growth": 2}, {FORWARD}),
        (View.FRONT, {"head_growth": -2}, {OTHER}),
        (View.FRONT, {"spine_deg": 2}, {OTHER}),
        (View.FRONT, {"own_shoulder_deg": 2}, {ELEVATION}),
        (View.FRONT, {"far_shoulder_deg": 2}, set()),
        (View.FRONT, {"own_shoulder_deg": 2.5, "far_shoulder_deg": 2}, {ROTATION}),
        (View.FRONT, {"own_shoulder_deg": 5, "far_shoulder_deg": 2}, {ROTATION, ELEVATION}),
        (View.FRONT, {"own_shoulder_deg": 2, "far_shoulder_deg": 5}, set()),
        (View.SIDE, {"spine_deg": 2, "neck_dx": 0.1}, {FORWARD}),
        (View.SIDE, {"spine_deg": 2, "neck_dx": -0.1}, {OTHER}),
        (View.SIDE, {"spine_deg": 0.9, "neck_dx": 0.1}, set()),
        (View.SIDE, {"shoulder_dx": 2}, {ROTATION}),
        (View.SIDE, {"chest_growth": 2}, set()),
        (View.SIDE, {"shoulder_dy": 2}, {ELEVATION}),
        (View.SIDE, {"head_growth": -2}, {OTHER}),
        (View.OBLIQUE, {"chest_growth": -2}, {ROTATION}),
        (View.OBLIQUE, {"shoulder_dx": 2}, set()),
        (View.OBLIQUE, {"spine_deg": 2, "neck_dx": 0.1, "shoulder_dy": 2}, {FORWARD, ELEVATION}),
    ],
)
def test_each_row_of_the_rule_table(view, changes, expected):
    still = Variables(*np.zeros(len(Variables._fields)))
    margins = rule_margins(still._replace(**changes), view, PaperThresholds(1, 1, 1, 1))
    assert {pattern for pattern, margin in margins.items() if margin > 0} == expected


@pytest.mark.parametrize("view", View)
def test_rest_is_normal(view):
    assert judge(SEATED, view=view) == dict.fromkeys(Pattern, False)


def test_side_on_a_right_arm_faces_the_right_of_the_picture():
    assert judge(tilted(25), side=Side.RIGHT, view=View.SIDE)[FORWARD]
    assert not judge(tilted(25), side=Side.LEFT, view=View.SIDE)[FORWARD]


def test_without_eyes_the_head_rules_are_not_judged_but_a_tilt_is_still_seen():
    eyeless = moved(Joint.LEFT_EYE, nan)
    assert judge(eyeless, eyeless) == {FORWARD: None, ROTATION: False, ELEVATION: False, OTHER: None}
    assert judge(moved(Joint.LEFT_EYE, nan, tilted(25)), eyeless)[OTHER] is True


def test_behind_a_table_a_shrug_is_judged_and_a_tilt_is_not():
    hipless = moved(HIPS, nan)
    labels = judge(moved(Joint.LEFT_SHOULDER, (0, -15), hipless), hipless)
    assert labels == {FORWARD: False, ROTATION: False, ELEVATION: True, OTHER: None}
