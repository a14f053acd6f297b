"""What homes do to a picture that the renderer does not: hide the lap, blur a face, knock the camera."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from studio.geometry import UP, turn
from studio.scene import Scene

from edge_coach.body import HEAD, HIPS, SHOULDERS, Floats, Image


@dataclass(frozen=True)
class Home:
    hidden_below_px: int | None  # a table top or a blanket
    cover_colour: tuple[int, ...]
    last_row_px: int | None  # a laptop's camera often ends above the hips
    face_blur_px: int  # nothing to go by in the face, as with a mask or a window behind
    shrink: float  # a patient who is small in the picture

    def apply(self, image: Image, keypoints: Floats) -> Image:
        image = image.copy()
        if self.hidden_below_px:
            image[self.hidden_below_px :] = self.cover_colour
        if self.face_blur_px:
            left, top = (keypoints[HEAD].mean(0) - self.face_blur_px).clip(0).astype(int)
            face = image[top : top + 2 * self.face_blur_px, left : left + 2 * self.face_blur_px]
            if face.size:
                face[:] = cv2.GaussianBlur(face, (0, 0), self.face_blur_px / 4)
        image = image[: self.last_row_px]
        return cv2.resize(image, None, fx=self.shrink, fy=self.shrink, interpolation=cv2.INTER_AREA)


def random_home(rng: np.random.Generator, keypoints: Floats) -> Home:
    hip_y = keypoints[HIPS, 1].mean()
    trunk_px = hip_y - keypoints[SHOULDERS, 1].mean()
    covered, cut_off, blurred, small = rng.random(4) < (0.1, 0.08, 0.12, 0.15)
    return Home(
        hidden_below_px=int(hip_y - trunk_px * rng.uniform(-0.05, 0.35)) if covered else None,
        cover_colour=tuple(rng.integers(20, 235, 3)),
        last_row_px=int(hip_y - trunk_px * rng.uniform(-0.1, 0.3)) if cut_off else None,
        face_blur_px=int(0.2 * trunk_px) if blurred else 0,
        shrink=min(rng.uniform(55, 100) / trunk_px, 1) if small else 1,
    )


def nudged(rng: np.random.Generator, image: Image, by_px: float) -> Image:
    """A camera turned a little moves the whole picture."""
    direction = rng.uniform(0, 2 * np.pi)
    to_nudged = cv2.getRotationMatrix2D(
        (image.shape[1] / 2, image.shape[0] / 2), rng.normal(0, by_px / 20), 1
    )
    to_nudged[:, 2] += by_px * np.cos(direction), by_px * np.sin(direction)
    return cv2.warpAffine(image, to_nudged, image.shape[1::-1], borderMode=cv2.BORDER_REFLECT)


def with_chair_moved(rng: np.random.Generator, scene: Scene) -> Scene:
    """Slides the chair, turns it, or both."""
    slides, turns = [(1, 0), (1, 0), (0, 1), (1, 1)][rng.integers(4)]
    turn_deg = turns * rng.choice([-1, 1]) * rng.uniform(12, 30)
    return with_chair_slid(rng, scene, slides * rng.uniform(0.08, 0.3), turn_deg)


def with_chair_slid(rng: np.random.Generator, scene: Scene, by_m: float, turn_deg: float = 0) -> Scene:
    """Moves the camera in the chair's place. The backdrop stays put, so it looks the same."""
    slide_m, around = turn(UP, rng.uniform(0, 360)) @ (by_m, 0, 0), turn(UP, turn_deg)
    place, aim = (around @ point + slide_m for point in (scene.camera.place, scene.camera.aim))
    return replace(scene, camera=replace(scene.camera, place=place, aim=aim))
