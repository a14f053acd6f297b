"""Measures one exercise in a recording, which begins with the face at rest."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field, replace
from math import inf
from pathlib import Path
from typing import Any

import cv2

from edge_coach.body import Floats, Frame
from edge_coach.devices.video import Video
from edge_coach.errors import CoachError
from edge_coach.face.framing import LOOK_EVERY_S, lighting_flaw, placing_flaw
from edge_coach.face.landmarks import Face, FaceFinder
from edge_coach.face.measurement import Flaw, Measurement
from edge_coach.face.take import Take, min_gap_s
from edge_coach.terms import Expression

WORKING_SIZE_PX = 480  # a phone's pictures are halved down to this
ALONE_FOR_S = 1.0  # after a second face was seen; the detector may miss it in one frame


@dataclass(frozen=True)
class Recording:
    path: Path
    expression: Expression
    from_s: float = 0
    to_s: float = inf
    mirrored: bool = False

    def frames(self) -> Iterator[Frame]:
        if not self.from_s < self.to_s:
            cause = f"the trim runs from {self.from_s:g} s to {self.to_s:g} s"
            raise CoachError(self.path, cause, "Make it end after it starts")
        video = Video(self.path, mirrored=self.mirrored, enough_px=WORKING_SIZE_PX)
        return video.frames(self.from_s, self.to_s, min_gap_s(self.expression))


@dataclass(frozen=True, eq=False)
class VideoMeasurement:
    measurement: Measurement
    caution: Flaw | None = None  # poor light or another face, which a recording cannot be asked to mend
    face: Face | None = None  # at rest
    marks: dict[float, Floats] = field(default_factory=dict)  # `Take.marks` by time, if they were asked for

    def document(self, expression: Expression) -> dict[str, Any]:
        return {"version": 1, "exercise": expression, "caution": self.caution, **asdict(self.measurement)}


def measure_video(recording: Recording, finder: FaceFinder, *, marking: bool = False) -> VideoMeasurement:
    cv2.setNumThreads(1)  # on pictures this small, more threads only spin
    if finding := measure_frames(recording.frames(), recording.expression, finder, marking=marking):
        return finding
    remedy = "Give the trim in seconds, within the recording"
    raise CoachError(recording.path, "no frame lies within the trim", remedy)


def measure_frames(
    frames: Iterable[Frame], expression: Expression, finder: FaceFinder, *, marking: bool = False
) -> VideoMeasurement | None:
    """Measures the first usable take, or returns the most informative failure. None without a frame."""
    failures = {}
    for finding in _findings(iter(frames), expression, finder, marking):
        if finding.measurement.curves:
            return finding
        failures[finding.measurement.not_measured] = finding
    return next((failures[flaw] for flaw in reversed(Flaw) if flaw in failures), None)


def _findings(
    frames: Iterator[Frame], expression: Expression, finder: FaceFinder, marking: bool
) -> Iterator[VideoMeasurement]:
    """Measures each take. One lasts until the face is lost; the next begins when it is well placed."""
    looked_s = crowded_s = -inf
    for rest in frames:
        if rest.time_s < looked_s + LOOK_EVERY_S:
            continue
        looked_s, face = rest.time_s, finder.find(rest.image)
        flaw = placing_flaw(rest.image, face) if face else Flaw.NO_FACE
        crowded_s = looked_s if flaw is Flaw.SEVERAL_FACES else crowded_s
        flaw = Flaw.SEVERAL_FACES if looked_s < crowded_s + ALONE_FOR_S else flaw
        if flaw or not face:
            yield VideoMeasurement(Measurement(flaw))
            continue
        take = Take(expression, rest, face, finder)
        marks = {rest.time_s: take.marks()} if marking else {}
        while not take.lost and (frame := next(frames, None)):
            take.add(frame)
            if marking and take.seen_s == frame.time_s:
                marks[frame.time_s] = take.marks()
        found = take.measurement()
        if found.start_s is not None:
            found = replace(found, start_s=round(rest.time_s + found.start_s, 3))
        in_company = face.other_size or crowded_s > -inf
        caution = Flaw.SEVERAL_FACES if in_company else lighting_flaw(rest.image, face)
        yield VideoMeasurement(found, caution, face, marks)
