"""When the estimator looks again, and what it remembers between looks."""

from dataclasses import replace

import numpy as np
import pytest
from simulated.stick_figure import pose_at

from edge_coach.assessment.estimation import estimator
from edge_coach.assessment.estimation.regressor import ODDS, UNITS, Answer
from edge_coach.assessment.estimation.turn import OVERHEAD_SIGMA_DEG
from edge_coach.assessment.rest import rest_of
from edge_coach.assessment.setup import Setup
from edge_coach.body import Joint
from edge_coach.exercises import load_exercise
from edge_coach.terms import Side, View

RESTING = pose_at(0)


@pytest.fixture
def at_rest():
    setup = Setup(load_exercise("switch"), Side.LEFT, View.FRONT)
    made = estimator.Estimator(setup, rest_of([RESTING], steady=True))
    made.estimate(0, RESTING)
    return made


@pytest.mark.parametrize(
    ("joint", "frames"),
    [(Joint.NOSE, 1), (Joint.RIGHT_SHOULDER, 1), (Joint.LEFT_WRIST, 3), (Joint.LEFT_HIP, 4)],
)
def test_a_moving_trunk_is_estimated_in_every_frame_and_a_still_one_less_often(at_rest, joint, frames):
    points = RESTING.points.copy()
    points[joint] += 5
    moved = replace(RESTING, points=points)
    assert next(number for number in range(1, 9) if at_rest.is_due(number / 30, moved)) == frames


def test_a_turn_is_doubted_for_a_moment_after_the_arm_has_dropped_from_overhead(at_rest, monkeypatch):
    def turn_sigma_deg(time_s, raise_deg):
        means = np.zeros((1, len(UNITS)))
        means[0, estimator.RAISE] = raise_deg / UNITS[estimator.RAISE]
        answer = Answer(means, np.full_like(means, 0.1), np.zeros((1, ODDS)))
        monkeypatch.setattr(estimator, "regress", lambda *_: (answer, answer))
        return at_rest.estimate(time_s, RESTING).uncertainty.rotation_deg

    assert turn_sigma_deg(0.8, 102) > turn_sigma_deg(0.81, 20) == pytest.approx(1)  # not surely overhead
    assert turn_sigma_deg(1.0, 170) > OVERHEAD_SIGMA_DEG
    assert turn_sigma_deg(1.1, 170) > OVERHEAD_SIGMA_DEG
    assert turn_sigma_deg(1.6, 20) > OVERHEAD_SIGMA_DEG
    assert turn_sigma_deg(3.0, 20) == pytest.approx(1)
