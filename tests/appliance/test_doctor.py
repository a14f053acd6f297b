import multiprocessing
import os
import signal
from contextlib import closing

import gpiozero
import pytest
from gpiozero.pins.mock import MockFactory

from edge_coach.appliance import doctor
from edge_coach.appliance.doctor import CheckStatus
from edge_coach.devices.board import Board
from edge_coach.devices.gpio import ButtonPanel
from edge_coach.devices.profile import Pins, Profile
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
    ("alarm", "status"), [(0, CheckStatus.OK), (1, CheckStatus.FAILED), ("", CheckStatus.WARNING)]
)
def test_a_supply_that_is_not_measured_is_not_called_good(tmp_path, alarm, status):
    write_files(tmp_path, {"sys/class/hwmon/hwmon0/in0_lcrit_alarm": alarm})
    assert doctor.check_power(Board(tmp_path)).status is status
