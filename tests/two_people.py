"""Pictures of two people, made of the demo's patient and his double in a top of another colour."""

from functools import cache
from itertools import islice

import cv2
import numpy as np

from edge_coach.app.playback import DEMO_CLIP
from edge_coach.body import Frame
from edge_coach.devices.movie import Movie
from edge_coach.devices.video import Video

RATE_HZ = 10
HALF_WIDTH_PX = 92
DEMO_X = 320


@cache
def drink():
    """Two seconds of rest, then one lift of the right hand to the mouth, and back."""
    return [frame.image for frame in islice(Video(DEMO_CLIP), 90, 300, 3)]


def room(patient_x=None, carer_x=None, *, moment=0, carer_scale=1.0):
    image = np.full((480, 640, 3), (190, 220, 236), np.uint8)
    if patient_x is not None:
        _paste(image, drink()[moment], patient_x, 1.0)
    if carer_x is not None:
        carer = drink()[0].copy()
        shirt = carer[..., 0] > carer[..., 2]
        carer[shirt] = carer[shirt][:, [2, 0, 1]] * (0.6, 0.8, 0.3)
        _paste(image, carer, carer_x, carer_scale)
    return image


def write_nearer_carer(path):
    """The patient, on the left, drinks once. The carer is nearer and more central."""
    with Movie(path, sound=False, rate_hz=RATE_HZ) as movie:
        for moment in range(len(drink())):
            movie.show(Frame(room(130, 350, moment=moment, carer_scale=1.15), moment / RATE_HZ))
    return path


def _paste(image, source, x, scale):
    strip = source[:, DEMO_X - HALF_WIDTH_PX : DEMO_X + HALF_WIDTH_PX]
    move = np.array([[scale, 0, x - scale * HALF_WIDTH_PX], [0, scale, 200 * (1 - scale)]])
    cv2.warpAffine(strip, move, (640, 480), image, borderMode=cv2.BORDER_TRANSPARENT)
