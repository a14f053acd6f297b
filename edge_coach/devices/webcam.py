"""A USB camera, or a laptop's own."""

import logging
import os
import sys
import threading
import time
from math import inf
from pathlib import Path

import cv2
import numpy as np

from edge_coach.body import Frame, Image
from edge_coach.coaching.signals import Notice
from edge_coach.devices.profile import CameraSettings
from edge_coach.devices.protocols import RETRY_S
from edge_coach.devices.worker import Worker

log = logging.getLogger(__name__)

FRAME_WAIT_S = 0.1
STALL_S = 2.0
WARM_UP_S = 5.0  # from switching on to the first frame


class Webcam:
    """Gives a camera's newest frame. A thread drains the driver's queue, so the loop never gets a backlog."""

    def __init__(self, settings: CameraSettings) -> None:
        os.environ.setdefault("OPENCV_VIDEOIO_V4L_SELECT_TIMEOUT", str(round(WARM_UP_S)))
        self._settings = settings
        self._newest: Frame | None = None
        self._arrived = threading.Condition()
        self._on = False
        self._missing = False
        self._due_s = 0.0
        self._unlisted_s = inf  # since when the system has known of no such camera
        self._worker = Worker("camera", self._work)
        self._worker.start()

    @property
    def time_s(self) -> float:
        return time.monotonic()

    @property
    def fault(self) -> Notice | None:
        if not self._on:  # so that nobody answers the whole check-in first
            return Notice.CAMERA_MISSING if self.time_s - self._unlisted_s > WARM_UP_S else None
        if self._missing:
            return Notice.CAMERA_MISSING
        return Notice.CAMERA_STALLED if self.time_s > self._due_s else None

    def next_frame(self) -> Frame | None:
        with self._arrived:
            self._arrived.wait_for(lambda: self._newest is not None, FRAME_WAIT_S)
            frame = self._newest
            self._newest = None
        return frame if self._on else None

    def switch(self, on: bool) -> None:
        if on and not self._on:
            self._due_s = self.time_s + WARM_UP_S
        self._on = on

    def close(self) -> None:
        self._worker.close()

    def _work(self) -> None:
        while self._worker.running:
            if not self._on:
                listed = find_camera(self._settings.device) is not None
                self._unlisted_s = inf if listed else min(self._unlisted_s, self.time_s)
                self._worker.sleep(FRAME_WAIT_S)
                continue
            try:
                self._capture()
            except cv2.error as error:
                log.warning("The camera failed: %s", error)
            if self._on:
                self._worker.sleep(RETRY_S)

    def _capture(self) -> None:
        """Reads until the camera fails or is switched off. Releasing it puts its lamp out."""
        capture = _open(self._settings)
        if capture is not None:
            self._unlisted_s = inf
        if self._missing and capture is not None:
            self._due_s = self.time_s + WARM_UP_S
        self._missing = capture is None
        if capture is None:
            return
        try:
            self._read(capture)
        finally:
            capture.release()

    def _read(self, capture: cv2.VideoCapture) -> None:
        previous: Image = np.empty(0)
        give_up_s = self.time_s + WARM_UP_S
        while self._on and self._worker.running and self.time_s < give_up_s:
            succeeded, image = capture.read()
            if not succeeded or image.shape[2:] != (3,):
                return
            # An unplugged camera may go on giving its last picture. Only blackness repeats by nature.
            if np.array_equal(image, previous) and image.std() > 1:
                self._worker.sleep(1 / self._settings.rate_hz)
                continue
            previous = image
            give_up_s = self.time_s + STALL_S
            self._due_s = give_up_s
            frame = Frame(cv2.flip(image, 1) if self._settings.mirrored else image, self.time_s)
            with self._arrived:
                self._newest = frame
                self._arrived.notify()


def find_camera(device: int | str) -> int | str | None:
    """Returns the camera's number or path, if it is plugged in.

    It is looked up at each opening, because the number changes when a camera is plugged in again.
    """
    if isinstance(device, int):
        return device if sys.platform != "linux" or Path(f"/dev/video{device}").exists() else None
    return min((str(path) for path in Path(device).parent.glob(Path(device).name)), default=None)


def _open(settings: CameraSettings) -> cv2.VideoCapture | None:
    device = find_camera(settings.device)
    if device is None:
        return None
    driver = {"linux": cv2.CAP_V4L2, "win32": cv2.CAP_DSHOW}.get(sys.platform, cv2.CAP_ANY)
    capture = cv2.VideoCapture(device, driver)
    if not capture.isOpened():
        return None
    capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*settings.format.upper()))
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, settings.width)
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, settings.height)
    capture.set(cv2.CAP_PROP_FPS, settings.rate_hz)
    return capture
