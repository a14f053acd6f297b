"""Tells one person from another by their place, their size and the colour of their top."""

from dataclasses import dataclass
from math import hypot, log

import cv2
import numpy as np

from edge_coach.body import FOREARMS, Floats, Image
from edge_coach.pose.network import RawPose

SAME_PLACE_TRUNKS = 0.8
SAME_SIZE = log(1.6)
SAME_COLOUR = 0.45  # distance between the logarithms of the top's colour
STEP_TRUNKS = 1 / 18  # between samples of the top
CHEST_SAMPLES = (9, 12)  # across and down
FOREARM_SAMPLES = 4  # across
MIN_CLEAR_SHARE = 0.2  # fewer samples may all lie on one stripe
CHEST_SHARE = 0.38  # of the way from the neck to the pelvis
DARKEST_LEVEL = 20  # added before the logarithm, so that noise in a black top is no change of colour
LIGHT_SHARE = 0.6  # of a change in brightness is put down to the light
OTHER_SEAT = 0.15  # counts as this much colour: people change seats more often than tops


@dataclass(frozen=True, eq=False)
class Person:
    raw_pose: RawPose
    colour: Floats

    @classmethod
    def seen_in(cls, image: Image, raw_pose: RawPose) -> "Person":
        return cls(raw_pose, _colour_of_top(image, raw_pose))

    def same_colour(self, earlier: "Person") -> bool:
        return self._colour_change(earlier) < SAME_COLOUR

    def continues(self, earlier: "Person") -> bool:
        """Whether this is the person who was seen a moment ago."""
        return same_place(self.raw_pose, earlier.raw_pose) and self.same_colour(earlier)

    def difference(self, earlier: "Person") -> float:
        """How unlike they are to someone seen long ago, who may have moved since."""
        moved = not same_place(self.raw_pose, earlier.raw_pose)
        return self._colour_change(earlier) + OTHER_SEAT * moved

    def _colour_change(self, earlier: "Person") -> float:
        change = self.colour - earlier.colour
        return float(np.linalg.norm(change - LIGHT_SHARE * change.mean()))


def same_place(one: RawPose, other: RawPose, trunks: float = SAME_PLACE_TRUNKS) -> bool:
    near = hypot(*(one.neck - other.neck)) < trunks * other.trunk_px
    return near and abs(log(one.trunk_px / other.trunk_px)) < SAME_SIZE


def _colour_of_top(image: Image, raw_pose: RawPose) -> Floats:
    """Samples the chest. It leaves out a forearm in front of it, which may be bare."""
    step_px = STEP_TRUNKS * raw_pose.trunk_px
    chest_px = (1 - CHEST_SHARE) * raw_pose.neck + CHEST_SHARE * raw_pose.pelvis
    corner_px = chest_px - step_px * np.array(CHEST_SAMPLES) / 2
    to_image = np.column_stack([np.eye(2) * step_px, corner_px])
    flags = cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP
    chest = cv2.warpAffine(image, to_image, CHEST_SAMPLES, flags=flags, borderMode=cv2.BORDER_REPLICATE)
    clear = np.ones(chest.shape[:2], np.uint8)
    for elbow, wrist in (raw_pose.points[FOREARMS] - corner_px) / step_px:
        fingers = wrist + (wrist - elbow) / 2
        cv2.line(clear, elbow.astype(int).tolist(), fingers.astype(int).tolist(), (0,), FOREARM_SAMPLES)
    colour: Floats = np.log(
        np.array(cv2.mean(chest, clear if clear.mean() >= MIN_CLEAR_SHARE else None)[:3]) + DARKEST_LEVEL
    )
    return colour
