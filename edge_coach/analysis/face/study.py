"""Measures one video or many, and writes their table, their JSON and their annotated copies."""

import json
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from math import inf
from os.path import abspath, commonpath
from pathlib import Path
from typing import Any

from edge_coach.analysis.face import wording
from edge_coach.analysis.face.file_names import exercise_in
from edge_coach.analysis.face.recording import Recording, VideoMeasurement, measure_video
from edge_coach.errors import CoachError
from edge_coach.face.landmarks import FaceFinder
from edge_coach.spreadsheet import write_sheet
from edge_coach.terms import Expression

VIDEO_SUFFIXES = {".mp4", ".m4v", ".mov", ".avi", ".mkv", ".webm", ".mts", ".mpg", ".wmv", ".3gp"}
ANNOTATED = ".annotated.mp4"
TABLE = "faces.csv"
COLUMNS = (
    *("file", "exercise", "symmetry", "uncertainty", "weak_side", "borderline", "lesser_side"),
    *("intensity", "speed", "left", "right", "start_s", "not_measured", "caution", "problem"),
)


@dataclass(frozen=True)
class Request:
    expression: Expression | None = None  # by default, each file's name says
    from_s: float = 0
    to_s: float = inf
    mirrored: bool = False
    annotate: bool = False

    def recording(self, path: Path) -> Recording:
        if not (expression := self.expression or exercise_in(path.stem)):
            raise CoachError(
                path, "its name does not end with an exercise", "Add, for example, --exercise smiling"
            )
        return Recording(path, expression, self.from_s, self.to_s, self.mirrored)


@dataclass(frozen=True)
class Result:
    file: str
    expression: Expression
    finding: VideoMeasurement

    @property
    def headline(self) -> str:
        return wording.headline(self.expression, self.finding.measurement)

    @property
    def document(self) -> dict[str, Any]:
        return self.finding.document(self.expression)


def measure_videos(
    given: Sequence[Path], request: Request, out: Path | None, progress: Callable[[str, int, int], None]
) -> tuple[list[Result], dict[str, CoachError]]:
    """Returns the results, and the error of each file that was skipped. It raises if all were."""
    paths, finder = _videos_by_name(given), FaceFinder()
    results: list[Result] = []
    skipped: dict[str, CoachError] = {}
    with _draft_of(out) as draft:
        for done, (name, path) in enumerate(paths.items()):
            progress(name, done, len(paths))
            try:
                recording = request.recording(path)
                finding = measure_video(recording, finder, marking=request.annotate)
                result = Result(name, recording.expression, finding)
                if draft:
                    _write(result, recording, draft / name, annotate=request.annotate)
            except CoachError as error:
                skipped[name] = error
            else:
                results.append(result)
        if not results:
            raise next(iter(skipped.values()))
        if draft:
            write_sheet(draft / TABLE, COLUMNS, rows_of(results, skipped))
    return results, skipped


def rows_of(results: Sequence[Result], skipped: dict[str, CoachError]) -> list[dict[str, Any]]:
    rows = [{"file": each.file, "problem": None, **each.document} for each in results]
    rows += [{"file": name, "problem": f"{error.cause}. {error.remedy}"} for name, error in skipped.items()]
    return sorted(rows, key=lambda row: row["file"])


def _videos_by_name(given: Sequence[Path]) -> dict[str, Path]:
    """Names each video by its path from the folder that holds them all."""
    paths = {Path(abspath(path)): path for each in given for path in _videos_in(each)}  # noqa: PTH100
    root = commonpath([path.parent for path in paths])
    stems: dict[str, Path] = {}
    for whole, path in paths.items():
        if (other := stems.setdefault(str(whole.with_suffix("")), path)) is not path:
            raise CoachError(path, f"its results would have the same name as those of {other}", "Rename one")
    return {_printable(whole.relative_to(root)): path for whole, path in sorted(paths.items())}


def _videos_in(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    found = [
        each
        for each in path.rglob("[!.]*")  # macOS leaves a hidden twin of each file on a stick
        if each.suffix.lower() in VIDEO_SUFFIXES and not each.name.endswith(ANNOTATED) and each.is_file()
    ]
    if not found:
        raise CoachError(path, "it holds no video", "Give MP4, MOV, AVI or MKV files, or their folder")
    return found


def _printable(path: Path) -> str:
    """The path as text, with any byte that is not UTF-8 spelt out."""
    return bytes(path).decode(errors="backslashreplace")


def _draft_of(out: Path | None) -> AbstractContextManager[Path | None]:
    if out is None:
        return nullcontext()
    from edge_coach.atomic import atomic_folder  # slow to load

    return atomic_folder(out)


def _write(result: Result, recording: Recording, path: Path, *, annotate: bool) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    if annotate:
        from edge_coach.analysis.face.annotation import write_annotated_copy

        write_annotated_copy(recording, result.finding, path.with_suffix(ANNOTATED))
    path.with_suffix(".json").write_text(json.dumps(result.document) + "\n", encoding="utf-8")
