"""Erases all but the installer's settings. Once begun, it is finished, if need be at the next start."""

from pathlib import Path

from edge_coach.appliance.durable import put
from edge_coach.atomic import flush_folder
from edge_coach.clinic.sync import settings as sync
from edge_coach.clinic.usb.files import shred
from edge_coach.devices.profile import MIRRORED_FILE
from edge_coach.errors import CoachError

AUTHORITY_FILE = "fhir-authority.pem"
WIPING_FILE = "wiping"
# What stays is listed, so that nothing added later can be forgotten.
KEPT = {sync.FILE_NAME, AUTHORITY_FILE, MIRRORED_FILE, WIPING_FILE}
LOCK_SUFFIX = ".lock"  # empty, and held meanwhile


def wipe(data: Path) -> None:
    put(data / WIPING_FILE, b"")
    finish_wipe(data)


def finish_wipe(data: Path) -> None:
    """Completes a wipe that has begun, if there is one."""
    try:
        if not (data / WIPING_FILE).exists():
            return
        for path in data.iterdir():
            if path.name not in KEPT and path.suffix != LOCK_SUFFIX:
                _erase(path)
        flush_folder(data)
        put(data / WIPING_FILE, None)
    except OSError as error:
        cause = f"the last patient cannot be erased from it ({error.strerror})"
        raise CoachError(
            data, cause, "Start again. If this stays, destroy the card and flash another"
        ) from error


def _erase(path: Path) -> None:
    if path.is_symlink() or not (path.is_dir() or path.is_file()):
        path.unlink()
    elif path.is_file():
        shred(path)
    else:
        for inner in list(path.iterdir()):
            _erase(inner)
        path.rmdir()
