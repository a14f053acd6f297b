"""Known answers for the first page's arithmetic, which runs under Node."""

import numpy as np
import pytest
from scipy import stats
from simulated.histories import make_history

from edge_coach.assessment.workspace import REACH_TEST_ERROR
from edge_coach.records import rows, traces
from edge_coach.terms import Pattern
from tests.clinic.report.diary import UNSEEN, Diary, peaks
from tests.clinic.usb.exports import as_the_page_gets_it

LEANING = {"compensations": ["trunk_forward"], **peaks(forward_deg=12)}


@pytest.fixture
def last_week(call):
    return lambda diary, day: call("lastWeek", as_the_page_gets_it(diary.exported(day)))


def statuses(findings):
    return " ".join(day["status"] for day in findings["dose"]["days"])


def totals(findings):
    return tuple(findings["dose"][key] for key in ("done", "prescribed", "unplaced"))


def test_dose_counts_prescribed_days_and_not_the_day_of_the_export(last_week):
    diary = Diary(days="Mon-Wed, Fri, Sun")
    for day, repetitions in {0: 10, 1: 4, 3: 3, 4: 6}.items():
        diary.visit(day, repetitions)
    diary.visit(4, 4)
    findings = last_week(diary, 6)
    assert statuses(findings) == "done part missed extra done rest open"
    assert totals(findings) == (24, 40, 0)
    assert (findings["dose"]["extra"], findings["dose"]["otherDays"]) == (3, 1)
    assert (findings["dose"]["daysActive"], findings["dose"]["daysDue"], findings["dose"]["movingS"]) == (
        3,
        4,
        81,
    )


def test_more_of_one_exercise_or_on_one_day_makes_up_for_no_other(last_week):
    diary = Diary(exercises=[{"name": name, "sets": 1} for name in ("cup", "switch", "cane")])
    for day in range(3):
        diary.visit(day, 36)
    findings = last_week(diary, 4)
    assert statuses(findings) == "part part part missed open"
    assert (*totals(findings), findings["dose"]["extra"]) == (30, 120, 0, 78)
    amounts = [(each["name"], each["done"], each["extra"]) for each in findings["dose"]["exercises"]]
    assert amounts == [("cup", 30, 78), ("switch", 0, 0), ("cane", 0, 0)]


def test_a_grown_dose_is_what_is_due_also_on_a_missed_day(last_week):
    diary = Diary(exercises=[{"name": "cup", "sets": 1, "repetitions": 10, "max_repetitions": 20}])
    diary.visit(0, 10, dose_step=0, dose_change="grown")
    diary.visit(1, 10, shorter=True, dose_step=2, dose_change="grown")
    diary.visit(3, 12, dose_step=2, dose_change="absence")
    diary.visit(3, 12, dose_step=2, dose_change="absence", extra_round=1)
    findings = last_week(diary, 4)
    assert statuses(findings) == "done part missed done open"
    assert (*totals(findings), findings["dose"]["extra"]) == (32, 10 + 3 * 12, 0, 12)
    assert findings["dose"]["daysShortened"] == 1
    assert findings["dose"]["steps"] == {"from": 10, "to": 12, "heldBack": [{"reason": "absence", "days": 1}]}


@pytest.mark.parametrize(
    ("errors", "course"),
    [
        ([0], "unknown"),
        ([0, -0.9, 0.9], "steady"),
        ([0, 0.5, 1.1], "improving"),
        ([0, -1.1], "declining"),
        ([0, 3, 1.5], "fallen"),
        ([0, *[3] * 9], "level"),
    ],
)
def test_recovery_is_the_whole_course_of_one_arm_against_the_tests_error(last_week, errors, course):
    diary = Diary()
    diary.reach_test(0, 0.95, side="right")
    for week, multiple in enumerate(errors):
        diary.reach_test(7 * week, 0.4 + multiple * REACH_TEST_ERROR)
    diary.reach_test(100, None)
    assert last_week(diary, 100)["recovery"]["course"] == course


def test_each_day_is_held_to_the_plan_of_its_time(last_week):
    diary = Diary()
    diary.visit(3)
    diary.switch_on(5)
    diary.prescribe(repetitions=20)
    diary.visit(5)
    findings = last_week(diary, 7)
    assert statuses(findings) == "done missed part missed open"
    assert totals(findings) == (20, 10 + 10 + 20 + 20, 0)
    assert [change["texts"] for change in findings["changes"]] == [["Cup to mouth: Repetitions 10 → 20"]]


def test_days_on_which_an_undated_visit_may_lie_are_not_missed(last_week):
    diary = Diary()
    for day in (0, None, 3, 5):
        diary.visit(day)
    findings = last_week(diary, 6)
    assert statuses(findings) == "done unknown unknown done missed done open"
    assert totals(findings) == (30, 40, 10)


def test_a_clock_that_is_set_later_in_the_same_boot_dates_the_visit(last_week):
    diary = Diary()
    diary.visit(0)
    diary.visit(None)
    diary.day = 3
    diary.add(rows.HealthRow, kind="clock_unset", cleared=True, uptime_s=24 * 3600)
    assert statuses(last_week(diary, 4)) == "done missed done missed open"


def test_an_unset_clock_at_the_export_misses_no_day_after_the_last_dated_one(last_week):
    diary = Diary()
    diary.visit(0)
    diary.visit(None, answers={"pain_after": "strong_pain"})
    findings = last_week(diary, None)
    assert (statuses(findings), totals(findings)) == ("done", (10, 10, 10))
    assert findings["concerns"][0]["title"] == "Strong pain"


