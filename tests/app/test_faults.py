"""Each fault, from its cause to the screen, the voice and the records."""

import sqlite3
import threading
import time
from contextlib import ExitStack, closing
from types import SimpleNamespace

import pytest

from edge_coach.app import wiring
from edge_coach.app.hardware import Hardware, open_panel
from edge_coach.coaching.signals import Button, Light, Notice
from edge_coach.devices import gpio
from edge_coach.devices.profile import Pins, PoseSettings
from edge_coach.errors import CoachError
from edge_coach.records import writer
from edge_coach.records.database import FILE_NAME, Database
from edge_coach.records.rows import HealthRow, RepetitionRow, SessionRow
from edge_coach.records.salvage import DUE_FILE, salvage
from tests.app.home import NETWORK_TIME
from tests.hardware import eventually, screen_of, write_files

ALARM = "sys/class/hwmon/hwmon1/in0_lcrit_alarm"
TEMPERATURE = "sys/class/thermal/thermal_zone0/temp"


def assert_notice(home, notice):
    step = home.until(lambda step: step.speak == notice)
    assert notice in (step.scene.notice, step.scene.title)
    assert (notice, False) in [(row.kind, row.cleared) for row in home.rows(HealthRow)]


def test_a_notice_reaches_the_pixels_and_the_light_and_leaves_them_again(home):
    home.switch_on(shown=True)
    home.until(lambda _: True)
    welcome = screen_of(home.tv)
    home.speaker.fault = Notice.SPEAKER_MISSING
    assert home.until(lambda step: step.scene.notice).light is Light.FAULT
    assert (screen_of(home.tv) != welcome).mean() > 0.05
    home.speaker.fault = None
    home.until(lambda step: not step.scene.notice)
    assert (screen_of(home.tv) == welcome).all()
    assert [row.cleared for row in home.rows(HealthRow) if row.kind == Notice.SPEAKER_MISSING] == [
        False,
        True,
    ]


@pytest.mark.parametrize("fault", [Notice.CAMERA_MISSING, Notice.CAMERA_STALLED])
def test_the_set_goes_on_from_its_count_when_the_camera_returns(home, fault):
    home.switch_on()
    home.until_count(1)
    home.camera.fault = fault
    assert_notice(home, fault)
    home.camera.fault = None
    home.until_count(2)


def test_a_dark_room(home):
    home.light = 10
    home.switch_on()
    home.until(lambda step: step.camera_wanted, pressing=True)
    assert_notice(home, Notice.DARK_ROOM)


def test_a_tv_that_is_off_is_spoken_of_and_asked_for_again_at_a_press(home):
    asked = []
    home.switch_on(
        tv=SimpleNamespace(fault=Notice.TV_OFF, follow=lambda awake, pressed: asked.append(awake and pressed))
    )
    assert_notice(home, Notice.TV_OFF)
    assert not any(asked)
    home.presses.append(Button.GO)
    home.until(lambda _: any(asked))


@pytest.mark.parametrize(
    ("files", "notice"), [({ALARM: 1}, Notice.UNDER_VOLTAGE), ({TEMPERATURE: 83_000}, Notice.TOO_HOT)]
)
def test_the_supply_and_the_heat(home, files, notice):
    write_files(home.root, {ALARM: 0, TEMPERATURE: 55_000})
    home.switch_on()
    assert not home.loop.parts.monitor.notices
    write_files(home.root, files)
    home.loop.parts.monitor.check()
    assert_notice(home, notice)


def test_an_unset_clock_shows_no_week_and_marks_what_is_stored(home, monkeypatch):
    monkeypatch.setattr("edge_coach.app.health.NETWORK_TIME_DUE_S", 0)
    (home.root / NETWORK_TIME).unlink()
    home.switch_on()
    assert home.until(lambda _: True).scene.body.week is None
    assert_notice(home, Notice.CLOCK_UNSET)
    home.until_count(1)
    assert [row.clock_trusted for row in home.rows(RepetitionRow)] == [False]


