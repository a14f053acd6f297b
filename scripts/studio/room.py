"""What is around the patient: a painted backdrop, furniture and light."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from edge_coach.body import Image
from studio.camera import Camera
from studio.figure import Figure
from studio.geometry import LEFT, UP, Vector, turn, unit
from studio.habit import TABLE_ABOVE_HIPS_M
from studio.look import random_colour
from studio.solids import Solid, box, rod


@dataclass(frozen=True)
class Light:
    towards: Vector  # from the patient to the lamp
    direct: Vector = (0.55, 0.55, 0.55)
    ambient: Vector = (0.5, 0.5, 0.5)
    shadow: float = 0.0  # how much of the direct light a cast shadow takes
    softness_m: float = 0.015


def chair(figure: Figure, frame: Vector, cushion: Vector, back_m: float, arms: bool = False) -> list[Solid]:
    """`back_m` is how high its back rises above the hips; 0 makes a stool."""
    x, y, z = figure.skin.T
    floor_m, seat_m, rear_m = y.min(), y[(z < 0.06) & (y > -0.2)].min() + 0.025, z.min() - 0.04
    half_m, front_m = abs(x[(y < 0) & (z < 0.1)]).max() + 0.02, figure.joint("lowerleg01.L")[2] - 0.11
    seat = (0, seat_m - 0.03, (rear_m + front_m) / 2)
    solids = [box(seat, (2 * half_m + 0.03, 0.06, front_m - rear_m + 0.03), cushion, radius_m=0.025)]
    for edge_m in (-half_m + 0.015, half_m - 0.015):
        for depth_m in (rear_m + 0.01, front_m - 0.03):
            solids.append(
                rod((edge_m, floor_m, depth_m), (edge_m, seat_m - 0.04, depth_m), (0.013, 0.02), frame)
            )
        if back_m:
            top = (edge_m, back_m - 0.03, rear_m - 0.07)
            solids.append(rod((edge_m, seat_m - 0.04, rear_m + 0.01), top, (0.018, 0.014), frame))
        if arms:
            outside_m = edge_m * 1.25
            solids.append(box((outside_m, 0.11, seat[2] - 0.02), (0.05, 0.035, front_m - rear_m), frame))
            solids.append(
                rod((edge_m, seat_m, front_m - 0.06), (outside_m, 0.1, front_m - 0.06), (0.015,) * 2, frame)
            )
    if back_m:
        size = (2 * half_m + 0.02, 0.65 * back_m, 0.05)
        solids.append(
            box((0, 0.68 * back_m, rear_m - 0.035), size, cushion, radius_m=0.025, turned=turn(LEFT, -7))
        )
    return solids


def random_chair(rng: np.random.Generator, figure: Figure) -> list[Solid]:
    if rng.random() < 0.25:
        return []
    back_m = rng.choice([0, rng.uniform(0.3, 0.5), rng.uniform(0.35, 0.8)])
    frame, cushion = (random_colour(rng, saturation=(0, 0.6), value=(0.1, 0.8)) for _ in range(2))
    return chair(figure, frame, cushion, back_m, arms=rng.random() < 0.35)


def random_table(rng: np.random.Generator, figure: Figure) -> list[Solid]:
    """With a cloth or a panel that hides the hips even from a low camera."""
    width_m, depth_m, drop_m = rng.uniform((0.9, 0.45, 0.2), (1.8, 0.75, 0.7))
    centre = (rng.uniform(-0.1, 0.1), TABLE_ABOVE_HIPS_M - drop_m / 2, 0.2 + depth_m / 2)
    return [box(centre, (width_m, drop_m, depth_m), random_colour(rng, (0, 0.6), (0.25, 0.95)))]


def random_light(rng: np.random.Generator, camera: Camera) -> Light:
    towards = turn(UP, rng.normal(0, 45)) @ unit(camera.place * (1, 0, 1)) + UP * rng.uniform(0.1, 1.4)
    ambient, tint = rng.uniform(0.3, 0.7), 1 + np.array((1, 0, -1)) * rng.normal(0.02, 0.05)
    return Light(
        towards=tuple(unit(towards)),
        direct=tuple(tint * (1.08 - ambient) * rng.uniform(0.8, 1.2)),
        ambient=tuple(tint * ambient),
        shadow=rng.choice([0, rng.uniform(0.3, 1)]),
        softness_m=rng.uniform(0.005, 0.03),
    )


def with_window(rng: np.random.Generator, backdrop: Image) -> Image:
    """Paints a bright window with a frame on the wall behind the patient."""
    size_px = np.array(backdrop.shape[1::-1])
    centre, half = rng.uniform((0.3, 0.15), (0.7, 0.4)) * size_px, rng.uniform(0.15, 0.35, 2) * size_px
    (left, top), (right, bottom) = (np.array([centre - half, centre + half]).astype(int)).tolist()
    picture = cv2.rectangle(backdrop.copy(), (left, top), (right, bottom), (255, 252, 245), cv2.FILLED)
    cv2.line(picture, (int(centre[0]), top), (int(centre[0]), bottom), (120, 120, 120), 6)
    return cv2.GaussianBlur(picture, (0, 0), 1.5)


def against_the_light(light: Light, share: float) -> Light:
    """Dims the patient, as a camera does that exposes for the window."""
    return replace(
        light,
        direct=tuple(np.multiply(light.direct, share / 2)),
        ambient=tuple(np.multiply(light.ambient, share)),
    )


def random_backdrop(rng: np.random.Generator, size_px: tuple[int, int]) -> Image:
    """From a wall with a few flat rectangles to heavy clutter."""
    width, height = size_px

    def paint(saturation=0.6, value=(0.1, 1.0)):
        return [255 * part for part in random_colour(rng, (0, saturation), value)]

    picture = np.empty((height, width, 3), "u1")
    cv2.rectangle(picture, (0, 0), size_px, paint(0.3, (0.35, 0.95)), cv2.FILLED)
    cv2.rectangle(
        picture, (0, int(height * rng.uniform(0.6, 0.95))), size_px, paint(value=(0.15, 0.6)), cv2.FILLED
    )
    busy = rng.random() < 0.5
    for _ in range(rng.integers(20, 120) if busy else rng.integers(0, 14)):
        corner = rng.uniform(-0.1, 1, 2) * size_px
        extent = rng.uniform(0.03, 0.3, 2) * height * (rng.uniform(0.15, 1.3) if busy else 1)
        start, end = corner.astype(int).tolist(), (corner + extent).astype(int).tolist()
        shape = rng.choice(4, p=[0.55, 0.15, 0.15, 0.15]) if busy else 0
        if shape < 2:
            cv2.rectangle(picture, start, end, paint(), int(rng.integers(2, 8)) if shape else cv2.FILLED)
        elif shape == 2:
            cv2.ellipse(picture, (start, extent.tolist(), rng.uniform(0, 180)), paint(), cv2.FILLED)
        else:
            cv2.line(picture, start, rng.integers(size_px).tolist(), paint(), int(rng.integers(1, 5)))
    for cells in (3, 12, 90) if busy else ():
        shading = rng.normal(128, rng.uniform(0, 14), (cells, cells, 1)).clip(0, 255).astype("u1")
        picture = cv2.multiply(picture, cv2.resize(shading.repeat(3, axis=2), size_px), scale=1 / 128)
    return cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.6, 1.6))
