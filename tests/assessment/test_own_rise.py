"""A shrug that the healthy allowance hides is found against the patient's own repetitions."""

import pytest
from simulated.stick_figure import AT_REST, MOUTH, STILL, perform, reach_to

from edge_coach.assessment.assessor import Assessor
from edge_coach.assessment.estimation.estimator import Estimator
from edge_coach.assessment.posture import Posture
from edge_coach.assessment.setup import Setup
from edge_coach.body import Joint
from edge_coach.exercises import load_exercise
from edge_coach.terms import Pattern, Side, View
from tests.assessment.arms import TOPS, estimate_at

ALLOWANCE_CM = 3.0  # at the top of a full lift
REPETITION_S = 6.0
LAP_Y = AT_REST[Joint.LEFT_WRIST, 1]


@pytest.fixture
def shrugs(monkeypatch):
    """Lifts once for each rise, as a perfect camera would see it, and gives which were called a shrug."""

    def shrugs_(*rises_cm, exercise="cup", first_share=1.0, first_lean_deg=0, first_helped=0.0):
        def estimate(_self, time_s, pose):
            number = int(max(time_s - STILL[0][0], 0) // REPETITION_S)
            share = (LAP_Y - pose.points[Joint.LEFT_WRIST, 1]) / (LAP_Y - MOUTH[1])
            lean_deg, helped = (0, 0.0) if number else (first_lean_deg, first_helped)
            posture = Posture(lean_deg * share, 0, rises_cm[number] * share, 0)
            changes = {"posture": posture, "healthy_rise_cm": ALLOWANCE_CM * share, "helped": helped}
            return estimate_at(share, TOPS["cup"], **changes)

        monkeypatch.setattr(Estimator, "estimate", estimate)
        lifts = reach_to(first_share, rest_s=3.5) + reach_to(1, rest_s=3.5) * (len(rises_cm) - 1)
        assessor = Assessor(Setup(load_exercise(exercise), Side.LEFT, View.FRONT))
        made = [assessor.assess(*frame).movement.finished for frame in perform(STILL + lifts, rate_hz=10)]
        return [Pattern.SHOULDER_ELEVATION in each.compensations for each in made if each]

    return shrugs_


def test_a_shoulder_that_has_stayed_down_is_held_to_that(shrugs):
    assert shrugs(0.5, 1, 4.5, 2) == [False, False, True, False]


def test_a_shoulder_that_always_rises_has_the_healthy_allowance_and_no_more(shrugs):
    assert shrugs(4.5, 4.5, 6.5, 6.5, 6.5, 6.5) == [False, False, True, True, True, True]


def test_one_low_reading_condemns_only_the_next_repetition(shrugs):
    assert shrugs(0, 3.5, 3.5, 3.5) == [False, True, False, False]


@pytest.mark.parametrize(
    "setting", [{"first_share": 0.4}, {"first_lean_deg": 25}, {"first_helped": 1.0}, {"exercise": "gather"}]
)
def test_a_lower_leaning_or_helped_lift_and_a_game_set_no_standard(shrugs, setting):
    assert shrugs(0.5, 4.5, **setting) == [False, False]
