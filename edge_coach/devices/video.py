"""Reads a video file as upright frames on the video's own clock, and refuses one that is damaged."""

import os
import struct
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from math import cos, inf, radians, sin
from pathlib import Path

import cv2

from edge_coach.body import Frame, Image
from edge_coach.devices.video_container import is_cut_short, may_be_flipped
from edge_coach.errors import CoachError, unreadable

USUAL_RATE_HZ = 30.0  # for a stream that states neither times nor a rate
TEXT_CODEC = cv2.VideoWriter.fourcc(*"ansi")  # FFmpeg would play a text file as a terminal's screen
FRAMES_TRIED_PAST_THE_END = 300
MAX_PIXEL_STRETCH = 4  # H.264's widest standard pixel is 32:11
FLIP_CODES = {(True, False): 1, (False, True): 0, (True, True): -1}  # OpenCV's, by sideways and upwards
GIVE_A_VIDEO = "Give an MP4, MOV, AVI or MKV file"
COPY_AGAIN = "Copy it again from where it was recorded"

Matrix = tuple[float, float, float, float]  # a, b, c, d: the pixel at x, y is shown at ax + cy, bx + dy


class Video:
    """A video file, checked when it is made. Each iteration plays it from the start.

    Pictures are turned, flipped and stretched as a player would show them. They are halved for as long
    as their shorter side keeps `enough_px`.
    """

    def __init__(self, path: Path, *, mirrored: bool = False, enough_px: float = inf) -> None:
        self.path = path
        self.mirrored = mirrored
        _check_file(path)
        capture = _open(path)
        stated_rate_hz, stated_count = capture.get(cv2.CAP_PROP_FPS), capture.get(cv2.CAP_PROP_FRAME_COUNT)
        self.rate_hz = stated_rate_hz if stated_rate_hz > 0 else USUAL_RATE_HZ
        self.frame_count = int(stated_count) if stated_count > 0 else None  # an estimate, for progress
        is_text = capture.get(cv2.CAP_PROP_FOURCC) == TEXT_CODEC
        clockwise_deg = capture.get(cv2.CAP_PROP_ORIENTATION_META)
        pixel_width, pixel_height = capture.get(cv2.CAP_PROP_SAR_NUM), capture.get(cv2.CAP_PROP_SAR_DEN)
        has_picture, image = capture.read()
        self._unplayed: cv2.VideoCapture | None = capture  # at its first frame; opening costs as much as 20
        if is_text or not has_picture:
            raise CoachError(path, "it is not a video that can be read", GIVE_A_VIDEO)
        self._stretch = pixel_width / pixel_height if min(pixel_width, pixel_height) > 0 else 1.0
        if max(self._stretch, 1 / self._stretch) > MAX_PIXEL_STRETCH:
            cause = f"it says that its pixels are {self._stretch:.3g} times as wide as high"
            raise CoachError(path, cause, "Export it again with square pixels")
        a, b, c, d = _display_matrix(path) or _turning_matrix(clockwise_deg)
        self._transposed = abs(b) > abs(a)
        sideways, upwards = (c < 0, b < 0) if self._transposed else (a < 0, d < 0)
        self._flip_code = FLIP_CODES.get((sideways != mirrored, upwards))
        self._halvings = max(int(min(image.shape[:2]) / enough_px).bit_length() - 1, 0)
        self.shrunk_by: int = 2**self._halvings
        image = self._upright(image)
        self.size_px: tuple[int, int] = image.shape[1], image.shape[0]  # width and height, upright

    def __iter__(self) -> Iterator[Frame]:
        return self.frames()

    def frames(self, from_s: float = -inf, to_s: float = inf, least_gap_s: float = 0.0) -> Iterator[Frame]:
        """Yields the frames between two times.

        Those that are passed over are decoded, but never turned into pictures.
        """
        capture = self._unplayed or _open(self.path)
        has_frame, self._unplayed = bool(self._unplayed) or capture.grab(), None
        try:
            time_s = None
            while has_frame:
                time_s = self._time_after(time_s, capture.get(cv2.CAP_PROP_POS_MSEC) / 1000)
                if time_s > to_s:
                    return
                if time_s >= from_s and (image := capture.retrieve()[1]) is not None:
                    from_s = time_s + least_gap_s
                    yield Frame(self._upright(image), time_s)
                has_frame = capture.grab()
            self._check_ended(capture, time_s or 0.0)
        finally:
            capture.release()

    def _upright(self, image: Image) -> Image:
        """Shrinks, stretches, turns and mirrors a picture.

        Shrinking is first: turning a 4K picture costs nearly as much as decoding it.
        """
        for _ in range(self._halvings):
            image = cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_LINEAR)
        if self._stretch != 1:
            image = cv2.resize(image, (round(image.shape[1] * self._stretch) or 1, image.shape[0]))
        if self._transposed:
            image = cv2.transpose(image)
        return image if self._flip_code is None else cv2.flip(image, self._flip_code)

    def _time_after(self, previous_s: float | None, stamp_s: float) -> float:
        """Returns a frame's time: its stamp, or else one frame after the last.

        Raw streams have no stamps, and some AVI files lose their last few.
        """
        return stamp_s if previous_s is None or stamp_s > previous_s else previous_s + 1 / self.rate_hz

    def _check_ended(self, capture: cv2.VideoCapture, time_s: float) -> None:
        """Raises if the video is damaged and not over.

        A frame that cannot be decoded looks like the end, until a later one can.
        """
        if any(capture.grab() for _ in range(FRAMES_TRIED_PAST_THE_END)):
            raise CoachError(self.path, f"the video is damaged after {time_s:.1f} s", COPY_AGAIN)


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


def _display_matrix(path: Path) -> Matrix | None:
    """Reads how a flipped file asks to be shown. OpenCV gives only the angle, and so loses a flip.

    None for other files, which are spared PyAV's import, and on the appliance, which has no PyAV.
    """
    if not may_be_flipped(path):
        return None
    try:
        import av
    except ImportError:
        return None
    with suppress(av.FFmpegError, ValueError, IndexError), av.open(str(path.absolute())) as container:
        for frame in container.decode(video=0):
            if (stated := frame.side_data.get("DISPLAYMATRIX")) is None:
                break
            a, b, _, c, d = struct.unpack_from("5i", bytes(stated))
            return a, b, c, d
    return None


def _turning_matrix(clockwise_deg: float) -> Matrix:
    angle = radians(clockwise_deg)
    return cos(angle), sin(angle), -sin(angle), cos(angle)
