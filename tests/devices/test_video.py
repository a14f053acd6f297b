import os
import sys
from fractions import Fraction
from math import inf

import av
import cv2
import numpy as np
import pytest

from edge_coach.devices.video import Video
from edge_coach.errors import CoachError

STEADY_MS = range(0, 1200, 40)
LARGE_PX = "edge_coach.devices.video.LARGE_PX"


def write_video(path, times_ms=STEADY_MS, codec="mpeg4", turn_deg=0, flipped=False, pixel_shape=1, **coding):
    """Noise, 96 by 64, with a white top left corner."""
    options = {"movflags": "+faststart"} if path.suffix == ".mp4" else {}
    with av.open(str(path), "w", options=options) as file:
        stream = file.add_stream(codec, 25, coding, width=96, height=64)
        stream.set_display_rotation(turn_deg, hflip=flipped)
        stream.codec_context.sample_aspect_ratio = Fraction(pixel_shape)
        stream.codec_context.time_base = Fraction(1, 1000)
        for time_ms in times_ms:
            image = np.random.default_rng(time_ms).integers(0, 100, (64, 96, 3), np.uint8)
            image[:16, :16] = 255
            frame = av.VideoFrame.from_ndarray(image, "bgr24")
            frame.pts = time_ms
            file.mux(stream.encode(frame))
        file.mux(stream.encode(None))
    return path


def white_corner(image):
    corners = {"top left": (4, 4), "top right": (4, -4), "bottom left": (-4, 4), "bottom right": (-4, -4)}
    return max(corners, key=lambda name: image[corners[name]].mean())


@pytest.mark.parametrize("suffix", [".mp4", ".mkv", ".mov"])
def test_a_variable_rate_keeps_its_own_times(tmp_path, suffix):
    times_ms = [0, 40, 80, 200, 240, 900, 940]
    video = Video(write_video(tmp_path / f"clip{suffix}", times_ms))
    assert [frame.time_s * 1000 for frame in video] == pytest.approx(times_ms)


def test_a_stream_without_times_still_moves_forward(tmp_path):
    video = Video(write_video(tmp_path / "clip.h264", codec="libx264"))
    times_s = [frame.time_s for frame in video]
    assert len(times_s) == len(STEADY_MS)
    assert (np.diff(times_s) > 0).all()


@pytest.mark.parametrize("codec", ["libx264", "libx265"])
@pytest.mark.parametrize(
    ("turn_deg", "size_px", "corner"),
    [(-90, (64, 96), "top right"), (180, (96, 64), "bottom right"), (90, (64, 96), "bottom left")],
)
def test_a_phone_held_any_way_gives_upright_frames(tmp_path, codec, turn_deg, size_px, corner):
    video = Video(write_video(tmp_path / "Zoë's séance: 1 (é).MOV", range(0, 200, 40), codec, turn_deg))
    assert video.size_px == size_px
    assert [white_corner(frame.image) for frame in video] == [corner] * 5


