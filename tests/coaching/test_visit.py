"""The visit around the exercises: questions, pauses, leaving and notices."""

from itertools import groupby

import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge_coach.coaching.events import (
    Answer,
    Answered,
    Reason,
    SessionBegun,
    SessionEnded,
    VisitBegun,
    VisitEnded,
)
from edge_coach.coaching.history import Done, History, Slot
from edge_coach.coaching.scenes import Agenda, Demonstration, Week
from edge_coach.coaching.signals import Light, Notice
from edge_coach.screens.painter import Painter
from edge_coach.terms import Pattern, Side
from tests.coaching.story import GO, STOP, Story, plan_of

SHORT = {"sets": 1, "repetitions": 2, "rest_s": 5}
TWO_EXERCISES = plan_of({"name": "cup", **SHORT}, {"name": "switch", **SHORT})


def exercises_begun(story):
    return [begun.setup.exercise.name for begun in story.events(SessionBegun)]


def test_once_begun_the_exercises_run_on_to_the_end_without_a_press():
    story = Story(TWO_EXERCISES, History(weekday=2, active_weekdays=frozenset({0})))
    story.press(*[GO] * 5).settle().repeat(2).wait_for("rest_now").settle().repeat(2).wait_for("comfortable")
    story.press(GO, GO)
    assert (story.title, story.body.repetitions, story.body.week) == ("all_done", 4, Week(2, {0, 2}))
    story.wait_for("asleep")
    kinds = [type(step.scene.body).__name__ for step in story.steps if step.camera_wanted]
    assert [kind for kind, _ in groupby(kinds)] == [
        *["Demonstration", "Mirror", "Countdown", "Demonstration", "Mirror", "Backdrop"]
    ]
    assert story.events(SessionEnded | VisitEnded) == [
        SessionEnded(None),
        SessionEnded(None),
        VisitEnded(None),
    ]
    assert {answered.answer for answered in story.events(Answered)} == {Answer.FINE}
    assert (story.last.light, story.last.camera_wanted, story.last.over) == (Light.ASLEEP, False, False)


def test_with_no_side_in_the_plan_the_coach_asks():
    story = Story(plan_of(side=None)).press(GO, STOP)
    assert story.title == "use_left_arm"
    assert story.press(GO).events(VisitBegun)[0].side is Side.LEFT


def test_a_question_waits_for_an_hour_and_is_asked_again_only_twice():
    story = Story(rate_hz=1).to_check_in().wait(3600)
    assert (story.title, story.said.count("feel_as_usual")) == ("feel_as_usual", 3)


@pytest.mark.parametrize("presses", [[STOP], [GO], [GO] * 2, [GO] * 3, [GO] * 5 + [STOP]])
def test_a_visit_forgotten_at_a_question_is_not_carried_on_the_next_day(presses):
    story = Story(rate_hz=0.01).press(*presses).wait(8 * 3600)
    assert (story.title, story.last.camera_wanted) == ("asleep", False)
    assert story.events(VisitEnded) == [VisitEnded(Reason.LEFT)] * len(story.events(VisitBegun))
    assert story.press(GO).last.over


def test_a_camera_missing_from_the_start_is_spoken_of_again_at_the_mirror():
    story = Story()
    story.notices = {Notice.CAMERA_MISSING}
    assert story.wait(15).forget().to_mirror().wait(1, None).said[-1] == Notice.CAMERA_MISSING


def test_a_coach_that_no_button_can_wake_does_not_ask_for_a_press():
    story = Story(rate_hz=0.1)
    story.notices = {Notice.BUTTONS_DEAD}
    assert (story.wait(900).title, story.last.light) == (Notice.BUTTONS_DEAD, Light.ASLEEP)


@pytest.mark.parametrize("presses", range(5))
def test_the_stop_button_alone_never_starts_an_exercise(presses):
    story = Story(TWO_EXERCISES).press(*[GO] * presses, *[STOP] * 20)
    assert exercises_begun(story) == []


def test_an_exercise_done_earlier_today_is_not_asked_for_again():
    story = Story(TWO_EXERCISES, History(done_today={Slot(0, 0): Done(2, finished=True)})).to_exercise()
    assert exercises_begun(story.repeat(2).wait_for("comfortable")) == ["switch"]


def test_stop_silences_the_coach_and_pauses_at_once():
    story = Story().to_mirror().wait(0.5).press(STOP)
    assert (story.last.hush, story.title, story.last.light) == (True, "paused_comfortable", Light.WAITING)


def test_a_stop_pressed_as_the_last_set_ends_is_not_taken_for_an_answer():
    story = Story(plan_of({"name": "cup", **SHORT})).to_exercise().repeat(2)
    assert story.press(STOP).title == "comfortable"


def test_go_repeats_the_instruction():
    assert Story().to_exercise().repeat().wait(3).forget().press(GO).said == ["cup_how"]


