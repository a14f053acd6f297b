"""Erases a patient's files. Once begun, it is finished, if need be by the next command or start."""

import re
from pathlib import Path

from filelock import FileLock

from edge_coach.appliance.durable import put
from edge_coach.atomic import flush_folder
from edge_coach.clinic.usb.files import shred
from edge_coach.errors import CoachError

WIPING_FILE = "wiping"
LOCK_FILE = "wipe.lock"
# All that the coach writes of a patient, since on a laptop the folder may hold anything else too.
# The plans go first: without one, an appliance stores nothing more. A test looks for files that are missed.
PATIENT_FILES = (
    r"(last-good-)?plan\.yaml",
    r"(enrolment|receipts)\.json",
    r"(records|outbox-\d+)\.sqlite(-wal|-shm|-journal)?",
    r"damaged-[0-9a-f]+",
    r"\.(partial|salvage|card)-\w+",
    r"(stick|card|update)\.(message|held)(-taken)?",
)


def wipe(data: Path) -> None:
    put(data / WIPING_FILE, b"")
    finish_wipe(data)


def finish_wipe(data: Path) -> bool:
    """Completes a wipe that has begun, and says whether there was one."""
    try:
        if not (data / WIPING_FILE).exists():
            return False
        with FileLock(data / LOCK_FILE, preserve_lock_file=True):
            if (data / WIPING_FILE).exists():  # or else another command has finished it meanwhile
                for path in _patient_files(data):
                    _erase(path)
                flush_folder(data)
                put(data / WIPING_FILE, None)
    except OSError as error:
        cause = f"the last patient cannot be erased from it ({error.strerror})"
        raise CoachError(
            data, cause, "Start again. If this stays, destroy the card and flash another"
        ) from error
    return True


def _patient_files(data: Path) -> list[Path]:
    return [path for name in PATIENT_FILES for path in data.iterdir() if re.fullmatch(name, path.name)]


def _erase(path: Path) -> None:
    if path.is_symlink() or not (path.is_dir() or path.is_file()):
        path.unlink()
    elif path.is_file():
        shred(path)
    else:
        for inner in list(path.iterdir()):
            _erase(inner)
        path.rmdir()
