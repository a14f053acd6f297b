"""Reads a video file as upright frames on the video's own clock, and refuses one that is damaged."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from importlib.util import find_spec
from itertools import chain
from math import inf
from pathlib import Path

import cv2

from edge_coach.body import Frame, Image
from edge_coach.devices.video_container import is_cut_short, may_be_flipped
from edge_coach.devices.video_pictures import Decoded, Geometry, Matrix, turning_matrix
from edge_coach.errors import CoachError, unreadable

USUAL_RATE_HZ = 30.0  # for a stream that states neither times nor a rate
TEXT_CODEC = cv2.VideoWriter.fourcc(*"ansi")  # FFmpeg would play a text file as a terminal's screen
FRAMES_TRIED_PAST_THE_END = 300
MAX_PIXEL_STRETCH = 4  # H.264's widest standard pixel is 32:11
LARGE_PX = 1920 * 1080  # from here, threads save more than they and PyAV's import cost
WORTH_SKIPPING_S = 10  # as does leaving this much of a smaller video undecoded
GIVE_A_VIDEO = "Give an MP4, MOV, AVI or MKV file"
COPY_AGAIN = "Copy it again from where it was recorded"


class Video:
    """A video file, checked when it is made. Each iteration plays it from the start.

    Pictures are turned, flipped and stretched as a player would show them. They are halved for as long
    as their shorter side keeps `enough_px`. OpenCV decodes them, unless PyAV is there and would be faster.
    """

    def __init__(self, path: Path, *, mirrored: bool = False, enough_px: float = inf) -> None:
        self.path = path
        _check_file(path)
        capture = _open(path)
        stated_rate_hz, stated_count = capture.get(cv2.CAP_PROP_FPS), capture.get(cv2.CAP_PROP_FRAME_COUNT)
        self.rate_hz = stated_rate_hz if stated_rate_hz > 0 else USUAL_RATE_HZ
        self.frame_count = int(stated_count) if stated_count > 0 else None  # an estimate, for progress
        width, height = capture.get(cv2.CAP_PROP_FRAME_WIDTH), capture.get(cv2.CAP_PROP_FRAME_HEIGHT)
        halvings = max(int(min(width, height) / enough_px).bit_length() - 1, 0)
        self.shrunk_by: int = 2**halvings
        self._geometry = Geometry(
            _matrix(path, capture), _stretch(path, capture), halvings, mirrored=mirrored
        )
        self._large = width * height >= LARGE_PX
        self._first_s = 0.0
        is_text = capture.get(cv2.CAP_PROP_FOURCC) == TEXT_CODEC
        decoding = self._decode(-inf, capture)
        first = None if is_text else next(decoding, None)
        if not first or (image := first.picture()) is None:
            raise CoachError(path, "it is not a video that can be read", GIVE_A_VIDEO)
        self._first_s = first.stamp_s
        self.size_px: tuple[int, int] = image.shape[1], image.shape[0]  # width and height, upright
        self._unplayed: Iterator[Decoded | None] | None = chain([first], decoding)  # saves opening it again

    def __iter__(self) -> Iterator[Frame]:
        return self.frames()

    def frames(self, from_s: float = -inf, to_s: float = inf, least_gap_s: float = 0.0) -> Iterator[Frame]:
        return (frame for _, frame in self.numbered_frames(from_s, to_s, least_gap_s))

    def numbered_frames(
        self, from_s: float = -inf, to_s: float = inf, least_gap_s: float = 0.0
    ) -> Iterator[tuple[int, Frame]]:
        """Yields the frames between two times, each with its number in the whole video.

        Those that are passed over are never turned into pictures.
        """
        decoding, self._unplayed = self._unplayed, None
        if not decoding or self._skips_to(from_s):
            decoding = self._decode(from_s)
        time_s = None
        for decoded in decoding:
            if not decoded:
                raise CoachError(self.path, f"the video is damaged after {time_s or 0:.1f} s", COPY_AGAIN)
            time_s = self._time_after(time_s, decoded.stamp_s)
            if time_s > to_s:
                return
            if time_s >= from_s and (image := decoded.picture()) is not None:
                from_s = time_s + least_gap_s
                yield decoded.number, Frame(image, time_s)

    def _decode(self, from_s: float, capture: cv2.VideoCapture | None = None) -> Iterator[Decoded | None]:
        if self._skips_to(from_s) or (self._large and self._suits_pyav):
            from edge_coach.devices import video_pyav

            return video_pyav.decode(
                self.path, self._geometry, threaded=self._large, first_s=self._first_s, from_s=from_s
            )
        return _decode_with_opencv(capture or _open(self.path), self._geometry)

    def _skips_to(self, from_s: float) -> bool:
        return from_s > (0 if self._large else WORTH_SKIPPING_S) and self._suits_pyav

    @cached_property
    def _suits_pyav(self) -> bool:
        if not find_spec("av"):
            return False
        from edge_coach.devices import video_pyav

        return video_pyav.can_decode(self.path)

    def _time_after(self, previous_s: float | None, stamp_s: float) -> float:
        """Returns a frame's time: its stamp, or else one frame after the last.

        Raw streams have no stamps, and some AVI files lose their last few.
        """
        return stamp_s if previous_s is None or stamp_s > previous_s else previous_s + 1 / self.rate_hz


def _decode_with_opencv(capture: cv2.VideoCapture, geometry: Geometry) -> Iterator[Decoded | None]:
    """Yields each frame, and None where the video is damaged."""

    def picture() -> Image | None:
        retrieved, image = capture.retrieve()
        return geometry.upright(image) if retrieved else None

    number = 0
    while capture.grab():
        yield Decoded(number, capture.get(cv2.CAP_PROP_POS_MSEC) / 1000, picture)
        number += 1
    # A frame that cannot be decoded looks like the end, until a later one can.
    if any(capture.grab() for _ in range(FRAMES_TRIED_PAST_THE_END)):
        yield None


def _check_file(path: Path) -> None:
    try:
        if not path.stat().st_size:
            raise CoachError(path, "the file is empty", COPY_AGAIN)
        if is_cut_short(path):
            raise CoachError(path, "the video is cut short", COPY_AGAIN)
        with _name_for_opencv(path) as name:
            if cv2.haveImageReader(name):
                raise CoachError(path, "it is a picture, not a video", GIVE_A_VIDEO)
    except OSError as error:
        raise unreadable(path, error) from error


def _open(path: Path) -> cv2.VideoCapture:
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")  # FFmpeg's AV_LOG_QUIET
    getattr(cv2.utils, "logging", cv2).setLogLevel(0)  # silent; OpenCV 4.11 has it at the top level
    with _name_for_opencv(path) as name:
        capture = cv2.VideoCapture(name, cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])
    capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 0)
    return capture


@contextmanager
def _name_for_opencv(path: Path) -> Iterator[str]:
    """Yields a name that OpenCV can open. One that is not UTF-8, which only Unix allows, would crash it."""
    name = str(path.absolute())  # FFmpeg takes a relative name with a colon for a protocol
    if name.encode(errors="replace").decode() == name:
        yield name
    else:
        with path.open("rb") as file:
            yield f"/dev/fd/{file.fileno()}"


def _matrix(path: Path, capture: cv2.VideoCapture) -> Matrix:
    """Returns how the file asks to be shown. OpenCV gives only the angle, so a flip takes PyAV.

    The appliance has none, but plays only its own clips.
    """
    if may_be_flipped(path) and find_spec("av"):
        from edge_coach.devices import video_pyav

        if matrix := video_pyav.display_matrix(path):
            return matrix
    return turning_matrix(capture.get(cv2.CAP_PROP_ORIENTATION_META))


def _stretch(path: Path, capture: cv2.VideoCapture) -> float:
    """Returns how many times as wide as high the file's pixels are."""
    width, height = capture.get(cv2.CAP_PROP_SAR_NUM), capture.get(cv2.CAP_PROP_SAR_DEN)
    stretch = width / height if min(width, height) > 0 else 1.0
    if max(stretch, 1 / stretch) > MAX_PIXEL_STRETCH:
        cause = f"it says that its pixels are {stretch:.3g} times as wide as high"
        raise CoachError(path, cause, "Export it again with square pixels")
    return stretch
