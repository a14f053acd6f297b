"""An MP4 file that stands in for the display and the speaker."""

from fractions import Fraction
from pathlib import Path
from typing import Self

import av
import cv2
import numpy as np

from edge_coach.body import Frame
from edge_coach.devices.protocols import WHOLE, Part, Sound, Utterance
from edge_coach.speech.sounds import SAMPLE_RATE_HZ

TICK_S = Fraction(1, 1000)
ENCODING = {"preset": "superfast", "crf": "26", "bf": "0"}


class Movie:
    """Records pictures and sounds.

    Each picture keeps its own time, and a sound begins with the picture shown last.
    """

    fault = None
    output = "a video file"

    def __init__(self, path: Path, *, sound: bool = True, rate_hz: float = 30) -> None:
        self._file = av.open(str(path), "w", format="mp4", options={"movflags": "+faststart"})
        self._video = self._file.add_stream("libx264", Fraction(rate_hz).limit_denominator(1001), ENCODING)
        self._video.codec_context.time_base = TICK_S
        self._audio = self._file.add_stream("aac", SAMPLE_RATE_HZ, layout="mono") if sound else None
        self._start_s: float | None = None
        self._tick = -1
        self._samples_written = 0
        self._unplayed: Sound = np.zeros(0, np.int16)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def show(self, frame: Frame, changed: Part = WHOLE) -> None:
        height, width = (size & ~1 for size in frame.image.shape[:2])  # H.264 wants even sides
        if self._start_s is None:
            self._start_s = frame.time_s
            self._video.codec_context.width = width
            self._video.codec_context.height = height
        elapsed_s = frame.time_s - self._start_s
        self._tick = max(self._tick + 1, round(elapsed_s / TICK_S))
        planes = cv2.cvtColor(frame.image[:height, :width], cv2.COLOR_BGR2YUV_I420)
        picture = av.VideoFrame.from_ndarray(planes.astype(np.uint8, copy=False), "yuv420p")
        picture.pts = self._tick
        picture.time_base = TICK_S
        self._file.mux(self._video.encode(picture))
        self._write_sound(round(elapsed_s * SAMPLE_RATE_HZ) - self._samples_written)

    def play(self, utterance: Utterance) -> None:
        self._unplayed = utterance()

    def hush(self) -> None:
        self._unplayed = self._unplayed[:0]

    def close(self) -> None:
        with self._file:
            if self._start_s is not None:
                self._write_sound(len(self._unplayed))
                self._file.mux(self._video.encode(None))
                self._file.mux(self._audio.encode(None) if self._audio else [])

    def _write_sound(self, count: int) -> None:
        if self._audio is None or count <= 0:
            return
        heard = self._unplayed[:count]
        self._unplayed = self._unplayed[count:]
        chunk = av.AudioFrame.from_ndarray(np.pad(heard, (0, count - len(heard)))[None], "s16", "mono")
        chunk.sample_rate = SAMPLE_RATE_HZ
        chunk.pts = self._samples_written
        self._samples_written += count
        self._file.mux(self._audio.encode(chunk))
