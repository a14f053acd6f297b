"""A video, played as a camera."""

import time
from collections.abc import Iterable, Iterator

from edge_coach.body import Frame

IDLE_STEP_S = 1 / 30


class VideoCamera:
    """Gives every frame, on the video's own clock, so results do not depend on how busy the machine is.

    While it is `held` it repeats its picture, as if the patient sat still. Switched off and on again, it
    starts over. Unless `paced`, it runs as fast as it is read.
    """

    fault = None

    def __init__(self, video: Iterable[Frame], *, paced: bool = True) -> None:
        self.time_s = 0.0
        self.held = False
        self.ended = False
        self._video = video
        self._paced = paced
        self._frames: Iterator[Frame] | None = None
        self._shown: Frame | None = None
        self._due_s = time.monotonic()

    def next_frame(self) -> Frame | None:
        previous = self._shown
        if self._frames is not None and not (self.held and previous):
            self._shown = next(self._frames, None)
            self.ended = self._shown is None
        step_s = self._shown.time_s - previous.time_s if self._shown and previous else 0
        self._advance(step_s or IDLE_STEP_S)
        return Frame(self._shown.image, self.time_s) if self._shown else None

    def switch(self, on: bool) -> None:
        if not on:
            self.close()
        elif self._frames is None:
            self._frames = iter(self._video)

    def close(self) -> None:
        self._frames = None
        self._shown = None
        self.ended = False

    def _advance(self, step_s: float) -> None:
        self.time_s += step_s
        if self._paced:
            now_s = time.monotonic()
            self._due_s = max(self._due_s + step_s, now_s)
            time.sleep(self._due_s - now_s)
