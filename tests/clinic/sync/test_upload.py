import sqlite3
from contextlib import closing

import pytest
from filelock import FileLock
from simulated.histories import plan_for

from edge_coach.clinic.sync import outbox, upload
from edge_coach.clinic.sync.outbox import unacknowledged
from edge_coach.clinic.sync.upload import LOCK_FILE
from edge_coach.coaching.events import Reason, SessionEnded, StopExplained, VisitEnded
from edge_coach.errors import CoachError
from edge_coach.records import database
from edge_coach.records.rows import HealthRow, SessionRow

DAY_S = 86_400


def health(home):
    return [(row.kind, row.cleared) for row in home.rows(HealthRow)]


def records(home):
    home.recorder.writer.settle()
    return closing(sqlite3.connect(home.folder / database.FILE_NAME, isolation_level=None))


def test_what_was_acknowledged_is_not_sent_again(home, server):
    home.visit()
    assert home.sync().acknowledged == home.sync().acknowledged == 2
    assert len(server.bundles()) == 1


def test_long_sessions_do_not_share_a_request(home, server, monkeypatch):
    monkeypatch.setattr(upload, "BATCH_REPETITIONS", 4)
    for repetitions in (2, 2, 5, 1):
        home.visit(repetitions)
    assert home.sync().acknowledged == 8
    sent = [
        sum(len(each["resource"].get("contained", ())) for each in one["entry"]) for one in server.bundles()
    ]
    assert sent == [4, 5, 1]


def test_a_resumed_session_is_sent_once_and_whole(home, server):
    home.begin(plan_for())
    home.repeat(1)
    assert home.sync().open == 2
    home.restart()
    home.begin(plan_for())
    home.repeat(2)
    home.end()
    home.sync()
    assert len(server.observation(*home.rows(SessionRow))["contained"]) == 2


def test_a_session_waits_for_the_reason_given_after_it(home, server):
    home.begin(plan_for())
    home.record(SessionEnded(Reason.STOPPED))
    assert home.sync().acknowledged == 0
    home.record(StopExplained(Reason.PAIN), VisitEnded(Reason.PAIN))
    home.sync()
    assert (
        server.observation(*home.rows(SessionRow))["component"][0]["valueCodeableConcept"]["text"] == "Pain"
    )


def test_a_session_cut_off_by_the_plug_is_sent_after_the_next_start(home):
    home.begin(plan_for())
    home.restart()
    home.wait(DAY_S, boot_id="second boot")
    home.recall(plan_for())
    assert home.sync().acknowledged == 2


@pytest.mark.parametrize("fault", ["drop", "lose", *({"status": code} for code in (401, 403, 404, 409, 500))])
def test_a_failure_costs_only_a_pause(home, server, fault):
    home.visit()
    server.set(faults=[fault])
    status = home.sync()
    assert (status.waiting, status.rejected) == (2, ())
    home.wait(status.pause_s - 1)
    home.sync()
    assert len(server.bundles()) == 1
    home.wait(2)
    status = home.sync()
    assert (status.acknowledged, status.failure, len(server.stored())) == (2, None, 2)


def test_pauses_double_up_to_an_hour_and_reach_device_health(home, server):
    home.visit()
    server.set(faults=[{"status": 503}] * 9)
    for tries, ceiling_s in enumerate((60, 120, 240, 480, 960, 1920, 3600, 3600, 3600), 1):
        pause_s = home.sync().pause_s
        assert ceiling_s / 2 <= pause_s <= ceiling_s
        assert health(home) == [("sync_failing", False)] * (tries >= 3)
        home.wait(pause_s + 1)
    home.sync()
    assert health(home) == [("sync_failing", False), ("sync_failing", True)]


@pytest.mark.parametrize(
    ("asked", "least_s", "most_s"),
    [
        ("7200", 7200, 7200),
        ("Mon, 01 Jan 2001 02:00:00 GMT", 7200, 7200),
        ("9" * 400, DAY_S, DAY_S),
        ("soon", 30, 60),
        ("-5", 30, 60),
    ],
    ids=lambda value: str(value)[:8],
)
def test_retry_after_is_obeyed_by_the_servers_own_clock(home, server, asked, least_s, most_s):
    home.visit()
    headers = {"Retry-After": asked, "Date": "Mon, 01 Jan 2001 00:00:00 GMT"}
    server.set(faults=[{"status": 429, "headers": headers}])
    assert least_s <= home.sync().pause_s <= most_s


def test_a_clock_set_back_does_not_stretch_the_pause(home, server):
    home.visit()
    server.set(faults=["drop"])
    home.sync()
    home.wait(-400 * DAY_S)
    assert home.sync().acknowledged == 2


@pytest.mark.parametrize("transactions", [True, False])
def test_a_rejected_result_neither_blocks_nor_vanishes(home, server, transactions):
    for _ in range(5):
        home.visit()
    bad = home.rows(SessionRow)[0].id
    server.set(refusals={bad: "Not on Wednesdays"}, transactions=transactions)
    status = home.sync()
    assert status.acknowledged == len(server.stored()) == 9
    assert [result.id for result in unacknowledged(home.folder, home.settings)] == [bad]
    assert "Not on Wednesdays" in home.rows(HealthRow)[-1].detail
    server.set(refusals={})
    assert home.sync().rejected == status.rejected
    home.wait(DAY_S + 1)
    assert home.sync().acknowledged == len(server.stored()) == 10
    assert health(home) == [("sync_rejected", False), ("sync_rejected", True)]


def test_a_result_that_crashes_the_server_does_not_block_the_rest(home, server):
    for _ in range(5):
        home.visit()
    bad = home.rows(SessionRow)[0].id
    server.set(crashOn=bad)
    for _ in range(3):
        home.wait(home.sync().pause_s + 1)
    assert [result.id for result in unacknowledged(home.folder, home.settings)] == [bad]


def test_a_garbled_row_is_reported(home):
    home.visit()
    with records(home) as connection:
        connection.execute("UPDATE sessions SET side = 'lefu'")
    status = home.sync()
    assert status.acknowledged == 1
    assert "garbled" in status.rejected[0].cause


def test_a_visit_is_never_written_beside(home, server):
    home.visit()
    home.begin(plan_for())
    server.set(refusals={home.rows(SessionRow)[0].id: "No"})
    with records(home) as connection:
        connection.execute("BEGIN IMMEDIATE")
        assert home.sync().acknowledged == 1
    home.sync()
    assert health(home) == []
    home.end()
    home.sync()
    assert health(home) == [("sync_rejected", False)]


@pytest.mark.parametrize("content", [b"", b"garbage" * 1000], ids=["lost", "damaged"])
def test_losing_the_outbox_makes_no_duplicates(home, server, content):
    home.visit()
    home.sync()
    (home.folder / outbox.FILE_NAME).write_bytes(content)
    assert len(unacknowledged(home.folder, home.settings)) == 2
    assert home.sync().acknowledged == len(server.stored()) == 2


def test_only_this_servers_word_on_every_result_allows_a_wipe(home):
    home.visit()
    home.sync()
    assert unacknowledged(home.folder, home.settings) == []
    home.begin(plan_for())
    home.sync()
    assert [result.final for result in unacknowledged(home.folder, home.settings)] == [False, False]
    home.choices["url"] += "/another"
    assert len(unacknowledged(home.folder, home.settings)) == 4


def test_two_syncs_never_run_at_once(home):
    with FileLock(home.folder / LOCK_FILE), pytest.raises(CoachError, match="another sync"):
        home.sync()
