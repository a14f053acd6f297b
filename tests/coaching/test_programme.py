"""The weeks: a target and a dose that follow the patient, less talk, and progress that is true."""

from dataclasses import replace

import pytest

from edge_coach.assessment.results import Repetition
from edge_coach.assessment.workspace import REACH_TEST_ERROR, ReachResult
from edge_coach.coaching.dose import DayOutcome, todays_step
from edge_coach.coaching.events import Answered, DoseChange, RepetitionMade, SessionBegun
from edge_coach.coaching.history import Done, DoseStep, History, Slot, Totals
from edge_coach.coaching.progress import reaches_further, set_remarks
from edge_coach.coaching.scenes import Demonstration, Progress
from edge_coach.records.rows import SessionRow
from edge_coach.terms import Pattern, Side
from tests.coaching.course import HOUR_S, Course
from tests.coaching.story import GO, STOP, Story, plan_of

GROWING = plan_of({"name": "cup", "sets": 1, "repetitions": 10, "max_sets": 2, "max_repetitions": 12})
TWO = {"name": "cup", "sets": 1, "repetitions": 2}
GOOD = DayOutcome(step=5, finished=True, pain=False, strong_pain=False, tired=False, compensated_share=0.1)
CLEAN = Repetition(0, 1, True, (), 1, 0.5, None, None, {}, 100)


def targets(story):
    return [made.target_reach for made in story.events(RepetitionMade)]


def test_a_timid_first_try_does_not_fix_the_target():
    story = Story().to_exercise().repeat(share=0.4).repeat(4)
    assert targets(story)[1] < 0.45 and targets(story)[-1] > 0.85


def test_a_prescribed_target_stays_put_for_wins_and_the_odd_miss():
    story = Story(plan_of({"name": "cup", "target_percent": 60})).to_exercise()
    assert targets(story.repeat(2).repeat(2, share=0.3).repeat(2)) == [0.6] * 6


def test_the_target_follows_no_further_than_the_therapist_allows():
    story = Story(plan_of({"name": "cup", "max_target_percent": 50})).to_exercise().repeat(3)
    assert targets(story) == [None, 0.5, 0.5]


def test_the_next_day_begins_where_the_last_left_off():
    course = Course(plan_of(TWO)).exercise(share=0.5).press(GO, GO)
    left_off = course.database.latest(SessionRow).target_reach
    assert targets(course.next_day().exercise())[0] == left_off
    assert "comfortable_reach" not in course.said


@pytest.mark.parametrize(
    ("days", "days_away", "expected"),
    [
        ([], None, (0, None)),
        ([GOOD] * 4, 1, (6, DoseChange.GROWN)),
        ([GOOD], None, (6, DoseChange.GROWN)),
        ([replace(GOOD, pain=True), GOOD], 1, (4, DoseChange.PAIN)),
        ([replace(GOOD, step=None, pain=True, strong_pain=True), GOOD], 1, (3, DoseChange.PAIN)),
        ([GOOD, GOOD, replace(GOOD, pain=True)], 1, (5, DoseChange.PAIN)),
        ([GOOD, GOOD, GOOD, replace(GOOD, pain=True)], 1, (6, DoseChange.GROWN)),
        ([replace(GOOD, tired=True)], 1, (5, DoseChange.TIRED)),
        ([replace(GOOD, finished=False)], 1, (5, DoseChange.UNFINISHED)),
        ([replace(GOOD, compensated_share=0.25), GOOD], 1, (5, DoseChange.COMPENSATING)),
        ([replace(GOOD, compensated_share=0.6)] * 4, 1, (5, DoseChange.COMPENSATING)),
        ([replace(GOOD, compensated_share=None)], 1, (5, DoseChange.COMPENSATING)),
        ([GOOD], 7, (3, DoseChange.ABSENCE)),
        ([replace(GOOD, step=10)], 1, (10, DoseChange.CEILING)),
    ],
)
def test_the_dose_grows_only_after_a_good_day(days, days_away, expected):
    assert todays_step(GROWING, days, days_away) == expected


