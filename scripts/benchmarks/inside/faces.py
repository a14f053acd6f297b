"""A smile, and a cohort's curves."""

import json
from pathlib import Path

import cv2
import numpy as np
from simulated.face_cohort import planted_entries, write_curves

from edge_coach.analysis.face.cohort.cohort import NAMES
from edge_coach.devices.video import Video

RATE_HZ = 30
AVATAR = Path(__file__).parents[2] / "simulated/face_avatar.mp4"


def smile(path, seconds):
    """Writes a 720p video of an avatar who smiles in the first five seconds, and then rests."""
    from_s, to_s = json.loads(AVATAR.with_suffix(".json").read_bytes())["seconds"]["smiling"]
    faces = [
        cv2.resize(frame.image, (640, 640)) for frame in Video(AVATAR).frames(from_s - 0.01, to_s - 0.01)
    ]
    film = cv2.VideoWriter(path, cv2.VideoWriter.fourcc(*"FMP4"), RATE_HZ, (1280, 720))
    for index in np.interp(np.arange(seconds * RATE_HZ) / RATE_HZ, [0, 5], [0, len(faces) - 1]):
        film.write(cv2.copyMakeBorder(faces[round(index)], 40, 40, 320, 320, cv2.BORDER_REPLICATE))
    film.release()


def curves(path, count):
    """Writes the curves of groups that overlap."""
    write_curves(Path(path), planted_entries(count, scatter=0.08, indicators=list(NAMES.values())[:1]))
