"""All-or-nothing output: each file appears complete under its name, and none before all are written."""

import os
import shutil
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any
from uuid import uuid4

from filelock import FileLock

from edge_coach.errors import CoachError

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
DRAFT_NAMES = f".partial-{'[0-9a-f]' * 8}"
LOCK_WAIT_S = 5  # the name is new, so a lock that cannot be had is one that cannot be made
REMOVE_AT_END_OF_INPUT = """
import pathlib, shutil, sys
sys.stdin.read()
shutil.rmtree(sys.argv[1], ignore_errors=True)
pathlib.Path(sys.argv[1] + ".lock").unlink(missing_ok=True)
"""


@contextmanager
def atomic_file(path: Path) -> Iterator[Path]:
    """Yields a path of the same name to write to, which replaces `path` if the block succeeds."""
    with atomic_folder(path.parent) as draft:
        _refuse_folder(path)
        yield draft / path.name


@contextmanager
def atomic_folder(folder: Path) -> Iterator[Path]:
    """Yields an empty folder to fill. If the block succeeds its files move into `folder`, beside any others.

    An unwritable `folder` is refused on entry, before any work is spent.
    """
    try:
        with _draft_near(folder.absolute()) as draft:
            yield draft
            _publish(draft, folder)
    except OSError as error:
        cause = f"cannot be written ({error.strerror or error})"
        raise CoachError(folder, cause, "Choose a folder that you may write to and that has room") from error


@contextmanager
def decrypted_folder(folder: Path) -> Iterator[Path]:
    """An `atomic_folder` whose draft a second process removes as soon as this one is killed."""
    with ExitStack() as until_published, atomic_folder(folder) as draft:
        command = [sys.executable, "-I", "-S", "-c", REMOVE_AT_END_OF_INPUT, str(draft)]
        until_published.enter_context(
            subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True)
        )
        yield draft


def flush_folder(folder: Path) -> None:
    """Puts a folder's renames and removals on the disk. Until then, a power cut may undo them."""
    if os.name == "posix":  # Windows cannot open a folder
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


@contextmanager
def catch_stop_signals() -> Iterator[list[int]]:
    """Yields a list that collects Ctrl-C and SIGTERM instead of their acting. A repeat acts as usual."""
    caught: list[int] = []
    usual: dict[int, Any] = {}
    if threading.current_thread() is threading.main_thread():  # no other is interrupted
        usual = {number: signal.getsignal(number) for number in STOP_SIGNALS}

    def catch(number: int, _frame: object) -> None:
        caught.append(number)
        signal.signal(number, usual[number])

    try:
        for number in usual:
            signal.signal(number, catch)
        yield caught
    finally:
        for number, handler in usual.items():
            signal.signal(number, handler)


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Delays Ctrl-C and SIGTERM until the block ends.

    They raise between any two instructions, so also halfway through a clean-up or just before one is set up.
    """
    caught: list[int] = []
    try:
        with catch_stop_signals() as caught:
            yield
    finally:
        for number in caught:
            signal.raise_signal(number)


@contextmanager
def _draft_near(folder: Path) -> Iterator[Path]:
    """Makes a draft in the nearest folder that exists, as a rename is atomic only within one file system.

    It is locked while in use, so any there that is not locked was left by a killed command, and is removed.
    """
    nearest = next(place for place in (folder, *folder.parents) if place.exists())
    for other in list(nearest.glob(DRAFT_NAMES)):
        with suppress(OSError):
            with FileLock(other.with_suffix(".lock"), timeout=0):
                pass
            _remove_draft(other)
    draft = nearest / f".partial-{uuid4().hex[:8]}"
    try:
        with FileLock(draft.with_suffix(".lock"), timeout=LOCK_WAIT_S):
            draft.mkdir()  # not mkdtemp, whose private permissions would pass on to the result
            yield draft
    finally:
        _remove_draft(draft)


def _remove_draft(draft: Path) -> None:
    with uninterrupted(), suppress(OSError):
        shutil.rmtree(draft, ignore_errors=True)
        draft.with_suffix(".lock").unlink()


def _publish(draft: Path, folder: Path) -> None:
    moves = {file: folder / file.relative_to(draft) for file in sorted(draft.rglob("*")) if file.is_file()}
    for file, target in moves.items():
        _refuse_folder(target)
        with file.open("rb+") as stream:
            os.fsync(stream.fileno())
    with uninterrupted():
        if not folder.exists():
            folder.parent.mkdir(parents=True, exist_ok=True)
            draft.rename(folder)
            return
        for file, target in moves.items():
            target.parent.mkdir(parents=True, exist_ok=True)
            file.replace(target)


def _refuse_folder(path: Path) -> None:
    if path.is_dir():
        raise CoachError(path, "a folder is in the way of this file", "Move it, or write somewhere else")
