import os
from contextlib import closing
from pathlib import Path

import pytest

from edge_coach.coaching.signals import Notice
from edge_coach.devices import tv
from tests.hardware import eventually, write_files

CEC_CTL = r"""#!/bin/sh
cd "$(dirname "$0")"; echo "$*" >> calls
printf '\tPhysical Address           : 2.0.0.0\n'
case "$*" in *--playback*) touch claimed;; esac
[ -e claimed ] && printf '\t  Logical Address          : 4 (Playback Device 1)\n'
case "$*" in
  *--give-device-power-status*) [ -e claimed ] && cat power;;
  *--request-active-source*) cat source;;
esac
"""
ON = "\tpwr-state: on (0x00)"
STANDBY = "\tpwr-state: standby (0x01)"
NO_ANSWER = "\tTx, Not Acknowledged (4)"


@pytest.fixture
def cec(tmp_path, monkeypatch):
    write_files(tmp_path, {"cec-ctl": CEC_CTL, "power": STANDBY, "source": ""})
    (tmp_path / "cec-ctl").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    return tv.Cec(tmp_path / "cec0")


@pytest.mark.parametrize(
    ("power", "source", "showing"),
    [(ON, "", True), (STANDBY, "", False), (ON, "\tphys-addr: 1.0.0.0", False), (NO_ANSWER, "", None)],
    ids=["on", "off", "on another input", "without CEC"],
)
def test_it_tells_whether_the_tv_shows_the_coach(cec, tmp_path, power, source, showing):
    write_files(tmp_path, {"power": power, "source": source})
    assert cec.shows_this_input() is showing


def test_a_tv_that_is_off_is_asked_to_wake_and_reported_until_it_does(cec, tmp_path):
    with closing(tv.Tv(cec)) as watched:
        watched.follow(awake=True, pressed=False)
        eventually(lambda: watched.fault is Notice.TV_OFF)
        calls = (tmp_path / "calls").read_text()
        assert "--to 0 --image-view-on" in calls
        assert "--active-source phys-addr=2.0.0.0" in calls
        write_files(tmp_path, {"power": ON})
        watched.follow(awake=True, pressed=True)
        eventually(lambda: watched.fault is None)


def test_a_sleeping_coach_leaves_the_tv_alone(cec, tmp_path):
    with closing(tv.Tv(cec)) as watched:
        watched.follow(awake=False, pressed=True)
    assert not (tmp_path / "calls").exists()


def test_without_the_command_nothing_is_known(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert tv.Cec(Path("cec0")).shows_this_input() is None