def test_a_plan_without_ceilings_keeps_its_dose():
    assert todays_step(plan_of(), [replace(GOOD, step=0)] * 4, 1) == (0, None)


@pytest.mark.parametrize("clock_set", [True, False])
def test_day_by_day_the_dose_grows_and_waits_after_tiredness(clock_set):
    course, made = Course(GROWING, clock_set=clock_set), []
    for answers in ([GO, GO], [GO, STOP, GO], [GO, GO], [GO, GO]):
        made.append(len(course.exercise().press(*answers).events(RepetitionMade)))
        course.next_day()
    assert made == [10, 11, 11, 12]
    course.plan = course.plan.model_copy(update={"volume_percent": 50})
    assert course.restart().history.dose.step == 3
    course.plan = plan_of({"name": "cup", "sets": 1, "repetitions": 4, "max_repetitions": 12})
    assert course.restart().history.dose.step == 0


def test_a_usual_day_is_not_called_more_compensating_than_a_gentle_one():
    course, fine, sore = Course(GROWING), (GO, GO), (STOP, GO, GO, GO, GO)
    for faulty, answers in ((4, sore), (0, fine), (4, fine), (4, fine)):
        while course.state is None:
            course.press(GO)
        course.settle().repeat(faulty, faults={Pattern.OTHER}).exercise().press(*answers).next_day()
    assert course.history.dose == (1, DoseChange.GROWN)


@pytest.mark.parametrize(
    ("answers", "change"),
    [((GO, STOP, GO, STOP, GO), DoseChange.TIRED), ((STOP, GO, GO, GO), DoseChange.PAIN)],
)
def test_a_step_is_withheld_from_a_patient_who_sits_down_tired_or_sore(answers, change):
    course = Course(GROWING).exercise().press(GO, GO).next_day().press(GO, GO, *answers).to_mirror()
    assert [(each.dose_step, each.dose_change) for each in course.events(SessionBegun)] == [(0, change)]


def test_extra_rounds_are_offered_at_the_end_and_at_a_later_visit_up_to_the_plans_number():
    course = Course(plan_of(TWO | {"sets": 2}, extra_rounds=2)).exercise()
    assert course.press(GO, GO).title == "one_more_round"
    assert course.press(GO).exercise().press(GO, GO, STOP).body.repetitions == 6
    assert course.restart(HOUR_S).last.scene.detail == "one_more_round"
    assert (course.exercise().press(GO, GO).title, course.body.repetitions) == ("all_done", 8)
    assert [(row.extra_round, row.sets) for row in course.database.rows(SessionRow)] == [
        (0, 2),
        (1, 1),
        (2, 1),
    ]


def test_an_extra_round_goes_on_from_the_target_that_the_first_one_left():
    course = Course(plan_of(TWO, extra_rounds=1)).exercise()
    left = course.database.latest(SessionRow).target_reach
    course.press(GO, GO, GO).exercise()
    assert course.events(RepetitionMade)[2].target_reach == left and course.said.count("target_set") <= 1


@pytest.mark.parametrize("answers", [(GO, STOP, GO), (STOP, GO, GO, GO, GO)], ids=["tired", "in pain"])
def test_no_extra_round_is_offered_after_tiredness_or_pain(answers):
    course = Course(plan_of(TWO, extra_rounds=1)).exercise().press(*answers)
    assert course.title == "all_done"
    assert course.restart().press(GO).title == "asleep"


@pytest.mark.parametrize("change", DoseChange)
def test_nor_on_a_day_whose_dose_waits_for_tiredness_compensation_or_an_absence(change):
    history = History(dose=DoseStep(1, change), done_today={Slot(0, 0): Done(2, finished=True)})
    offered = Story(plan_of(TWO, extra_rounds=1), history).last.scene.detail == "one_more_round"
    assert offered == (change not in ("tired", "compensating", "absence"))


