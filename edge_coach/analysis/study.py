"""Analyzes a table of recordings into one table of repetitions."""

import shutil
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, fields, replace
from functools import partial
from pathlib import Path
from typing import Any

from edge_coach.analysis.inputs import Method, Recording
from edge_coach.analysis.outputs import Summary, rounded
from edge_coach.analysis.readers.headings import plain_name
from edge_coach.analysis.readers.recordings import RecordingTable
from edge_coach.analysis.readers.table import Row
from edge_coach.analysis.single import DEFAULT_METHOD, Progress, analyze, refuse_to_replace
from edge_coach.analysis.workers import file_size, map_on_cores, tracking_jobs
from edge_coach.assessment.posture import Thresholds
from edge_coach.atomic import atomic_folder
from edge_coach.errors import CoachError
from edge_coach.records.verdicts import compensation_names
from edge_coach.spreadsheet import write_sheet

REPETITIONS = "repetitions.csv"
OUTCOMES = "outcomes.csv"

ID_COLUMNS = ["line", "file", "subject"]
OUTCOME_COLUMNS = [
    *ID_COLUMNS,
    "folder",
    "repetitions",
    "corrections",
    "frames",
    "tracked_frames",
    "caution",
    "problem",
]
REPETITION_COLUMNS = [
    *ID_COLUMNS,
    *("exercise", "side", "view", "repetition", "start_s", "end_s", "duration_s", "reached", "reach"),
    *("range_deg", "smoothness", "score", "judged_share", "compensations"),
    *(f"peak_{limit.name}" for limit in fields(Thresholds)),
    *("different_movement", "helped", "elbow_deg", "rest_change"),
]


@dataclass(frozen=True)
class RecordingResult:
    """One row of the table: its summary and the folder of its results, or its problem."""

    line: int
    file: str
    subject: str
    folder: str | None = None
    summary: Summary | None = None
    problem: CoachError | None = None
    unused_columns: tuple[str, ...] = ()  # the table's headings that mean nothing to `analyze`


Entry = tuple[RecordingResult, Recording | None]  # a row's result so far; no recording if the row is bad


def analyze_table(
    table: Path | str,
    out: Path | str,
    method: Method = DEFAULT_METHOD,
    progress: Progress | None = None,
    *,
    jobs: int | None = None,
    **defaults: Any,
) -> list[RecordingResult]:
    """Analyzes every recording that a table lists, going on past a bad one.

    `jobs` processes share them, by default one a core, and `progress` hears of this one's.
    `defaults` are fields of `Recording`, for the cells left empty.
    """
    refuse_to_replace(Path(table), [Path(out, REPETITIONS), Path(out, OUTCOMES)])
    listed = RecordingTable(Path(table), defaults)
    with atomic_folder(Path(out)) as draft:
        work = partial(_outcome, out=draft, method=method)
        outcomes = map_on_cores(
            work,
            [_entry(listed, row) for row in listed.rows],
            tracking_jobs(jobs),
            work_here=partial(work, progress=progress),
            size=lambda entry: file_size(entry[1].path) if entry[1] else 0,
        )
        if (first := outcomes[0].problem) and all(outcome.problem for outcome in outcomes):
            cause = f"no recording could be analyzed; the first problem is {first.subject}: {first.cause}"
            raise CoachError(table, cause, first.remedy)
        _write(draft / OUTCOMES, OUTCOME_COLUMNS, map(_outcome_row, outcomes))
        repetitions = (row for outcome in outcomes for row in _repetition_rows(outcome))
        _write(draft / REPETITIONS, REPETITION_COLUMNS, repetitions)
    return outcomes


def _entry(table: RecordingTable, row: Row) -> Entry:
    names = table.text(row, "file"), table.text(row, "subject")
    result = RecordingResult(row.line, *names, unused_columns=table.unused_columns)
    try:
        return result, table.recording(row)
    except CoachError as problem:
        return replace(result, problem=problem.detached()), None


def _outcome(entry: Entry, out: Path, method: Method, progress: Progress | None = None) -> RecordingResult:
    result, recording = entry
    if recording is None:
        return result
    folder = f"{result.line:03}_{plain_name(recording.path.stem)[:50]}"
    (out / folder).mkdir(exist_ok=True)  # or its draft would be made, and sought, among all the others
    try:
        return replace(result, folder=folder, summary=analyze(recording, out / folder, method, progress))
    except CoachError as problem:
        shutil.rmtree(out / folder)
        return replace(result, problem=problem.detached())


def _outcome_row(outcome: RecordingResult) -> dict[str, Any]:
    if not (summary := outcome.summary):
        return vars(outcome) | {"problem": str(outcome.problem)}
    counts = {"repetitions": len(summary.repetitions), "corrections": len(summary.corrections)}
    return vars(outcome) | vars(summary) | counts | {"caution": summary.caution}


def _repetition_rows(outcome: RecordingResult) -> Iterator[dict[str, Any]]:
    if not (summary := outcome.summary):
        return
    task = {"exercise": summary.setup.exercise.name, "side": summary.setup.side, "view": summary.setup.view}
    for number, each in enumerate(summary.repetitions, 1):
        yield {
            **vars(outcome),
            **task,
            **asdict(each),
            "repetition": number,
            "duration_s": each.duration_s,
            "compensations": " ".join(compensation_names(each)) or None,
            **{f"peak_{name}": peak for name, peak in each.peaks.items()},
        }


def _write(path: Path, columns: list[str], rows: Iterable[Mapping[str, Any]]) -> None:
    write_sheet(path, columns, ({column: rounded(row.get(column)) for column in columns} for row in rows))
