from math import isnan

import pytest
from simulated.stick_figure import pose_at

from edge_coach.assessment.estimation.turn import Turn, agreed_turn, clear_turn_deg, narrowing_deg
from edge_coach.assessment.posture import Posture
from edge_coach.assessment.rules import judged
from edge_coach.body import Joint


def said(from_all, from_joints, narrowed_deg, raise_deg, recent_deg=0):
    turn = agreed_turn(Turn(from_all, 3), Turn(from_joints, 3), narrowed_deg, raise_deg, recent_deg)
    turn_deg = judged(Posture(0, turn.degrees, 0, 0), Posture(0, turn.sigma, 0, 0)).rotation_deg
    return None if isnan(turn_deg) else turn_deg


@pytest.mark.parametrize(
    ("signs", "turn_deg"),
    [
        pytest.param((15, 0, 0, 95), 3, id="a top pulled by a raised arm"),
        pytest.param((-15, -9, 0, 95), -18, id="the joints agree"),
        pytest.param((15, 0, 0, 40), 18, id="a low arm pulls at nothing"),
        pytest.param((22, 15, 40, 160), None, id="overhead"),
        pytest.param((-25, -25, 50, 80), -50, id="the shoulders say how far"),
        pytest.param((2, -5, 50, 80), None, id="but not which way"),
        pytest.param((2, -5, 50, 80, -40), -50, id="unless it was clear a moment ago"),
        pytest.param((2, -5, 10, 40, -40), 2.4, id="and the shoulders are still narrow"),
    ],
)
def test_a_turn_is_said_when_the_signs_agree(signs, turn_deg):
    assert said(*signs) == turn_deg


@pytest.mark.parametrize(
    ("from_all", "from_joints", "narrowed_deg", "turn_deg"),
    [(-25, -30, 40, -55), (25, 30, 40, 55), (-25, 30, 40, 0), (6, 30, 40, 0), (25, 30, 10, 0)],
)
def test_a_turn_is_clear_only_by_every_sign(from_all, from_joints, narrowed_deg, turn_deg):
    assert clear_turn_deg(Turn(from_all, 3), Turn(from_joints, 3), narrowed_deg) == turn_deg


@pytest.mark.parametrize(("x_px", "turn_deg"), [(370, 0), (320, 60), (200, 180), (float("nan"), 0)])
def test_narrowed_shoulders_give_the_size_of_a_turn(x_px, turn_deg):
    pose = pose_at(0)
    pose.points[Joint.LEFT_SHOULDER, 0] = x_px
    assert narrowing_deg(pose, pose_at(0)) == pytest.approx(turn_deg)
