from math import nan

from edge_coach import __version__
from edge_coach.coaching.events import Answer, Answered, CorrectionSpoken, Reason, StopExplained, Topic
from edge_coach.records.database import read_records
from edge_coach.records.nested import nested_results
from edge_coach.records.recorder import MeasuredBy
from edge_coach.records.rows import PlanRow, RepetitionRow, SessionRow
from edge_coach.terms import Pattern
from tests.records.story import ON_CPU, PLAN


def test_a_visit_is_stored_with_all_that_measured_it(story):
    story.begin()
    story.record(Answered(Topic.PAIN_BEFORE, Answer.MILD_PAIN))
    story.repeat(compensations=(Pattern.TRUNK_FORWARD,))
    story.record(CorrectionSpoken(story.stamp.uptime_s, Pattern.TRUNK_FORWARD))
    story.end(Reason.STOPPED)
    story.wait(30)
    story.record(StopExplained(Reason.PAIN))
    story.restart()
    with read_records(story.folder) as database:
        results = nested_results(database)
    [session], [visit], [plan] = results["sessions"], results["visits"], results["plans"]
    [repetition], [correction] = session["repetitions"], session["corrections"]
    assert (session["model"], session["backend"], session["software_version"]) == (
        "movenet",
        "edgetpu",
        __version__,
    )
    assert (session["stop_reason"], session["duration_s"], session["thresholds"]["forward_deg"]) == (
        "pain",
        4,
        10,
    )
    assert (session["plan_id"], plan["content"]) == (plan["id"], PLAN.model_dump(mode="json"))
    assert (repetition["start_s"], repetition["end_s"], correction["time_s"]) == (1, 4, 4)
    assert (repetition["compensations"], repetition["time"]) == (
        ["trunk_forward"],
        "2027-03-10T10:00:04+01:00",
    )
    assert [(each["topic"], each["answer"]) for each in visit["answers"]] == [("pain_before", "mild_pain")]


def test_what_was_not_measured_stays_unknown(story):
    story.begin()
    story.repeat(range_deg=nan, score=None)
    [row] = story.rows(RepetitionRow)
    assert (row.range_deg, row.score, row.smoothness, row.peaks["tilt_deg"]) == (None,) * 4


def test_a_plan_is_stored_each_time_it_changes(story):
    revised = PLAN.model_copy(update={"revision": 1})
    for plan in (PLAN, PLAN, revised, PLAN):
        story.begin(plan)
        story.end()
    assert [row.content["revision"] for row in story.rows(PlanRow)] == [0, 1, 0]


def test_a_session_begun_while_the_model_loads_still_names_it(story):
    story.measured_by = MeasuredBy()
    story.begin()
    story.measured_by = ON_CPU
    story.repeat()
    assert story.rows(SessionRow)[0].model == "blazepose"


def test_a_clock_that_goes_back_does_not_change_the_order(story):
    story.begin()
    story.repeat(1)
    story.wait(0, time=story.stamp.time.replace(year=1970), clock_trusted=False)
    story.repeat(2)
    assert [(row.number, row.clock_trusted) for row in story.rows(RepetitionRow)] == [(1, True), (2, False)]
