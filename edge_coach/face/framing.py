"""Whether a face is alone, near, square and lit well enough to be measured."""

import cv2
import numpy as np

from edge_coach.body import Image
from edge_coach.face.landmarks import Face
from edge_coach.face.measurement import Flaw

LOOK_EVERY_S = 0.25
MIN_SPAN_PX = 45  # a little over a metre from a usual webcam at 640 x 480
MAX_OTHER_SIZE = 0.75  # beyond this, either of two faces could be the patient's
MAX_ROLL_DEG = 135  # a picture turned over may be flipped too, which would swap the sides
MAX_YAW_DEG = 15
MAX_PITCH_DEG = 30
MIN_HIGHLIGHTS = 45  # grey levels. Highlights, because dark skin is not a dark room
HIGHLIGHTS_SHARE = 0.02
MAX_LIGHT_RATIO = 2.5
SAMPLE_SPANS = 1.1
SAMPLE_PX = 48


def placing_flaw(image: Image, face: Face) -> Flaw | None:
    if face.other_size > MAX_OTHER_SIZE:
        return Flaw.SEVERAL_FACES
    if abs(face.roll_deg) > MAX_ROLL_DEG:
        return Flaw.UPSIDE_DOWN
    if face.span_px < MIN_SPAN_PX:
        return Flaw.TOO_FAR
    if (face.points[:, :2] < 0).any() or (face.points[:, :2] > image.shape[1::-1]).any():
        return Flaw.CUT_OFF
    if abs(face.yaw_deg) > MAX_YAW_DEG or abs(face.pitch_deg) > MAX_PITCH_DEG:
        return Flaw.TURNED
    return None


def lighting_flaw(image: Image, face: Face) -> Flaw | None:
    grey = cv2.cvtColor(face.crop(SAMPLE_SPANS).cut(image, SAMPLE_PX), cv2.COLOR_BGR2GRAY)
    if np.mean(grey >= MIN_HIGHLIGHTS) < HIGHLIGHTS_SHARE:
        return Flaw.TOO_DARK
    dimmer, brighter = sorted(half.mean() for half in np.hsplit(grey, 2))
    return Flaw.UNEVEN_LIGHT if brighter > MAX_LIGHT_RATIO * dimmer else None
