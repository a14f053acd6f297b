"""The demo's patient, as other cameras would have filmed them."""

from itertools import islice
from pathlib import Path

import av
import cv2
import numpy as np

from edge_coach.app.playback import DEMO_CLIP
from edge_coach.devices.video import Video

TAKE_S = 4
TAKES = 3  # only one is encoded, since 4K takes long
BITS_PER_PIXEL = {"libx264": 0.26, "libx265": 0.1}  # 16 Mbit/s at 1080p30, and 50 Mbit/s at 4K60
OPTIONS = {
    "libx264": {"preset": "superfast"},
    "libx265": {"preset": "ultrafast", "x265-params": "log-level=0"},
}
SENSOR_NOISE = 6  # grey levels


def phone(path, width, height, rate_hz, codec, upright):
    """Writes a video as a phone would.

    One held upright stores its pictures on their side, with a note to turn them.
    """
    take = Path(path).with_stem("take")
    noise = np.random.default_rng(0).integers(0, SENSOR_NOISE, (2 * height, width, 3), np.uint8)
    with av.open(take, "w") as file:
        stream = file.add_stream(codec, rate_hz, OPTIONS[codec], width=width, height=height)
        stream.bit_rate = int(BITS_PER_PIXEL[codec] * width * height * rate_hz)
        for number, image in enumerate(_pictures(rate_hz)):
            image = np.rot90(image[:, 185:455]) if upright else image[60:420]
            image = cv2.add(cv2.resize(image, (width, height)), noise[number * 37 % height :][:height])
            planes = cv2.cvtColor(image, cv2.COLOR_BGR2YUV_I420)
            file.mux(stream.encode(av.VideoFrame.from_ndarray(planes, "yuv420p")))
        file.mux(stream.encode(None))
    repeated(path, TAKES, take, turn_deg=-90 if upright else 0)


def repeated(path, times, source=DEMO_CLIP, turn_deg=0):
    with av.open(path, "w") as file, av.open(source) as first:
        original = first.streams.video[0]
        stream = file.add_stream_from_template(original)
        stream.set_display_rotation(turn_deg)
        for lap in range(times):
            with av.open(source) as again:
                for packet in filter(lambda packet: packet.size, again.demux(video=0)):
                    packet.pts += lap * original.duration
                    packet.dts += lap * original.duration
                    packet.stream = stream
                    file.mux(packet)


def _pictures(rate_hz):
    """Yields one of the demo's pictures for each frame, so that no two are alike."""
    frames = Video(DEMO_CLIP).frames(from_s=1)
    return (frame.image for frame in islice(frames, TAKE_S * rate_hz))