def test_network_time_that_comes_after_the_first_screen_is_taken_up(home):
    (home.root / NETWORK_TIME).unlink()
    home.switch_on()
    assert home.until(lambda _: True).scene.body.week is None
    (home.root / NETWORK_TIME).touch()
    home.loop.parts.monitor.check()
    assert home.until(lambda step: step.scene.body.week).scene.title == "welcome"


def test_a_clock_that_jumps_is_logged_and_does_not_stretch_the_session(home, monkeypatch):
    home.switch_on()
    home.until_count(1)
    later_s = time.time() + 86_400
    monkeypatch.setattr(time, "time", lambda: later_s)
    home.loop.parts.monitor.check()
    home.until_count(2)
    assert any("clock jumped" in row.detail for row in home.rows(HealthRow))
    assert home.rows(SessionRow)[0].duration_s < 60


def refuse_writes(home, monkeypatch):
    monkeypatch.setattr(Database, "check", lambda self: self.connection.execute("PRAGMA query_only = ON"))
    home.switch_on()


@pytest.mark.parametrize(("reserve", "notice"), [(0, Notice.DISK_READ_ONLY), (10**18, Notice.DISK_FULL)])
def test_a_failing_disk_does_not_stop_the_visit_and_gets_it_all_later(home, monkeypatch, reserve, notice):
    with monkeypatch.context() as failing:
        failing.setattr("edge_coach.records.writer.RESERVE_BYTES", reserve)
        refuse_writes(home, failing)
        home.until(lambda step: step.speak == notice and step.scene.notice is notice)
        home.until_count(2)
        assert home.rows(RepetitionRow) == []
    home.until_count(4)
    assert [row.number for row in home.rows(RepetitionRow)] == [1, 2, 3, 4]


def test_results_that_never_reached_the_disk_are_not_passed_off_as_saved(home, monkeypatch):
    refuse_writes(home, monkeypatch)
    home.until_count(2)
    with pytest.raises(CoachError, match="2 of the repetitions could not be saved"):
        home.switch_off()


def test_a_visit_with_no_repetition_is_not_passed_off_as_saved_either(home, monkeypatch):
    refuse_writes(home, monkeypatch)
    home.until(lambda step: step.events, pressing=True)
    with pytest.raises(CoachError, match="the visit could not be saved"):
        home.switch_off()


def test_a_write_that_hangs_is_told_of_and_the_count_goes_on(home, monkeypatch):
    monkeypatch.setattr("edge_coach.records.writer.HUNG_S", 1)
    home.switch_on()
    home.until_count(1)
    disk, put, writer = threading.Event(), Database.put, home.loop.parts.recorder.writer
    monkeypatch.setattr(Database, "put", lambda *arguments: disk.wait() and put(*arguments))
    home.steps = iter(home.loop.step, None)  # as with a real camera
    try:
        home.until(lambda step: step.scene.notice is Notice.DISK_READ_ONLY)
        home.until(lambda step: step.scene.body.score.count == 3)
    finally:
        disk.set()
    eventually(lambda: writer.unsaved == 0)
    home.until(lambda step: step.scene.notice is None)
    assert [row.number for row in home.rows(RepetitionRow)] == [1, 2, 3]


def write_newer_database(home):
    with closing(sqlite3.connect(home.folder / FILE_NAME)) as newer:
        newer.execute("PRAGMA user_version = 99")
    return (home.folder / FILE_NAME).read_bytes()


def test_an_appliance_coaches_on_beside_a_newer_database_and_leaves_it_alone(home):
    before = write_newer_database(home)
    home.switch_on()
    home.until(lambda step: step.speak == Notice.DISK_READ_ONLY)
    home.until_count(2)
    with pytest.raises(CoachError, match="a newer Edge Coach"):
        home.switch_off()
    assert (home.folder / FILE_NAME).read_bytes() == before


def test_a_laptop_refuses_a_newer_database_at_once(home):
    write_newer_database(home)
    home.profile = home.profile.model_copy(update={"appliance": False})
    with pytest.raises(CoachError, match="a newer Edge Coach"):
        home.switch_on()


