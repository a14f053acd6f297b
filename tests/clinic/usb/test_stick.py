"""Real FAT32 and exFAT file systems where this machine may mount them, and a plain folder for the rest."""

import errno
import os
import shutil
import subprocess
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import pytest
from simulated.clinic import CLINIC, OTHER

from edge_coach.clinic.usb.intake import take_setup
from edge_coach.clinic.usb.stick import COPYING, TOPIC, Stick, release, serve
from edge_coach.coaching.messages import News
from edge_coach.devices.clock import Clock
from edge_coach.devices.mailbox import Mailbox


class FolderStick(Stick):
    """Mounted for as long as its folder has its name."""

    @property
    def mounted(self):
        return self.folder.exists()


@pytest.fixture
def plugged(stick, tmp_path):
    (tmp_path / "sda1").touch()
    return FolderStick(tmp_path / "sda1", stick)


def posted(data):
    with closing(Mailbox(data)) as mailbox:
        mailbox.check()
    return mailbox.mail()[TOPIC]


def told(data, stick):
    release(data, stick)
    return [(message.phrase, message.detail) for message in posted(data)]


def unmount(stick):
    return stick.folder.rename(stick.folder.with_name("unmounted"))


def run(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


def needs(*programs):
    if os.geteuid() or not all(os.access(path, os.W_OK) for path in ("/dev/fuse", "/dev/loop-control")):
        pytest.skip("needs root, FUSE and loop devices")
    if missing := [program for program in programs if not shutil.which(program)]:
        pytest.skip(f"needs {', '.join(missing)}")


@pytest.fixture
def exfat(stick, tmp_path):
    needs("mkfs.exfat", "fsck.exfat", "mount.exfat-fuse", "losetup")
    (image := tmp_path / "exfat.img").write_bytes(bytes(8_000_000))
    run("mkfs.exfat", image)
    device = Path(run("losetup", "--find", "--show", image))
    with ExitStack() as stack:
        stack.callback(run, "losetup", "--detach", device)
        yield Stick(device, stick)
    run("fsck.exfat", "-n", image)


@contextmanager
def mounted(stick, options="rw"):
    run("mount.exfat-fuse", "-o", f"{options},nosuid,nodev,noexec", stick.device, stick.folder)
    try:
        yield
    finally:
        run("umount", stick.folder)


def test_an_exfat_stick_serves_two_patients(data, free, exfat):
    with mounted(exfat):
        CLINIC.save_plan(exfat.folder / "plan (1).json", 4), OTHER.save_setup(exfat.folder / "setup.json")
        serve(data, exfat, Clock(None))
        serve(free, exfat, Clock(None))
    copied = (News.STICK_COPIED, News.STICK_TAKE_OUT)
    assert told(data, exfat) == [(News.PLAN_TAKEN, News.ITS_NUMBER), copied]
    assert told(free, exfat) == [(News.ENROLLED, None), copied]
    assert b"edge-coach-setup" not in exfat.device.read_bytes()
    with mounted(exfat, "ro"):
        first, second, _plan = sorted(exfat.folder.iterdir())
        assert (CLINIC.open(first)["plan"]["revision"], OTHER.open(second)["patient"]) == (4, OTHER.patient)


def test_a_full_exfat_stick_is_left_as_it_was(data, exfat):
    with mounted(exfat):
        (exfat.folder / "film").write_bytes(bytes(shutil.disk_usage(exfat.folder).free - 100_000))
        serve(data, exfat, Clock(None))
        assert list(exfat.folder.iterdir()) == [exfat.folder / "film"]
    assert told(data, exfat) == [(News.STICK_FULL, News.STICK_TAKE_OUT)]


def test_a_locked_exfat_stick_still_brings_its_plan(data, exfat):
    with mounted(exfat):
        CLINIC.save_plan(exfat.folder / "plan.json", 4)
    with mounted(exfat, "ro"):
        serve(data, exfat, Clock(None))
    assert [phrase for phrase, _ in told(data, exfat)] == [News.PLAN_TAKEN, News.STICK_READ_ONLY]


def test_an_export_on_fat32_is_read_by_another_implementation(data, plugged, tmp_path):
    needs("mkfs.vfat", "fusefat", "mcopy")
    image, copy = tmp_path / "fat32.img", tmp_path / "copy.export"
    run("mkfs.vfat", "-F", "32", "-C", image, "40000")
    run("mcopy", "-i", image, CLINIC.save_plan(tmp_path / "plan.json", 4), "::plan (1).json")
    run("fusefat", "-o", "rw+", image, plugged.folder)
    try:
        serve(data, plugged, Clock(None))
    finally:
        run("umount", plugged.folder)
    run("mcopy", "-i", image, "::edge-coach-1a1a1a1a-1.export", copy)
    assert CLINIC.open(copy)["plan"]["revision"] == 4


def test_nobody_is_asked_to_pull_a_stick_that_is_still_mounted(data, plugged):
    serve(data, plugged, Clock(None))
    assert posted(data) == [COPYING]
    assert told(data, plugged) == [(News.STICK_COPIED, News.STICK_HELD)]


def test_nothing_is_written_where_the_mount_failed(data, plugged):
    stick = Stick(plugged.device, plugged.folder)
    assert "FAT32 or exFAT" in serve(data, stick, Clock(None))[0].message.note
    assert told(data, stick) == [(News.STICK_FAILED, News.STICK_TAKE_OUT)]
    assert not list(stick.folder.iterdir())


def test_a_stick_pulled_while_copying_is_asked_for_again(data, plugged, monkeypatch):
    sync = os.fsync

    def pull(descriptor):
        if os.fstat(descriptor).st_size < 100_000:
            return sync(descriptor)
        plugged.device.unlink()
        raise OSError(errno.EIO, "Input/output error")

    monkeypatch.setattr(os, "fsync", pull)
    serve(data, plugged, Clock(None))
    assert not list(unmount(plugged).iterdir())
    assert told(data, plugged) == [(News.STICK_PULLED, News.STICK_AGAIN)]


def test_what_a_pulled_stick_was_left_with_goes_at_the_next_export(data, plugged, tmp_path):
    (elsewhere := tmp_path / "elsewhere").write_text("untouched")
    (plugged.folder / ".edge-coach-1a1a1a1a.partial").symlink_to(elsewhere)
    serve(data, plugged, Clock(None))
    assert [path.name for path in plugged.folder.iterdir()] == ["edge-coach-1a1a1a1a-1.export"]
    assert elsewhere.read_text() == "untouched"


def test_an_export_that_died_is_never_reported_as_copied(data, plugged, monkeypatch):
    serve(data, plugged, Clock(None))  # an earlier stick, whose release never came
    monkeypatch.setattr("edge_coach.clinic.usb.stick.take_in", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        serve(data, plugged, Clock(None))
    unmount(plugged)
    assert told(data, plugged) == [(News.STICK_FAILED, News.STICK_TAKE_OUT)]


def test_a_device_with_no_patient_or_no_keys_says_so_and_writes_nothing(free, plugged, tmp_path):
    assert serve(free, plugged, Clock(None))[0].message.phrase is News.STICK_NO_PATIENT
    take_setup(free, CLINIC.save_setup(tmp_path / "setup.json"))
    (free / "enrolment.json").write_text("")
    assert "new keys" in serve(free, plugged, Clock(None))[0].message.note
    assert not list(plugged.folder.iterdir())
