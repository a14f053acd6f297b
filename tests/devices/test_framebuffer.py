from contextlib import closing

import numpy as np
import pytest

from edge_coach.body import Frame
from edge_coach.coaching.signals import Notice
from edge_coach.devices.framebuffer import Framebuffer
from tests.hardware import make_framebuffer, screen_of

RED = np.full((9, 16, 3), (0, 0, 255), np.uint8)


@pytest.fixture
def framebuffer(tmp_path):
    with closing(Framebuffer(tmp_path / "fb0", tmp_path)) as framebuffer:
        yield framebuffer


@pytest.mark.parametrize(("bits", "red"), [(16, b"\x00\xf8"), (32, b"\x00\x00\xff\xff")])
def test_rows_are_written_at_the_depth_and_stride_it_states(tmp_path, framebuffer, bits, red):
    make_framebuffer(tmp_path, 16, 9, bits, padding=8)
    framebuffer.show(Frame(RED, 0))
    assert (tmp_path / "fb0").read_bytes() == (red * 16 + bytes(8)) * 9


def test_a_screen_of_another_shape_gets_the_whole_picture_between_black_bars(tmp_path, framebuffer):
    settings = make_framebuffer(tmp_path, 32, 24)
    framebuffer.show(Frame(RED, 0))
    assert np.flatnonzero(screen_of(settings)[:, :, 2].all(axis=1)).tolist() == list(range(3, 21))


def test_a_tv_that_comes_late_or_changes_its_mode_is_picked_up(tmp_path, framebuffer):
    framebuffer.show(Frame(RED, 0))
    assert framebuffer.fault is Notice.TV_OFF
    for time_s, size in ((3, (16, 9)), (6, (48, 27))):
        settings = make_framebuffer(tmp_path, *size)
        framebuffer.show(Frame(RED, time_s))
        assert framebuffer.fault is None
        assert screen_of(settings)[:, :, 2].all()


def test_a_still_picture_is_copied_only_now_and_then(tmp_path, framebuffer):
    make_framebuffer(tmp_path, 16, 9, 32)
    picture, screens = RED.copy(), []
    for time_s, shown in ((0, picture), (0.1, picture), (2, picture), (2.1, picture[:])):
        framebuffer.show(Frame(shown, time_s))
        screens.append((tmp_path / "fb0").read_bytes()[0])
        picture += 1
    assert screens == [0, 0, 2, 3]


def test_only_the_changed_part_is_written_but_now_and_then_all(tmp_path, framebuffer):
    settings, red_px = make_framebuffer(tmp_path, 16, 11), []
    framebuffer.show(Frame(np.zeros_like(RED), 0))
    for time_s in (0.1, 2):
        framebuffer.show(Frame(RED[:], time_s), np.s_[2:4, 5:8])
        red_px.append(np.argwhere(screen_of(settings)[:, :, 2]).tolist())
    assert red_px[0] == [[row, column] for row in (3, 4) for column in (5, 6, 7)]
    assert len(red_px[1]) == 16 * 9


def test_another_depth_is_named(tmp_path, framebuffer):
    make_framebuffer(tmp_path, bits=24)
    framebuffer.show(Frame(RED, 0))
    assert "24 bits" in framebuffer.problem