def test_a_visit_dated_after_the_export_is_not_hidden(last_week):
    diary = Diary()
    diary.visit(1, answers={"pain_after": "strong_pain"})
    assert len(last_week(diary, 0)["concerns"]) == 1


def test_concerns_come_gravest_first_and_each_visit_once(last_week):
    diary = Diary()
    diary.visit(0, answers={"pain_after": "strong_pain"})
    diary.visit(10, 0, {"feeling": "warning_signs"}, stop_reason="warning_signs")
    diary.visit(11, 3, {"pain_before": "mild_pain", "pain_during": "strong_pain"}, stop_reason="pain")
    diary.visit(12, answers={"pain_before": "fine", "tiredness_after": "tired"})
    diary.visit(12, answers={"pain_after": "pain"})
    diary.visit(13, answers={"pain_before": "mild_pain"})
    diary.visit(14, 5, stop_reason="tired")
    findings = last_week(diary, 14)
    titles = [concern["title"] for concern in findings["concerns"]]
    assert titles == [
        "Stroke warning signs",
        "Strong pain",
        "Pain, amount not given",
        "Mild pain",
        "Ended early",
    ]
    assert findings["answers"] == {"askedOfPain": 4, "lowEnergy": 0, "tiredAfter": 1}
    assert [alert["title"] for alert in findings["earlierAlerts"]] == ["Strong pain"]


def test_compensation_is_a_share_of_what_could_be_judged_for_that_type(last_week):
    diary = Diary()
    no_rotation = peaks(rotation_deg=None, tilt_deg=None)
    diary.visit(0, [LEANING, {}, no_rotation, no_rotation, UNSEEN | {"end_s": 12}])
    findings = last_week(diary, 0)
    compensation = findings["compensation"]
    assert compensation["any"] == {"flagged": 1, "judged": 4, "share": 0.25}
    assert [(each["flagged"], each["judged"]) for each in compensation["patterns"]] == [
        (1, 4),
        (0, 2),
        (0, 4),
        (0, 2),
    ]
    assert (findings["unjudged"]["timeShare"], findings["unjudged"]["unscored"]) == (0.5, 1)


def test_what_was_never_seen_is_unknown_and_not_zero(last_week):
    diary = Diary()
    diary.visit(0, [UNSEEN] * 5)
    findings = last_week(diary, 0)
    assert findings["compensation"]["any"]["share"] is None
    assert [trend["last"] for trend in findings["trends"][0]["measures"]] == [None, -1.5, None]


@pytest.mark.parametrize(("gain_deg", "verdict"), [(0, "steady"), (30, "higher"), (-30, "lower")])
def test_a_trend_compares_its_ends_against_the_noise_of_successive_sessions(last_week, gain_deg, verdict):
    diary, ranges_deg = Diary(), np.array([60, 64] * 10, float)
    ranges_deg[-3:] += gain_deg
    for day, range_deg in enumerate(ranges_deg):
        diary.visit(day, [{"range_deg": each} for each in (5, range_deg, 170)])
    trend = last_week(diary, 19)["trends"][0]["measures"][0]
    spread = np.sqrt(np.mean(np.diff(ranges_deg) ** 2) / 2)
    assert trend["change"] == pytest.approx(gain_deg)
    assert trend["noise"] == pytest.approx(
        stats.t.ppf(0.975, 2 * 19**2 / 56) * spread * np.sqrt(2 / 3), rel=0.02
    )
    assert trend["verdict"] == verdict


@pytest.mark.parametrize("sessions", [5, 7, 30])
def test_a_patient_who_does_not_change_is_said_to_at_most_about_one_time_in_twenty(call, sessions):
    histories = np.random.default_rng(0).normal(60, 5, (2000, sessions)).tolist()
    steady_share = call("trendVerdicts", histories).count("steady") / len(histories)
    assert 0.935 < steady_share < 0.99  # a few sessions err on the safe side


def test_a_few_sessions_give_no_verdict_and_views_are_not_mixed(last_week):
    diary = Diary()
    for day in range(6):
        diary.visit(day, view="front" if day < 4 else "side")
    trends = last_week(diary, 6)["trends"]
    assert [(trend["view"], trend["measures"][0]["verdict"]) for trend in trends] == [
        ("front", None),
        ("side", None),
    ]


def test_a_game_has_no_trend_that_its_targets_would_move(last_week):
    diary = Diary()
    diary.visit(0, exercise="gather")
    (trend,) = last_week(diary, 0)["trends"]
    assert [each["measure"]["key"] for each in trend["measures"]] == ["smoothness", "score"]


def test_a_change_of_instrument_is_listed(last_week):
    diary = Diary()
    diary.visit(0)
    diary.visit(1, model="blazepose", correct_every=2)
    diary.visit(2, model="blazepose", correct_every=3)
    assert [change["texts"] for change in last_week(diary, 2)["changes"]] == [
        ["Pose model movenet → blazepose"],
        ["Cup to mouth: now set to prompt at one fault in 3"],
    ]


def test_the_page_reads_a_trace_as_it_was_packed(call):
    stored = [row.packed for row in make_history(1) if isinstance(row, rows.TraceRow)]
    for trace, frames in zip(map(traces.unpack, stored), call("traces", stored), strict=True):
        np.testing.assert_allclose([frame["timeS"] for frame in frames], trace.times_s)
        labels = [[frame["labels"][pattern] for pattern in Pattern] for frame in frames]
        np.testing.assert_array_equal(np.array(labels, float), trace.labels)
        np.testing.assert_array_equal([list(frame["points"].values()) for frame in frames], trace.points_px)
    assert any(np.isnan(traces.unpack(packed).labels).any() for packed in stored)
