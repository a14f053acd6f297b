"""One table of the results of many trials."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from edge_coach.analysis.own_files import refuse_unless_own, starts_with
from edge_coach.analysis.progress import Progress, no_progress
from edge_coach.analysis.workers import file_size, map_on_cores
from edge_coach.atomic import atomic_file
from edge_coach.balance.analysis import analyze
from edge_coach.balance.research.cohort import MAX_TRIALS
from edge_coach.balance.research.plate_file import read_recording
from edge_coach.balance.research.plates.export import Reading
from edge_coach.errors import CoachError
from edge_coach.spreadsheet import write_sheet

SUFFIXES = {".csv", ".tsv", ".txt", ".dat", ".xlsx", ".c3d", ".mot", ".sto", ".forces"}
PLAIN_VALUES = ("start_s", "duration_s", "rate_hz", "low_pass_hz", "area_cm2", "velocity_cm_s", "rms_cm")
OWN_HEADER = "\ufefffile,start_s,"  # a table of results is never taken for a trial

Results = dict[str, Any]


def tabulate(
    sources: Sequence[Path | str],
    out: Path | str,
    reading: Reading | None = None,
    low_pass_hz: float | None = None,
    progress: Progress = no_progress,
    jobs: int | None = None,
) -> list[Results]:
    """Writes and returns a row for each file, and for each in the folders. A bad one has only a `problem`."""
    out, reading = Path(out), reading or Reading()
    files = _files([Path(source) for source in sources], out)
    with atomic_file(out) as draft:
        rows = map_on_cores(
            partial(_row, reading=reading, low_pass_hz=low_pass_hz),
            files,
            jobs,
            size=file_size,
            progress=lambda done: progress("Analyzing", done, len(files)),
        )
        if all("problem" in row for row in rows):
            raise CoachError(
                "No trial could be analyzed", rows[0]["problem"].removesuffix("."), "Then try again"
            )
        last = ("warnings", "problem")
        columns = dict.fromkeys(name for row in rows for name in row if name not in last)
        write_sheet(draft, [*columns, *last], rows)
    return rows


def _files(sources: list[Path], out: Path) -> list[Path]:
    refuse_unless_own(out, OWN_HEADER)
    if out.suffix.lower() != ".csv":
        raise CoachError(out, "the table is written as CSV", "Give --out a name that ends in .csv")
    found = {file.resolve(): file for source in sources for file in _within(source)}
    files = [file for file in found.values() if not starts_with(file, OWN_HEADER)]
    if not 0 < len(files) <= MAX_TRIALS:
        remedy = f"Give 1 to {MAX_TRIALS:,} files, or folders of {', '.join(sorted(SUFFIXES))}"
        raise CoachError(sources[0] if sources else out, f"there are {len(files):,} trials", remedy)
    return files


def _within(source: Path) -> Iterator[Path]:
    if not source.is_dir():
        yield source
    for file in sorted(source.rglob("*")):
        is_hidden = any(part.startswith((".", "~$")) for part in file.relative_to(source).parts)
        if file.suffix.lower() in SUFFIXES and file.is_file() and not is_hidden:
            yield file


def _row(file: Path, reading: Reading, low_pass_hz: float | None) -> Results:
    try:
        document = analyze(read_recording(file, **asdict(reading)), reading.centre, low_pass_hz).document()
    except CoachError as error:
        return {"file": str(file), "problem": str(error)}
    row = {"file": str(file)} | {name: document[name] for name in PLAIN_VALUES}
    for axis, measures in document["axes"].items():
        row |= {f"{axis}_{name}": value for name, value in measures.items()}
    row["centre"] = document["centre"]
    for number, (low_s, high_s) in enumerate(document["change_intervals_s"], 1):
        time_s = document["change_points_s"][number - 1]
        row |= {
            f"change_{number}_s": time_s,
            f"change_{number}_low_s": low_s,
            f"change_{number}_high_s": high_s,
        }
    for number, phase in enumerate(document["phases"], 1):
        row |= {f"phase_{number}_{name}": phase[name] for name in ("lambda", "mu", "sigma", "valid")}
    return row | {"warnings": document["warnings"]}
