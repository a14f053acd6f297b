from contextlib import closing
from pathlib import Path

import pytest

from edge_coach.coaching.signals import Notice
from edge_coach.devices import tv
from tests.hardware import eventually, install_script, write_files

# As cec-ctl over the kernel's rules: nothing is sent until the adapter is claimed, and with no address only
# Image View On, from 15 to the TV. `sent` is what reached the wire.
CEC_CTL = r"""shift 2; echo "$*" >> calls
printf '\tPhysical Address           : %s\n' "$(cat address)"
case "$*" in *--playback*) touch claimed; set --;; esac
[ -e claimed ] || exit 0
if [ "$(cat address)" = f.f.f.f ]; then
  printf '\t  Logical Address          : Not Allocated\n'
  [ "$*" = "--from 15 --to 0 --image-view-on" ] || exit 0
else
  printf '\t  Logical Address          : 4 (Playback Device 1)\n'
fi
[ -z "$*" ] || echo "$*" >> sent
case "$*" in
  *--give-device-power-status*) cat power;;
  *--request-active-source*) cat source;;
esac
"""
EDID = bytes.fromhex("00ffffffffffff00").ljust(128, b"\0")
HDMI_EXTENSION = bytes.fromhex("02030a40 65030c002000").ljust(128, b"\0")
ON = "\tpwr-state: on (0x00)"
STANDBY = "\tpwr-state: standby (0x01)"
NO_ANSWER = "\tTx, Not Acknowledged (4)"


@pytest.fixture
def cec(tmp_path, monkeypatch):
    install_script(monkeypatch, tmp_path, "cec-ctl", CEC_CTL)
    write_files(tmp_path, {"address": "2.0.0.0", "power": STANDBY, "source": ""})
    return tv.Cec(tmp_path / "cec0", tmp_path / "drm")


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


def test_a_tv_that_drops_hot_plug_is_woken_and_then_asked_for_this_input(cec, tmp_path, monkeypatch):
    monkeypatch.setattr(tv, "WAKING_POLL_S", tv.STEP_S)
    write_files(tmp_path, {"address": "f.f.f.f"})
    with closing(tv.Tv(cec)) as watched:
        watched.follow(awake=True, pressed=False)
        eventually(lambda: watched.fault is Notice.TV_OFF)
        assert (tmp_path / "sent").read_text() == "--from 15 --to 0 --image-view-on\n"
        write_files(tmp_path, {"power": ON, "woken": "3.0.0.0"})
        (tmp_path / "woken").replace(tmp_path / "address")
        eventually(lambda: watched.fault is None)
    assert (tmp_path / "sent").read_text().count("--active-source phys-addr=3.0.0.0") == 1


@pytest.mark.parametrize(
    ("edid", "showing"),
    [(b"", False), (EDID + HDMI_EXTENSION, False), (EDID, None)],
    ids=["in standby", "in standby, its EDID remembered", "a DVI monitor"],
)
def test_only_a_screen_that_should_have_an_address_is_off_without_one(cec, tmp_path, edid, showing):
    write_files(tmp_path, {"address": "f.f.f.f", "drm/card1-HDMI-A-1/status": "connected"})
    (tmp_path / "drm/card1-HDMI-A-1/edid").write_bytes(edid)
    assert cec.shows_this_input() is showing


def test_a_sleeping_coach_leaves_the_tv_alone(cec, tmp_path):
    with closing(tv.Tv(cec)) as watched:
        watched.follow(awake=False, pressed=True)
    assert not (tmp_path / "calls").exists()


def test_without_the_command_nothing_is_known(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert tv.Cec(Path("cec0")).shows_this_input() is None
