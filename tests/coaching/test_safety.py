"""Pain, warning signs, slips, holds and the day's dose, through restarts and with an unset clock."""

import pytest

from edge_coach.coaching.events import (
    Answer,
    Answered,
    Reason,
    RepetitionMade,
    SessionBegun,
    SessionEnded,
    Site,
    StopExplained,
    Topic,
    VisitEnded,
)
from edge_coach.coaching.history import History, HoldKind
from edge_coach.coaching.scenes import BodyMap, Telephone
from edge_coach.coaching.signals import Notice
from edge_coach.records.rows import AnswerRow, VisitRow
from edge_coach.terms import Side
from tests.coaching.course import HOUR_S, Course
from tests.coaching.story import GO, STOP, Story, plan_of

PHONES = {"emergency": "999", "therapist": "020 7946 0123"}
PLAN = plan_of({"name": "cup", "sets": 2, "repetitions": 2}, phones=PHONES)
TWO_EXERCISES = plan_of(*({"name": name, "sets": 1, "repetitions": 3} for name in ("cup", "switch")))
STRONG_IN_SHOULDER = (STOP, STOP, GO, GO)  # it hurts, a lot, there, that is right
MILD_IN_ARM = (STOP, GO, STOP, GO, GO)
either_clock = pytest.mark.parametrize("clock_set", [True, False])


def up_to(story, *titles):
    for _ in range(20):
        if story.title in titles:
            return story
        story.press(GO)
    raise AssertionError(f"still at {story.title}")


def report_strong_pain(course):
    return up_to(course, "comfortable", "comfortable_now").press(*STRONG_IN_SHOULDER)


def answers(course):
    return [(row.topic, row.answer, row.site, row.taken_back) for row in course.database.rows(AnswerRow)]


def refuses_exercise(course):
    for _ in range(40):
        course.press(GO).wait(2)
        if course.last.over:
            course.restart()
        if course.last.camera_wanted:
            return False
    return True


def test_pain_is_asked_how_much_and_where_with_pictures_and_read_back():
    course = up_to(Course(PLAN), "comfortable").press(STOP, STOP)
    assert answers(course)[-1] == (Topic.PAIN_BEFORE, Answer.STRONG_PAIN, None, None)  # before it is placed
    assert course.press(STOP, STOP).body == BodyMap(Side.LEFT, Site.HAND)
    assert (course.press(GO).title, course.last.scene.detail) == ("have_strong_pain", "is_that_right")
    assert (course.press(GO).title, course.body) == ("no_more_today", Telephone("020 7946 0123"))
    assert answers(course)[-1] == (Topic.PAIN_BEFORE, Answer.STRONG_PAIN, Site.HAND, None)
    assert course.events()[-1] == VisitEnded(Reason.PAIN)


@pytest.mark.parametrize(
    ("up_to_the_question", "topic"),
    [
        (lambda course: up_to(course, "comfortable"), Topic.PAIN_BEFORE),
        (lambda course: course.to_exercise().repeat().press(STOP), Topic.PAIN_DURING),
        (Course.exercise, Topic.PAIN_AFTER),
    ],
)
def test_pain_is_remembered_even_if_its_amount_is_never_given(up_to_the_question, topic):
    course = up_to_the_question(Course(PLAN)).press(STOP).next_day()
    assert answers(course)[-1] == (topic, Answer.PAIN, None, None)
    assert up_to(course, "comfortable_now", "feel_as_usual").title == "comfortable_now"
    assert course.to_mirror().events(SessionBegun)[0].gentle


def test_feeling_different_is_stored_before_the_signs_are_asked():
    course = up_to(Course(PLAN), "feel_as_usual").press(STOP).power_cut()
    assert answers(course) == [(Topic.FEELING, Answer.DIFFERENT, None, None)]


@pytest.mark.parametrize("mishap", [Course.restart, Course.power_cut])
@pytest.mark.parametrize(
    ("presses", "resumes"), [([STOP], False), ([STOP, GO], False), ([STOP, GO, GO], True)]
)
def test_an_exercise_that_the_patient_has_stopped_does_not_start_again_by_itself(mishap, presses, resumes):
    course = mishap(Course(PLAN).to_exercise().repeat().press(*presses))
    assert (course.title != "welcome") is resumes
    assert len(course.exercise().events(RepetitionMade)) >= 2


