import sqlite3
import threading
from contextlib import closing

import pytest

from edge_coach.coaching.signals import Notice
from edge_coach.records import database, schema, writer
from edge_coach.records.database import FILE_NAME, Database, read_records
from edge_coach.records.rows import KINDS, HealthRow, RepetitionRow, TraceRow
from edge_coach.terms import Pattern
from tests.records.story import Story


def test_the_receipt_comes_only_once_the_row_is_on_the_disk(story, monkeypatch):
    story.begin()
    story.recorder.writer.settle()
    disk, put = threading.Event(), Database.put
    monkeypatch.setattr(Database, "put", lambda *arguments: disk.wait() and put(*arguments))
    made = story.repeat()
    early = story.recorder.writer.receipts(0)
    disk.set()
    assert (early, story.receipts()) == ([], [made])
    assert len(story.rows(RepetitionRow)) == 1


def test_every_commit_is_synced(tmp_path):
    with closing(Database.for_writing(tmp_path / FILE_NAME)) as opened:
        assert opened.connection.execute("PRAGMA synchronous").fetchone()[0] == 2  # FULL


@pytest.mark.parametrize(
    ("restriction", "fault"),
    [("max_page_count = 1", Notice.DISK_FULL), ("query_only = ON", Notice.DISK_READ_ONLY)],
)
def test_what_the_disk_refuses_is_written_in_order_once_it_allows(story, monkeypatch, restriction, fault):
    story.begin()
    with monkeypatch.context() as failing:
        failing.setattr(Database, "check", lambda self: self.connection.execute(f"PRAGMA {restriction}"))
        story.recorder.writer.read(Database.check)
        made = [story.repeat(number) for number in range(1, 21)]
        early = story.receipts()
        assert story.recorder.writer.fault is fault
        assert len(early) == len(story.rows(RepetitionRow)) < 20
    assert early + story.receipts() == made
    assert story.recorder.writer.fault is None
    assert [row.number for row in story.rows(RepetitionRow)] == list(range(1, 21))


def test_a_nearly_full_disk_keeps_its_room_for_results(story, monkeypatch):
    monkeypatch.setattr(writer, "RESERVE_BYTES", 10**18)
    story.begin()
    story.repeat()
    assert (len(story.rows(RepetitionRow)), story.rows(TraceRow)) == (1, [])


def test_only_the_newest_of_the_log_is_kept(story, monkeypatch):
    monkeypatch.setattr(database, "MAX_HEALTH_ROWS", 3)
    for number in range(5):
        story.recorder.note("log", str(number))
    assert [row.detail for row in story.rows(HealthRow)] == ["2", "3", "4"]


def test_recent_replays_are_all_kept_and_earlier_sessions_keep_their_first_fault(story, monkeypatch):
    monkeypatch.setattr(database, "MAX_RECENT_TRACES", 3)
    monkeypatch.setattr(database, "MAX_SAMPLED_TRACES", 2)
    for session in range(4):
        story.begin()
        for number in range(10 * session, 10 * session + 3):
            story.repeat(number, compensations=(Pattern.OTHER,) if number in (11, 12) else ())
        story.end()
    numbers = {row.id: row.number for row in story.rows(RepetitionRow)}
    assert len(numbers) == 12
    assert [numbers[row.repetition_id] for row in story.rows(TraceRow)] == [11, 20, 30, 31, 32]


def test_rows_put_into_another_database_twice_arrive_whole_and_once(story, tmp_path):
    story.begin()
    story.repeat()
    story.end()
    rows = sorted((row for kind in KINDS for row in story.rows(kind)), key=lambda row: row.sequence)
    with closing(Database.for_writing(tmp_path / "other.sqlite")) as other:
        other.put(rows)
        other.put(rows)
        assert [other.rows(kind) for kind in KINDS] == [story.rows(kind) for kind in KINDS]


def test_the_tables_have_exactly_the_rows_fields(story):
    with read_records(story.folder) as opened:
        for kind in KINDS:
            assert set(opened.columns(kind)) == set(kind.model_fields)


def test_an_older_database_is_read_as_it_lies_and_migrated_by_the_coach(story, monkeypatch):
    story.begin()
    story.repeat()
    story.recorder.writer.settle()
    monkeypatch.setattr(schema, "MIGRATIONS", (*schema.MIGRATIONS, ("CREATE TABLE later (x)",)))
    monkeypatch.setattr(schema, "VERSION", schema.VERSION + 1)
    assert len(story.rows(RepetitionRow)) == 1
    story.restart()
    assert (
        story.recorder.writer.read(lambda opened: opened.connection.execute("SELECT * FROM later").fetchall())
        == []
    )


def test_a_newer_database_is_refused_untouched(tmp_path):
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as newer:
        newer.execute("PRAGMA user_version = 99")
    before, story = (tmp_path / FILE_NAME).read_bytes(), Story(tmp_path)
    with closing(story.recorder):
        story.begin()
    assert "newer" in story.recorder.writer.refusal.cause
    assert (tmp_path / FILE_NAME).read_bytes() == before
