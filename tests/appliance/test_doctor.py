import multiprocessing
import os
import re
import signal
from contextlib import closing
from types import SimpleNamespace

import gpiozero
import pytest
from gpiozero.pins.mock import MockFactory

from edge_coach.app.health import SystemMonitor
from edge_coach.appliance import check_up_checks, doctor, server_check, unit_requests
from edge_coach.appliance.findings import CheckStatus
from edge_coach.balance.evdev import SENSORS
from edge_coach.balance.wii_board import WiiBoard
from edge_coach.coaching.signals import Notice
from edge_coach.devices.board import Board
from edge_coach.devices.gpio import ButtonPanel
from edge_coach.devices.keyboard import EVENT
from edge_coach.devices.profile import Pins, Profile
from edge_coach.errors import CoachError
from edge_coach.plan.check_ups import BalancePlan, FacePlan
from edge_coach.plan.model import default_plan
from edge_coach.plan.store import PlanStore
from tests.hardware import write_files


@pytest.mark.parametrize(
    ("driver", "limit_s", "outcome"), [(lambda: os._exit(1), 30, "crashes"), (signal.pause, 0.1, "hangs")]
)
def test_the_doctor_outlives_a_coral_that_aborts_or_hangs(monkeypatch, driver, limit_s, outcome):
    forking = multiprocessing.get_context("fork")  # so that the child has the failing driver
    monkeypatch.setattr(multiprocessing, "get_context", lambda _: forking)
    monkeypatch.setattr(doctor, "load_tracker", lambda *_, **__: driver())
    monkeypatch.setattr(doctor, "MAX_LOAD_S", limit_s)
    finding = doctor.check_pose(Profile())
    assert (finding.status, finding.detail) == (CheckStatus.FAILED, f"the model {outcome}")


def test_a_button_on_the_wrong_contact_is_named(monkeypatch):
    with closing(MockFactory()) as pins:
        monkeypatch.setattr(gpiozero.Device, "pin_factory", pins)
        monkeypatch.setattr(doctor, "LIT_S", 0)
        monkeypatch.setattr(ButtonPanel, "set_light", lambda *_: pins.pin(27).drive_low())
        assert doctor.check_buttons(Pins(go=17, stop=27, light=22)).detail == "stop is always down"


@pytest.mark.parametrize(
    ("alarm", "status"), [(0, CheckStatus.OK), (1, CheckStatus.FAILED), ("", CheckStatus.UNKNOWN)]
)
def test_a_supply_that_is_not_measured_is_not_called_good(tmp_path, alarm, status):
    write_files(tmp_path, {"sys/class/hwmon/hwmon0/in0_lcrit_alarm": alarm})
    assert doctor.check_power(Board(tmp_path)).status is status


def test_debians_kernel_is_told_to_watch_the_red_light(tmp_path):
    write_files(tmp_path, {"sys/class/hwmon/hwmon0/name": "cpu_thermal"})
    finding = doctor.check_power(Board(tmp_path))
    assert finding.status is CheckStatus.UNKNOWN and "red light" in finding.remedy


def test_a_sag_under_load_fails_the_supply_even_when_it_has_passed(tmp_path):
    alarm = "sys/class/hwmon/hwmon1/in0_lcrit_alarm"
    write_files(tmp_path, {alarm: 1})
    with closing(SystemMonitor(Board(tmp_path))) as monitor:
        write_files(tmp_path, {alarm: 0})
        assert doctor.check_power(Board(tmp_path), monitor).status is CheckStatus.FAILED


NEEDS_A_TERMINAL = re.compile(r"profile|`|install|group|permission|module|program|folder", re.IGNORECASE)


@pytest.mark.parametrize("fault", [Notice.CAMERA_MISSING, Notice.CAMERA_STALLED])
def test_with_everything_broken_an_appliance_gives_only_remedies_that_its_installer_can_follow(
    tmp_path, monkeypatch, fault
):
    camera = SimpleNamespace(fault=fault, switch=lambda _: None, close=list)
    monkeypatch.setattr(doctor, "open_camera", lambda *_: camera)
    monkeypatch.setattr(doctor, "Board", lambda: Board(tmp_path))
    forking = multiprocessing.get_context("fork")
    monkeypatch.setattr(multiprocessing, "get_context", lambda _: forking)
    monkeypatch.setattr(check_up_checks, "BOARD_DUE_S", 0)
    monkeypatch.setattr("edge_coach.app.hardware.find_spec", lambda _: None)
    monkeypatch.setenv("EDGE_COACH_MODELS", str(tmp_path))
    write_files(tmp_path, {"plan.yaml": "exercises: [kup]", "records.sqlite": "no database" * 20})
    nowhere, pins = {"framebuffer": tmp_path / "fb0", "geometry": tmp_path}, Pins(go=17, stop=27, light=22)
    profile = Profile(appliance=True, tv=nowhere, speakers=["USB"], pins=pins)
    remedies = {each.part: each.remedy for each in doctor.examine(profile, tmp_path, None) if each.remedy}
    assert remedies.keys() >= {"camera", "pose", "display", "speaker", "buttons", "storage", "plan", "face"}
    assert [remedy for remedy in remedies.values() if NEEDS_A_TERMINAL.search(remedy)] == []


