"""The games' sounds: soft struck notes of a five-note scale, in which no two clash."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from edge_coach.speech.sounds import SAMPLE_RATE_HZ, at_volume

KEYNOTE_HZ = 392.0  # the G above middle C: older ears lose high notes, and a television's speaker low ones
SCALE_SEMITONES = (0, 2, 4, 7, 9)
LENGTH_S = 1.3
ATTACK_S = 0.008
# Each overtone's multiple of the pitch, its strength, and how long it rings. Two near 1 make a slow shimmer.
OVERTONES = ((1.0, 0.2, 0.42), (1.004, 0.07, 0.6), (2.0, 0.06, 0.25), (3.0, 0.02, 0.14), (4.0, 0.025, 0.06))


@lru_cache(maxsize=16)
def chime(note: int, volume_percent: int = 100) -> NDArray[np.int16]:
    """Makes the note that is so many steps of the scale above the keynote."""
    octaves, step = divmod(note, len(SCALE_SEMITONES))
    pitch_hz = KEYNOTE_HZ * 2 ** (octaves + SCALE_SEMITONES[step] / 12)
    times_s = np.arange(LENGTH_S * SAMPLE_RATE_HZ, dtype=np.float32) / SAMPLE_RATE_HZ
    samples = np.zeros_like(times_s)
    for multiple, strength, ring_s in OVERTONES:
        samples += strength * np.exp(-times_s / ring_s) * np.sin(2 * np.pi * multiple * pitch_hz * times_s)
    envelope = np.minimum(times_s / ATTACK_S, 1) * (1 - (times_s / LENGTH_S) ** 3)
    return at_volume(samples * envelope, volume_percent)
