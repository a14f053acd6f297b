"""Analyzes a table of recordings into one table of repetitions."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, fields
from enum import StrEnum
from itertools import islice
from math import isnan
from pathlib import Path
from typing import Any

from edge_coach.analysis.inputs import Method, Recording
from edge_coach.analysis.outputs import Summary, rounded
from edge_coach.analysis.readers.keypoints import KEYPOINT_COLUMNS
from edge_coach.analysis.readers.table import Row, Table, plain_name
from edge_coach.analysis.single import DEFAULT_METHOD, Progress, analyze, refuse_to_replace
from edge_coach.analysis.source import TABLE_SUFFIXES
from edge_coach.assessment.posture import Thresholds
from edge_coach.atomic import atomic_folder
from edge_coach.errors import CoachError
from edge_coach.records.verdicts import compensation_names
from edge_coach.spreadsheet import write_sheet
from edge_coach.terms import Position, Side, View

REPETITIONS = "repetitions.csv"
OUTCOMES = "outcomes.csv"
MAX_RECORDINGS = 100_000
CHOICE_COLUMNS: dict[str, type[StrEnum]] = {"side": Side, "view": View, "person": Position}
NUMBER_COLUMNS = {  # each field of `Recording`, and the headings that people give it
    "from_s": ("from_s", "from", "start_s", "start", "trim_start_s", "trim_start"),
    "to_s": ("to_s", "to", "end_s", "end", "trim_end_s", "trim_end"),
    "shoulder_width_cm": ("shoulder_width_cm", "shoulder_width"),
    "rate_hz": ("rate_hz", "rate", "fps"),
}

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


def is_table_of_recordings(path: Path) -> bool:
    try:
        return (
            path.suffix.lower() in TABLE_SUFFIXES
            and not Table(path, ["file"]).columns.keys() & KEYPOINT_COLUMNS
        )
    except CoachError:
        return False


def analyze_table(
    table: Path | str,
    out: Path | str,
    method: Method = DEFAULT_METHOD,
    progress: Progress | None = None,
    **defaults: Any,
) -> list[RecordingResult]:
    """Analyzes every recording that a table lists, going on past a bad one.

    `defaults` are fields of `Recording`, for the cells left empty.
    """
    refuse_to_replace(Path(table), [Path(out, REPETITIONS), Path(out, OUTCOMES)])
    rows = _read_rows(Path(table), ["file", *({"exercise", "side"} - defaults.keys())])
    with atomic_folder(Path(out)) as draft:
        outcomes = [_outcome(row, draft, method, progress, defaults) for row in rows]
        if (first := outcomes[0].problem) and all(outcome.problem for outcome in outcomes):
            cause = f"no recording could be analyzed; the first problem is {first.subject}: {first.cause}"
            raise CoachError(table, cause, first.remedy)
        _write(draft / OUTCOMES, OUTCOME_COLUMNS, map(_outcome_row, outcomes))
        repetitions = (row for outcome in outcomes for row in _repetition_rows(outcome))
        _write(draft / REPETITIONS, REPETITION_COLUMNS, repetitions)
    return outcomes


def _read_rows(path: Path, required: list[str]) -> list[Row]:
    rows = list(islice(Table(path, required), MAX_RECORDINGS + 1))
    if not rows:
        raise CoachError(path, "it lists no recordings", "Add a row for each one under the header")
    if len(rows) > MAX_RECORDINGS:
        raise CoachError(path, f"it lists over {MAX_RECORDINGS:,} recordings", "Split it")
    return rows


def _outcome(
    row: Row, out: Path, method: Method, progress: Progress | None, defaults: dict[str, Any]
) -> RecordingResult:
    identity = row.line, row.text("file"), row.text("subject")
    try:
        recording = _recording(row, defaults)
        folder = f"{row.line:03}_{plain_name(recording.path.stem)[:50]}"
        return RecordingResult(*identity, folder, analyze(recording, out / folder, method, progress))
    except CoachError as problem:
        return RecordingResult(*identity, problem=problem.with_traceback(None))


class _YesNo(StrEnum):
    YES = "yes"
    NO = "no"
    TRUE = "true"
    FALSE = "false"
    ONE = "1"
    ZERO = "0"


def _recording(row: Row, defaults: dict[str, Any]) -> Recording:
    given: dict[str, Any] = {
        name: row.text(name) for name in ("file", "subject", "exercise") if row.text(name)
    }
    given |= {name: row.choice(name, kind) for name, kind in CHOICE_COLUMNS.items() if row.text(name)}
    for name, columns in NUMBER_COLUMNS.items():
        if numbers := [number for number in map(row.number, columns) if not isnan(number)]:
            given[name] = numbers[0]
    if row.text("mirrored"):
        given["mirrored"] = row.choice("mirrored", _YesNo) in (_YesNo.YES, _YesNo.TRUE, _YesNo.ONE)
    given = defaults | given
    if missing := [name for name in ("file", "exercise", "side") if name not in given]:
        raise row.error(f"{missing[0]} is empty", "Fill it in")
    return Recording(row.table.path.parent / given.pop("file").replace("\\", "/"), **given)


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
