import errno
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from edge_coach.atomic import atomic_file, atomic_folder
from edge_coach.errors import CoachError


def everything_in(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*"))


def test_a_new_folder_appears_only_when_it_is_complete(tmp_path):
    with atomic_folder(tmp_path / "a" / "b") as draft:
        (draft / "one").write_text("1")
        assert not (tmp_path / "a").exists()
    assert everything_in(tmp_path) == ["a", "a/b", "a/b/one"]


def test_an_existing_folder_keeps_its_other_files(tmp_path):
    (tmp_path / "mine").write_text("kept")
    (tmp_path / "result").write_text("old")
    with atomic_folder(tmp_path) as draft:
        (draft / "result").write_text("new")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"mine": "kept", "result": "new"}


def test_an_interruption_leaves_the_old_file(tmp_path):
    (tmp_path / "result").write_text("old")
    with pytest.raises(KeyboardInterrupt), atomic_file(tmp_path / "result") as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert everything_in(tmp_path) == ["result"]
    assert (tmp_path / "result").read_text() == "old"


def test_a_full_disk_gets_one_message_and_leaves_nothing(tmp_path):
    with pytest.raises(CoachError, match="No space left"), atomic_folder(tmp_path / "out") as draft:
        (draft / "one").write_text("1")
        raise OSError(errno.ENOSPC, "No space left on device")
    assert everything_in(tmp_path) == []


