"""The rendered speech, ready for a speaker."""

from functools import lru_cache
from typing import Any

import numpy as np
import soundfile
from numpy.typing import NDArray

from edge_coach.speech.phrases import LANGUAGES, Pace

SAMPLE_RATE_HZ = 48_000  # Opus's own rate, and one that every HDMI sink takes


@lru_cache(maxsize=64)
def load_sound(phrase: str, language: str, pace: Pace, volume_percent: int = 100) -> NDArray[np.int16]:
    """Decodes a phrase to mono samples. That takes milliseconds, so call it off the loop's thread."""
    with (LANGUAGES / language / pace / f"{phrase}.opus").open("rb") as file:
        samples, _ = soundfile.read(file, dtype="float32")
    return at_volume(samples, volume_percent)


def at_volume(samples: NDArray[np.floating[Any]], volume_percent: int) -> NDArray[np.int16]:
    gain = (volume_percent / 100) ** 2  # closer to how loudness is heard than a straight line
    sound: NDArray[np.int16] = (np.clip(samples * gain, -1, 1) * np.iinfo(np.int16).max).astype(np.int16)
    return sound
