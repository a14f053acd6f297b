"""A smile, and a cohort's curves."""

from importlib.resources import files
from pathlib import Path

import cv2
import numpy as np
from simulated.face_cohort import planted_entries, write_curves

from edge_coach.analysis.face.cohort.cohort import NAMES

RATE_HZ = 30


def smile(path, seconds):
    """Writes a video of the check-up's own pictures, faded from one to the other."""
    pictures = files("edge_coach.face") / "pictures"
    rest, top = (cv2.imread(str(pictures / f"{name}.jpg")) for name in ("resting", "smiling"))
    film = cv2.VideoWriter(path, cv2.VideoWriter.fourcc(*"FMP4"), RATE_HZ, (1280, 720))
    for share in np.interp(np.arange(seconds * RATE_HZ) / RATE_HZ, [1, 2, 4, 5], [0, 1, 1, 0]):
        face = cv2.addWeighted(rest, 1 - share, top, share, 0)
        film.write(cv2.copyMakeBorder(face, 140, 140, 420, 420, cv2.BORDER_REPLICATE))
    film.release()


def curves(path, count):
    """Writes the curves of groups that overlap."""
    write_curves(Path(path), planted_entries(count, scatter=0.08, indicators=list(NAMES.values())[:1]))