@either_clock
def test_strong_pain_holds_exercise_for_the_day_through_restarts(clock_set):
    course = report_strong_pain(Course(PLAN, clock_set=clock_set))
    assert refuses_exercise(course)
    assert refuses_exercise(course.power_cut(5 * HOUR_S))
    assert refuses_exercise(course.restart(9 * HOUR_S))
    assert ("leave_me_on" in course.restart().wait(30).press(GO).wait(5).said) is not clock_set
    assert course.restart(9 * HOUR_S).title == "welcome"


def test_pain_late_at_night_is_not_forgotten_at_midnight():
    course = report_strong_pain(Course(PLAN).restart(14.5 * HOUR_S))
    assert course.restart(HOUR_S).history.hold is HoldKind.STRONG_PAIN


def test_a_new_plan_does_not_end_the_days_hold():
    course = report_strong_pain(Course(PLAN))
    course.plan = PLAN.model_copy(update={"revision": 1})
    assert refuses_exercise(course.restart())


def test_the_next_visit_asks_about_that_pain_first_and_asks_for_less_and_nearer():
    course = Course(PLAN).exercise().press(*STRONG_IN_SHOULDER)
    usual_target = course.events(RepetitionMade)[-1].target_reach
    course.next_day().press(GO)
    assert (course.title, course.last.scene.detail) == ("comfortable_now", "shoulder_hurt")
    course.exercise().press(GO, GO)
    made = course.events(RepetitionMade)
    assert len(made) == 2 and max(each.target_reach for each in made) < 0.8 * usual_target
    assert course.restart().title == "done_today"
    assert len(course.next_day().exercise().events(RepetitionMade)) == 4
    assert course.events(RepetitionMade)[0].target_reach >= usual_target


@either_clock
def test_repeated_strong_pain_holds_exercise_until_a_new_plan(clock_set):
    course = Course(PLAN.model_copy(update={"revision": 3}), clock_set=clock_set)
    report_strong_pain(report_strong_pain(course).restart(24 * HOUR_S)).next_day(30)
    assert (course.title, course.body) == ("exercise_on_hold", Telephone("020 7946 0123"))
    assert refuses_exercise(course.restart(24 * HOUR_S))
    course.plan = PLAN.model_copy(update={"revision": 2})
    assert refuses_exercise(course.restart())
    course.plan = PLAN.model_copy(update={"revision": 4})
    assert course.restart().to_mirror().events(SessionBegun)[0].gentle


def test_strong_pain_weeks_apart_holds_only_its_own_day():
    course = report_strong_pain(report_strong_pain(Course(PLAN)).next_day(20))
    assert course.next_day().title == "welcome"


def test_a_slip_about_pain_is_stored_as_taken_back_and_holds_nothing():
    course = up_to(Course(PLAN), "comfortable").press(STOP, STOP, GO, STOP, GO)
    assert answers(course)[1:] == [
        (Topic.PAIN_BEFORE, Answer.STRONG_PAIN, Site.SHOULDER, True),
        (Topic.PAIN_BEFORE, Answer.FINE, None, None),
    ]
    assert not course.restart().to_mirror().events(SessionBegun)[0].gentle


def test_a_slip_on_green_can_be_changed_before_and_after_the_exercises():
    course = up_to(Course(PLAN), "todays_plan").press(STOP, GO, GO, *MILD_IN_ARM, GO)
    assert course.exercise().events(SessionBegun)[0].gentle
    assert course.press(GO, GO, STOP, GO, *STRONG_IN_SHOULDER).title == "no_more_today"
    standing = [(topic, answer) for topic, answer, _, taken_back in answers(course) if not taken_back]
    assert [answer for _, answer in standing] == ["fine", "mild_pain", "fine", "strong_pain"]


def test_a_patient_who_only_presses_green_is_stored_as_well():
    course = Course(PLAN).exercise().press(GO, GO)
    assert ({answer for _, answer, *_ in answers(course)}, course.title) == ({Answer.FINE}, "all_done")


