"""Gathers measurements from exports, tables of curves and the output of `face analyze --json`."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Annotated, cast

import numpy as np
from pydantic import BaseModel, Field, ValidationError

from edge_coach.analysis.face.cohort.cohort import KINDS, Entry
from edge_coach.analysis.face.cohort.sheets import MAX_VALUE, read_curves
from edge_coach.analysis.face.file_names import without_exercise
from edge_coach.analysis.face.listing import VIDEO_SUFFIXES
from edge_coach.analysis.own_files import starts_with
from edge_coach.analysis.readers.ids import id_key
from edge_coach.analysis.readers.whole_file import read_at_most
from edge_coach.body import Floats
from edge_coach.clinic.usb.export_file import EXPORT_NAME, read_export_file
from edge_coach.errors import CoachError
from edge_coach.face.registration import GRID
from edge_coach.records.rows import FaceRow
from edge_coach.terms import Expression

MAX_TAKE_BYTES = 1_000_000

Value = Annotated[float, Field(ge=-MAX_VALUE, le=MAX_VALUE)]
Curve = Annotated[list[Value | None], Field(min_length=len(GRID), max_length=len(GRID))]


class StoredTake(BaseModel):
    exercise: Expression
    curves: dict[str, Curve] | None = None

    def indicators(self) -> dict[str, Floats]:
        curves = {kind: np.array((self.curves or {}).get(kind, []), float) for kind in KINDS}
        return {f"{self.exercise}.{kind}": each for kind, each in curves.items() if np.isfinite(each).any()}


def read_entries(paths: Sequence[Path], unnamed: str, passphrase: Callable[[], str]) -> list[Entry]:
    """Reads and merges the files and folders, which may each hold some of one measurement's curves.

    `passphrase` is called only for an export.
    """
    files = list({file.resolve(): file for path in paths for file in _files_in(path)}.values())
    exports = [path for path in files if EXPORT_NAME.fullmatch(path.name)]
    entries = {id_key(entry.name): entry for entry in _check_ups(exports, passphrase)}
    for path in (path for path in files if path not in exports):
        for entry in [_read_take(path)] if path.suffix.lower() == ".json" else read_curves(path, unnamed):
            key = id_key(entry.name)
            entries[key] = _joined(entries.get(key, Entry(entry.name)), entry, path)
    if not entries:
        raise CoachError("The exports", "they hold no face check-up", "Enable it in the patients' plans")
    return list(entries.values())


def latest_of_each(entries: Sequence[Entry]) -> list[Entry]:
    return list({entry.patient or entry.name: entry for entry in entries}.values())


def _files_in(path: Path) -> list[Path]:
    """The file itself, or a folder's exports and results of `face analyze`."""
    if path.suffix.lower() in VIDEO_SUFFIXES:
        raise CoachError(path, "it is a video", "Measure it first, with `edge-coach face analyze --out DIR`")
    if not path.is_dir():
        return [path]
    found = [
        each
        for each in sorted(path.rglob("[!.]*"))
        if each.is_file() and (EXPORT_NAME.fullmatch(each.name) or _is_take(each))
    ]
    if not found:
        remedy = "Give the folder that `edge-coach face analyze --out` wrote, or name each table"
        raise CoachError(path, "it holds no export and no measured video", remedy)
    return found


def _is_take(path: Path) -> bool:
    """Whether it is JSON, and not a fitted cohort that was written beside the takes."""
    return path.suffix.lower() == ".json" and not starts_with(path, '{"format":')


def _joined(known: Entry, more: Entry, path: Path) -> Entry:
    if twice := sorted(known.curves.keys() & more.curves.keys()):
        raise CoachError(path, f"another file has {twice[0]} of {more.name} too", "Rename or leave out one")
    if known.grade and more.grade and known.grade != more.grade:
        raise CoachError(path, f"another file gives {more.name} a different grade", "Correct one")
    return replace(known, curves={**known.curves, **more.curves}, grade=known.grade or more.grade)


def _read_take(path: Path) -> Entry:
    """Reads one take's JSON, and names its measurement after the file.

    `ann-smiling.json`, `ann-raising.json` and `ann/smiling.json` all belong to ann.
    """
    remedy = "Save what `edge-coach face analyze --json` prints, as UTF-8"
    try:
        take = StoredTake.model_validate_json(read_at_most(path, MAX_TAKE_BYTES, remedy).decode("utf-8-sig"))
    except (ValidationError, UnicodeDecodeError) as error:
        raise CoachError(path, "it is not a face measurement", remedy) from error
    name = without_exercise(path.stem, take.exercise) or path.resolve().parent.name
    return Entry(name, take.indicators())


def _check_ups(exports: Sequence[Path], passphrase: Callable[[], str]) -> Iterator[Entry]:
    """Reads each patient's check-ups in order, and once only, however many exports hold them."""
    found: dict[str, tuple[str, FaceRow, date | None]] = {}
    for path in exports:
        export_file = read_export_file(path)
        contents = export_file.contents(export_file.keys_from(passphrase()))
        patient = contents.summary.patient or path.stem
        found |= {
            row.id: (patient, cast(FaceRow, row), day) for row, day in contents.tables[FaceRow].with_days()
        }
    names: set[str] = set()
    for patient, row, day in sorted(found.values(), key=lambda each: (each[0], each[1].sequence)):
        if row.takes:
            name = f"{patient} {day or 'undated'}"
            names.add(name := f"{name} #{row.sequence}" if name in names else name)
            takes = (StoredTake.model_validate(take | {"exercise": each}) for each, take in row.takes.items())
            curves = {key: curve for take in takes for key, curve in take.indicators().items()}
            yield Entry(name, curves, patient=patient, day=day)
