"""Keeps track of the people beside the patient, at little cost while there are none."""

from math import inf

import cv2
import numpy as np

from edge_coach.body import Frame, Image
from edge_coach.pose.guards import undo_back_view
from edge_coach.pose.likeness import Person
from edge_coach.pose.masking import OthersMask, without
from edge_coach.pose.network import PoseNetwork, RawPose

FOLLOW_EVERY_S = 1.0
MIN_SEARCH_GAP_S = 4.0  # while the picture beside the patient keeps changing
MAX_SEARCH_GAP_S = 15.0  # and while it does not
CHANGED_SQUARE_TRUNKS = 0.7  # more than two raised arms, and less than a person
BESIDE_TRUNKS = 0.7  # from the neck
CHANGED_LEVELS = 15
THUMBNAIL_STEP_PX = 16
MIN_SIZE = 0.45  # of the patient: anyone smaller is far behind, or a picture on the wall
MIN_SIZE_WITHIN_REACH = 0.7  # the patient's own arm or leg can pass for a small person
MAX_OTHERS = 3


class Company:
    def __init__(self, network: PoseNetwork) -> None:
        self._network = network
        self.others: list[Person] = []
        self._mask: OthersMask | None = None
        self._searched: Image | None = None  # a thumbnail of the picture
        self._searched_s = -inf
        self._followed_s = -inf

    def hidden(self, frame: Frame, patient: RawPose) -> Image:
        """The frame's picture with the others painted out."""
        if not self.others:
            return frame.image
        self._mask = self._mask or OthersMask(frame)
        return self._mask.apply(frame, patient, [other.raw_pose for other in self.others])

    def update(self, frame: Frame, patient: RawPose) -> None:
        """Follows the others, and searches for more, whenever either is due."""
        if frame.time_s - self._followed_s < FOLLOW_EVERY_S:
            return
        self._followed_s = frame.time_s
        known = len(self.others)
        self.others = [found for other in self.others if (found := self._follow(frame, other, patient))]
        if len(self.others) < known or self._search_due(frame, patient):
            self.search(frame, patient)

    def search(self, frame: Frame, patient: RawPose) -> None:
        """Adds whoever else is in the picture."""
        self._searched = _thumbnail(frame.image)
        self._searched_s = frame.time_s
        self._followed_s = frame.time_s
        while len(self.others) < MAX_OTHERS:
            known = [patient, *(other.raw_pose for other in self.others)]
            found = self._network.find_another(frame.image, known)
            if not (found and _is_another(found, known)):
                break
            self.others.append(Person.seen_in(frame.image, undo_back_view(found)))
        if not self.others:
            self._mask = None

    def reset(self, others: list[Person]) -> None:
        self.others = others
        self._mask = None

    def _follow(self, frame: Frame, other: Person, patient: RawPose) -> Person | None:
        raw_pose = self._network.locate(without(frame.image, [patient]), other.raw_pose.crop)
        if not (raw_pose and _is_another(raw_pose, [patient])):
            return None
        found = Person.seen_in(frame.image, undo_back_view(raw_pose))
        return found if found.continues(other) else None

    def _search_due(self, frame: Frame, patient: RawPose) -> bool:
        waited_s = frame.time_s - self._searched_s
        if self._searched is None or waited_s >= MAX_SEARCH_GAP_S:
            return True
        if waited_s < MIN_SEARCH_GAP_S:
            return False
        changed = cv2.absdiff(_thumbnail(frame.image), self._searched).max(axis=2) > CHANGED_LEVELS
        columns_px = np.arange(changed.shape[1]) * THUMBNAIL_STEP_PX
        beside = np.abs(columns_px - patient.neck[0]) > BESIDE_TRUNKS * patient.trunk_px
        area_px = int(changed[:, beside].sum()) * THUMBNAIL_STEP_PX**2
        return area_px > CHANGED_SQUARE_TRUNKS * patient.trunk_px**2


def _is_another(found: RawPose, known: list[RawPose]) -> bool:
    """Whether it is large enough beside the patient, who is first, and clear of everyone known."""
    patient = known[0]
    within_reach = abs(found.neck[0] - patient.neck[0]) < patient.trunk_px
    overlaps = any(int(found.neck[0]) in person.columns for person in known)
    return (
        found.trunk_px >= (MIN_SIZE_WITHIN_REACH if within_reach else MIN_SIZE) * patient.trunk_px
        and not overlaps
    )


def _thumbnail(image: Image) -> Image:
    return image[::THUMBNAIL_STEP_PX, ::THUMBNAIL_STEP_PX].copy()
