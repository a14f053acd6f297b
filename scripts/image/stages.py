"""Keeps the slow steps of a build, so that new code alone is quick to build."""

import hashlib
import shutil
from collections.abc import Callable
from datetime import date
from pathlib import Path


def staged(work: Path, name: str, inputs: list[Path], make: Callable[[Path], None]) -> Path:
    """Returns a cached folder, made again when an input changes, and weekly for Debian's security fixes."""
    week = str(date.today().isocalendar()[:2]).encode()
    digest = hashlib.sha256(week + b"".join(path.read_bytes() for path in inputs)).hexdigest()
    folder = work / f"{name}-{digest[:12]}"
    if not folder.exists():
        print(f"Making the {name}", flush=True)
        for stale in work.glob(f"{name}-*"):
            shutil.rmtree(stale)
        draft = emptied(work / f"{name}-draft")
        make(draft)
        draft.rename(folder)
    return folder


def emptied(folder: Path) -> Path:
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    return folder
