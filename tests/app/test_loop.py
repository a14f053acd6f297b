import socket
import threading

import pytest

from edge_coach.app import tracker_loader, wiring
from edge_coach.app.tracker_loader import CRASH_EXPIRY_S, CoralCrashLog
from edge_coach.coaching.events import Reason, RepetitionMade
from edge_coach.coaching.signals import Button, Light
from edge_coach.devices import watchdog
from edge_coach.records.database import Database
from edge_coach.records.rows import HealthRow, SessionRow
from tests.app.home import PLAN
from tests.hardware import eventually, screen_of, write_files


@pytest.fixture
def systemd(monkeypatch, tmp_path):
    """Yields a function that gives the messages sent since it was last called."""
    monkeypatch.chdir(tmp_path)  # a socket's path must be short
    monkeypatch.setenv("NOTIFY_SOCKET", "notify")
    monkeypatch.setattr(watchdog, "FEED_EVERY_S", 0)
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as listener:
        listener.bind("notify")
        listener.setblocking(False)

        def messages():
            try:
                return [listener.recv(100), *messages()]
            except BlockingIOError:
                return []

        yield messages


@pytest.fixture
def hung_model(home, monkeypatch):
    released = threading.Event()
    monkeypatch.setattr(wiring, "load_tracker", lambda *_, **__: released.wait() and None)
    yield
    released.set()


def test_the_watchdog_is_fed_by_steps_and_by_nothing_else(home, systemd):
    home.switch_on()
    assert systemd() == []
    home.loop.step()
    assert systemd() == [b"READY=1\nWATCHDOG=1"]


def test_a_model_that_never_loads_starves_the_watchdog(home, systemd, hung_model, monkeypatch):
    monkeypatch.setattr(tracker_loader, "MAX_LOAD_S", -1)
    home.switch_on()
    home.loop.step()
    assert systemd() == []


def test_the_first_screen_does_not_wait_for_the_model(home, hung_model):
    home.switch_on(shown=True)
    assert home.loop.step().scene.title == "welcome"
    assert screen_of(home.tv).std() > 20


def test_a_coach_stopped_at_once_lets_the_model_finish_loading(home, monkeypatch):
    loaded = []
    monkeypatch.setattr(wiring, "load_tracker", lambda *_, **__: loaded.append(threading.Event().wait(0.3)))
    home.switch_on()
    home.loop.step()
    home.switch_off()
    assert loaded


def test_a_slow_disk_holds_back_the_count_but_not_the_loop(home, monkeypatch):
    home.switch_on()
    home.until_count(1)
    disk, put = threading.Event(), Database.put
    monkeypatch.setattr(Database, "put", lambda *arguments: disk.wait() and put(*arguments))
    home.steps = iter(home.loop.step, None)  # as with a real camera
    try:
        home.until(lambda step: any(isinstance(event, RepetitionMade) for event in step.events))
        assert {home.loop.step().scene.body.score.count for _ in range(10)} == {1}
    finally:
        disk.set()
    eventually(lambda: home.loop.parts.recorder.writer.unsaved == 0)
    assert home.loop.step().scene.body.score.count == 2


def test_switching_off_ends_the_visit_and_a_crash_does_not(home):
    home.switch_on()
    home.until_count(1)
    home.crash()
    assert "a bug" in home.rows(HealthRow)[-1].detail
    home.switch_on()
    assert home.until(lambda step: step.speak).speak == "welcome_back"
    home.switch_off()
    assert [row.stop_reason for row in home.rows(SessionRow)] == [Reason.INTERRUPTED]
    home.switch_on()
    assert home.until(lambda step: step.speak).speak == "welcome"


def test_waking_takes_up_a_new_plan_and_remembers_the_day(home):
    home.switch_on()
    home.until(lambda step: step.light is Light.ASLEEP, pressing=True)
    write_files(home.folder, {"plan.yaml": f"{PLAN}\nrevision: 2"})
    home.presses.append(Button.STOP)
    week = home.until(lambda step: step.scene.title == "done_today").scene.body.week
    assert (home.loop.plan.revision, week.active) == (2, {week.today})


def test_just_trying_stores_no_result(home):
    (home.folder / "plan.yaml").write_text(f"{PLAN}\nvisitors: yes")
    home.switch_on()
    home.presses += [Button.STOP] * 2
    home.until(lambda step: step.scene.title == "just_trying")
    home.until_count(2)
    home.switch_off()
    assert home.rows(SessionRow) == []


def test_the_coral_is_tried_again_after_clean_runs_a_while_or_a_reboot(tmp_path, monkeypatch):
    def begin(boot_id, now_s):
        monkeypatch.setattr("time.monotonic", lambda: now_s)
        return (trial := CoralCrashLog(tmp_path / "coral.json", boot_id)).begin(), trial

    for now_s in range(3):
        begin("first", now_s)[1].end()
    assert [begin("first", now_s)[0] for now_s in (10, 20, 30, 40, 40 + CRASH_EXPIRY_S)] == [1, 1, 0, 0, 1]
    assert [begin(boot_id, 5000)[0] for boot_id in ("first", "first", "second")] == [1, 0, 1]
