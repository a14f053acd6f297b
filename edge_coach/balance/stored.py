"""A home recording as the records hold it."""

from base64 import b64decode, b64encode
from dataclasses import asdict
from typing import Any

import numpy as np

from edge_coach.balance.analysis import analyze
from edge_coach.balance.recording import CHANGES_S, DURATION_S, RATE_HZ, Recording, measure, resampled
from edge_coach.body import Floats
from edge_coach.errors import unknown_format

FORMAT = 1
UNIT_CM = 0.001
WINDOW_S = 0.1  # about six samples: it quiets the board's noise, and keeps sway up to 4 Hz


def pack(times_s: Floats, centres_cm: Floats) -> str:
    """Encodes a path as base64 of a format byte, then x and y as little-endian int16 at even intervals."""
    grid_s = np.arange(int(min(times_s[-1], DURATION_S) * RATE_HZ)) / RATE_HZ
    path = resampled(times_s, centres_cm, grid_s, WINDOW_S) / UNIT_CM
    limits = np.iinfo(np.int16)
    whole = path.round().clip(limits.min, limits.max).astype("<i2")
    return b64encode(bytes([FORMAT]) + whole.tobytes()).decode()


def unpack(packed: str) -> Recording:
    stored = b64decode(packed)
    if stored[:1] != bytes([FORMAT]):
        raise unknown_format("A balance check-up's sway path")
    path_cm = np.frombuffer(stored[1:], "<i2").reshape(-1, 2) * UNIT_CM
    return Recording(np.arange(len(path_cm)) / RATE_HZ, path_cm)


def results_of(packed: str) -> dict[str, Any]:
    """Computes a row's results from the stored path, so that analysing it again gives the same."""
    analysis = analyze(unpack(packed), low_pass_hz=0)  # as every stored result was, or they would not compare
    periods = np.split(analysis.path_cm, [round(time_s * RATE_HZ) for time_s in CHANGES_S])
    return asdict(analysis.measures) | {
        "periods": [asdict(measure(path_cm, len(path_cm) / RATE_HZ)) for path_cm in periods],
        "style": analysis.style.document() | {"centre": analysis.centre},
    }
