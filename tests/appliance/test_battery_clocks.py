import time

import pytest

from edge_coach.appliance.date import match_clocks
from edge_coach.devices.board import Board
from edge_coach.errors import CoachError
from tests.hardware import install_script, write_files

NOW_S = 1_800_000_000
FLAT_S = 946_684_800
NETWORK = {"run/systemd/timesync/synchronized": ""}
BY_HAND = {"run/edge-coach/date-set": ""}


@pytest.fixture
def match(tmp_path, monkeypatch):
    """Matches the clocks of a board with these readings, and gives what hwclock was asked."""
    script = 'echo "$1 ${4##*/}" >> calls; [ "$(cat "${4#*=}")" != broken ]'
    install_script(monkeypatch, tmp_path, "hwclock", script)
    (tmp_path / "calls").touch()
    monkeypatch.setattr(time, "time", lambda: NOW_S)

    def match(readings_s, files):
        for number, read_s in enumerate(readings_s):
            write_files(tmp_path, {f"dev/rtc{number}": "", f"sys/class/rtc/rtc{number}/since_epoch": read_s})
        write_files(tmp_path, files)
        match_clocks(Board(tmp_path))
        return (tmp_path / "calls").read_text().splitlines()

    return match


@pytest.mark.parametrize(
    ("readings_s", "files", "calls"),
    [
        pytest.param([12, NOW_S + 900], {}, ["--hctosys rtc1"], id="a Pi 5 with a module, after a cut"),
        pytest.param([NOW_S + 900, FLAT_S], {}, ["--hctosys rtc0"], id="a Pi 5's battery, and a flat module"),
        pytest.param([NOW_S - 900], {}, ["--hctosys rtc0"], id="a system that was last on in the future"),
        pytest.param([12, FLAT_S], {}, [], id="no battery at all"),
        pytest.param(["", 4_000_000_000], {}, [], id="one unreadable, and one garbled"),
        pytest.param([NOW_S, FLAT_S], NETWORK, ["--systohc rtc1"], id="a new module on a network"),
        pytest.param([NOW_S, NOW_S + 40], NETWORK, ["--systohc rtc1"], id="a module that has drifted"),
        pytest.param([""], NETWORK, ["--systohc rtc0"], id="one that cannot be read until it is set"),
        pytest.param([NOW_S + 900], BY_HAND, ["--systohc rtc0"], id="the installer's date"),
    ],
)
def test_the_date_goes_from_the_clock_that_knows_it_to_the_others(match, readings_s, files, calls):
    assert match(readings_s, files) == calls


def test_a_broken_clock_does_not_keep_the_date_from_the_next(match, tmp_path):
    with pytest.raises(CoachError, match="rtc0"):
        match([12, FLAT_S], NETWORK | {"dev/rtc0": "broken"})
    assert "--systohc rtc1" in (tmp_path / "calls").read_text()
