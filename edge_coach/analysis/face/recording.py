"""Measures one exercise in a recording, which begins with the face at rest."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import inf
from pathlib import Path

import cv2

from edge_coach.body import Frame
from edge_coach.devices.video import Video
from edge_coach.errors import CoachError
from edge_coach.face.framing import LOOK_EVERY_S, lighting_flaw, placing_flaw
from edge_coach.face.landmarks import FaceFinder
from edge_coach.face.measurement import Flaw, Measurement
from edge_coach.face.take import Take, min_gap_s
from edge_coach.terms import Expression

WORKING_SIZE_PX = 480  # a phone's pictures are halved down to this


@dataclass(frozen=True)
class VideoMeasurement:
    measurement: Measurement
    caution: Flaw | None = None  # poor light, which a recording cannot be asked to mend


def measure_video(
    path: Path, expression: Expression, from_s: float = 0, to_s: float = inf, *, mirrored: bool = False
) -> VideoMeasurement:
    if not from_s < to_s:
        raise CoachError(
            path, f"the trim runs from {from_s:g} s to {to_s:g} s", "Make it end after it starts"
        )
    cv2.setNumThreads(1)  # on pictures this small, more threads only spin
    frames = Video(path, mirrored=mirrored, enough_px=WORKING_SIZE_PX).frames(
        from_s, to_s, min_gap_s(expression)
    )
    if finding := measure_recording(frames, expression, FaceFinder()):
        return finding
    raise CoachError(path, "no frame lies within the trim", "Give the trim in seconds, within the recording")


def measure_recording(
    frames: Iterable[Frame], expression: Expression, finder: FaceFinder
) -> VideoMeasurement | None:
    """Measures the first usable take, or returns the most informative failure. None without a frame."""
    failures = set()
    for finding in _findings(iter(frames), expression, finder):
        if not (flaw := finding.measurement.not_measured):
            return finding
        failures.add(flaw)
    return VideoMeasurement(Measurement(max(failures, key=list(Flaw).index))) if failures else None


def _findings(
    frames: Iterator[Frame], expression: Expression, finder: FaceFinder
) -> Iterator[VideoMeasurement]:
    """Measures each take. One lasts until the face is lost; the next begins when it is well placed."""
    looked_s = -inf
    for rest in frames:
        if rest.time_s < looked_s + LOOK_EVERY_S:
            continue
        looked_s, face = rest.time_s, finder.find(rest.image)
        flaw = placing_flaw(rest.image, face) if face else Flaw.NO_FACE
        if flaw or not face:
            yield VideoMeasurement(Measurement(flaw))
            continue
        take = Take(expression, rest, face)
        while not take.lost and (frame := next(frames, None)):
            take.add(frame)
        yield VideoMeasurement(take.measurement(), lighting_flaw(rest.image, face))
