import time
from collections import deque
from dataclasses import replace
from datetime import UTC, datetime
from itertools import count, product
from types import SimpleNamespace

import numpy as np
import pytest
from gpiozero import Device as Gpio
from gpiozero.pins.mock import MockFactory
from simulated.stick_figure import pose_at
from typer.testing import CliRunner

from edge_coach.appliance import date, installer_requests
from edge_coach.appliance.doctor import check_wifi
from edge_coach.appliance.findings import CheckStatus, Finding
from edge_coach.appliance.installer import aiming, clock_setting, console, menu
from edge_coach.appliance.installer.console import Installation, UnattendedError
from edge_coach.appliance.installer.pages import PagePainter
from edge_coach.body import OPPOSITE_JOINTS, Frame, Joint
from edge_coach.cli import app
from edge_coach.clinic.usb.enrolment import is_enrolled
from edge_coach.coaching.signals import Button
from edge_coach.devices import gpio, video_camera
from edge_coach.devices.board import Board
from edge_coach.devices.clock import Clock
from edge_coach.devices.profile import Pins, Profile
from edge_coach.devices.video_camera import VideoCamera
from edge_coach.errors import CoachError
from tests.appliance.patient import bring_receipt, enrol
from tests.hardware import make_framebuffer, screen_of, write_files

PRESSES = {"g": Button.GO, "r": Button.STOP}
HAND_UP = pose_at(0)
HAND_UP.points[Joint.RIGHT_WRIST] = (250, 120)
LEFT_HAND_UP = replace(HAND_UP, points=HAND_UP.points[OPPOSITE_JOINTS] * (-1, 1) + (640, 0))


class Bench:
    """The real pages, with scripted presses (g and r; a dot waits one step) and a stick figure."""

    def __init__(self, card, monkeypatch):
        self.board = Board(card.boot.parent)
        self.tv = make_framebuffer(card.boot.parent)
        self.device = Installation(Profile(appliance=True, tv=self.tv), card.data)
        self.pages = []
        self.script = deque()
        self.pose = pose_at(0)
        self.light = 128
        self.each_step = list
        draw, tracker = PagePainter.draw, SimpleNamespace(track=lambda _: self.pose)

        def note_and_draw(painter, page):
            key = page.title, getattr(page.body, "advice", None) or page.body
            if not self.pages or key != self._key:
                self.pages.append(page)
                self._key = key
                self._image = draw(painter, page)
            return self._image

        monkeypatch.setattr(PagePainter, "draw", note_and_draw)
        monkeypatch.setattr(video_camera, "IDLE_STEP_S", 20)
        monkeypatch.setattr(console, "open_camera", lambda *_: VideoCamera(self, paced=False))
        monkeypatch.setattr(
            console, "open_panel", lambda hardware, *_: replace(hardware, controls=[self], keys_only=False)
        )
        monkeypatch.setattr(
            aiming, "TrackerLoader", lambda _: SimpleNamespace(open=list, close=list, tracker=tracker)
        )
        monkeypatch.setattr(clock_setting, "Board", lambda: self.board)
        monkeypatch.setattr(menu, "Board", lambda: self.board)

    def __iter__(self):
        return (Frame(np.full((480, 640, 3), self.light, np.uint8), step / 2) for step in count())

    def presses(self):
        self.each_step()
        return list(filter(None, [self.script and PRESSES.get(self.script.popleft())]))

    def do(self, task, script):
        self.script = deque(script.replace(" ", ""))
        task(self.device)
        assert not self.script
        return self.pages[-1]


@pytest.fixture
def bench(card, monkeypatch):
    return Bench(card, monkeypatch)


@pytest.fixture
def clock_step(bench, monkeypatch):
    """Runs the privileged step as systemd would. Gives the times that it set."""
    times_s = []
    monkeypatch.setattr(time, "clock_settime", lambda _, time_s: times_s.append(time_s))
    bench.each_step = lambda: bench.board.date_request.exists() and date.set_requested_date(bench.board)
    return times_s


def test_the_menu_is_on_the_tv_and_can_be_left(bench):
    assert bench.do(menu.run_menu, "rrr g").title == "For the installer"
    assert screen_of(bench.tv).std() > 20


def test_an_abandoned_menu_gives_way_to_the_coach(bench):
    assert bench.do(menu.run_menu, "r").title == "For the installer"


def test_with_a_dead_tv_or_dead_buttons_the_self_test_still_leaves_its_report(bench, monkeypatch):
    monkeypatch.setattr(menu, "examine", lambda *_: iter([Finding("buttons", CheckStatus.FAILED, "no pins")]))
    assert bench.do(menu.run_menu, "").title.startswith("Not ready")
    assert "failed   buttons  no pins" in (bench.device.data / "self-test.txt").read_text()


