"""Measures one video or many, and writes their table, their JSON and their annotated copies."""

import json
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from edge_coach.analysis.face import wording
from edge_coach.analysis.face.listing import ANNOTATED, Listed
from edge_coach.analysis.face.recording import Recording, VideoMeasurement, measure_video
from edge_coach.errors import CoachError
from edge_coach.face.landmarks import FaceFinder
from edge_coach.spreadsheet import write_sheet

TABLE = "faces.csv"
COLUMNS = (
    *("file", "subject", "exercise", "symmetry", "uncertainty", "weak_side", "borderline", "lesser_side"),
    *("intensity", "speed", "left", "right", "start_s", "not_measured", "caution", "problem"),
)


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
    videos: Sequence[Listed], out: Path | None, progress: Callable[[str, int, int], None], *, annotate: bool
) -> list[Result | CoachError]:
    """Returns each video's result, or the reason that it was skipped. It raises if all were."""
    finder = FaceFinder()
    outcomes: list[Result | CoachError] = []
    with _draft_of(out) as draft:
        for done, video in enumerate(videos):
            progress(video.file, done, len(videos))
            try:
                outcomes.append(_measure(video, finder, draft, annotate=annotate))
            except CoachError as error:
                outcomes.append(error.with_traceback(None))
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


def _measure(video: Listed, finder: FaceFinder, draft: Path | None, *, annotate: bool) -> Result:
    if isinstance(recording := video.recording, CoachError):
        raise recording
    result = Result(recording, measure_video(recording, finder, marking=annotate))
    if draft:
        (draft / video.name).parent.mkdir(parents=True, exist_ok=True)
        if annotate:
            from edge_coach.analysis.face.annotation import write_annotated_copy

            write_annotated_copy(recording, result.finding, draft / f"{video.name}{ANNOTATED}")
        (draft / f"{video.name}.json").write_text(json.dumps(result.document) + "\n", encoding="utf-8")
    return result


def _draft_of(out: Path | None) -> AbstractContextManager[Path | None]:
    if out is None:
        return nullcontext()
    from edge_coach.atomic import atomic_folder  # slow to load

    return atomic_folder(out)
