"""Finds the files that the clinic's page saves, among whatever else is on a stick."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any, BinaryIO, Literal

from edge_coach.clinic.usb.sealing import unseal
from edge_coach.errors import CoachError

VERSION = 1
START_BYTES = 16_000  # a whole set-up file, and the labels of any other
MAX_RECEIPT_BYTES = 32_000_000  # one for ten years of daily use is a fifth of this
MAX_SMALL_BYTES = 1_000_000  # of every other kind, which holds at most a plan
MAX_DEPTH = 5  # of the subfolders that are searched for exports
SKIPPED_NAME = re.compile(r"\.|\$recycle\.bin$|recycler$", re.IGNORECASE)
SAVE_AGAIN = "Save it again from the clinic's page"
NO_LINKS = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0)


class Kind(StrEnum):
    SETUP = "setup"
    KEYS = "keys"
    PLAN = "plan"
    RECEIPT = "receipt"


FORMAT = re.compile(rf'"format"\s*:\s*"edge-coach-({"|".join(Kind)})"')
USUAL_NAME = re.compile(rf"(?:new-)?({'|'.join(Kind)})\b")
ENROLMENT = re.compile(r'"(?:enrolment|also_for)"\s*:\s*(?:"[0-9a-f]{32}"|\[[^\]]*)')
IDENTIFIER = re.compile(r"[0-9a-f]{32}")


class TamperedError(CoachError):
    def __init__(self, path: Path) -> None:
        super().__init__(path, "it is damaged or has been changed", SAVE_AGAIN)


@dataclass(frozen=True)
class ClinicFile:
    path: Path
    kind: Kind
    enrolments: tuple[str, ...]  # that it says it is for; none if even that is damaged

    @property
    def _max_bytes(self) -> int:
        return MAX_RECEIPT_BYTES if self.kind is Kind.RECEIPT else MAX_SMALL_BYTES

    def read(self) -> dict[str, Any]:
        try:
            with _open(self.path, "rb") as file:
                content = file.read(self._max_bytes + 1)
            if len(content) > self._max_bytes:
                raise CoachError(self.path, f"it is over {self._max_bytes // 1_000_000} MB", SAVE_AGAIN)
            document: dict[str, Any] = json.loads(content)
            newer = document["version"] > VERSION
        except OSError as error:
            raise CoachError(self.path, f"it cannot be read ({error.strerror})", SAVE_AGAIN) from error
        except (ValueError, RecursionError, KeyError, TypeError) as error:
            raise TamperedError(self.path) from error
        if newer:
            raise CoachError(self.path, "a newer Edge Coach wrote it", "Update this device")
        return document

    def unseal(self, enrolment: str, key: bytes) -> bytes:
        """Opens the copy that is sealed for an enrolment. A patient with several has one for each."""
        document = self.read()
        try:
            others = dict(zip(document.get("also_for", ()), document.get("also_sealed", ()), strict=True))
            sealed = others.get(enrolment, document.get("sealed"))
            return b"".join(unseal(str(sealed), key, self.kind, self._max_bytes))
        except (ValueError, TypeError) as error:
            raise TamperedError(self.path) from error


def shred(path: Path) -> None:
    """Overwrites a file and deletes it, since anyone can undelete one from a stick."""
    with _open(path, "r+b") as file:
        file.write(bytes(os.fstat(file.fileno()).st_size))
        file.flush()
        os.fsync(file.fileno())
    path.unlink()


def files_below(folder: Path, depth: int = MAX_DEPTH) -> Iterator[Path]:
    """Yields the files in a folder and its subfolders, but for what is hidden, in a bin or unreadable."""
    with suppress(OSError), os.scandir(folder) as found:
        for entry in sorted(found, key=lambda each: each.name):
            if SKIPPED_NAME.match(entry.name):
                continue
            if entry.is_file(follow_symlinks=False):
                yield Path(entry)
            elif depth and entry.is_dir(follow_symlinks=False):
                yield from files_below(Path(entry), depth - 1)


def find_clinic_files(folder: Path) -> list[ClinicFile]:
    """The clinic's files at the top of a folder, with `.json` anywhere in the name, as in `plan.json.txt`."""
    files = []
    with os.scandir(folder) as entries:
        named = (entry for entry in entries if ".json" in entry.name.lower())
        paths = sorted(Path(entry) for entry in named if entry.is_file(follow_symlinks=False))
    for path in paths:
        with suppress(OSError):
            files.append(identify(path))
    return list(filter(None, files))


def identify(path: Path) -> ClinicFile | None:
    """Knows a clinic file by its start, so one cut short is known and another patient's is never read."""
    text = start_of(path)
    # A stick pulled from the clinic's computer too soon has the name, and nothing or zeros in it.
    kind = FORMAT.search(text) if text else USUAL_NAME.match(path.name.lower())
    enrolments = IDENTIFIER.findall(" ".join(ENROLMENT.findall(text)))
    return ClinicFile(path, Kind(kind[1]), tuple(enrolments)) if kind else None


def start_of(path: Path) -> str:
    """Returns a file's first bytes, to search for ASCII labels. Without zeros, UTF-16's are ASCII too."""
    with _open(path, "rb") as file:
        return file.read(START_BYTES).replace(b"\0", b"").decode("ascii", "replace")


def _open(path: Path, mode: Literal["rb", "r+b"]) -> BinaryIO:
    return open(path, mode, opener=lambda name, flags: os.open(name, flags | NO_LINKS))