def test_a_self_test_that_is_cut_short_leaves_a_report_that_says_so(bench, monkeypatch):
    monkeypatch.setattr(menu, "examine", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        bench.do(menu.self_test, "")
    assert "did not finish" in (bench.device.data / "self-test.txt").read_text()


def test_the_self_test_tells_the_worst_first_with_its_remedy(bench, monkeypatch):
    findings = [
        Finding("camera", CheckStatus.OK, "fine"),
        Finding("tv", CheckStatus.FAILED, "/a*b" * 60, "plug it in"),
    ]
    monkeypatch.setattr(menu, "examine", lambda *_: iter(findings))
    last = bench.do(menu.self_test, "g r")
    assert bench.pages[-2].title.startswith("Not ready")
    assert (last.title, last.body.paragraphs[1]) == ("TV: failed", "Plug it in.")


def test_the_self_test_knows_whether_the_wifi_was_joined(bench):
    assert bench.board.wifi_joined is None
    write_files(bench.board.root, {"var/lib/edge-coach-system/wpa_supplicant.conf": ""})
    for state, status in (("dormant", CheckStatus.WARNING), ("up", CheckStatus.OK)):
        write_files(bench.board.root, {"sys/class/net/wlan0/operstate": state})
        assert check_wifi(bench.board).status is status


def test_a_dialled_date_is_set_and_then_trusted(bench, clock_step, monkeypatch):
    monkeypatch.setattr(Clock, "now", lambda _: datetime(2027, 1, 31, 23, 59).astimezone())
    assert not Clock(bench.board).trusted
    last = bench.do(clock_setting.set_date, "r  rg rg g rrg rg rrrg  g . g")
    assert clock_step == [datetime(2028, 2, 29, 1, 2).timestamp()]
    assert Clock(bench.board).trusted and "No battery clock" in last.body.paragraphs[1]


def test_a_clock_that_nothing_sets_is_not_trusted(bench):
    with pytest.raises(CoachError, match="did not take the date"):
        bench.do(clock_setting.set_date, "g")
    assert not bench.board.date_request.exists() and not Clock(bench.board).trusted


def test_the_networks_time_is_left_alone(bench, clock_step):
    write_files(bench.board.root, {"run/systemd/timesync/synchronized": ""})
    assert "network" in bench.do(clock_setting.set_date, "g").body.paragraphs[1] and not clock_step


def test_the_date_goes_to_the_battery_clock(bench, clock_step, monkeypatch):
    commands = []
    monkeypatch.setattr(date.subprocess, "run", lambda command, check: commands.append(command))
    write_files(bench.board.root, {"dev/rtc0": ""})
    date.request_date(bench.board, datetime(2030, 5, 6, tzinfo=UTC))
    date.set_requested_date(bench.board)
    assert commands == [
        ["hwclock", "--systohc", "--noadjfile", "--utc", f"--rtc={bench.board.root}/dev/rtc0"]
    ]


@pytest.mark.parametrize("typed", ["", "1970-01-01T00:00Z", "9999-01-01", "now; reboot"])
def test_the_privileged_step_takes_nothing_but_a_likely_date(bench, clock_step, typed):
    write_files(bench.board.root, {"run/edge-coach/date-request": typed})
    with pytest.raises(CoachError, match="no date"):
        date.set_requested_date(bench.board)
    assert not clock_step and not bench.board.date_request.exists()


@pytest.mark.parametrize(
    ("pose", "light", "words"),
    [
        (pose_at(0), 128, "Well aimed"),
        (pose_at(0), 5, "dark"),
        (None, 128, "chair"),
        (replace(pose_at(0), points=pose_at(0).points + np.array([260, 0])), 128, "middle"),
    ],
)
def test_aiming_gives_advice_beside_the_picture(bench, pose, light, words):
    bench.pose = pose
    bench.light = light
    view = bench.do(aiming.aim_camera, "..r").body
    assert words in view.advice and view.frame


@pytest.mark.parametrize(
    ("pose", "answers", "mirrored"),
    [(HAND_UP, "g", False), (LEFT_HAND_UP, "gg", True), (LEFT_HAND_UP, "r", False)],
)
def test_a_raised_right_hand_shows_whether_the_camera_is_a_mirror(bench, pose, answers, mirrored):
    bench.pose = pose
    bench.do(aiming.aim_camera, f".g....{answers}")
    assert bench.device.installed.camera.mirrored is mirrored


def test_a_hand_across_the_body_says_nothing_of_the_mirror():
    across = pose_at(0)
    across.points[Joint.RIGHT_WRIST] = (390, 120)
    assert aiming.raised_side(across) is None


def test_a_wipe_needs_one_button_and_then_the_other(bench, card):
    enrol(card)
    bring_receipt(card)
    for script in ("r", "gg"):
        bench.do(menu.offer_wipe, script)
    with pytest.raises(UnattendedError):
        bench.do(menu.offer_wipe, "g")
    assert is_enrolled(card.data) and bench.pages[-1].title == "Really erase P-017?"
    assert bench.do(menu.offer_wipe, "grg").title == "The device is free"
    assert not is_enrolled(card.data)


def test_a_refused_wipe_says_why_and_returns_to_the_menu(bench, card):
    enrol(card)
    bench.do(lambda device: menu.run_menu(device, wipe_first=True), "g g")
    assert "discharge receipt" in bench.pages[1].body.paragraphs[1] and is_enrolled(card.data)


@pytest.mark.parametrize(("go", "stop"), [*product([False, True], repeat=2)])
def test_only_both_buttons_held_call_the_screen(monkeypatch, go, stop):
    monkeypatch.setattr(Gpio, "pin_factory", factory := MockFactory())
    monkeypatch.setattr(installer_requests, "HOLD_S", 0.01)
    open_panel = gpio.ButtonPanel

    def with_buttons(pins):
        panel = open_panel(pins)
        for number, down in ((pins.go, go), (pins.stop, stop)):
            (factory.pin(number).drive_low if down else factory.pin(number).drive_high)()
        return panel

    monkeypatch.setattr(gpio, "ButtonPanel", with_buttons)
    assert installer_requests.both_buttons_held(Pins(go=17, stop=27, light=22)) is (go and stop)


def test_the_command_opens_the_screen_only_when_it_is_due(card, monkeypatch):
    opened = []
    monkeypatch.setattr(menu, "run_menu", lambda _, wipe_first: opened.append(wipe_first))
    card.write(time_zone="UTC")
    for _ in range(2):
        card.start()
        command = ["installer", "--if-due", "--config", "laptop", "--data", str(card.data)]
        assert CliRunner().invoke(app, command).exit_code == 0
    assert opened == [False]