def test_the_demonstration_can_be_watched_again():
    story = Story().to_exercise().repeat().pause_for("watch_again")
    assert isinstance(story.body, Demonstration)
    assert story.settle().body.score.count == 1


def test_a_skip_goes_on_to_the_next_exercise_and_is_not_cheered_as_all_done():
    story = Story(TWO_EXERCISES).to_exercise().repeat().pause_for("skip_exercise")
    assert story.settle().body.score.count == 0
    assert story.repeat(2).wait_for("comfortable").press(GO, GO).title == "good_effort"
    assert story.events(SessionEnded) == [SessionEnded(Reason.SKIPPED), SessionEnded(None)]


@pytest.mark.parametrize("button", [GO, STOP])
def test_when_the_patient_leaves_it_waits_then_sleeps_and_any_press_wakes_it(button):
    story = Story().to_exercise().repeat().wait(60, None)
    assert (story.title, story.last.camera_wanted) == ("nobody_seen", True)
    assert (story.wait(130, None).title, story.last.camera_wanted) == ("asleep", False)
    assert story.events()[-2:] == [SessionEnded(Reason.LEFT), VisitEnded(Reason.LEFT)]
    assert story.press(button).last.over


def test_switched_on_in_an_empty_room_it_falls_quiet_and_sleeps():
    story = Story(rate_hz=1)
    story.notices = {Notice.TV_OFF}
    assert story.wait(700).said == ["welcome", "press_to_start", Notice.TV_OFF]
    assert (story.title, story.events()) == ("asleep", [])


def test_a_day_off_is_named_but_an_untrusted_date_is_not_used():
    plan = plan_of(days="weekdays")
    assert Story(plan, History(weekday=6)).title == "rest_day"
    story = Story(plan, History(weekday=None))
    assert (story.title, story.body.week) == ("welcome", None)


@pytest.mark.parametrize("notice", Notice)
def test_each_notice_is_spoken_once_and_shown(notice):
    story = Story(rate_hz=2).to_check_in().wait(5).forget()
    story.notices = {notice}
    story.wait(3)
    assert (story.last.scene.notice, story.last.light) == (notice, Light.FAULT)
    assert story.wait(120).said.count(notice) == 1
    story.notices = set()
    assert story.wait(1).last.scene.notice is None


def test_a_notice_that_needs_no_remedy_leaves_the_screen():
    story = Story().to_check_in()
    story.notices = {Notice.SPEAKER_MISSING, Notice.CLOCK_UNSET}
    assert story.wait(30).last.scene.notice is None


def test_a_flickering_fault_does_not_nag():
    story = Story().to_check_in().wait(5)
    for _ in range(10):
        for story.notices in ({Notice.DARK_ROOM}, set()):
            story.wait(1)
    assert story.said.count(Notice.DARK_ROOM) == 1


def test_a_patient_pressing_at_a_dark_television_is_told_again():
    story = Story(rate_hz=2)
    story.notices = {Notice.TV_OFF}
    assert story.wait(60).press(GO).wait(10).said.count(Notice.TV_OFF) == 2


def test_a_lost_camera_takes_over_the_mirror_and_the_set_goes_on_afterwards():
    story = Story().to_exercise().repeat()
    story.notices = {Notice.CAMERA_MISSING}
    assert story.wait(5, None).title == Notice.CAMERA_MISSING
    story.notices = set()
    assert story.settle().repeat().counted == [1, 2]


DEEDS = {
    "go": lambda story: story.press(GO),
    "stop": lambda story: story.press(STOP),
    "wait": lambda story: story.wait(9),
    "leave": lambda story: story.wait(3, None),
    "move": lambda story: story.repeat(),
    "lean": lambda story: story.repeat(faults=[Pattern.TRUNK_FORWARD]),
}


@given(st.integers(0, 7), st.lists(st.sampled_from(list(DEEDS)), min_size=8, max_size=20))
def test_whatever_the_patient_does_cues_are_captioned_and_never_overlap_and_records_close(opening, deeds):
    story = Story(TWO_EXERCISES, rate_hz=5).press(*[GO] * opening).wait(10)
    for deed in deeds:
        DEEDS[deed](story)
    story.visit.wind_up()
    story.wait(1)
    free_at_s, painter = 0.0, Painter(story.words)
    for time_s, step in zip(story.times_s, story.steps, strict=True):
        if step.speak:
            assert step.hush or time_s >= free_at_s
            shown = (step.scene.title, step.scene.detail)
            assert step.speak in shown or step.speak.isdigit() or isinstance(step.scene.body, Agenda)
            painter.draw(step.scene)
        if step.speak or step.hush:
            free_at_s = time_s + story.words.durations_s.get(step.speak, 0)
    assert len(story.events(SessionBegun)) == len(story.events(SessionEnded))
    assert len(story.events(VisitBegun)) == len(story.events(VisitEnded))