def test_a_missing_model_is_told_of_and_still_fails_the_run(home, monkeypatch):
    def refuse(*_, **__):
        raise CoachError("model", "it is missing", "Fetch it")

    monkeypatch.setattr(wiring, "load_tracker", refuse)
    home.switch_on()
    assert_notice(home, Notice.MODEL_MISSING)
    home.until(lambda step: step.scene.title == Notice.MODEL_MISSING, pressing=True)
    with pytest.raises(CoachError, match="it is missing"):
        home.switch_off()


def test_pins_that_will_not_open_are_told_of_and_a_keyboard_still_works(home, monkeypatch):
    monkeypatch.setattr(gpio.gpiozero, "LED", lambda *_, **__: (home.root / "gpiochip0").read_bytes())
    monkeypatch.setenv("GPIOZERO_PIN_FACTORY", "mock")
    profile = home.profile.model_copy(update={"pins": Pins(go=17, stop=27, light=22)})
    home.switch_on(panel=open_panel(Hardware(SimpleNamespace(time_s=0)), profile, ExitStack()).panel)
    assert_notice(home, Notice.BUTTONS_DEAD)
    home.until_count(1)
    with pytest.raises(CoachError, match="their pins cannot be opened"):
        home.switch_off()


def test_a_damaged_database(home):
    (home.folder / FILE_NAME).write_text("no database at all" * 20)
    home.switch_on()
    assert_notice(home, Notice.DATABASE_DAMAGED)
    assert list(home.folder.glob(f"damaged-*/{FILE_NAME}"))


def test_a_long_salvage_asks_to_be_left_on_and_no_press_meanwhile_starts_the_visit(home, monkeypatch):
    (home.folder / FILE_NAME).write_text("no database at all" * 20)
    played, screens = [], []
    home.speaker.play = lambda sound: played.append(sound.args[0])

    def slow_salvage(path):
        (path.parent / DUE_FILE).touch()
        eventually(lambda: screen_of(home.tv).any())
        screens.append(screen_of(home.tv))
        time.sleep(0.1)
        home.presses.append(Button.GO)
        eventually(lambda: not home.presses)
        return salvage(path)

    monkeypatch.setattr(writer, "WAITING_STEP_S", 0.01)
    monkeypatch.setattr(writer, "salvage", slow_salvage)
    home.switch_on(shown=True)
    assert played == ["repairing_records"] * 2
    assert home.until(lambda _: True).scene.title == "welcome"
    assert (screen_of(home.tv) != screens[0]).mean() > 0.05


def test_a_bad_plan_gives_way_to_the_last_good_one(home):
    home.switch_on()
    good = home.loop.plan
    home.switch_off()
    write_files(home.folder, {"plan.yaml": "side: left\nexercises: [kup]"})
    home.switch_on()
    assert_notice(home, Notice.PLAN_REFUSED)
    assert home.loop.plan == good
    assert any("plan.yaml, line 2" in row.detail for row in home.rows(HealthRow))


def test_a_missing_coral(home):
    home.profile = home.profile.model_copy(update={"pose": PoseSettings(coral=True)})
    home.switch_on()
    assert_notice(home, Notice.CORAL_LOST)


def test_a_coral_that_keeps_aborting_gives_way_to_the_cpu_and_the_count_goes_on(home, monkeypatch):
    monkeypatch.setattr(wiring, "coral_attached", lambda: True)
    home.profile = home.profile.model_copy(update={"pose": PoseSettings(coral=True)})
    for count in (1, 2):
        home.switch_on()
        home.until_count(count)
        home.crash()
    home.switch_on()
    home.until_count(3)
    assert (home.asked_for_coral, Notice.CORAL_LOST in home.said) == ([True, True, False], True)
    assert [row.backend for row in home.rows(RepetitionRow)] == ["edgetpu", "edgetpu", "ai-edge-litert"]
    assert [row.resumptions for row in home.rows(SessionRow)] == [2]
