import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest
from image.boot import write_settings
from image.root import UNITS, add_units
from image.shell import CONFIGS, RECIPE
from typer.main import get_command

from edge_coach.cli import app
from edge_coach.devices.profile import load_profile
from edge_coach.pose.runtime import CORAL_USB_IDS
from tests.image.tools import need

ROOT = CONFIGS / "root"
OVERLAY = {path: path.read_text() for path in ROOT.rglob("*") if path.is_file()}
RULES = [
    line
    for line in (ROOT / "etc/udev/rules.d/90-edge-coach.rules").read_text().splitlines()
    if line and not line.startswith("#")
]
AS_COACH = ["", "-trial", "-installer", "-sync", "-server-check", "-export@sda1", "-release@sda1"]


@pytest.fixture(scope="module")
def units(tmp_path_factory):
    need("systemd-analyze")
    root = tmp_path_factory.mktemp("root")
    add_units(root)
    return root / UNITS


def analyze(units, *arguments):
    environment = os.environ | {"SYSTEMD_UNIT_PATH": f"{units}:"}
    done = subprocess.run(["systemd-analyze", *arguments], env=environment, capture_output=True, text=True)
    return done.stdout + done.stderr


def setting(path, name):
    return re.search(rf"(?m)^{name}=(.*)", OVERLAY[ROOT / path])[1]


def test_systemd_finds_no_fault_in_any_unit(units):
    names = [path.name.replace("@.", "@sda1.") for path in units.iterdir() if path.is_file()]
    said = analyze(units, "verify", "--man=no", *names, "multi-user.target").splitlines()
    # The programs are in the image, not on this machine.
    assert [line for line in said if "edge-coach" in line and "is not executable" not in line] == []


@pytest.mark.parametrize("name", AS_COACH)
def test_whatever_handles_results_is_unprivileged_and_sandboxed(units, name):
    report = analyze(units, "security", "--offline=yes", f"edge-coach{name}.service")
    assert float(re.search(r"Overall exposure level .*: ([\d.]+)", report)[1]) <= 2
    assert "static non-root user" in report
    assert ("may allocate Internet sockets" in report) == (name in ("-sync", "-server-check"))


def test_every_unit_that_is_named_exists(units):
    named = re.findall(r"edge-coach[\w-]*(?:@[\w%$]*)?\.(?:service|timer|path)", "\n".join(OVERLAY.values()))
    assert {re.sub(r"@.*\.", "@.", name) for name in named} <= {path.name for path in units.iterdir()}


def test_every_command_that_a_unit_starts_is_understood():
    lines = re.findall(r"(?m)(?:=/usr/local/bin/|^ +)edge-coach (.*)", "\n".join(OVERLAY.values()))
    assert len(lines) >= 10
    for line in lines:
        command, words = get_command(app), shlex.split(line)
        while hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        command.make_context("edge-coach", words)


def test_every_script_that_is_named_can_be_run():
    named = set(re.findall(r"/(usr/(?:lib/edge-coach|local/bin)/[\w-]+)", "\n".join(OVERLAY.values())))
    assert named and all(os.access(ROOT / name, os.X_OK) for name in named)


def test_the_shell_scripts_are_sound():
    need("shellcheck")
    scripts = [path for path, text in OVERLAY.items() if text.startswith("#!/bin/sh")]
    subprocess.run(["shellcheck", RECIPE / "init", *scripts], check=True)


def test_the_hardware_watchdog_is_within_what_a_pi_can_count():
    for name in ("RuntimeWatchdogSec", "RebootWatchdogSec"):
        assert 0 < int(setting("etc/systemd/system.conf.d/edge-coach.conf", name)) <= 15


@pytest.mark.parametrize("board", ["pi4", "pi5"])
def test_the_coach_may_write_where_its_profile_keeps_results(board):
    assert setting(UNITS / "edge-coach.service", "ReadWritePaths") == f"-{load_profile(Path(board)).data}"


@pytest.mark.parametrize("rule", RULES)
def test_each_rule_tests_and_then_assigns_only_keys_that_udev_knows(rule):
    test = r'(ACTION|KERNEL|SUBSYSTEMS?|TEST|(ATTR|ENV)\{[\w/]+\})[=!]="[^"]+", '
    assignment = r'((SYMLINK|TAG|ENV\{SYSTEMD_WANTS\})\+|GROUP|MODE|ATTR\{[\w/]+\})="[^"]+"(, |$)'
    assert re.fullmatch(f"({test})+({assignment})+", rule)


def test_the_coach_is_in_every_group_that_a_rule_gives_a_device_to():
    groups = setting(UNITS / "edge-coach.service", "SupplementaryGroups").split()
    assert set(re.findall(r'GROUP="(\w+)"', "\n".join(RULES))) <= set(groups)


def test_the_coral_is_let_in_under_both_its_names():
    ids = re.findall(r'idVendor}=="(\w+)", ATTR{idProduct}=="(\w+)", GROUP', "\n".join(RULES))
    assert set(ids) == CORAL_USB_IDS


def test_every_partition_that_is_used_is_named_by_a_rule():
    used = set(re.findall(r"/dev/(card/\w+)", "\n".join(OVERLAY.values())))
    assert used == set(re.findall(r'SYMLINK\+="(.*?)"', "\n".join(RULES)))


def test_each_battery_clock_that_appears_is_read():
    (rule,) = (rule for rule in RULES if 'SUBSYSTEM=="rtc"' in rule)
    assert "edge-coach-clocks@%k.service" in rule
    assert setting(UNITS / "edge-coach-clocks@.service", "ExecStart").endswith("match-clocks")


@pytest.mark.parametrize(("coral", "port"), [(True, "serial0"), (False, "ttyS1")])
def test_the_kernel_keeps_its_text_off_the_tv_and_off_bluetooths_port(tmp_path, coral, port):
    write_settings(tmp_path / "boot", coral=coral)
    (line,) = (tmp_path / "boot/cmdline.txt").read_text().splitlines()
    assert re.findall(r"\bconsole=(\w+)", line) == [port]
    assert {"vt.global_cursor_default=0", "logo.nologo"} <= set(line.split())
