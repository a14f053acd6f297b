"""A patient, or a mirrored camera, that shows the other arm moving."""

from dataclasses import replace

from simulated.stick_figure import perform, reach_to

from edge_coach.body import OPPOSITE_JOINTS, Joint
from tests.coaching.story import Story, plan_of

RIGHT_ARM = [Joint.RIGHT_ELBOW, Joint.RIGHT_WRIST]


def mirrored(pose):
    return replace(pose, points=pose.points[OPPOSITE_JOINTS] * (-1, 1) + (640, 0))


def both_arms(pose):
    points = pose.points.copy()
    points[RIGHT_ARM] = mirrored(pose).points[RIGHT_ARM]
    return replace(pose, points=points)


def reach(story, how, times=1):
    for _, pose in perform(reach_to(1) * times, story.rate_hz):
        story.tick(how(pose))
    return story.wait(2)


def test_the_arm_is_named_at_the_first_try_and_never_again():
    story = reach(Story().to_exercise().forget(), mirrored)
    assert story.said == ["with_left_arm"]
    assert (reach(story, mirrored, 4).said.count("with_left_arm"), story.counted) == (1, [])


def test_the_right_arm_is_named_too():
    assert "with_right_arm" in Story(plan_of(side="right")).to_exercise().repeat().said


def test_one_sip_of_water_passes_but_changing_arms_does_not():
    story = reach(Story().to_exercise().repeat(), mirrored)
    assert "with_left_arm" not in reach(story.repeat(), mirrored).said
    assert "with_left_arm" in reach(story, mirrored).said


def test_the_good_hand_may_help_the_weak_one():
    story = reach(Story().to_exercise(), both_arms, 3)
    assert (story.counted, "with_left_arm" in story.said) == ([1, 2, 3], False)
