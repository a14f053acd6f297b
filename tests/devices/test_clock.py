import time

import pytest

from edge_coach.devices.board import Board
from edge_coach.devices.clock import Clock
from tests.hardware import write_files

NOW_S = 1_800_000_000
BATTERY = "sys/class/rtc/rtc0/since_epoch"
NETWORK = "run/systemd/timesync/synchronized"


@pytest.fixture
def set_time(monkeypatch):
    return lambda time_s: monkeypatch.setattr(time, "time", lambda: time_s)


@pytest.mark.parametrize(
    ("system_s", "files", "trusted"),
    [
        pytest.param(NOW_S, {}, False, id="plausible, with no time source"),
        pytest.param(NOW_S, {NETWORK: ""}, True, id="from the network"),
        pytest.param(NOW_S, {BATTERY: NOW_S + 2}, True, id="from a battery clock"),
        pytest.param(NOW_S, {BATTERY: 40}, False, id="a Pi 5 with no battery"),
        pytest.param(946_684_800, {BATTERY: 946_684_800}, False, id="a flat battery"),
    ],
)
def test_a_pi_believes_only_a_date_with_a_time_source(tmp_path, set_time, system_s, files, trusted):
    write_files(tmp_path, files)
    set_time(system_s)
    assert Clock(Board(tmp_path)).trusted is trusted


def test_a_jump_is_doubted_at_once_and_until_a_time_source_agrees(tmp_path, set_time):
    write_files(tmp_path, {BATTERY: NOW_S})
    set_time(NOW_S)
    clock = Clock(Board(tmp_path))
    set_time(NOW_S + 86_400)
    assert not clock.trusted
    assert clock.check() == pytest.approx(86_400, abs=60)
    assert not clock.trusted
    write_files(tmp_path, {BATTERY: NOW_S + 86_400})
    assert (clock.check(), clock.trusted) == (0, True)