@pytest.mark.parametrize("signs_denied", [0, 1, 2])
@pytest.mark.parametrize("button", [GO, STOP])
def test_no_run_of_one_button_cuts_off_or_dismisses_the_emergency_advice(signs_denied, button):
    story = Story(PLAN).to_check_in().press(STOP, *[GO] * signs_denied).forget().press(STOP)
    assert story.events() == [Answered(Topic.FEELING, Answer.WARNING_SIGNS), VisitEnded(Reason.WARNING_SIGNS)]
    for _ in range(100):
        story.wait(0.5).press(button)
    assert story.said[:5] == ["call_emergency", "do_not_wait", "9", "9", "9"]
    first_digit = next(index for index, step in enumerate(story.steps) if step.speak == "9")
    assert not any(step.hush for step in story.steps[2 : first_digit + 20])
    assert (story.wait(60).title, story.body, len(story.events())) == ("call_emergency", Telephone("999"), 2)


def test_leaving_the_emergency_advice_asks_again_and_stores_the_slip():
    course = up_to(Course(PLAN), "feel_as_usual").press(STOP, GO, STOP).wait(15)
    assert course.press(STOP).title == "same_face"
    assert course.press(GO).title == "same_speech"
    assert [row[1:] for row in answers(course)] == [("different", None, None), ("warning_signs", None, True)]
    course.press(GO, STOP).exercise().press(GO, GO)
    assert [row[1:] for row in answers(course)[:3]] == [
        ("different", None, True),
        ("warning_signs", None, True),
        ("fine", None, None),
    ]
    assert [row.stop_reason for row in course.database.rows(VisitRow)] == [None]


def test_a_warning_sign_outlasts_a_pulled_plug():
    course = up_to(Course(PLAN), "feel_as_usual").press(STOP, STOP).power_cut()
    assert course.press(GO, STOP).wait(15).counted == [9, 9, 9]
    assert refuses_exercise(course)


def test_with_no_emergency_number_in_the_plan_there_is_still_one_to_dial():
    story = Story(rate_hz=2).to_check_in().press(STOP, STOP).wait(15)
    assert (story.last.scene.detail, story.counted) == ("dial_on_mobile", [1, 1, 2])


def test_the_emergency_advice_stays_all_night_with_no_notice_beside_it():
    story = Story(rate_hz=0.05).to_check_in().press(STOP, STOP)
    story.notices = {Notice.CLOCK_UNSET}
    assert story.wait(8 * HOUR_S).title == "call_emergency"
    assert Notice.CLOCK_UNSET not in story.said and not any(step.scene.notice for step in story.steps)


@pytest.mark.parametrize("hold", HoldKind)
def test_no_notice_says_to_carry_on_beside_a_hold(hold):
    story = Story(PLAN, History(hold=hold), rate_hz=2)
    story.notices = {Notice.CLOCK_UNSET}
    assert story.wait(30).press(GO).wait(60).title == "asleep"
    assert Notice.CLOCK_UNSET not in story.said and not any(step.scene.notice for step in story.steps)


def test_no_slip_at_the_welcome_leads_to_just_trying():
    assert Story().press(STOP).title == "asleep"
    assert Story(plan_of(visitors=True)).press(STOP, GO).title == "asleep"


def test_a_visitor_is_asked_the_safety_questions_does_a_few_and_nothing_is_stored():
    story = Story(plan_of({"name": "cup", "repetitions": 20}, visitors=True)).press(STOP, STOP, GO)
    assert (story.title, story.last.scene.trying) == ("feel_as_usual", True)
    story.to_exercise().repeat(5).wait_for("comfortable")
    assert (story.counted, story.events()) == ([1, 2, 3, 4, 5], [])


@pytest.mark.parametrize("history", [History(hold=HoldKind.STRONG_PAIN), History(gentle=True)])
def test_trying_is_no_way_round_a_hold_or_a_gentle_day(history):
    story = Story(plan_of(visitors=True), history).wait(15).press(STOP, STOP, GO).wait(1)
    assert not any(step.scene.trying for step in story.steps)


