"""The TV, through Linux's framebuffer. A plain file with a folder of geometry serves as well."""

import mmap
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from edge_coach.body import Frame, Image
from edge_coach.coaching.signals import Notice
from edge_coach.devices.protocols import RETRY_S, WHOLE, Part

CONVERSIONS = {16: cv2.COLOR_BGR2BGR565, 32: cv2.COLOR_BGR2BGRA}


@dataclass(frozen=True)
class Geometry:
    width: int
    height: int
    bits: int
    stride: int  # bytes from one row to the next

    @classmethod
    def read(cls, folder: Path) -> "Geometry":
        width, height = map(int, (folder / "virtual_size").read_text().split(","))
        bits, stride = (int((folder / name).read_text()) for name in ("bits_per_pixel", "stride"))
        if bits not in CONVERSIONS:
            raise ValueError(f"it has {bits} bits a pixel, not 16 or 32")
        return cls(width, height, bits, stride)


class Framebuffer:
    """Shows pictures on a framebuffer.

    It is opened again every few seconds: with the TV off at boot, it may come late or change its mode.
    """

    def __init__(self, device: Path, geometry_folder: Path) -> None:
        self.geometry: Geometry | None = None
        self.problem = ""
        self._device = device
        self._geometry_folder = geometry_folder
        self._memory: mmap.mmap | None = None
        self._retry_s = -np.inf
        self._shown: Image | None = None

    @property
    def fault(self) -> Notice | None:
        return Notice.TV_OFF if self.problem else None

    def show(self, frame: Frame, changed: Part = WHOLE) -> None:
        if frame.time_s >= self._retry_s:
            self._retry_s = frame.time_s + RETRY_S
            self.open()
            changed = WHOLE
        elif frame.image is self._shown:
            return
        if self._memory is None or (screen := self.geometry) is None:
            return
        image = frame.image
        self._shown = image
        scale = min(screen.width / image.shape[1], screen.height / image.shape[0])
        if scale != 1:
            image, changed = cv2.resize(image, None, fx=scale, fy=scale), WHOLE
        (height, width, _), depth = image.shape, screen.bits // 8
        offset = (screen.height - height) // 2 * screen.stride + (screen.width - width) // 2 * depth
        pixels: Image = np.ndarray(
            (height, width, depth), np.uint8, self._memory, offset, (screen.stride, depth, 1)
        )
        cv2.cvtColor(image[changed], CONVERSIONS[screen.bits], pixels[changed])

    def close(self) -> None:
        if self._memory is not None:
            self._memory.close()
        self._memory = None
        self.geometry = None

    def open(self) -> None:
        try:
            geometry = Geometry.read(self._geometry_folder)
            if geometry != self.geometry:
                self.close()
                with self._device.open("r+b", buffering=0) as device:
                    self._memory = mmap.mmap(device.fileno(), geometry.stride * geometry.height)
                self._memory[:] = bytes(len(self._memory))
            self.geometry = geometry
            self.problem = ""
        except (OSError, ValueError) as error:
            self.close()
            self.problem = str(error)