def test_the_days_dose_can_be_spread_over_several_visits():
    course = Course(plan_of()).to_exercise().repeat(2).press(STOP, GO, STOP, STOP, GO)
    assert len(course.restart(4 * HOUR_S).exercise().events(RepetitionMade)) == 3


def test_the_time_spent_trying_is_stored_and_credited_even_with_no_movement():
    course = Course(plan_of()).to_exercise().wait_for("comfortable")
    assert 55 < course.database.latest(SessionRow).practice_s < 75
    assert (course.press(GO, GO).title, course.body.minutes, course.body.progress.days) == (
        "good_effort",
        1,
        1,
    )
    assert (course.next_day().body.week.active, course.body.progress.days) == ({0}, 1)


def test_a_step_back_never_makes_a_gentle_day_longer():
    plan = plan_of({"name": "cup", "sets": 2, "repetitions": 12, "max_sets": 4, "max_repetitions": 30})
    stories = (Story(plan, History(dose=DoseStep(step), gentle=True)).press(*[GO] * 4) for step in range(20))
    asked = [story.body.tasks[0].repetitions for story in stories]
    assert asked == sorted(asked) and asked[0] == 12


@pytest.mark.parametrize(("days", "shown"), [(0, 2), (1, 1), (3, 0)])
def test_the_demonstration_shortens_as_it_becomes_known(days, shown):
    story = Story(history=History(days_done={"cup": days})).press(*[GO] * 5).settle()
    films = [step for step in story.steps if isinstance(step.scene.body, Demonstration)]
    assert sum(step.speak == "cup_how" for step in films) == shown


def test_a_regular_who_hears_everything_out_is_still_asked_every_question_and_can_move_within_25_s():
    story = Story(
        history=History(earlier=Totals(5, 200, 40), days_done={"cup": 5}, last_targets={"cup": 0.8})
    )
    while not story.events(SessionBegun):
        story.wait_until(lambda: not story.visit.speaking).wait(1).press(GO)
    assert story.settle().time_s - story.times_s[0] < 25
    assert len(story.events(Answered)) == 3


def test_progress_adds_up_and_an_absence_takes_nothing_away():
    plan = plan_of(TWO, goal="Hold a cup", message="Well done", extra_rounds=1)
    course = Course(plan)
    for _ in range(3):
        assert course.exercise().press(GO, GO, STOP).last.scene.detail is None
        course.next_day()
    assert course.next_day(60).body.progress == Progress(3, 6, 2, None, "Hold a cup", "Well done")
    course.exercise().press(GO, GO, GO).exercise().press(GO, GO)
    assert (course.last.scene.detail, course.body.progress.movements) == ("best_day", 10)


@pytest.mark.parametrize(
    ("errors", "told"),
    [([0], []), ([0, 0.9, -0.9, 0.9], []), ([0, 1.1, 1.2], [1]), ([0, 0.6, 1.2, 1.8, 2.4], [2, 4])],
)
def test_further_is_said_only_beyond_the_reach_tests_error(errors, told):
    tests = [ReachResult(Side.LEFT, 0.5 + each * REACH_TEST_ERROR, {}) for each in errors]
    assert [week for week in range(len(tests)) if reaches_further(tests[: week + 1])] == told


@pytest.mark.parametrize(
    ("changes", "remarks"),
    [
        ({}, ["all_reached", "all_steady"]),
        ({"score": None}, ["all_reached"]),
        ({"compensations": (Pattern.OTHER,), "reached": False}, ["most_reached"]),
        ({"compensations": (Pattern.OTHER,)}, ["most_reached"]),
    ],
)
def test_each_remark_on_a_set_is_true(changes, remarks):
    assert set_remarks([CLEAN, CLEAN, replace(CLEAN, **changes)]) == [*remarks, "set_done"]


def test_one_remark_follows_each_set_and_it_varies():
    said = Course(plan_of(TWO | {"sets": 3})).exercise().said
    assert [each for each in said if each.startswith("all_")] == ["all_reached", "all_steady", "all_reached"]
