import av
import numpy as np
import pytest

from edge_coach.body import Frame
from edge_coach.devices.movie import Movie
from edge_coach.devices.video import Video
from edge_coach.speech.sounds import SAMPLE_RATE_HZ


def tone():
    return (10_000 * np.sin(np.arange(2 * SAMPLE_RATE_HZ) / 10)).astype(np.int16)


def test_pictures_keep_their_times_and_colours(tmp_path):
    times_s = [7.0, 7.04, 7.2, 7.25]
    with Movie(tmp_path / "a.mp4", sound=False) as movie:
        for time_s in times_s:
            movie.show(Frame(np.full((49, 65, 3), (200, 100, 30), np.uint8), time_s))
    frames = list(Video(tmp_path / "a.mp4"))
    assert [frame.time_s + 7 for frame in frames] == pytest.approx(times_s)
    assert frames[-1].image[20, 20].tolist() == pytest.approx([200, 100, 30], abs=4)


def test_sound_runs_from_its_picture_until_it_is_hushed(tmp_path):
    with Movie(tmp_path / "a.mp4") as movie:
        for index in range(30):
            movie.show(Frame(np.zeros((48, 64, 3), np.uint8), index / 10))
            if index == 10:
                movie.play(tone)
            if index == 20:
                movie.hush()
    with av.open(tmp_path / "a.mp4") as file:
        samples = np.concatenate([chunk.to_ndarray()[0] for chunk in file.decode(audio=0)])
    loud_s = np.flatnonzero(abs(samples) > 0.1) / SAMPLE_RATE_HZ
    assert (loud_s[0], loud_s[-1]) == pytest.approx((1, 2), abs=0.03)
