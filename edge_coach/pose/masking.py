"""Paints people out of the picture that a network sees.

The networks expect one person. Beside a second, they lose a raised arm, or borrow that person's.
"""

from collections.abc import Sequence
from math import exp

import cv2
import numpy as np

from edge_coach.body import Frame, Image, Joint
from edge_coach.pose.network import RawPose
from edge_coach.terms import Side

ARM_WIDTH_TRUNKS = 0.3
AROUND_ARM_TRUNKS = 0.7  # wherever it may have gone since it was seen
HAND_FOREARMS = 0.5
CHANGED_LEVELS = 18
SPECK_TRUNKS = 0.03  # a smaller change is noise
EDGE_TRUNKS = 0.06  # shown around whatever has changed
ABSORB_S = 0.7  # time constant with which a change becomes background
SHRINK = 2


def without(image: Image, people: Sequence[RawPose]) -> Image:
    """A copy of the picture with a grey upright band over each person."""
    masked = image.copy()
    for person in people:
        masked[:, person.columns.start : person.columns.stop] = 128
    return masked


class OthersMask:
    """Hides the others' side of the picture, except for the patient's arm, which may well reach into it.

    That arm is whatever differs from the background there, so it shows even after the network has lost it.
    """

    def __init__(self, frame: Frame) -> None:
        self._background = _shrunk(frame.image).astype(np.float32)
        self._time_s = frame.time_s

    def apply(self, frame: Frame, patient: RawPose, others: Sequence[RawPose]) -> Image:
        small = _shrunk(frame.image)
        shown = self._changed(small, patient)
        shown |= _arms(small, [patient], ARM_WIDTH_TRUNKS) & ~_arms(small, others, ARM_WIDTH_TRUNKS)
        self._absorb(small, frame.time_s, patient)
        shown = cv2.resize(shown, frame.image.shape[1::-1], interpolation=cv2.INTER_NEAREST)
        shown[:, slice(*_own_columns(patient, others, shown.shape[1]))] = 255
        masked: Image = np.empty_like(frame.image)
        cv2.rectangle(masked, (0, 0), masked.shape[1::-1], cv2.mean(small), cv2.FILLED)
        return cv2.copyTo(frame.image, shown, masked)

    def _changed(self, small: Image, patient: RawPose) -> Image:
        """The mask of the changes that touch the patient's arms."""
        blue, green, red = cv2.split(cv2.absdiff(small, cv2.convertScaleAbs(self._background)))
        changed: Image = (np.maximum(np.maximum(blue, green), red) > CHANGED_LEVELS).astype(np.uint8)
        changed = cv2.morphologyEx(changed, cv2.MORPH_OPEN, _kernel(patient, SPECK_TRUNKS))
        count, components = cv2.connectedComponents(cv2.dilate(changed, _kernel(patient, EDGE_TRUNKS)))
        labels: Image = components
        shown = np.zeros(count, np.uint8)
        shown[labels[_arms(small, [patient], ARM_WIDTH_TRUNKS) > 0]] = 255
        shown[0] = 0  # the label of all that is unchanged
        return shown.take(labels)

    def _absorb(self, small: Image, time_s: float, patient: RawPose) -> None:
        share = 1 - exp((self._time_s - time_s) / ABSORB_S)
        cv2.accumulateWeighted(small, self._background, share, ~_arms(small, [patient], AROUND_ARM_TRUNKS))
        self._time_s = time_s


def _own_columns(patient: RawPose, others: Sequence[RawPose], width_px: int) -> tuple[int, int]:
    """The columns between the patient's neighbours, and never fewer than the patient takes up."""
    left = max((other.columns.stop for other in others if other.neck[0] < patient.neck[0]), default=0)
    right = min(
        (other.columns.start for other in others if other.neck[0] >= patient.neck[0]), default=width_px
    )
    return min(left, patient.columns.start), max(right, patient.columns.stop)


def _arms(small: Image, people: Sequence[RawPose], thickness_trunks: float) -> Image:
    mask = np.zeros(small.shape[:2], np.uint8)
    for person in people:
        for side in Side:
            shoulder, elbow, wrist = person.points[Joint.arm(side)]
            line = np.array([shoulder, elbow, wrist + HAND_FOREARMS * (wrist - elbow)]) / SHRINK
            cv2.polylines(mask, [line.astype(np.int32)], False, 255, _small_px(person, thickness_trunks))
    return mask


def _kernel(person: RawPose, trunks: float) -> Image:
    return np.ones((_small_px(person, trunks) | 1,) * 2, np.uint8)


def _small_px(person: RawPose, trunks: float) -> int:
    return max(round(trunks * person.trunk_px / SHRINK), 1)


def _shrunk(image: Image) -> Image:
    return cv2.resize(image, None, fx=1 / SHRINK, fy=1 / SHRINK, interpolation=cv2.INTER_LINEAR)
