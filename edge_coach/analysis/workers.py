"""Spreads independent tasks over the cores, and gives what doing them in turn would give.

The workers are plain subprocesses. Those of `multiprocessing` would run a researcher's unguarded script again
wherever they are spawned, and outlive a command that is killed.
"""

import os
import pickle
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from queue import SimpleQueue
from threading import Thread
from typing import IO, Any, TypeVar, cast

import cv2

from edge_coach.errors import CoachError
from edge_coach.pose.runtime import coral_attached

Task = TypeVar("Task")
Result = TypeVar("Result")

MAX_USUAL_JOBS = 8  # each takes about 170 MB


def map_on_cores(
    work: Callable[[Task], Result],
    tasks: Sequence[Task],
    jobs: int | None = None,
    *,
    work_here: Callable[[Task], Result] | None = None,
    size: Callable[[Task], float] = lambda task: 0,
    progress: Callable[[int], None] = lambda done: None,
) -> list[Result]:
    """Returns `work(task)` for each task, in order, from `jobs` processes of which this is one.

    `work`, the tasks and the results must pickle. This process calls `work_here` instead, which may show
    progress. The largest tasks go first, so that the processes end together. Once any task fails, the rest
    are done here in order, so the error is the one that a single process would raise.
    """
    work_here = work_here or work
    jobs = min(jobs or min(cv2.getNumberOfCPUs(), MAX_USUAL_JOBS), len(tasks))  # within affinity and quota
    results: dict[int, Result] = {}

    def do_here(index: int) -> None:
        progress(len(results))
        results[index] = work_here(tasks[index])

    if jobs > 1:
        waiting = deque(sorted(range(len(tasks)), key=lambda index: -size(tasks[index])))
        with ExitStack() as stack:
            workers = [stack.enter_context(_worker(work, tasks, waiting, results)) for _ in range(jobs - 1)]
            with suppress(CoachError):
                for index in _taken_from(waiting):
                    do_here(index)
            waiting.clear()
            while len(results) < len(tasks) and (busy := [each for each in workers if each.is_alive()]):
                busy[0].join(0.02)  # briefly: one that is still loading is not waited for
    for index in range(len(tasks)):
        if index not in results:
            do_here(index)
    return [results[index] for index in range(len(tasks))]


def tracking_jobs(jobs: int | None) -> int | None:
    """Returns the `jobs` for tracking poses. Only one process can claim a Coral."""
    return 1 if coral_attached() else jobs


def file_size(path: Path) -> int:
    """Returns a task's `size` from its file. One that is missing fails quickly."""
    try:
        return path.stat().st_size
    except (OSError, ValueError):
        return 0


def _taken_from(waiting: deque[int]) -> Iterator[int]:
    with suppress(IndexError):
        while True:
            yield waiting.popleft()


@contextmanager
def _worker(
    work: Callable[[Task], Result], tasks: Sequence[Task], waiting: deque[int], results: dict[int, Result]
) -> Iterator[Thread]:
    """Starts a process, and yields the thread that hands it tasks until none are waiting."""
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,  # its failure is repeated here, and reported then
        env={"OPENBLAS_NUM_THREADS": "1", **os.environ, "PYTHONPATH": os.pathsep.join(map(str, sys.path))},
    )
    questions, answers = cast(IO[bytes], process.stdin), cast(IO[bytes], process.stdout)

    def ask(message: object) -> Any:
        _send(message, questions)
        return pickle.load(answers)

    def hand_out() -> None:
        try:
            ask(work)  # it takes no task until it has loaded its libraries
            for index in _taken_from(waiting):
                results[index] = ask(tasks[index])
        except (OSError, EOFError, pickle.UnpicklingError):
            waiting.clear()

    thread = Thread(target=hand_out, daemon=True)
    with process:
        try:
            thread.start()
            yield thread
        finally:
            process.kill()
            if thread.is_alive():
                thread.join()
            with suppress(OSError):  # what was left unsent
                questions.close()


def _send(message: object, pipe: IO[bytes]) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


def _serve() -> None:
    """Runs in a worker. It ends at once, even within a task, when the command that started it does."""
    questions, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for standard in (0, 1):  # what a library prints must not pass for an answer
        os.dup2(os.open(os.devnull, os.O_RDWR), standard)
    work = pickle.load(questions)
    tasks: SimpleQueue[Any] = SimpleQueue()

    def listen() -> None:
        try:
            while True:
                tasks.put(pickle.load(questions))
        finally:
            os._exit(0)

    Thread(target=listen, daemon=True).start()
    try:
        _send("ready", answers)
        while True:
            _send(work(tasks.get()), answers)
    finally:
        os._exit(1)


if __name__ == "__main__":
    _serve()
