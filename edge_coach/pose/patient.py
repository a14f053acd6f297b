"""Chooses the patient among the people in the room, and keeps to them."""

from dataclasses import dataclass
from math import hypot, inf, log

import cv2
import numpy as np

from edge_coach.body import Floats, Frame, Image
from edge_coach.pose.crop import Crop
from edge_coach.pose.guards import undo_back_view
from edge_coach.pose.network import PoseNetwork, RawPose, refine_crop

MEMORY_S = 3.0  # unseen for longer, the patient may be anywhere and look different
SEARCH_EVERY_S = 0.4
SEATED_AFTER_S = 2.0
SAME_PLACE_TRUNKS = 0.8
SAME_SIZE = log(1.6)
SAME_COLOUR = 0.45  # distance between the logarithms of the top's colour
MIN_TRUNK_PX = 24


@dataclass(frozen=True)
class _Sighting:
    raw_pose: RawPose
    time_s: float


class PatientFinder:
    def __init__(self, network: PoseNetwork) -> None:
        self._network = network
        self._last: _Sighting | None = None
        self._arrived: _Sighting | None = None  # when they came to where they are now
        self._seat: RawPose | None = None
        self._crop: Crop | None = None
        self._colour: Floats = np.zeros(3)
        self._searched_s = -inf

    def find(self, frame: Frame) -> RawPose | None:
        recent = self._last if self._last and frame.time_s - self._last.time_s < MEMORY_S else None
        raw_pose = self._follow(frame.image, recent.raw_pose) if recent else None
        strayed = raw_pose and self._seat and not _same_place(raw_pose, self._seat)
        if (raw_pose is None or strayed) and frame.time_s - self._searched_s >= SEARCH_EVERY_S:
            self._searched_s = frame.time_s
            found = self._in_seat(frame.image, recent) or raw_pose or self._search(frame.image, recent)
            if found and found is not raw_pose:
                raw_pose = found
                self._crop = found.crop
                self._colour = _colour_of_top(frame.image, found)
        if raw_pose:
            self._remember(_Sighting(raw_pose, frame.time_s))
        return raw_pose

    def _follow(self, image: Image, last: RawPose) -> RawPose | None:
        crop = self._crop or last.crop
        raw_pose = self._network.locate(image, crop)
        if raw_pose is None or not _same_place(raw_pose, last):
            return None
        colour = _colour_of_top(image, raw_pose)
        if not self._is_their_colour(colour):
            return None
        self._crop = crop.following(raw_pose.crop)
        self._colour = 0.9 * self._colour + 0.1 * colour
        return undo_back_view(raw_pose)

    def _in_seat(self, image: Image, recent: _Sighting | None) -> RawPose | None:
        """The person in the patient's chair. They come first, as a passer-by can drag the crop away."""
        found = self._seat and self._network.locate(image, self._seat.crop)
        if not (self._seat and found and _same_place(found, self._seat)):
            return None
        return (
            None
            if recent and not self._is_their_colour(_colour_of_top(image, found))
            else undo_back_view(found)
        )

    def _search(self, image: Image, recent: _Sighting | None) -> RawPose | None:
        found = (refine_crop(self._network, image, crop) for crop in self._network.search(image))
        people = [undo_back_view(one) for one in found if one and one.trunk_px >= MIN_TRUNK_PX]
        if recent:
            people = [
                one
                for one in people
                if _same_place(one, recent.raw_pose) and self._is_their_colour(_colour_of_top(image, one))
            ]
        return min(people, key=lambda one: _distance_score(one, image), default=None)

    def _is_their_colour(self, colour: Floats) -> bool:
        change = colour - self._colour
        return bool(np.linalg.norm(change - 0.6 * change.mean()) < SAME_COLOUR)  # light matters less than hue

    def _remember(self, seen: _Sighting) -> None:
        self._last = seen
        if self._arrived is None or not _same_place(seen.raw_pose, self._arrived.raw_pose, 0.3):
            self._arrived = seen
        elif seen.time_s - self._arrived.time_s > SEATED_AFTER_S:
            self._seat = seen.raw_pose


def _same_place(one: RawPose, other: RawPose, trunks: float = SAME_PLACE_TRUNKS) -> bool:
    near = hypot(*(one.neck - other.neck)) < trunks * other.trunk_px
    return near and abs(log(one.trunk_px / other.trunk_px)) < SAME_SIZE


def _distance_score(person: RawPose, image: Image) -> float:
    """Ranks people as the likely patient: lowest for someone central and near the camera."""
    height, width = map(int, image.shape[:2])
    off_centre_px = hypot(*((person.neck + person.pelvis) / 2 - (width / 2, height / 2)))
    return (off_centre_px + height / 4) / person.trunk_px


def _colour_of_top(image: Image, person: RawPose) -> Floats:
    x, y = 0.7 * person.neck + 0.3 * person.pelvis
    side_px = max(person.trunk_px * 0.5, 1)
    to_image = np.array([[side_px / 9, 0, x - side_px / 2], [0, side_px / 9, y - side_px / 2]])
    flags = cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP
    chest = cv2.warpAffine(image, to_image, (9, 9), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    colour: Floats = np.log(np.array(cv2.mean(chest)[:3]) + 20)
    return colour
