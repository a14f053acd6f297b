import pytest

from edge_coach.assessment.estimation.estimator import UNKNOWN
from edge_coach.assessment.posture import ArmPose
from edge_coach.assessment.technique import Technique, judge_technique
from edge_coach.exercises import exercise_names, load_exercise
from tests.assessment.arms import AIDED_TOPS, TOPS, there_and_back


def judge(asked, done, share=1.0, **changes):
    return judge_technique(load_exercise(asked), there_and_back((TOPS | AIDED_TOPS)[done], share, **changes))


@pytest.mark.parametrize("name", exercise_names())
@pytest.mark.parametrize("share", [0.2, 0.4, 0.6, 0.8, 1.0])
def test_any_part_of_the_right_movement_is_the_right_movement(name, share):
    assert not judge(name, name, share).different_movement


@pytest.mark.parametrize(
    ("asked", "done"),
    [
        *((asked, "cup") for asked in ("forward_reach", "side_raise", "switch", "cane")),
        *((asked, "side_raise") for asked in TOPS if asked != "side_raise"),
        *((asked, "forward_reach") for asked in ("cup", "side_raise", "opposite_shoulder")),
    ],
)
def test_another_movement_is_told_apart(asked, done):
    assert judge(asked, done).different_movement is True


def test_a_movement_too_small_to_tell_is_unknown():
    assert judge("side_raise", "cup", 0.2).different_movement is None


def test_an_unsure_arm_gets_the_benefit_of_the_doubt_and_has_no_elbow_angle():
    technique = judge("forward_reach", "cup", arm_uncertainty=ArmPose(90, 90, 1, 1, 1))
    assert (technique.different_movement, technique.elbow_deg) == (False, None)


def test_the_elbow_is_measured_at_the_top():
    assert judge("forward_reach", "forward_reach").elbow_deg == pytest.approx(20, abs=4)


@pytest.mark.parametrize(("probability", "helped"), [(0.02, False), (0.14, None), (0.9, True)])
def test_help_is_yes_no_or_unknown(probability, helped):
    assert judge("cup", "cup", helped=probability).helped is helped


def test_an_unseen_arm_is_not_judged():
    assert judge_technique(load_exercise("cup"), [UNKNOWN] * 9) == Technique()


def test_help_is_not_held_against_an_exercise_that_prescribes_it():
    assert (judge("cup", "cup", helped=1.0).helped, judge("helped_lift", "cup", helped=1.0).helped) == (
        True,
        None,
    )
