"""A repetition's keypoints, thinned and packed small, for replay as a skeleton."""

import zlib
from base64 import b64decode, b64encode
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from edge_coach.assessment.results import Assessment
from edge_coach.body import Floats, Joint
from edge_coach.errors import unknown_format
from edge_coach.terms import Pattern

FORMAT = 1
STEP_S = 0.1
MAX_SAMPLES = 150  # a longer repetition is sampled more thinly
TIME_UNIT_S = 0.01
UNKNOWN = np.iinfo(np.int16).min
COLUMNS = 1 + len(Pattern) + 2 * len(Joint)


@dataclass(frozen=True, eq=False)
class Trace:
    times_s: Floats  # from its first sample
    labels: Floats  # samples x `Pattern`: 1, 0, or NaN where not judged
    points_px: Floats  # samples x `Joint` x (x, y), unmirrored, NaN where unseen


def pack(frames: Sequence[Assessment]) -> str:
    """Gives Base64 of a format byte and deflated int16 columns, each value as its change from the last."""
    times_s = np.array([frame.time_s for frame in frames]) - frames[0].time_s
    step_s = max(STEP_S, times_s[-1] / (MAX_SAMPLES - 1))
    _, chosen = np.unique(np.round(times_s / step_s), return_index=True)
    table = np.array([[times_s[index] / TIME_UNIT_S, *_values(frames[index])] for index in chosen], float)
    whole = np.nan_to_num(table.round().clip(UNKNOWN + 1, -(UNKNOWN + 1)), nan=UNKNOWN).astype(np.int16)
    changes = np.diff(whole.T, prepend=0).astype("<i2")  # wraps round, and back again in `unpack`
    return b64encode(bytes([FORMAT]) + zlib.compress(changes.tobytes(), 9)).decode()


def unpack(packed: str) -> Trace:
    stored = b64decode(packed)
    if stored[:1] != bytes([FORMAT]):
        raise unknown_format("A repetition's trace")
    changes = np.frombuffer(zlib.decompress(stored[1:]), "<i2").reshape(COLUMNS, -1)
    whole = changes.cumsum(axis=1, dtype=np.int16).T
    times, labels, points = np.hsplit(np.where(whole == UNKNOWN, np.nan, whole), [1, 1 + len(Pattern)])
    return Trace(times[:, 0] * TIME_UNIT_S, labels, points.reshape(-1, len(Joint), 2))


def _values(frame: Assessment) -> list[float | None]:
    points = frame.pose.points.ravel().tolist() if frame.pose else [None] * (2 * len(Joint))
    return [*(frame.labels[pattern] for pattern in Pattern), *points]
