"""Plays an exercise's demonstration in a loop, on the visit's own time."""

from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path

from edge_coach.body import Frame, Image
from edge_coach.devices.video import Video


def demonstration_path(exercise: str) -> Path:
    return Path(str(files("edge_coach.exercises") / f"{exercise}.mp4"))


class DemonstrationPlayer:
    def __init__(self, exercise: str) -> None:
        self.exercise = exercise
        self._frames = _looped(Video(demonstration_path(exercise)))
        self._frame = next(self._frames)

    def image_at(self, time_s: float) -> Image:
        while self._frame.time_s < time_s:
            self._frame = next(self._frames)
        return self._frame.image


def _looped(video: Video) -> Iterator[Frame]:
    start_s = 0.0
    while True:
        for frame in video:
            yield Frame(frame.image, start_s + frame.time_s)
        start_s += frame.time_s + 1 / video.rate_hz