@pytest.mark.parametrize("suffix", [".mp4", ".mov", ".mkv"])
@pytest.mark.parametrize("turn_deg", [0, 90, 180, 270])
@pytest.mark.parametrize("flipped", [False, True])
def test_all_eight_display_matrices_are_shown_as_a_player_would(tmp_path, suffix, turn_deg, flipped):
    (stored,) = Video(write_video(tmp_path / "stored.mp4", [0]))
    shown = np.rot90(stored.image, turn_deg // 90)[:, :: -1 if flipped else 1]
    path = write_video(tmp_path / f"clip{suffix}", [0], turn_deg=turn_deg, flipped=flipped)
    assert np.array_equal(next(iter(Video(path))).image, shown)
    assert np.array_equal(next(iter(Video(path, mirrored=True))).image, shown[:, ::-1])


@pytest.mark.parametrize(
    ("turn_deg", "corner"), [(-90, "top right"), (90, "bottom left"), (180, "bottom right")]
)
def test_without_pyav_a_turned_video_is_still_upright(tmp_path, monkeypatch, turn_deg, corner):
    path = write_video(tmp_path / "clip.mp4", [0], turn_deg=turn_deg)
    monkeypatch.setitem(sys.modules, "av", None)
    assert [white_corner(frame.image) for frame in Video(path)] == [corner]


@pytest.mark.parametrize("name", ["clip.mp4", "clip.mov", "clip.mkv", "clip.avi"])
def test_an_ordinary_video_is_opened_once_and_plays_again(tmp_path, monkeypatch, name):
    path, opened, capture = write_video(tmp_path / name), [], cv2.VideoCapture
    monkeypatch.setattr(av, "open", opened.append)
    monkeypatch.setattr(cv2, "VideoCapture", lambda *given: opened.append(name) or capture(*given))
    video = Video(path)
    first = [frame.image for frame in video]
    assert opened == [name]
    assert np.array_equal(first, [frame.image for frame in video])


@pytest.mark.parametrize(
    ("name", "pixel_shape", "turn_deg", "size_px"),
    [
        ("a.mp4", "4/3", 0, (128, 64)),
        ("a.mts", "4/3", 0, (128, 64)),
        ("a.mkv", "4", 0, (384, 64)),
        ("a.avi", "8/9", 0, (85, 64)),
        ("a.mov", "4/3", 90, (64, 128)),
    ],
)
def test_pixels_are_made_square(tmp_path, name, pixel_shape, turn_deg, size_px):
    video = Video(write_video(tmp_path / name, codec="libx264", turn_deg=turn_deg, pixel_shape=pixel_shape))
    assert {frame.image.shape[1::-1] for frame in video} == {video.size_px} == {size_px}


def test_an_impossible_shape_of_pixel_is_refused(tmp_path):
    with pytest.raises(CoachError, match="9 times as wide"):
        Video(write_video(tmp_path / "clip.mp4", codec="libx264", pixel_shape=9))


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such name")
def test_a_name_and_a_title_that_are_not_utf8_make_no_difference(tmp_path):
    content = write_video(tmp_path / "clip.mp4", flipped=True).read_bytes()
    (path := tmp_path / os.fsdecode(b"M\xfcller.mp4")).write_bytes(content.replace(b"Lavf", b"L\xe4vf"))
    assert [white_corner(frame.image) for frame in Video(path)] == ["top right"] * len(STEADY_MS)


@pytest.mark.parametrize(("enough_px", "shrunk_by"), [(100, 1), (33, 1), (32, 2), (16, 4)])
def test_pictures_are_halved_while_they_stay_large_enough(tmp_path, enough_px, shrunk_by):
    video = Video(write_video(tmp_path / "clip.mp4", turn_deg=-90), enough_px=enough_px)
    assert (video.shrunk_by, video.size_px) == (shrunk_by, (64 // shrunk_by, 96 // shrunk_by))
    assert {frame.image.shape[1::-1] for frame in video} == {video.size_px}


def played(path, from_s=-inf, **options):
    frames = Video(path, **options).numbered_frames(from_s)
    return [(number, round(frame.time_s, 9), frame.image.tobytes()) for number, frame in frames]


@pytest.mark.parametrize(
    ("name", "codec", "shown"),
    [
        ("a.mp4", "libx264", {}),
        ("a.mov", "libx265", {"turn_deg": 90}),
        ("a.mkv", "libx264", {"turn_deg": 270, "flipped": True}),
        ("a.webm", "libvpx-vp9", {}),
        ("a.mp4", "libx264", {"pixel_shape": "4/3", "turn_deg": 90}),
        ("a.avi", "mpeg4", {}),
    ],
)
def test_a_large_video_gives_the_frames_that_a_small_one_would(tmp_path, monkeypatch, name, codec, shown):
    path = write_video(tmp_path / name, [0, 40, 80, 200, 240, 900, 940], codec, **shown)
    as_small = played(path)
    monkeypatch.setattr(LARGE_PX, 0)
    assert played(path) == as_small


@pytest.mark.parametrize("pixels", ["yuv420p", "yuvj420p", "yuv420p10le"])
def test_halving_before_the_change_to_bgr_keeps_the_colours(tmp_path, monkeypatch, pixels):
    colours = cv2.resize(
        np.uint8([[[200, 30, 30], [30, 200, 30]], [[30, 30, 200], [220, 220, 220]]]), (200, 128)
    )
    with av.open(str(path := tmp_path / "a.mp4"), "w") as file:
        stream = file.add_stream("libx264", 25, width=200, height=128, pix_fmt=pixels, colorspace=1)
        file.mux(stream.encode(av.VideoFrame.from_ndarray(colours, "bgr24")) + stream.encode(None))
    with av.open(str(path)) as file:
        expected = cv2.resize(next(file.decode()).to_ndarray(format="bgr24"), (100, 64))
    monkeypatch.setattr(LARGE_PX, 0)
    (frame,) = Video(path, enough_px=64)
    assert cv2.absdiff(frame.image, expected).mean() < 2


def test_a_phones_hdr_is_brightened_to_the_usual_look(tmp_path, monkeypatch):
    """With white at three quarters of HLG's range, a half is 56% of an ordinary picture's."""
    with av.open(str(path := tmp_path / "a.mp4"), "w") as file:
        stream = file.add_stream("libx264", 25, width=96, height=64, pix_fmt="yuv420p10le", color_trc=18)
        frame = av.VideoFrame(96, 64, "yuv420p10le")
        for plane, level in zip(frame.planes, (64 + 876 // 2, 512, 512), strict=True):
            plane.update(np.full(plane.buffer_size // 2, level, np.uint16))
        file.mux(stream.encode(frame) + stream.encode(None))
    monkeypatch.setattr(LARGE_PX, 0)
    assert next(iter(Video(path))).image.mean() / 255 == pytest.approx(0.56, abs=0.02)


@pytest.mark.parametrize(
    ("name", "codec", "coding"),
    [
        ("a.mp4", "libx264", {"x264-params": "keyint=8:scenecut=0:b-adapt=0"}),
        ("a.mkv", "libx264", {"x264-params": "keyint=7:scenecut=0:b-adapt=0:open-gop=1"}),
        ("a.mp4", "libx264", {"x264-params": "keyint=8:scenecut=0:intra-refresh=1"}),
        ("a.mov", "libx265", {"x265-params": "keyint=7:scenecut=0:b-adapt=0:log-level=0"}),
    ],
)
def test_skipping_to_a_time_keeps_numbers_times_and_pictures(tmp_path, monkeypatch, name, codec, coding):
    path = write_video(tmp_path / name, [*range(0, 600, 40), *range(1000, 1600, 40)], codec, **coding)
    whole = played(path)
    monkeypatch.setattr("edge_coach.devices.video.WORTH_SKIPPING_S", 0)
    for from_s in (0.1, 0.27, 0.31, 0.33, 0.8, 1.21, 1.55, 9):
        assert played(path, from_s) == [each for each in whole if each[1] >= from_s]


def test_what_is_skipped_is_not_decoded(tmp_path):
    path = write_video(tmp_path / "clip.mp4", range(0, 30_000, 1000), "libx264", g="5")
    data = bytearray(path.read_bytes())
    data[len(data) // 5 : len(data) // 3] = bytes(len(data) // 3 - len(data) // 5)
    path.write_bytes(data)
    assert [each[:2] for each in played(path, 27.5)] == [(28, 28), (29, 29)]
    with pytest.raises(CoachError, match="damaged"):
        played(path)


@pytest.mark.parametrize(("mirrored", "corner"), [(False, "top left"), (True, "top right")])
def test_a_mirrored_video_is_turned_back(tmp_path, mirrored, corner):
    video = Video(write_video(tmp_path / "clip.mp4"), mirrored=mirrored)
    assert video.frame_count == len(STEADY_MS)
    assert {white_corner(frame.image) for frame in video} == {corner}


@pytest.mark.parametrize("suffix", [".mp4", ".mov", ".mkv", ".avi"])
@pytest.mark.parametrize("kept", [0.1, 0.6, 0.99])
def test_a_cut_file_is_refused_before_any_work(tmp_path, suffix, kept):
    path = write_video(tmp_path / f"clip{suffix}")
    path.write_bytes(path.read_bytes()[: int(kept * path.stat().st_size)])
    with pytest.raises(CoachError, match="cut short"):
        Video(path)


@pytest.mark.parametrize("large_px", [0, inf])
def test_damage_in_the_middle_is_not_taken_for_the_end(tmp_path, capfd, monkeypatch, large_px):
    monkeypatch.setattr(LARGE_PX, large_px)
    path = write_video(tmp_path / "clip.mp4", codec="libx264")
    data = bytearray(path.read_bytes())
    fifth = len(data) // 5
    data[2 * fifth : 3 * fifth] = bytes(fifth)
    path.write_bytes(data)
    with pytest.raises(CoachError, match="damaged after"):
        list(Video(path))
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("gone.mp4", None, "no such file"),
        ("empty.mp4", b"", "empty"),
        ("notes.mp4", b"Not a film.\n" * 500, "not a video"),
        ("notes.txt", b"Not a film.\n" * 500, "not a video"),
        ("photo.jpg", cv2.imencode(".jpg", np.zeros((8, 8), np.uint8))[1].tobytes(), "a picture"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_video_gets_one_message_and_no_chatter(tmp_path, capfd, name, content, cause):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(CoachError, match=f"{name}: .*{cause}"):
        Video(tmp_path / name)
    assert capfd.readouterr().err == ""