@pytest.mark.parametrize(("sees", "coral"), [(True, False), (True, True), (False, False)])
def test_nor_does_a_slow_or_blind_model_send_the_installer_to_the_profile(monkeypatch, sees, coral):
    tracker = SimpleNamespace(model="movenet", backend="cpu", track=lambda _: sees or None)
    monkeypatch.setattr(doctor, "load_tracker", lambda *_, **__: tracker)
    monkeypatch.setattr(doctor, "POSE_FRAMES", 2)
    monkeypatch.setattr(doctor, "MIN_RATE_HZ", 1e12)
    finding = doctor._time_pose(Profile(appliance=True, pose={"coral": coral}))
    assert not NEEDS_A_TERMINAL.search(finding.remedy)


def test_the_face_models_are_tried_on_a_face(tmp_path, monkeypatch):
    assert check_up_checks.check_face(tmp_path, appliance=False).status is CheckStatus.OK
    monkeypatch.setenv("EDGE_COACH_MODELS", str(tmp_path))
    assert check_up_checks.check_face(tmp_path, appliance=True).status is CheckStatus.WARNING
    PlanStore(tmp_path).put(default_plan().model_copy(update={"face": FacePlan(enabled=True)}))
    assert check_up_checks.check_face(tmp_path, appliance=True).status is CheckStatus.FAILED


@pytest.mark.parametrize(
    ("planned", "files", "status", "words"),
    [
        (False, {}, None, None),
        (True, {}, CheckStatus.WARNING, "no Bluetooth"),
        (True, {"sys/class/bluetooth/hci0/uevent": ""}, CheckStatus.WARNING, "front button"),
    ],
)
def test_a_missing_balance_board_matters_if_it_is_planned(
    tmp_path, monkeypatch, planned, files, status, words
):
    monkeypatch.setattr(check_up_checks, "BOARD_DUE_S", 0.05)
    monkeypatch.setattr(check_up_checks, "open_board", lambda _: WiiBoard(tmp_path))
    write_files(tmp_path, files)
    PlanStore(tmp_path).put(default_plan().model_copy(update={"balance": BalancePlan(enabled=planned)}))
    finding = check_up_checks.check_balance(tmp_path, None, Board(tmp_path))
    assert (finding.status is status and words in finding.as_text()) if planned else finding is None


def test_a_board_that_gives_its_loads_passes(tmp_path):
    events = [*(EVENT.pack(1, 0, 3, sensor, 1500) for sensor in SENSORS), EVENT.pack(1, 0, 0, 0, 0)]
    (tmp_path / "events").write_bytes(b"".join(events))
    finding = check_up_checks.check_balance(tmp_path, tmp_path / "events", Board(tmp_path))
    assert finding.detail == "the board is connected, and gives its loads"


def test_on_the_image_the_server_is_checked_by_its_unit_and_not_from_the_screen(tmp_path, monkeypatch):
    def refuse(_):
        raise CoachError("fhir.example", "it answered 401", "Check the token")

    board, request = Board(tmp_path), tmp_path / "run/edge-coach/server-request"
    write_files(tmp_path, {"etc/edge-coach/release": "1", "sync.yaml": "url: https://fhir.example"})
    monkeypatch.setattr(server_check.server, "check_server", refuse)
    with monkeypatch.context() as no_unit:
        no_unit.setattr(unit_requests, "ANSWER_DUE_S", 0)
        assert server_check.check_server(tmp_path, board).detail == "its check did not finish"
    assert not request.exists()
    monkeypatch.setattr(
        unit_requests.time,
        "sleep",
        lambda _: (server_check.answer_request(tmp_path, board), request.unlink()),
    )
    finding = server_check.check_server(tmp_path, board)
    assert (finding.status, finding.detail) == (CheckStatus.WARNING, "fhir.example: it answered 401")
    assert "edge-coach.txt" in finding.remedy
