"""What PyAV adds to OpenCV's reading of a video: flips, and a faster way through large or long recordings."""

import struct
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain
from math import inf
from pathlib import Path
from typing import Any

import av
import cv2
import numpy as np
from av.video.reformatter import VideoReformatter

from edge_coach.body import Image
from edge_coach.devices.video_pictures import Decoded, Geometry, Matrix

THREADS_A_CORE = 3  # frames wait for those that they refer to, so one thread a core leaves it idle
MAX_THREADS = 12  # each holds a few pictures, of 12 MB at 4K
MAX_KEPT_PACKETS = 1000  # key frames are seldom over 300 apart
# What phones and cameras write. Each packet is one whole frame with its own time, so frames can be counted.
CONTAINERS = {"mov", "matroska"}
CODECS = {"h264", "hevc", "vp9"}
TEN_BITS = "yuv420p10le"
PIXEL_FORMATS = {"yuv420p", "yuvj420p", TEN_BITS}
INTERLACED_ORDERS = {2, 3, 4, 5}  # of FFmpeg's AVFieldOrder
PQ_TRANSFER = 16  # HDR10 is far too flat without the tone mapping that OpenCV does
# A phone's HDR would take OpenCV 30 ms a megapixel. Gains on Y, U and V come near enough: the first is for
# HLG's dimmer middle tones, and the others are also for BT.2020's wider primaries.
HLG_TRANSFER = 18
HLG_GAINS = (1.15, 1.3, 2.1)
ZERO_LEVELS = (16, 128, 128)


def display_matrix(path: Path) -> Matrix | None:
    """Reads how a file asks to be shown, if it says."""
    with suppress(av.FFmpegError, ValueError, IndexError), av.open(str(path.absolute())) as container:
        for frame in container.decode(video=0):
            if (stated := frame.side_data.get("DISPLAYMATRIX")) is None:
                break
            a, b, _, c, d = struct.unpack_from("5i", bytes(stated))
            return a, b, c, d
    return None


def can_decode(path: Path) -> bool:
    """Whether the file is of a kind that `decode` is made for."""
    with suppress(av.FFmpegError, ValueError, IndexError), av.open(str(path.absolute())) as container:
        codec: Any = container.streams.video[0].codec_context
        return bool(
            container.format.name.partition(",")[0] in CONTAINERS
            and codec
            and codec.name in CODECS
            and codec.pix_fmt in PIXEL_FORMATS
            and codec.field_order not in INTERLACED_ORDERS
            and codec.color_trc != PQ_TRANSFER
        )
    return False


def decode(
    path: Path, geometry: Geometry, *, threaded: bool, first_s: float = 0, from_s: float = -inf
) -> Iterator[Decoded | None]:
    """Yields the frames from the last key frame before `from_s`, and None where the video is damaged.

    They are numbered from the one at `first_s`: a video cut from another may begin with some it cannot show.
    """
    try:
        with av.open(str(path.absolute())) as container:
            stream = container.streams.video[0]
            codec, cores = stream.codec_context, cv2.getNumberOfCPUs()
            codec.thread_count = min(THREADS_A_CORE * cores, MAX_THREADS) if threaded and cores > 1 else 1
            codec.thread_type = "FRAME"
            converter = _Converter(geometry, codec.width, codec.height)
            start, tick_s = stream.start_time or 0, float(stream.time_base or 0)

            def seconds(pts: int | None) -> float:
                return 0 if pts is None else (pts - start) * tick_s

            packets = container.demux(stream)
            kept, stamps_s = _skip(packets, seconds, from_s) if from_s > first_s else ([], [])
            frames = (frame for packet in chain(kept, packets) for frame in codec.decode(packet))
            first = None
            with suppress(av.FFmpegError):  # with no first frame, the whole video is tried, or refused
                first = next(frames, None)
            if stamps_s and (first is None or seconds(first.pts) > from_s):  # that key frame was not enough
                yield from decode(path, geometry, threaded=threaded)
            elif first:
                skipped = sum(first_s - tick_s / 2 < each < seconds(first.pts) for each in stamps_s)
                for number, frame in enumerate(chain([first], frames), skipped):
                    yield Decoded(number, seconds(frame.pts), partial(converter.picture, frame))
    except av.FFmpegError:
        yield None


def _skip(
    packets: Iterator[Any], seconds: Callable[[int], float], from_s: float
) -> tuple[list[Any], list[float]]:
    """Reads up to a time. Returns the packets since the last key frame, and the stamps of all the frames.

    Seeking would lose count of the frames, and reading costs little beside decoding.
    """
    kept: list[Any] = []
    stamps_s = []
    for packet in packets:
        if packet.pts is not None and not packet.is_discard:
            stamps_s.append(seconds(packet.pts))
            if packet.is_keyframe and stamps_s[-1] <= from_s:
                kept.clear()
        kept.append(packet)
        if len(kept) > MAX_KEPT_PACKETS or (packet.dts is not None and seconds(packet.dts) > from_s):
            break
    return kept, stamps_s


class _Converter:
    """Makes upright BGR pictures. Shrinking and turning the planes first costs a fifth of doing so after."""

    def __init__(self, geometry: Geometry, width: int, height: int) -> None:
        self._geometry = geometry
        self._size = width, height
        self._reformatter = VideoReformatter()

    def picture(self, frame: av.VideoFrame) -> Image:
        usual = (frame.width, frame.height) == self._size and frame.format.name in PIXEL_FORMATS
        if not (usual and self._geometry.suits_planes(*self._size)):
            return self._geometry.upright(self._bgr(frame, *self._size))
        ten_bits = frame.format.name == TEN_BITS
        planes = [self._geometry.upright(_samples(plane, ten_bits=ten_bits)) for plane in frame.planes]
        height, width = planes[0].shape
        small = av.VideoFrame(width, height, "yuv420p" if ten_bits else frame.format.name)
        small.colorspace, small.color_range = frame.colorspace, frame.color_range
        gains = HLG_GAINS if frame.color_trc == HLG_TRANSFER else (1, 1, 1)
        for plane, samples, gain, zero in zip(small.planes, planes, gains, ZERO_LEVELS, strict=True):
            if ten_bits:
                cv2.addWeighted(samples, gain / 4, samples, 0, zero * (1 - gain), _samples(plane), cv2.CV_8U)
            else:
                _samples(plane)[:] = samples
        return self._bgr(small, width, height)

    def _bgr(self, frame: av.VideoFrame, width: int, height: int) -> Image:
        return self._reformatter.reformat(frame, width, height, "bgr24", threads=1).to_ndarray()


def _samples(plane: Any, *, ten_bits: bool = False) -> Image:
    """Returns a view of a plane, without the padding of its rows."""
    samples: Image = np.frombuffer(plane, np.uint16 if ten_bits else np.uint8)
    return samples.reshape(plane.height, -1)[:, : plane.width]
