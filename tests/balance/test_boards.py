import fcntl
import os
import shutil
import subprocess
import threading
import time
from contextlib import closing, suppress

import pytest
from jeepney import HeaderFields, MessageType, message_bus, new_error, new_method_return
from jeepney.io.blocking import open_dbus_connection
from simulated.board_streams import event

from edge_coach.balance import pairing, wii_board
from edge_coach.balance.evdev import EV_ABS, EV_SYN, SYN_DROPPED, SYN_REPORT, Decoder
from edge_coach.balance.wii_board import AXIS, EVIOCGABS, WiiBoard
from tests.conftest import skip_outside_ci
from tests.hardware import write_files

REPORT = event(2.5, EV_SYN, SYN_REPORT)
ADAPTER = "/org/bluez/hci0"
BOARD = "/org/bluez/hci0/dev_00_24_44_00_00_01"


def eventually(condition):
    for _ in range(1000):
        if found := condition():
            return found
        time.sleep(0.01)
    raise AssertionError("it never happened")


def test_a_sensor_that_is_not_sent_again_keeps_its_load():
    events = event(1, EV_ABS, 0x10, 1000) + event(1, EV_ABS, 0x13, 200) + REPORT
    samples = list(Decoder().decode(events + event(2, EV_ABS, 0x12, 50) + REPORT))
    assert samples == [(2.5, (10, 0, 0, 2)), (2.5, (10, 0, 0.5, 2))]


def test_the_broken_report_after_an_overflow_is_no_sample():
    decoder = Decoder()
    assert list(decoder.decode(event(1, EV_SYN, SYN_DROPPED) + event(1, EV_ABS, 0x10, 7) + REPORT)) == []
    assert decoder.stale and len(list(decoder.decode(REPORT))) == 1


def test_the_board_is_found_by_name_read_from_its_present_state_and_missed_when_gone(tmp_path, monkeypatch):
    """A pipe stands for the event device, so the kernel's answers to ioctl are played too."""
    monkeypatch.setattr(wii_board, "POLL_S", 0.01)
    monkeypatch.setattr(fcntl, "ioctl", lambda _, request, __: AXIS.pack(request % EVIOCGABS, *[0] * 5))
    names = {"event0": "Nintendo Wii Remote", "event7": "Nintendo Wii Remote Balance Board\n"}
    write_files(tmp_path, {f"sys/class/input/{node}/device/name": name for node, name in names.items()})
    node = tmp_path / "dev/input/event7"
    with closing(WiiBoard(tmp_path)) as board:
        assert board.read(0) is None
        node.parent.mkdir(parents=True)
        os.mkfifo(node)
        with node.open("wb", buffering=0) as kernel:
            assert eventually(lambda: board.read(0))[0].loads_kg == pytest.approx((0.16, 0.17, 0.18, 0.19))
            kernel.write(event(2, EV_ABS, 0x11, 3000) + REPORT)
            assert eventually(lambda: board.read(0))[0].loads_kg == pytest.approx((0.16, 30, 0.18, 0.19))
            node.unlink()
        eventually(lambda: board.read(0) is None)


class BlueZ:
    """Answers as bluetoothd would, on a bus of the test's own."""

    def __init__(self, address):
        self.calls = []
        self.failures = []
        self.adapters = {ADAPTER: {pairing.ADAPTER: {}}}
        self.device = {"Name": ("s", "Nintendo RVL-WBC-01"), "Paired": ("b", False), "RSSI": ("n", -50)}
        self._bus = open_dbus_connection(address)
        self._bus.send_and_get_reply(message_bus.RequestName("org.bluez"))
        threading.Thread(target=self._serve, daemon=True).start()

    def _serve(self):
        with self._bus, suppress(OSError):
            while message := self._bus.receive():
                if message.header.message_type is MessageType.method_call:
                    self._bus.send(self._answer(message))

    def _answer(self, message):
        method, path = (message.header.fields[each] for each in (HeaderFields.member, HeaderFields.path))
        if method == "GetManagedObjects":
            phone = {pairing.DEVICE: {"Name": ("s", "A phone"), "RSSI": ("n", -40)}}
            objects = self.adapters | {f"{ADAPTER}/dev_phone": phone, BOARD: {pairing.DEVICE: self.device}}
            return new_method_return(message, "a{oa{sa{sv}}}", (objects,))
        self.calls.append((message.body[1] if method == "Set" else method, path))
        if method == "RemoveDevice":
            self.device["Paired"] = ("b", False)
        if method in self.failures:
            self.failures.remove(method)
            return new_error(message, "org.bluez.Error.AuthenticationFailed")
        return new_method_return(message)


@pytest.fixture
def bluez(tmp_path, monkeypatch):
    if not shutil.which("dbus-daemon"):
        skip_outside_ci("needs dbus-daemon on the PATH")
    command = ["dbus-daemon", "--session", "--print-address", f"--address=unix:dir={tmp_path}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as daemon:
        address = daemon.stdout.readline().strip()
        monkeypatch.setenv("DBUS_SYSTEM_BUS_ADDRESS", address)
        monkeypatch.setattr(pairing, "POLL_S", 0)
        monkeypatch.setattr(pairing, "RETRY_S", 0)
        try:
            yield BlueZ(address)
        finally:
            daemon.terminate()


def pair(tries=5):
    left = iter(range(tries))
    pairing.keep_pairing(lambda: next(left, None) is not None)


def test_only_the_board_is_paired_and_it_is_connected_at_once(bluez):
    pair()
    assert bluez.calls[-3:] == [("Trusted", BOARD), ("Pair", BOARD), ("Connect", BOARD)]
    assert {path for _, path in bluez.calls} == {ADAPTER, BOARD}
    assert {"Powered", "Pairable", "StartDiscovery"} <= {name for name, _ in bluez.calls}


@pytest.mark.parametrize("red_button", [True, False])
def test_an_old_pairing_is_forgotten_only_if_the_board_asks_for_a_new_one(bluez, red_button):
    bluez.device["Paired"] = ("b", True)
    if not red_button:
        del bluez.device["RSSI"]
    pair()
    assert (("RemoveDevice", ADAPTER) in bluez.calls) == (("Pair", BOARD) in bluez.calls) == red_button


def test_a_failed_pairing_is_tried_again(bluez):
    bluez.failures.append("Pair")
    pair()
    assert bluez.calls.count(("Pair", BOARD)) == 2 and bluez.calls[-1] == ("Connect", BOARD)


def test_a_machine_without_bluetooth_says_so_once(bluez, caplog):
    bluez.adapters.clear()
    pair()
    assert caplog.text.count("no Bluetooth adapter") == 1
