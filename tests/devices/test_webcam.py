from contextlib import closing
from queue import SimpleQueue

import cv2
import numpy as np
import pytest

from edge_coach.coaching.signals import Notice
from edge_coach.devices import webcam
from edge_coach.devices.profile import CameraSettings
from tests.hardware import eventually


class Driver:
    """OpenCV's side of a camera. Each read waits for a picture, as a stalled camera's does."""

    def __init__(self):
        self.pictures = SimpleQueue()
        self.opened = []
        self.settings = {}
        self.streaming = False

    def __call__(self, device, _api):
        self.opened.append(device)
        self.streaming = True
        return self

    def isOpened(self):  # noqa: N802
        return True

    def set(self, name, value):
        self.settings[name] = value

    def read(self):
        picture = self.pictures.get()
        return picture is not None, picture

    def release(self):
        self.streaming = False


def picture(number):
    image = np.zeros((4, 6, 3), np.uint8)
    image[:, 0] = number
    return image


@pytest.fixture
def driver(monkeypatch):
    monkeypatch.setattr(cv2, "VideoCapture", driver := Driver())
    monkeypatch.setattr(webcam, "RETRY_S", 0.01)
    monkeypatch.setattr(webcam, "FRAME_WAIT_S", 0.01)
    return driver


@pytest.fixture
def camera(tmp_path, driver, request):
    (tmp_path / "usb-A-video-index0").touch()
    settings = CameraSettings(device=f"{tmp_path}/*-video-index0", **getattr(request, "param", {}))
    with closing(webcam.Webcam(settings)) as camera:
        camera.switch(True)
        yield camera
        camera.switch(False)
        driver.pictures.put(None)


def test_a_slow_loop_gets_the_newest_frame_once(camera, driver):
    for each in (picture(10), picture(20), picture(30), None):
        driver.pictures.put(each)
    eventually(lambda: len(driver.opened) == 2)
    assert camera.next_frame().image[0, 0, 0] == 30
    assert camera.next_frame() is None
    assert driver.settings[cv2.CAP_PROP_FOURCC] == cv2.VideoWriter.fourcc(*"YUYV")


def test_an_unplugged_camera_is_missing_until_it_returns_under_any_name(camera, driver, tmp_path):
    eventually(lambda: driver.opened)
    (tmp_path / "usb-A-video-index0").unlink()
    driver.pictures.put(None)
    eventually(lambda: camera.fault is Notice.CAMERA_MISSING)
    (tmp_path / "usb-B-video-index0").touch()
    driver.pictures.put(picture(10))
    eventually(camera.next_frame)
    assert camera.fault is None
    assert driver.opened[-1].endswith("usb-B-video-index0")


@pytest.mark.parametrize("repeats", [0, 100], ids=["hanging", "frozen"])
def test_a_camera_with_nothing_new_is_stalled(camera, driver, monkeypatch, repeats):
    monkeypatch.setattr(webcam, "STALL_S", 0.05)
    for _ in range(1 + repeats):
        driver.pictures.put(picture(10))
    eventually(lambda: camera.fault is Notice.CAMERA_STALLED)
    assert driver.pictures.qsize() or not repeats


def test_undecoded_bytes_are_never_taken_for_a_picture(camera, driver):
    driver.pictures.put(np.zeros((1, 921_600), np.uint8))
    eventually(lambda: len(driver.opened) == 2)
    assert camera.next_frame() is None


def test_switching_off_releases_the_device(camera, driver):
    eventually(lambda: driver.streaming)
    camera.switch(False)
    driver.pictures.put(picture(10))
    eventually(lambda: not driver.streaming)
    assert (camera.next_frame(), camera.fault) == (None, None)


@pytest.mark.parametrize("camera", [{"mirrored": True}], indirect=True)
def test_a_mirrored_camera_is_flipped_back(camera, driver):
    driver.pictures.put(picture(10))
    assert eventually(camera.next_frame).image[0, -1, 0] == 10


def test_a_missing_camera_is_noticed_before_it_is_wanted(driver, tmp_path, monkeypatch):
    monkeypatch.setattr(webcam, "WARM_UP_S", 0.02)
    with closing(webcam.Webcam(CameraSettings(device=f"{tmp_path}/*-video-index0"))) as camera:
        eventually(lambda: camera.fault is Notice.CAMERA_MISSING)
        (tmp_path / "usb-A-video-index0").touch()
        eventually(lambda: camera.fault is None)
    assert not driver.opened
