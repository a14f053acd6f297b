"""Where the camera stands, and what its sensor does to the picture."""

from dataclasses import dataclass
from functools import cache, cached_property

import cv2
import numpy as np

from edge_coach.body import Floats, Image
from edge_coach.terms import Side, View
from studio.figure import OUTWARD, Figure
from studio.geometry import FORWARD, LEFT, UP, axes, turn

AZIMUTH_DEG = {View.FRONT: (-15, 15), View.OBLIQUE: (30, 60), View.SIDE: (75, 100)}
NEAR_M, FAR_M = 0.3, 12.0
GRAIN_SAMPLES = 1 << 23


@dataclass(frozen=True)
class Camera:
    place: Floats
    aim: Floats
    field_deg: float = 60.0  # across the picture's width
    roll_deg: float = 0.0
    size_px: tuple[int, int] = (640, 480)

    @cached_property
    def rotation(self) -> Floats:
        """Its rows are the picture's right and down, and the line of sight."""
        ahead, up, right = axes(self.aim - self.place, UP)
        return turn(FORWARD, self.roll_deg) @ np.array([right, -up, ahead])

    @cached_property
    def focal_px(self) -> float:
        return self.size_px[0] / 2 / np.tan(np.radians(self.field_deg) / 2)

    def seen(self, points: Floats) -> Floats:
        """In the camera's own axes."""
        return (points - self.place) @ self.rotation.T

    def project(self, points: Floats) -> Floats:
        seen = self.seen(points)
        return seen[..., :2] / seen[..., 2:] * self.focal_px + (np.array(self.size_px) - 1) / 2

    @cached_property
    def clip_matrix(self) -> Floats:
        """The same projection for OpenGL, upside down so that rows are read back from the top."""
        lens, view = np.zeros((4, 4)), np.eye(4)
        lens[[0, 1], [0, 1]] = 2 * self.focal_px / np.array(self.size_px)
        lens[2:, 2:] = [[(FAR_M + NEAR_M) / (FAR_M - NEAR_M), -2 * FAR_M * NEAR_M / (FAR_M - NEAR_M)], [1, 0]]
        view[:3, :3], view[:3, 3] = self.rotation, -self.rotation @ self.place
        return lens @ view


@dataclass(frozen=True)
class Sensor:
    exposure: float = 1.0
    blur_px: float = 0.0
    noise: float = 0.0  # in grey levels
    jpeg_quality: int | None = None
    glare: float = 0.0  # in grey levels, over the whole picture

    def develop(self, picture: Image, rng: np.random.Generator, gain: float = 1.0) -> Image:
        if self.blur_px:
            picture = cv2.GaussianBlur(picture, (5, 5), self.blur_px)
        start = rng.integers(GRAIN_SAMPLES - picture.size)
        grain = _grain()[start : start + picture.size].reshape(picture.shape)
        picture = cv2.addWeighted(
            picture, self.exposure * gain, grain, self.noise / 32, self.glare - 4 * self.noise
        )
        if self.jpeg_quality:
            packed = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, self.jpeg_quality])[1]
            picture = cv2.imdecode(packed, cv2.IMREAD_COLOR)
        return picture


@cache
def _grain() -> Image:
    """Drawing fresh noise would cost more than the rest of a frame."""
    normal = np.random.default_rng(0).standard_normal(GRAIN_SAMPLES, "f4")
    return (normal * 32 + 128).round().clip(0, 255).astype("u1")


def random_camera(rng: np.random.Generator, figure: Figure, view: View, side: Side) -> Camera:
    """Places a camera that shows the patient from the crown to the waist or hips, with room to lean.

    A quarter are near and low, like a laptop's on a coffee table, and may stand further off the view's line.
    """
    crown_m, floor_m = figure.skin[:, 1].max(), figure.skin[:, 1].min()
    near = rng.random() < 0.25
    wanted = [(0, crown_m + 0.03, 0.05), (0, 0.12 if near else -0.03, 0), (0.35, 0.4, 0), (-0.35, 0.4, 0)]
    wanted += [] if near else [(0, 0.4, 0.65)]
    low, high = np.add(AZIMUTH_DEG[view], (-12, 12) if near else 0)
    while True:
        around = turn(UP, OUTWARD[side] * _mostly_midway(rng, low, high))
        distance_m = rng.uniform(0.9, 1.8) if near else 1.3 * (3.5 / 1.3) ** rng.uniform() ** 1.3
        height_m = rng.uniform(-0.2, 0.45) if near else floor_m + _mostly_midway(rng, 0.6, 1.6)
        aim = (around @ LEFT * rng.normal(0, 0.09) + UP * rng.normal(0, 0.06)) * distance_m + (0, 0.38, 0.1)
        place = around @ FORWARD * distance_m + UP * height_m
        camera = Camera(place, aim + UP * 0.12 * near, rng.uniform(45, 75) + 10 * near, rng.normal(0, 1.5))
        pixels = camera.project(np.array(wanted))
        if (pixels > 0).all() and (pixels < camera.size_px).all():
            return camera


def _mostly_midway(rng: np.random.Generator, low: float, high: float) -> float:
    return rng.triangular(low, (low + high) / 2, high)


def random_sensor(rng: np.random.Generator) -> Sensor:
    dim = rng.random() < 0.2
    return Sensor(
        exposure=rng.uniform(0.3, 0.6) if dim else rng.uniform(0.8, 1.15),
        blur_px=rng.choice([0, rng.uniform(0.4, 1.2)]),
        noise=rng.uniform(1.5, 5) if dim else rng.choice([rng.uniform(0, 1), rng.uniform(0, 3.5)]),
        jpeg_quality=int(rng.integers(40, 95)) if rng.random() < 0.5 else None,
    )
