import numpy as np
import pytest
from simulated.stick_figure import AT_REST, STILL, TRUNK_PX, perform, reach_to

from edge_coach.assessment.assessor import Assessor
from edge_coach.assessment.rest import trunk_px
from edge_coach.assessment.setup import Setup
from edge_coach.body import HIPS, Joint, Pose
from edge_coach.exercises import load_exercise
from edge_coach.terms import Pattern, Side, View


def assess(poses):
    assessor = Assessor(Setup(load_exercise("cup"), Side.LEFT, View.FRONT))
    return [assessor.assess(time_s, pose) for time_s, pose in poses]


def held(*stages):
    """Each stage is seconds, and a function from the share of that time to the joints."""
    points = [joints(share) for seconds, joints in stages for share in np.linspace(0, 1, int(10 * seconds))]
    return [(index / 10, Pose(each, np.ones(len(Joint)))) for index, each in enumerate(points)]


def tilted(degrees):
    pelvis = AT_REST[HIPS].mean(0) @ (1, 1j)
    places = (AT_REST @ (1, 1j) - pelvis) * np.exp(-1j * np.radians(degrees)) + pelvis
    points = np.column_stack([places.real, places.imag])
    points[Joint.LEFT_WRIST :] = AT_REST[Joint.LEFT_WRIST :]
    return points


def steady_rests(assessments):
    return list(dict.fromkeys(each.rest for each in assessments if each.rest.steady))


def test_the_first_still_moment_becomes_the_rest_with_its_noise_floor():
    assessments = assess(perform(STILL, noise_px=1))
    (rest,) = steady_rests(assessments)
    assert not assessments[0].rest.steady
    assert rest.pose.points == pytest.approx(AT_REST, abs=0.7)
    assert rest.jitter_px.mean() == pytest.approx(np.sqrt(2), rel=0.1)


def test_a_reach_held_at_the_start_is_not_taken_for_the_rest():
    (rest,) = steady_rests(assess(perform(reach_to(1, out_s=0.3, hold_s=3, rest_s=2))))
    assert rest.pose.points == pytest.approx(AT_REST, abs=3)


def test_a_low_hold_is_not_the_rest_of_someone_who_was_restless_until_then():
    script = [(1, 0), *reach_to(0.7, hold_s=0, rest_s=4), *reach_to(0.45, hold_s=3, rest_s=2)]
    poses = perform(script)
    for time_s, pose in poses:
        pose.points[Joint.NOSE, 0] += 12 * np.sin(3 * time_s) * (time_s < 8)
    (rest,) = steady_rests(assess(poses))
    assert rest.pose.points == pytest.approx(AT_REST, abs=3)


def test_the_trunk_is_sized_from_other_bones_behind_a_table():
    points = AT_REST.copy()
    points[HIPS] = np.nan
    assert trunk_px(points) == pytest.approx(TRUNK_PX, rel=0.25)


def test_a_tilt_is_a_tilt_and_not_a_shrug():
    last = assess(held((2, lambda _: AT_REST), (1, lambda t: tilted(14 * t)), (1, lambda _: tilted(14))))[-1]
    assert last.posture.tilt_deg == pytest.approx(14, abs=2.5)
    assert [pattern for pattern, on in last.labels.items() if on] == [Pattern.OTHER]


def test_a_nod_is_not_a_lean():
    nodding = AT_REST.copy()
    nodding[:5, 1] += (11, 10, 10, 2, 2)
    last = assess(held((2, lambda _: AT_REST), (1, lambda _: nodding)))[-1]
    assert last.labels[Pattern.TRUNK_FORWARD] is False


def test_a_slowly_growing_slouch_never_becomes_the_rest():
    def slouched(share):
        return tilted(12 * share) - np.array([20 * share, 0])

    assessments = assess(held((2, lambda _: AT_REST), (120, slouched), (20, lambda _: slouched(1))))
    assert len(steady_rests(assessments)) == 1
    assert assessments[-1].labels[Pattern.OTHER]


def test_a_moved_chair_leads_to_a_new_rest():
    def slid(share):
        return AT_REST + np.array([50 * share, 0])

    assessments = assess(held((2, lambda _: AT_REST), (0.6, slid), (4, lambda _: slid(1))))
    assert len(steady_rests(assessments)) == 2
    assert assessments[-1].posture == pytest.approx((0, 0, 0, 0), abs=1)


def test_nobody_is_not_judged():
    (assessment,) = assess([(0.0, None)])
    assert set(assessment.labels.values()) == {None}
    assert np.isnan(assessment.posture).all()
