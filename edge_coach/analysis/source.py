"""Turns any kind of recording into one pose a frame."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from edge_coach.analysis.inputs import Recording
from edge_coach.analysis.readers.keypoints import KeypointTable
from edge_coach.analysis.readers.lines import TABLE_SUFFIXES
from edge_coach.analysis.readers.openpose import AlphaPoseResults, OpenPoseFolder
from edge_coach.analysis.readers.poses import Keypoints, Reading
from edge_coach.body import Frame, Pose
from edge_coach.devices.video import Video
from edge_coach.errors import CoachError, unreadable
from edge_coach.pose.tracker import open_tracker
from edge_coach.terms import PoseModel, Position, Side, View

WORKING_SIZE_PX = 720  # across a picture; the appliance's own camera gives 480
UNREAD_SUFFIXES = {".c3d", ".h5", ".mat", ".npy", ".npz", ".pickle", ".pkl", ".slp"}


class SourceFrame(NamedTuple):
    number: int  # in the whole recording, from 0
    time_s: float
    pose: Pose | None
    frame: Frame | None  # only a video has pictures


class Source:
    """A recording's frames, with the pose that was tracked in each or read for it."""

    def __init__(self, recording: Recording, model: PoseModel | None) -> None:
        self._recording = recording
        self.reader = _open(Path(recording.path), recording)
        self.shrunk_by = self.reader.shrunk_by if isinstance(self.reader, Video) else 1
        self.tracker = open_tracker(model and PoseModel(model)) if isinstance(self.reader, Video) else None
        if self.tracker and recording.person:
            self.tracker.prefer(Position(recording.person).flipped(recording.mirrored))

    def __iter__(self) -> Iterator[SourceFrame]:
        """The frames within the trim. Those before it are not tracked."""
        any_within = False
        for source_frame in self._within(self._recording.from_s, self._recording.to_s):
            any_within = True
            yield source_frame
        if not any_within:
            remedy = "Give the trim in seconds, within the recording"
            raise CoachError(self._recording.path, "no frame lies within the trim", remedy)

    def _within(self, from_s: float, to_s: float) -> Iterator[SourceFrame]:
        if isinstance(self.reader, Video):
            assert self.tracker
            for number, frame in self.reader.numbered_frames(from_s, to_s):
                yield SourceFrame(number, frame.time_s, self.tracker.track(frame), frame)
            return
        for number, (time_s, pose) in enumerate(self.reader):
            if time_s > to_s:
                return
            if time_s >= from_s:
                yield SourceFrame(number, time_s, pose, frame=None)


def _open(path: Path, recording: Recording) -> Video | Keypoints:
    reading = Reading(
        recording.rate_hz,
        recording.mirrored,
        recording.person and Position(recording.person),
        recording.layout,
        recording.picture_px,
        recording.sheet,
        Side(recording.side).other if recording.mirrored else Side(recording.side),
        View(recording.view or recording.loaded_exercise.view),
    )
    try:
        if path.is_dir():
            return OpenPoseFolder(path, reading)
    except OSError as error:
        raise unreadable(path, error) from error
    suffix = path.suffix.lower()
    if suffix in TABLE_SUFFIXES:
        return KeypointTable(path, reading)
    if suffix == ".json":
        return AlphaPoseResults(path, reading)
    if suffix in UNREAD_SUFFIXES:
        raise CoachError(path, f"keypoints are not read from {suffix} files", "Export them as CSV or TRC")
    return Video(path, mirrored=recording.mirrored, enough_px=WORKING_SIZE_PX)