@either_clock
@pytest.mark.parametrize("mishap", [Course.restart, Course.power_cut, lambda course: course.restart(HOUR_S)])
def test_after_a_crash_in_the_second_exercise_only_the_rest_is_asked_and_all_is_counted(clock_set, mishap):
    course = Course(TWO_EXERCISES, clock_set=clock_set).to_exercise().repeat(3).wait_for("rest_now")
    mishap(course.press(GO, GO).settle().repeat()).exercise().press(GO, GO)
    assert [each.setup.exercise.name for each in course.events(SessionBegun)] == ["switch"]
    assert (len(course.events(RepetitionMade)), course.body.repetitions) == (2, 6)
    assert course.restart().title == "done_today" and refuses_exercise(course)


@pytest.mark.parametrize(("set_before", "set_after"), [(False, False), (True, False), (False, True)])
def test_with_no_date_a_finished_dose_is_asked_for_again_only_if_the_patient_says_it_is_a_new_day(
    set_before, set_after
):
    course = Course(PLAN, clock_set=set_before).exercise().press(GO, GO).power_cut(clock_set=set_after)
    assert course.press(GO).title == "first_today"
    assert (course.press(STOP).wait(10).title, course.events()) == ("asleep", [])
    assert course.restart().press(GO, GO).title == "feel_as_usual"


def test_the_day_is_not_asked_for_when_the_coach_knows_it_or_the_dose_was_not_finished():
    dated, undated = (Course(PLAN, clock_set=each).exercise().press(GO, GO) for each in (True, False))
    unfinished = Course(PLAN, clock_set=False).to_exercise().repeat().press(STOP, GO, STOP, STOP, GO)
    for course in (dated.next_day(), undated.restart(24 * HOUR_S), unfinished.next_day()):
        assert course.press(GO).title == "feel_as_usual"


def test_red_stops_at_once_asks_about_pain_first_and_ends_the_exercise_at_the_second_press():
    story = Story().to_exercise().repeat().press(STOP)
    assert story.title == "paused_comfortable"
    assert story.press(STOP).events(SessionEnded) == [SessionEnded(Reason.STOPPED)]


def test_someone_who_only_presses_red_is_believed_and_is_not_kept_circling():
    story = Story().to_exercise().repeat().press(*[STOP] * 12)
    assert (story.title, story.events()[-1]) == ("no_more_today", VisitEnded(Reason.PAIN))


@pytest.mark.parametrize(
    ("presses", "explained", "reason"),
    [
        ([*STRONG_IN_SHOULDER], [Reason.PAIN], Reason.PAIN),
        ([*MILD_IN_ARM, STOP], [Reason.PAIN], Reason.PAIN),
        ([GO, STOP, STOP, STOP, GO], [Reason.TIRED], Reason.TIRED),
        ([GO, STOP, STOP, GO], [], Reason.STOPPED),
    ],
)
def test_an_early_stop_is_stored_at_once_and_then_explained(presses, explained, reason):
    story = Story().to_exercise().repeat().press(STOP, *presses)
    assert story.events(SessionEnded | StopExplained | VisitEnded) == [
        SessionEnded(Reason.STOPPED),
        *map(StopExplained, explained),
        VisitEnded(reason),
    ]


def test_after_mild_pain_in_a_set_the_rest_is_gentle_and_nobody_is_urged():
    story = Story(plan_of({"name": "cup", "sets": 1, "repetitions": 10})).to_exercise().repeat(2)
    story.press(STOP, *MILD_IN_ARM, GO).settle().repeat().forget().act([(1, 0.3), (8, 0.3), (1, 0)]).wait(20)
    assert story.body.score.repetitions == 3  # half of ten, less the two
    assert {"and_back", "stop_if_it_hurts"} <= set(story.said)
    assert not {"a_little_further", "when_you_are_ready"} & set(story.said)


def test_tiredness_offers_a_shorter_visit():
    story = Story(plan_of({"name": "cup", "sets": 3, "repetitions": 10}, {"name": "switch", "sets": 1}))
    story.to_check_in().press(GO, GO, STOP, GO, GO)
    assert [(task.sets, task.repetitions) for task in story.body.tasks] == [(1, 10), (1, 5)]
