"""Writes an export beside the earlier ones, whole and checked or not at all."""

import errno
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from hashlib import file_digest, sha256
from pathlib import Path

from edge_coach.atomic import flush_folder
from edge_coach.clinic.contents import gather
from edge_coach.clinic.report.product import MAX_EXPORT_BYTES
from edge_coach.clinic.usb.enrolment import load_enrolment
from edge_coach.clinic.usb.export_file import ENDING, NAMED_DIGITS, seal_export
from edge_coach.clinic.usb.intake import take_in
from edge_coach.clinic.usb.outcomes import FileOutcome
from edge_coach.coaching.messages import Message, News
from edge_coach.devices.clock import Clock
from edge_coach.errors import CoachError
from edge_coach.plan.store import PlanStore


def export(data: Path, folder: Path, clock: Clock | None = None) -> Path:
    """Writes an export into a folder. An `OSError` passes, since its wording depends on the folder's kind."""
    enrolment = load_enrolment(data)
    stem = f"edge-coach-{enrolment.enrolment[:NAMED_DIGITS]}"
    # Always the same name, so that the next export clears what a pulled stick was left with.
    draft = folder / f".{stem}.partial"
    try:
        with suppress(FileNotFoundError):
            draft.unlink()
        with draft.open("xb") as file:
            written = sha256()
            for piece in seal_export(gather(data, clock, enrolment.patient), enrolment):
                file.write(piece)
                written.update(piece)
                if file.tell() > MAX_EXPORT_BYTES:
                    cause = f"its export would be over {MAX_EXPORT_BYTES // 1_000_000:,} MB"
                    raise CoachError(data, cause, "Copy this folder, and go on with a free device")
            file.flush()
            _flush_and_uncache(file.fileno())
        if _checksum(draft) != written.digest():
            raise OSError(errno.EIO, "what was read back differs from what was written")
        path = draft.rename(folder / f"{stem}-{_next_number(folder, stem)}{ENDING}")
    finally:
        with suppress(OSError):
            draft.unlink()
    flush_folder(path.parent)
    return path


def export_to_folder(data: Path, folder: Path) -> Iterator[FileOutcome]:
    """Takes in a folder's clinic files, then exports to it. A refused file never holds back the results."""
    try:
        if folder.exists():
            yield from take_in(data, folder)
        load_enrolment(data)
        folder.mkdir(parents=True, exist_ok=True)
        yield exported(data, folder)
    except OSError as error:
        cause = f"nothing was written ({error.strerror})"
        raise CoachError(folder, cause, "Choose a folder that you may write to and that has room") from error


def exported(data: Path, folder: Path, clock: Clock | None = None) -> FileOutcome:
    path, plan = export(data, folder, clock), PlanStore(data).current()
    return FileOutcome(
        Message(News.STICK_COPIED, note=f"{plan.patient}, plan {plan.revision}"), f"Wrote {path}"
    )


def _next_number(folder: Path, stem: str) -> int:
    found = (re.match(rf"{stem}-(\d{{1,9}})", path.name.lower()) for path in folder.iterdir())
    return 1 + max((int(number[1]) for number in found if number), default=0)


def _checksum(path: Path) -> bytes:
    with path.open("rb") as file:
        return file_digest(file, sha256).digest()


def _flush_and_uncache(descriptor: int) -> None:
    """Flushes a file and drops it from the cache, so that reading it back reads the stick."""
    os.fsync(descriptor)
    if hasattr(os, "posix_fadvise"):
        os.posix_fadvise(descriptor, 0, 0, os.POSIX_FADV_DONTNEED)