def test_an_unwritable_place_is_refused_before_any_work(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(CoachError, match="cannot be written"), atomic_folder(tmp_path / "file" / "out"):
        pytest.fail("the work began")


def test_a_folder_in_the_way_of_one_file_stops_them_all(tmp_path):
    (tmp_path / "two").mkdir()
    with pytest.raises(CoachError, match="in the way"), atomic_folder(tmp_path) as draft:
        (draft / "one").touch()
        (draft / "two").touch()
    assert everything_in(tmp_path) == ["two"]


def test_a_command_that_is_terminated_leaves_nothing(tmp_path):
    command = [sys.executable, "-m", "edge_coach", "demo", "--out", tmp_path / "out"]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        while not list(tmp_path.glob(".partial-*/*")):
            assert process.poll() is None
            time.sleep(0.01)
        process.terminate()
        assert (process.wait(), process.stderr.read()) == (-signal.SIGTERM, b"")
    assert everything_in(tmp_path) == []


KILLED_WHILE_WRITING = """
import os, pathlib, signal, sys
from edge_coach import atomic

with getattr(atomic, sys.argv[1])(pathlib.Path(sys.argv[2])) as draft:
    (draft / "results.csv").write_text("P-017")
    os.kill(os.getpid(), signal.SIGKILL)
"""


def kill_while_writing(writer, out):
    """Returns once nothing that it started is left to hold its output open."""
    done = subprocess.run([sys.executable, "-c", KILLED_WHILE_WRITING, writer, out], capture_output=True)
    assert (done.returncode, done.stderr) == (-signal.SIGKILL, b"")


def test_what_was_decrypted_goes_as_soon_as_its_command_is_killed(tmp_path):
    kill_while_writing("decrypted_folder", tmp_path / "out")
    assert everything_in(tmp_path) == []


def test_the_next_command_removes_abandoned_drafts_and_no_live_one(tmp_path):
    with atomic_folder(tmp_path / "slow") as live:
        (live / "one").touch()
        (tmp_path / ".partial-0123abcd").mkdir()  # as the first release left it, with no lock
        kill_while_writing("atomic_folder", tmp_path / "out")
        assert list(tmp_path.glob(".partial-*/results.csv"))
        with atomic_folder(tmp_path / "out") as draft:
            (draft / "two").touch()
    assert everything_in(tmp_path) == ["out", "out/two", "slow", "slow/one"]


def interrupt_after(monkeypatch, name):
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a job in the background starts by ignoring it
    call = getattr(os, name)

    def interrupted(*args, **options):
        call(*args, **options)
        monkeypatch.setattr(os, name, call)
        signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr(os, name, interrupted)


@pytest.mark.parametrize(("call", "left"), [("mkdir", []), ("fsync", []), ("replace", ["one", "two"])])
def test_ctrl_c_at_any_step_leaves_all_the_files_or_none(tmp_path, monkeypatch, call, left):
    interrupt_after(monkeypatch, call)
    with pytest.raises(KeyboardInterrupt), atomic_folder(tmp_path) as draft:
        (draft / "one").touch()
        (draft / "two").touch()
    assert everything_in(tmp_path) == left


def test_ctrl_c_does_not_cut_short_the_removal_of_a_draft(tmp_path, monkeypatch):
    interrupt_after(monkeypatch, "unlink")
    with pytest.raises(KeyboardInterrupt), atomic_folder(tmp_path) as draft:
        (draft / "one").touch()
        raise ValueError
    assert everything_in(tmp_path) == []


def test_any_thread_may_write_a_file(tmp_path):
    def write():
        with atomic_file(tmp_path / "one") as draft:
            draft.touch()

    with ThreadPoolExecutor() as threads:
        threads.submit(write).result()
    assert everything_in(tmp_path) == ["one"]


# The signal comes as the records' thread starts. If that is still alive when the draft has been emptied,
# it makes its files just then, as it does now and then on a busy machine.
TERMINATED_AS_THE_RECORDS_OPEN = """
import os, signal, sqlite3, threading
from edge_coach.cli import main

start, connect, rmdir = threading.Thread.start, sqlite3.connect, os.rmdir
terminated, emptied, connected = threading.Event(), threading.Event(), threading.Event()

def start_and_terminate(thread):
    start(thread)
    if thread.name.startswith("records"):
        terminated.set()
        signal.raise_signal(signal.SIGTERM)

def connect_late(*args, **options):
    emptied.wait(1)
    connection = connect(*args, **options)
    connected.set()
    return connection

def rmdir_late(*args, **options):
    if terminated.is_set():
        emptied.set()
        connected.wait(10)
    rmdir(*args, **options)

threading.Thread.start, sqlite3.connect, os.rmdir = start_and_terminate, connect_late, rmdir_late
main()
"""


def test_a_command_that_is_terminated_as_its_records_open_leaves_nothing(tmp_path):
    command = [sys.executable, "-c", TERMINATED_AS_THE_RECORDS_OPEN, "demo", "--out", tmp_path / "out"]
    done = subprocess.run(command, capture_output=True)
    assert (done.returncode, done.stderr, everything_in(tmp_path)) == (-signal.SIGTERM, b"", [])


# Python cannot raise from a finalizer, and a library may put an error of its own in the signal's place.
STOPPED_AT_A_BAD_MOMENT = """
import pathlib, signal, sys, time
from edge_coach.atomic import atomic_folder
from edge_coach.cli import app, main

class Finalized:
    def __init__(self, number):
        self.number = number

    def __del__(self):
        signal.raise_signal(self.number)

@app.command()
def work(moment: str, number: int, out: pathlib.Path):
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with atomic_folder(out):
        if moment == "finalizer":
            Finalized(number)
            for _ in range(500):
                time.sleep(0.01)
        else:
            try:
                signal.raise_signal(number)
            except BaseException as error:
                raise ImportError from error

main()
"""


@pytest.mark.parametrize(
    ("moment", "number", "status"),
    [
        ("finalizer", signal.SIGTERM, -signal.SIGTERM),
        ("finalizer", signal.SIGINT, 130),
        ("library", signal.SIGTERM, -signal.SIGTERM),
    ],
)
def test_a_stop_signal_is_not_lost(tmp_path, moment, number, status):
    arguments = ["work", moment, str(number.value), tmp_path / "out"]
    done = subprocess.run([sys.executable, "-c", STOPPED_AT_A_BAD_MOMENT, *arguments], capture_output=True)
    assert (done.returncode, done.stderr, everything_in(tmp_path)) == (status, b"", [])
