"""Measures one video or many, and writes their table, their JSON and their annotated copies."""

import json
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

from edge_coach.analysis.face import wording
from edge_coach.analysis.face.listing import ANNOTATED, Listed
from edge_coach.analysis.face.recording import Recording, VideoMeasurement, measure_video
from edge_coach.analysis.own_files import refuse_unless_own
from edge_coach.analysis.progress import Progress
from edge_coach.analysis.workers import file_size, map_on_cores
from edge_coach.errors import CoachError
from edge_coach.face.landmarks import FaceFinder
from edge_coach.spreadsheet import write_sheet

TABLE = "faces.csv"
COLUMNS = (
    *("file", "subject", "exercise", "symmetry", "uncertainty", "weak_side", "borderline", "lesser_side"),
    *("intensity", "speed", "left", "right", "start_s", "not_measured", "caution", "problem"),
)
OWN_TABLE_START = f"\ufeff{','.join(COLUMNS)}"
OWN_JSON_START = '{"version": 1, "exercise": '
_finder = cache(FaceFinder)  # one for each process


@dataclass(frozen=True)
class Result:
    recording: Recording
    finding: VideoMeasurement

    @property
    def headline(self) -> str:
        return wording.headline(self.recording.expression, self.finding.measurement)

    @property
    def document(self) -> dict[str, Any]:
        return self.finding.document(self.recording.expression)


def measure_videos(
    videos: Sequence[Listed],
    out: Path | None,
    progress: Progress,
    *,
    annotate: bool,
    jobs: int | None = None,
) -> list[Result | CoachError]:
    """Returns each video's result, or the reason that it was skipped. It raises if all were."""
    if out:
        refuse_unless_own(out / TABLE, OWN_TABLE_START)
        for video in videos:
            refuse_unless_own(out / f"{video.name}.json", OWN_JSON_START)
    _finder()  # which fetches the models once, and whose failure is no video's
    with _draft_of(out) as draft:
        outcomes = map_on_cores(
            partial(_outcome, draft=draft, annotate=annotate),
            videos,
            jobs,
            size=_size,
            progress=lambda done: progress("Measuring", done, len(videos)),
        )
        if len(errors := [each for each in outcomes if isinstance(each, CoachError)]) == len(outcomes):
            raise errors[0]
        if draft:
            write_sheet(draft / TABLE, COLUMNS, rows_of(videos, outcomes))
    return outcomes


def rows_of(videos: Sequence[Listed], outcomes: Sequence[Result | CoachError]) -> list[dict[str, Any]]:
    return [
        {"file": video.file, "subject": video.subject}
        | (
            {"problem": None, **each.document}
            if isinstance(each, Result)
            else {"problem": f"{each.cause}. {each.remedy}"}
        )
        for video, each in zip(videos, outcomes, strict=True)
    ]


def _size(video: Listed) -> int:
    return file_size(video.recording.path) if isinstance(video.recording, Recording) else 0


def _outcome(video: Listed, draft: Path | None, *, annotate: bool) -> Result | CoachError:
    if isinstance(recording := video.recording, CoachError):
        return recording
    try:
        result = Result(recording, measure_video(recording, _finder(), marking=annotate))
        if draft:
            _write(result, draft / video.name, annotate=annotate)
    except CoachError as error:
        return error.detached()
    return result


def _write(result: Result, stem: Path, *, annotate: bool) -> None:
    stem.parent.mkdir(parents=True, exist_ok=True)
    if annotate:
        from edge_coach.analysis.face.annotation import write_annotated_copy  # slow to load

        write_annotated_copy(result.recording, result.finding, Path(f"{stem}{ANNOTATED}"))
    Path(f"{stem}.json").write_text(json.dumps(result.document) + "\n", encoding="utf-8")


def _draft_of(out: Path | None) -> AbstractContextManager[Path | None]:
    if out is None:
        return nullcontext()
    from edge_coach.atomic import atomic_folder  # slow to load

    return atomic_folder(out)
