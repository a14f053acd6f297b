import sqlite3

import pytest

from edge_coach.coaching.events import Answer, Answered, Reason, TargetPlaced, Topic
from edge_coach.coaching.history import HoldKind, Resume
from edge_coach.records.database import Database
from edge_coach.records.rows import RepetitionRow, SessionRow, VisitRow
from edge_coach.terms import Pattern, Side
from tests.records.story import ON_CPU, PLAN, WEDNESDAY

DAY_S = 86_400


def crash_after_two(story):
    story.begin()
    story.repeat(1)
    story.record(TargetPlaced(0.7))
    story.repeat(2)
    story.restart()


def test_after_a_crash_the_same_session_carries_on_and_stores_what_measured_each_part(story):
    crash_after_two(story)
    story.wait(20)
    assert story.recall().resume == Resume(0, Side.LEFT, repetitions=2, target_reach=0.7)
    story.measured_by = ON_CPU
    story.begin()
    story.repeat(3)
    story.end()
    [session], [visit] = story.rows(SessionRow), story.rows(VisitRow)
    assert (session.resumptions, session.stop_reason, session.duration_s, visit.ended) == (1, None, 12, True)
    measured = [(row.backend, row.end_s) for row in story.rows(RepetitionRow)]
    assert measured == [("edgetpu", 4), ("edgetpu", 8), ("ai-edge-litert", 12)]


@pytest.mark.parametrize(
    ("wait_s", "changes", "plan"),
    [
        pytest.param(3600, {}, PLAN, id="an hour later"),
        pytest.param(20, {"boot_id": "second", "clock_trusted": False}, PLAN, id="nobody knows when"),
        pytest.param(20, {}, PLAN.model_copy(update={"revision": 1}), id="under another plan"),
    ],
)
def test_otherwise_it_is_marked_as_interrupted(story, wait_s, changes, plan):
    crash_after_two(story)
    story.wait(wait_s, **changes)
    assert story.recall(plan).resume is None
    assert {row.stop_reason for row in story.rows(SessionRow) + story.rows(VisitRow)} == {Reason.INTERRUPTED}


def test_a_short_power_cut_resumes_if_the_clock_can_tell(story):
    crash_after_two(story)
    story.wait(60, boot_id="second", uptime_s=15.0)
    assert story.recall().resume.repetitions == 2


def test_the_week_and_the_fading_come_from_earlier_days(story):
    story.wait(-4 * DAY_S)
    for compensations in ((), (Pattern.OTHER,), (), (), ()):  # Saturday to Wednesday
        story.begin()
        story.repeat(1)
        story.repeat(2, compensations=compensations)
        story.repeat(3, score=None)
        story.end()
        history = story.recall()
        story.wait(DAY_S)
    assert (history.weekday, history.active_weekdays, history.done_today) == (
        2,
        {0, 1, 2},
        {(0, 0): (3, True)},
    )
    assert history.clean_shares == {"cup": [1, 0.5, 1, 1]}


def test_an_untrusted_date_marks_no_day_but_still_counts_towards_fading(story):
    story.wait(0, clock_trusted=False)
    story.begin()
    story.repeat()
    story.end()
    assert story.recall().weekday is None
    story.wait(0, clock_trusted=True, boot_id="second")
    history = story.recall()
    assert (history.active_weekdays, history.done_today, history.clean_shares) == (
        set(),
        {},
        {"cup": [1]},
    )


def test_a_visit_before_the_clock_was_set_counts_for_its_repaired_day(story):
    story.wait(0, time=WEDNESDAY.replace(year=1970), clock_trusted=False)
    story.begin()
    story.repeat()
    story.end()
    story.wait(60, time=WEDNESDAY, clock_trusted=True)
    history = story.recall()
    assert (history.active_weekdays, history.done_today) == ({2}, {(0, 0): (1, True)})


def test_another_movement_or_help_does_not_fade_the_corrections(story):
    story.begin()
    story.repeat(1, compensations=(Pattern.OTHER,))
    story.repeat(2, different_movement=True)
    story.repeat(3, helped=True)
    story.end()
    story.wait(DAY_S, boot_id="second")
    assert story.recall().clean_shares == {"cup": [0]}


def test_a_fault_that_was_seen_counts_even_without_a_score(story):
    story.begin()
    story.repeat(1)
    story.repeat(2, score=None, compensations=(Pattern.OTHER,))
    story.end()
    story.wait(DAY_S, boot_id="second")
    assert story.recall().clean_shares == {"cup": [0.5]}


def test_pain_and_exercise_that_the_disk_has_refused_are_still_remembered(story, monkeypatch):
    def refuse(database, rows, put=Database.put):
        if database.connection.execute("PRAGMA database_list").fetchone()["file"]:
            raise sqlite3.OperationalError("attempt to write a readonly database")
        put(database, rows)

    story.recall()
    monkeypatch.setattr(Database, "put", refuse)
    monkeypatch.setattr("edge_coach.records.writer.is_damage", lambda _: False)
    story.begin()
    story.repeat()
    story.record(Answered(Topic.PAIN_DURING, Answer.STRONG_PAIN))
    story.end(Reason.PAIN)
    history = story.recall()
    assert (history.hold, history.done_today) == (HoldKind.STRONG_PAIN, {(0, 0): (1, False)})
