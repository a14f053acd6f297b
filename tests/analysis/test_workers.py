import os
import signal
import subprocess
import sys
import time
from functools import partial
from select import select

import pytest

from edge_coach.analysis import workers
from edge_coach.errors import CoachError


def in_a_worker(folder, act, task):
    """Leaves a worker's mark, then acts. It is what `after_a_worker` waits for."""
    print("a library's chatter")
    (folder / "started").touch()
    return act(task)


def after_a_worker(folder, act, task):
    while not (folder / "started").exists():
        time.sleep(0.01)
    return act(task)


def shared(folder, act, act_here=None, tasks=range(6), **options):
    here = partial(after_a_worker, folder, act_here or act)
    return workers.map_on_cores(partial(in_a_worker, folder, act), tasks, 2, work_here=here, **options)


def with_process(task):
    return task, os.getpid()


def refuse_odd(task):
    if task % 2:
        raise CoachError(task, "it is odd", "Make it even")


def test_results_keep_their_order_though_the_largest_go_first(tmp_path):
    tasks, processes = zip(*shared(tmp_path, with_process, size=float), strict=True)
    assert tasks == tuple(range(6))
    assert processes[5] == os.getpid() != processes[4]


def test_the_error_is_the_first_in_order(tmp_path):
    with pytest.raises(CoachError, match="1: it is odd"):
        shared(tmp_path, refuse_odd, size=float)


def test_what_a_dying_worker_leaves_is_done_here(tmp_path):
    assert shared(tmp_path, os._exit, str) == list("012345")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have no affinity mask")
def test_one_allowed_core_starts_no_worker():
    program = """
import os, subprocess
os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
from edge_coach.analysis.workers import map_on_cores
subprocess.Popen = None
print(map_on_cores(abs, [-1, -2]))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[1, 2]\n"


def test_a_coral_is_not_shared(monkeypatch):
    monkeypatch.setattr(workers, "coral_attached", lambda: True)
    assert workers.tracking_jobs(4) == 1


UNGUARDED_SCRIPT = """
import signal, sys, time
from edge_coach.analysis.workers import map_on_cores

signal.signal(signal.SIGINT, signal.default_int_handler)
hold_open = f"pipe = open({sys.argv[1]!r}, 'w'); import time; time.sleep(60)"
try:
    map_on_cores(exec, [hold_open] * 2, 2, work_here=lambda task: time.sleep(60))
except KeyboardInterrupt:
    pass
"""


@pytest.mark.skipif(os.name != "posix", reason="it needs a named pipe")
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_a_busy_worker_ends_with_its_command(tmp_path, name):
    os.mkfifo(pipe := tmp_path / "pipe")
    (script := tmp_path / "script.py").write_text(UNGUARDED_SCRIPT)
    with subprocess.Popen([sys.executable, script, pipe], stderr=subprocess.PIPE) as command:
        with pipe.open() as from_worker:
            command.send_signal(getattr(signal, name))
            assert select([from_worker], [], [], 30)[0]
        assert command.stderr.read() == b""
