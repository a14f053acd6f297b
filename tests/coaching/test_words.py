"""What the coach says: teaching, demonstrating, and neither falling silent nor nagging."""

from itertools import groupby, pairwise

import pytest
from simulated.stick_figure import reach_to

from edge_coach.coaching.events import CorrectionSpoken, Reason, RepetitionMade, SessionEnded
from edge_coach.coaching.history import History
from edge_coach.coaching.scenes import Demonstration
from edge_coach.devices.video import Video
from edge_coach.exercises import FILM_S, exercise_names
from edge_coach.screens.demonstration import demonstration_path
from edge_coach.speech.phrases import Pace
from edge_coach.terms import Pattern
from tests.coaching.story import GO, STOP, Story, plan_of

TWELVE = plan_of({"name": "cup", "sets": 1, "repetitions": 12})


def longest_silence_s(story):
    spoken = [
        (time_s, step.speak) for time_s, step in zip(story.times_s, story.steps, strict=True) if step.speak
    ]
    spoken.append((story.time_s, None))
    return max(
        then_s - at_s - story.words.durations_s[said] for (at_s, said), (then_s, _) in pairwise(spoken)
    )


@pytest.mark.parametrize("pace", Pace)
@pytest.mark.parametrize("name", ["cup", "side_raise"])
def test_the_demonstrations_words_are_tied_to_its_movement(name, pace):
    story = Story(plan_of(name, pace=pace)).press(*[GO] * 5).settle()
    shown = [step for step in story.steps if isinstance(step.scene.body, Demonstration)]
    for step in shown:
        half, title = step.scene.body.time_s / (FILM_S / 2), step.scene.title
        if half % 1 > 0.01:
            assert title == ("and_back" if int(half) % 2 else f"{name}_how")
    assert [step.speak for step in shown if step.speak] == [
        *(f"{name}_name", "left_arm", "watch_first"),
        *[f"{name}_how", "and_back"] * 2,
    ]


@pytest.mark.parametrize("name", exercise_names())
def test_each_film_is_as_long_as_the_coach_believes(name):
    video = Video(demonstration_path(name))
    assert video.frame_count / video.rate_hz == pytest.approx(FILM_S, abs=0.02)


def test_a_hand_held_at_the_ring_is_asked_back_and_counted():
    story = Story().to_exercise().repeat().settle().forget().act(reach_to(1, hold_s=15, rest_s=2))
    assert story.said[-2:] == ["and_back", "2"]
    assert story.events(RepetitionMade)[0].repetition.reached


def test_efforts_too_small_to_count_are_answered_and_then_counted():
    story = Story(TWELVE).to_exercise().act(reach_to(0.07, rest_s=3) * 12)
    assert {"easier", "small_counts"} <= set(story.said) and "how_to_stop" not in story.said
    assert len(story.events(RepetitionMade)) >= 7
    assert longest_silence_s(story) < 15


@pytest.mark.parametrize("pace", Pace)
def test_an_arm_that_cannot_move_is_offered_less_and_less_and_then_thanked(pace):
    story = Story(plan_of(pace=pace)).to_exercise().forget().wait_for("comfortable")
    offers = [phrase for phrase, _ in groupby(story.said) if phrase != "cup_how"]
    assert offers == [
        *("when_you_are_ready", "easier", "small_counts", "other_hand_may_help", "how_to_stop"),
        *("trying_counts", "comfortable"),
    ]
    assert story.events(SessionEnded) == [SessionEnded(Reason.TOO_HARD)]
    assert longest_silence_s(story) < 20


def test_ten_leans_bring_other_words_an_easier_target_and_praise_for_the_first_clean_one():
    story = Story(TWELVE).to_exercise().repeat().settle().forget().repeat(10, faults=[Pattern.TRUNK_FORWARD])
    corrections = [phrase for phrase in story.said if phrase.startswith("trunk_forward")]
    assert len(corrections) == len(story.events(CorrectionSpoken)) == 5
    assert all(one != other for one, other in pairwise(corrections))
    assert story.said.count("easier") == 1 and "much_better" not in story.said
    targets = [made.target_reach for made in story.events(RepetitionMade)]
    assert 0.4 * targets[0] < targets[-1] < 0.7 * targets[0]
    story = Story(TWELVE).to_exercise().repeat(3, faults=[Pattern.TRUNK_FORWARD]).settle().forget().repeat(2)
    assert story.said.count("much_better") == 1


def test_the_first_day_teaches_the_buttons_the_helpers_seat_and_the_ring_by_doing():
    story = Story(history=History(first_visit=True)).press(GO).wait(15)
    assert story.said[-2:] == ["green_means", "press_red"]
    story.press(STOP).wait_for("feel_as_usual")
    assert story.said[-4:-1] == ["red_means", "carer_seat", "carer_gap"]
    story.to_exercise().forget().repeat().settle().repeat(2)
    assert story.said[:4] == ["1", "target_set", "into_the_ring", "ring_star"]
    assert story.said.count("ring_star") == 1


@pytest.mark.parametrize("presses", [[GO] * 4, []])
def test_nobody_is_kept_in_the_lesson(presses):
    assert Story(history=History(first_visit=True)).press(GO, *presses).wait(70).title == "feel_as_usual"


@pytest.mark.parametrize("days_done", [0, 1, 5])
def test_the_arm_is_named_before_each_exercise(days_done):
    plan = plan_of(*({"name": name, "sets": 1, "repetitions": 1} for name in ("cup", "switch")))
    story = Story(plan, History(days_done=dict.fromkeys(["cup", "switch"], days_done))).press(*[GO] * 5)
    story.settle().repeat().wait_for("rest_now").settle()
    named = [pair for pair in pairwise(story.said) if pair[1] == "left_arm"]
    assert named == [("cup_name", "left_arm"), ("switch_name", "left_arm")]
