"""Bends an avatar's picture and joints in the ways that a real person's differ when the arms come up.

Real shoulders draw in far more than the avatars' mesh lets them, a shirt is dragged about as a whole, and
the pose networks place real joints less steadily. None of that is a turn or a lean.
"""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from edge_coach.assessment.rest import trunk_px
from edge_coach.body import HEAD, HIPS, SHOULDERS, Floats, Joint, Patch, Pose

ELBOWS = [Joint.LEFT_ELBOW, Joint.RIGHT_ELBOW]
UPPER_ARM_TRUNKS = 0.56
SHOULDER_RADIUS_TRUNKS = 0.2
CHEST_RADIUS_TRUNKS = 0.33
GRID = 16  # cells a side in which the warp is worked out


@dataclass(frozen=True)
class Distortion:
    """One person's. Lengths are in trunks, and the first two are for an arm overhead."""

    resting_lifts: Floats
    inward: float  # of the shoulder
    drag: float  # of the shirt, the hips' joints and the networks' depths
    shoulder_noise: float
    head_noise: float

    def apply(self, rng: np.random.Generator, pose: Pose, exact_px: Floats) -> Pose:
        body_px, points = trunk_px(pose.points), pose.points.copy()
        if not np.isfinite([body_px, *points[SHOULDERS].ravel()]).all():
            return pose
        lifts = (_lifts(exact_px) - self.resting_lifts).clip(0)
        shoulders_px = points[SHOULDERS]
        neck_px = shoulders_px.mean(0)
        towards_neck = (neck_px - shoulders_px) / (0.35 * body_px)  # it shrinks as the shoulders turn side-on
        shifts = (towards_neck * self.inward + rng.normal(0, 0.15 * self.inward, (2, 2))) * lifts[:, None]
        drag = self.drag * lifts.max()
        blobs = [
            (place, shift * rng.uniform(0.4, 1), SHOULDER_RADIUS_TRUNKS)
            for place, shift in zip(shoulders_px, shifts, strict=True)
        ]
        for _ in range(2):
            place_px = neck_px + rng.normal((0, 0.5), 0.15) * body_px
            blobs.append((place_px, rng.normal((0, -0.3), 0.7) * drag, CHEST_RADIUS_TRUNKS))
        points[SHOULDERS] += (shifts + rng.normal(0, self.shoulder_noise, (2, 2))) * body_px
        points[HEAD] += (
            rng.normal(0, self.head_noise, 2) + rng.normal(0, self.head_noise / 2, (len(HEAD), 2))
        ) * body_px
        points[HIPS] += (rng.normal(0, drag / 2, 2) + rng.normal(0, drag / 4, (2, 2))) * body_px
        depths_px = (
            None if pose.depths_px is None else pose.depths_px + rng.normal(0, drag * body_px, len(Joint))
        )
        patch = pose.patch and _warped(pose.patch, blobs, body_px)
        return replace(pose, points=points, depths_px=depths_px, patch=patch)


def random_distortion(rng: np.random.Generator, resting_px: Floats) -> Distortion:
    return Distortion(
        resting_lifts=_lifts(resting_px),
        inward=rng.uniform(0, 0.14),
        drag=rng.uniform(0, 0.12),
        shoulder_noise=rng.choice([0, rng.uniform(0, 0.02)]),
        head_noise=rng.choice([0, 0, rng.uniform(0, 0.04)]),
    )


def _lifts(exact_px: Floats) -> Floats:
    """Gives how far each elbow has come up: 0 hanging, 0.5 level and 1 overhead."""
    drops = (exact_px[ELBOWS, 1] - exact_px[SHOULDERS, 1]) / (UPPER_ARM_TRUNKS * trunk_px(exact_px))
    return (1 - drops.clip(-1, 1)) / 2


def _warped(patch: Patch, blobs: list[tuple[Floats, Floats, float]], body_px: float) -> Patch:
    """Moves the pixels around each blob's place by its shift, fading out over its radius."""
    side = len(patch.pixels)
    cells_px = (
        np.indices((GRID, GRID))[::-1].transpose(1, 2, 0) + 0.5
    ) * patch.size_px / GRID + patch.corner_px
    field = sum(
        np.exp(-0.5 * (((cells_px - place_px) / (radius * body_px)) ** 2).sum(2, keepdims=True)) * shift
        for place_px, shift, radius in blobs
    )
    field = cv2.resize((field * body_px * side / patch.size_px).astype("f4"), (side, side))
    pixels = cv2.remap(patch.pixels, -field, None, cv2.INTER_LINEAR | cv2.WARP_RELATIVE_MAP)
    return replace(patch, pixels=pixels)
