"""Each transition of the paper's table, told as a story."""

import pytest
from simulated.stick_figure import pose_at

from edge_coach.coaching.events import CorrectionSpoken
from edge_coach.coaching.sets.states import TRANSITIONS, Action, State, Trigger, follow
from edge_coach.terms import Pattern
from tests.coaching.story import Story, plan_of, shifted

OFF_TO_THE_RIGHT = shifted(right_px=-270)


@pytest.fixture
def story():
    return Story(plan_of({"name": "cup", "target_percent": 100}))


def states_of(story):
    return [step.scene.body.state for step in story.steps]


def test_the_table_has_the_papers_states_and_transitions():
    assert [row.number for row in TRANSITIONS] == list(range(1, 12))
    assert {row.target for row in TRANSITIONS} - {None} == set(State)
    assert len(State) == 8


def test_1_a_patient_who_stays_out_of_place_is_advised_a_few_times_and_then_less_often(story):
    story.to_mirror().wait(30, OFF_TO_THE_RIGHT)
    assert story.state is State.OUT and story.body.misplaced
    assert story.said.count("move_left") == 3
    assert story.wait(60, OFF_TO_THE_RIGHT).said.count("move_left") == 6


def test_a_patient_who_is_in_place_from_the_start_is_shown_no_warning(story):
    assert not any(step.scene.body.misplaced for step in story.to_mirror().forget().settle().steps)


def test_2_moving_away_asks_the_patient_back(story):
    story.to_exercise().forget().wait(2, OFF_TO_THE_RIGHT)
    assert (story.state, story.said) == (State.OUT, ["move_left"])


def test_2_a_moment_out_of_sight_is_not_moving_away(story):
    story.to_exercise().forget().wait(1, None).wait(1)
    assert (set(states_of(story)), story.said) == ({State.NORMAL}, [])


def test_3_coming_into_place_brings_directions(story):
    story.to_mirror().wait(4, None).forget().wait(1)
    assert (story.state, story.said) == (State.IN, ["keep_still"])


def test_4_the_target_appears_once_the_rest_posture_is_measured(story):
    story.to_mirror().wait(1)
    assert story.body.rest is None
    story.wait_until(lambda: story.state is not State.IN)
    assert story.body.rest.steady and len(story.body.targets) == 1


def test_5_a_patient_who_stops_is_invited_to_go_again_but_not_nagged(story):
    story.to_exercise().forget().wait(15)
    assert story.said == ["when_you_are_ready"]
    assert list(follow(State.NORMAL, {Trigger.STOPPED})) == [(State.EXERCISE, Action.PROPOSE_REPETITION)]


def test_5_a_try_that_falls_short_is_cheered_for_its_effort(story):
    assert story.to_exercise().forget().repeat(share=0.5).wait(1).said == ["good_try", "1"]


def test_6_the_trial_opens_with_the_request_to_reach(story):
    story.to_exercise()
    assert story.said[-3:] == ["keep_still", "cup_how", "reach_the_ring"]


def test_7_a_slow_reach_is_encouraged(story):
    story.to_exercise().forget().act([(1, 0.5), (8, 0.5)])
    assert (story.state, story.said) == (State.NORMAL, ["a_little_further"])


def test_8_reaching_the_target_is_praised(story):
    story.to_exercise().forget().act([(1, 1), (0.5, 1)])
    assert (story.state, story.said) == (State.TARGET, ["praise_good"])
    assert story.body.targets[0].reached


@pytest.mark.parametrize(
    ("pattern", "state"),
    [
        pytest.param(Pattern.TRUNK_ROTATION, State.TRUNK_ROTATION, id="9"),
        pytest.param(Pattern.SHOULDER_ELEVATION, State.SHOULDER_ELEVATION, id="10"),
        pytest.param(Pattern.TRUNK_FORWARD, State.TRUNK_DISPLACEMENT, id="11-forward"),
        pytest.param(Pattern.OTHER, State.TRUNK_DISPLACEMENT, id="11-tilt"),
    ],
)
def test_9_to_11_a_compensation_is_named_and_marked_until_mended(story, pattern, state):
    story.to_exercise().act([(1, 0.5)]).forget()
    story.faults = {pattern}
    story.wait(1, pose_at(0.5))
    assert (story.state, story.said, story.body.fault, story.title) == (state, [pattern], pattern, pattern)
    assert [event.pattern for event in story.events(CorrectionSpoken)] == [pattern]
    story.faults = set()
    assert story.wait(1, pose_at(0.5)).body.fault is None


def test_a_fault_at_the_target_is_corrected_and_not_praised(story):
    story.to_exercise().forget().repeat(faults=[Pattern.TRUNK_FORWARD]).wait(1)
    assert story.said == [Pattern.TRUNK_FORWARD, "1"]
