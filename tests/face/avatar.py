"""An avatar who does all nine exercises, from `scripts/simulate-faces`."""

import json
from dataclasses import replace
from functools import cache
from pathlib import Path

from edge_coach.analysis.face.recording import measure_frames
from edge_coach.devices.video import Video
from edge_coach.face.landmarks import FaceFinder
from edge_coach.face.verdicts import columns_of
from edge_coach.records.rows import FaceRow
from edge_coach.terms import Expression

CLIP = Path(__file__).parents[2] / "scripts/simulated/face_avatar.mp4"
TRUTH = json.loads(CLIP.with_suffix(".json").read_bytes())
WEAK_SIDE = TRUTH["weak_side"]
SYMMETRY = TRUTH["weak_side_strength"]
TOP = 15  # a frame of each take at the height of its movement
finder = cache(FaceFinder)


@cache
def frames_of(expression):
    from_s, to_s = TRUTH["seconds"][expression]
    return list(Video(CLIP).frames(from_s - 0.01, to_s - 0.01))


def measured(frames, expression, change=lambda image: image):
    changed = (replace(frame, image=change(frame.image)) for frame in frames)
    return measure_frames(changed, Expression(expression), finder()).measurement


@cache
def findings():
    return columns_of({expression: measured(frames_of(expression), expression) for expression in Expression})


def row_in(visit, **columns):
    stamp = visit.model_dump(include={"time", "clock_trusted", "boot_id", "uptime_s"})
    usual = {"visit_id": visit.id, "duration_s": 100, "stop_reason": None, "software_version": "0"}
    return FaceRow(id=visit.id[::-1], **stamp | usual | columns)
