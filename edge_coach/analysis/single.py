"""Analyzes one recording, a frame at a time, along the live coach's own path."""

import os
from collections.abc import Callable, Iterable
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING

from edge_coach.analysis.inputs import Method, Recording
from edge_coach.analysis.outputs import HEADER, Summary, frame_line
from edge_coach.analysis.plot import Plot
from edge_coach.analysis.readers.poses import Keypoints
from edge_coach.analysis.source import Source
from edge_coach.assessment.assessor import Assessor
from edge_coach.atomic import atomic_folder
from edge_coach.coaching.sets.corrections import Corrector
from edge_coach.devices.video import Video
from edge_coach.errors import CoachError

if TYPE_CHECKING:
    from edge_coach.analysis.annotation import AnnotatedCopy

FRAMES = "frames.csv"
SUMMARY = "summary.json"
PLOT = "plot.svg"
ANNOTATED = "annotated.mp4"
DEFAULT_METHOD = Method()

Progress = Callable[[str, int, int | None], None]  # a file's name, its frames done, and about how many it has


def analyze(
    recording: Recording, out: Path | str, method: Method = DEFAULT_METHOD, progress: Progress | None = None
) -> Summary:
    """Writes frames.csv, summary.json and plot.svg into `out`, or raises `CoachError` and writes nothing."""
    path, setup = Path(recording.path), method.setup(recording)
    refuse_to_replace(path, [Path(out, name) for name in (FRAMES, SUMMARY, PLOT, ANNOTATED)])
    assessor, corrector = Assessor(setup), Corrector()
    with atomic_folder(Path(out)) as draft, ExitStack() as files:
        source = Source(recording, method.model)
        summary = Summary(recording, setup)
        plot = Plot(summary)
        if source.tracker:
            summary.model = source.tracker.model
            summary.backend = source.tracker.backend
        frames = files.enter_context((draft / FRAMES).open("w", encoding="utf-8", newline=""))
        frames.write(HEADER)
        copy = None
        if method.annotate and isinstance(source.reader, Video):
            copy = files.enter_context(closing(_annotated_copy(draft / ANNOTATED, source.reader, summary)))
        for number, time_s, pose, frame in source:
            assessment = assessor.assess(time_s, pose)
            summary.add(assessment, corrector.update(assessment))
            frames.write(frame_line(number, assessment, source.shrunk_by))
            plot.add(assessment)
            if copy and frame:
                copy.add(frame, assessment)
            if progress:
                progress(path.name, number + 1, source.reader.frame_count)
        if last := assessor.finish():
            summary.repetitions.append(last)
        if isinstance(source.reader, Keypoints):
            summary.read_as = source.reader.read_as
        summary.write(draft / SUMMARY)
        plot.write(draft / PLOT)
    if not copy and Path(out, ANNOTATED).is_file():  # it shows the results that have just been replaced
        Path(out, ANNOTATED).unlink()
    return summary


def _annotated_copy(path: Path, video: Video, summary: Summary) -> "AnnotatedCopy":
    """Opens the annotated video. The encoder and the fonts are imported only here."""
    from edge_coach.analysis.annotation import AnnotatedCopy

    return AnnotatedCopy(path, video.rate_hz, summary)


def refuse_to_replace(given: Path, outputs: Iterable[Path]) -> None:
    """Raises `CoachError` if an input is one of the files that are about to be written."""
    if os.path.realpath(given) in map(os.path.realpath, outputs):
        raise CoachError(given, "the results would replace this file", "Choose another folder for them")
