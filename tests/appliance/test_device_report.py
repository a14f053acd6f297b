import traceback
from contextlib import closing

import pytest
from simulated.histories import write_history
from typer.testing import CliRunner

from edge_coach.app.health import SystemMonitor
from edge_coach.appliance import doctor, unit_requests
from edge_coach.appliance.device_report import report_text, save_report
from edge_coach.appliance.findings import CheckStatus, Finding
from edge_coach.cli import app
from edge_coach.devices.board import Board
from edge_coach.errors import CoachError
from edge_coach.records.database import FILE_NAME, Database
from edge_coach.records.rows import HealthRow
from tests.hardware import write_files

PI = {
    "etc/edge-coach/release": "0.1.0-20270101.120000",
    "proc/meminfo": "MemTotal:        3884376 kB",
    "sys/firmware/devicetree/base/model": "Raspberry Pi 5 Model B Rev 1.0\0",
    "sys/firmware/devicetree/base/serial-number": "SERIAL",
    "sys/bus/usb/devices/2-1/idVendor": "18d1",
    "sys/bus/usb/devices/2-1/idProduct": "9302",
    "sys/bus/usb/devices/2-1/speed": "5000",
    "sys/bus/usb/devices/2-1/serial": "SERIAL",
    "sys/bus/usb/devices/2-1:1.0/bInterfaceClass": "ff",
    "sys/class/rtc/rtc1/name": "rtc-ds1307 1-0068",
    "sys/class/net/wlan0/address": "SERIAL",
    "sys/class/net/wlan0/operstate": "up",
}
FINDINGS = [
    Finding("pose", CheckStatus.OK, "movenet on edgetpu: 21.0 ms a frame"),
    Finding("heat", CheckStatus.WARNING, "81 C", "Uncover the box"),
    Finding("plan", CheckStatus.FAILED, "plan.yaml, line 2: SECRET is no exercise", "Write SECRET"),
    Finding("storage", CheckStatus.OK, "/home/SECRET: 9.0 GB free", None, {"free_mb": 9000}),
    Finding("server", CheckStatus.WARNING, "SECRET.example: it answered 401", "Check the token"),
]


def crash():
    try:
        int("SECRET\nSECRETError")
    except ValueError as error:
        return "".join(traceback.format_exception(error))


@pytest.fixture
def board(tmp_path):
    write_files(tmp_path, PI)
    return Board(tmp_path)


def test_the_report_tells_of_the_device_and_nothing_of_the_patient(board, tmp_path):
    write_history(data := tmp_path / "data", 1, patient="SECRET")
    notes = [("under_voltage", ""), ("under_voltage", ""), ("log", "SECRET's plan"), ("crashed", crash())]
    with closing(SystemMonitor(None)) as monitor, closing(Database.for_writing(data / FILE_NAME)) as database:
        database.put(monitor.stamp().new(HealthRow, kind=kind, detail=detail) for kind, detail in notes)
    text = report_text(FINDINGS, data, board, appliance=True)
    for told in (
        "21.0 ms a frame",
        "81 C",
        "failed   plan",
        "free_mb 9000",
        "release 0.1.0-20270101.120000",
        "numpy ",
        "Raspberry Pi 5 Model B Rev 1.0\n",
        "18d1, 9302, 5000",
        "rtc-ds1307",
        "2 x under_voltage",
        "crashed with ValueError in test_device_report.py:",
        "(date unsure)",
    ):
        assert told in text
    assert "SECRET" not in text and "SERIAL" not in text


def test_damaged_records_do_not_cost_the_report(board, tmp_path):
    write_files(tmp_path, {FILE_NAME: "no database" * 20})
    assert "The records cannot be read" in report_text(FINDINGS, tmp_path, board, appliance=True)


def test_a_report_that_the_card_did_not_take_is_not_called_saved(board, tmp_path, monkeypatch):
    write_files(tmp_path, {"run/edge-coach/report-answer": "from the last test"})
    monkeypatch.setattr(
        unit_requests.time, "sleep", lambda _: (board.runtime_folder / "report-request").unlink()
    )
    with pytest.raises(CoachError, match="could not be saved"):
        save_report(FINDINGS, tmp_path, board, appliance=True)


def test_the_command_saves_it_on_a_stick_and_refuses_a_bad_place_at_once(tmp_path, monkeypatch):
    examined = []
    monkeypatch.setattr(doctor, "examine", lambda *_: examined.append(True) or FINDINGS)
    options = ["doctor", "--data", str(tmp_path / "new"), "--report"]
    assert CliRunner().invoke(app, [*options, str(tmp_path)]).exit_code == 0
    assert "21.0 ms a frame" in (tmp_path / "self-test.txt").read_text()
    refused = CliRunner().invoke(app, [*options, str(tmp_path / "self-test.txt/report.txt")])
    assert isinstance(refused.exception, CoachError) and len(examined) == 1
