"""Strong pain and warning signs go first and at once."""

from pathlib import Path

import pytest
from image.shell import CONFIGS
from simulated.histories import plan_for

from edge_coach.clinic.sync.outbox import unacknowledged
from edge_coach.clinic.sync.upload import synchronise
from edge_coach.clinic.sync.urgent import REQUEST_FILE
from edge_coach.coaching.events import (
    Answer,
    Answered,
    PainLocated,
    PainRated,
    Reason,
    Site,
    TakenBack,
    Topic,
    VisitBegun,
    VisitEnded,
)
from edge_coach.records.recorder import MeasuredBy
from edge_coach.records.rows import AnswerRow, HealthRow
from edge_coach.terms import Side
from tests.app.home import Home
from tests.clinic.sync.test_resources import said

PAIN = Answered(Topic.PAIN_DURING, Answer.STRONG_PAIN)
SIGN = Answered(Topic.FEELING, Answer.WARNING_SIGNS)
LOCATED = PainLocated(Topic.PAIN_DURING, Site.HAND)


def arrived(server):
    """Each Observation's code and value, in the order of their coming."""
    return [(each["code"]["coding"][0]["code"], said(each)) for each in server.stored()]


def news(home, server, *events):
    before = len(server.stored())
    home.record(*events)
    home.sync()
    return arrived(server)[before:]


@pytest.mark.parametrize("bundles", [True, False])
@pytest.mark.parametrize("answer", [PAIN, SIGN])
def test_it_goes_before_a_backlog_and_in_spite_of_a_pause(home, server, answer, bundles):
    for _ in range(4):
        home.visit()
    server.set(bundles=bundles, faults=[{"status": 503, "headers": {"Retry-After": "7200"}}])
    home.sync()
    home.begin(plan_for())
    assert news(home, server, Answered(Topic.PAIN_BEFORE, Answer.MILD_PAIN)) == []
    assert news(home, server, answer)[0] == (answer.topic, answer.answer)
    assert len(server.stored()) == 10


def test_it_goes_into_a_sync_that_is_under_way(home, server):
    for _ in range(9):
        home.visit()
    home.begin(plan_for())

    def hurt(done, _):
        if done == 6:
            home.record(PAIN)
            home.recorder.writer.settle()

    home.recorder.writer.settle()
    synchronise(home.folder, home.settings, lambda: home.stamp, progress=hurt)
    assert arrived(server).index(("pain_during", "strong_pain")) == 6


def test_it_is_tried_at_every_run_and_its_failure_reaches_device_health(home, server):
    home.begin(plan_for())
    home.record(SIGN, VisitEnded(Reason.WARNING_SIGNS))
    server.set(faults=["drop"] * 7)
    for _ in range(3):
        home.wait(home.sync().pause_s + 1)
    assert [row.kind for row in home.rows(HealthRow)] == ["sync_failing"]
    server.set(faults=["drop"] * 3)
    assert [home.sync().acknowledged for _ in range(3)] == [0, 0, 2]


def test_one_that_crashes_the_server_holds_up_nothing_else(home, server):
    home.begin(plan_for())
    home.record(PAIN)
    (bad,) = home.rows(AnswerRow)
    server.set(crashOn=bad.id)
    home.sync()
    assert news(home, server, SIGN)[0] == ("feeling", "warning_signs")
    home.end()
    for _ in range(3):
        home.wait(40)
        home.sync()
    assert [result.id for result in unacknowledged(home.folder, home.settings)] == [bad.id]


def test_a_pains_site_and_then_its_taking_back_follow_at_once(home, server):
    home.begin(plan_for())
    assert news(home, server, PAIN) == [("pain_during", "strong_pain")]
    assert news(home, server, LOCATED) == [("answer_amended", "pain_located")]
    assert news(home, server, TakenBack(Topic.PAIN_DURING)) == [("answer_amended", "taken_back")]


def test_pain_waits_for_its_amount_or_for_the_end_of_its_visit(home, server):
    home.begin(plan_for())
    assert news(home, server, Answered(Topic.PAIN_BEFORE, Answer.PAIN)) == []
    assert news(home, server, PainRated(Topic.PAIN_BEFORE, Answer.STRONG_PAIN)) == [
        ("pain_before", "strong_pain")
    ]
    left = Answered(Topic.PAIN_AFTER, Answer.PAIN), VisitEnded(Reason.LEFT)
    assert ("pain_after", "pain") in news(home, server, *left)


def test_mild_pain_taken_back_after_its_visit_ended_is_corrected_too(home, server):
    home.begin(plan_for())
    mild = Answered(Topic.PAIN_AFTER, Answer.MILD_PAIN), PainLocated(Topic.PAIN_AFTER, Site.ARM)
    assert ("answer_amended", "pain_located") in news(home, server, *mild, VisitEnded(None))
    assert news(home, server, TakenBack(Topic.PAIN_AFTER)) == [("answer_amended", "taken_back")]


def test_a_warning_sign_taken_back_is_corrected_and_so_is_the_visit_that_it_ended(home, server):
    home.record(VisitBegun(plan_for(), Side.LEFT))
    sign = SIGN, VisitEnded(Reason.WARNING_SIGNS)
    slip = TakenBack(Topic.FEELING), VisitBegun(plan_for(), Side.LEFT, resumed=True)
    assert news(home, server, *sign) == [("feeling", "warning_signs"), ("visit", "warning_signs")]
    assert news(home, server, *slip) == [("answer_amended", "taken_back")]
    assert news(home, server, *sign) == [("feeling", "warning_signs")]
    assert news(home, server, *slip) == [("answer_amended", "taken_back")]
    assert news(home, server, VisitEnded(None)) == [("visit_amended", "completed")]
    assert unacknowledged(home.folder, home.settings) == []


@pytest.mark.parametrize("sync_is_on", [True, False])
def test_the_coach_asks_systemd_for_a_sync_once_it_is_saved(tmp_path, monkeypatch, sync_is_on):
    coach, request = Home(tmp_path, monkeypatch), tmp_path / "run" / REQUEST_FILE
    monkeypatch.setenv("RUNTIME_DIRECTORY", str(request.parent))
    if sync_is_on:
        (coach.folder / "sync.yaml").touch()
    coach.switch_on()
    recorder, asked = coach.loop.parts.recorder, []
    mild = Answered(Topic.PAIN_BEFORE, Answer.MILD_PAIN)
    for event in (VisitBegun(plan_for(), Side.LEFT), mild, PAIN, LOCATED, SIGN, TakenBack(Topic.FEELING)):
        recorder.record([event], 0, MeasuredBy())
        recorder.writer.settle()
        asked.append(request.exists())
        request.unlink(missing_ok=True)
    coach.switch_off()
    assert asked == [False] * 2 + [sync_is_on] * 4


def test_systemd_waits_for_that_request_and_removes_it():
    units, request = CONFIGS / "root/etc/systemd/system", Path("/run/edge-coach", REQUEST_FILE).as_posix()
    assert f"PathExists={request}\n" in (units / "edge-coach-sync.path").read_text()
    assert f"rm -f {request}\n" in (units / "edge-coach-sync.service.d/differences.conf").read_text()
