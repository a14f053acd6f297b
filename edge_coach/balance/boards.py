"""A balance board, real or played from a file, and the weight and centre of pressure on it."""

from collections import deque
from math import inf
from pathlib import Path
from typing import Protocol

import numpy as np

from edge_coach.balance.evdev import SENSORS_CM, Decoder, Sample
from edge_coach.body import Floats
from edge_coach.devices.keyboard import EVENT
from edge_coach.errors import unreadable

MAX_STREAM_BYTES = 1_000_000 * EVENT.size  # half an hour, at least

RECENT_SAMPLES = 100  # samples: about a second and a half
SILENT_S = 1.0  # a board with someone on it never stops changing
EMPTY_KG = 8.0  # an old board reads several kilograms with nothing on it
PERSON_KG = 20.0


class BalanceBoard(Protocol):
    """A source of load samples. No call waits for the hardware."""

    def read(self, now_s: float) -> list[Sample] | None:
        """The samples since the last call, or None while there is no board."""

    def pair(self) -> None:
        """Starts to look for a board whose red button is pressed."""

    def close(self) -> None: ...


class RecordedBoard:
    """Plays what `cat /dev/input/eventN` saved, on the loop's clock. It is gone when the stream ends."""

    def __init__(self, path: Path) -> None:
        try:
            with path.open("rb") as file:
                events = file.read(MAX_STREAM_BYTES)
        except OSError as error:
            raise unreadable(path, error) from error
        self._samples = deque(Decoder().decode(events[: len(events) - len(events) % EVENT.size]))
        self._ahead_s: float | None = None

    def read(self, now_s: float) -> list[Sample] | None:
        if not self._samples:
            return None
        if self._ahead_s is None:
            self._ahead_s = self._samples[0].time_s - now_s
        due = []
        while self._samples and self._samples[0].time_s - self._ahead_s <= now_s:
            due.append(self._samples.popleft())
        return due

    def pair(self) -> None:
        """Does nothing: a file needs no pairing."""

    def close(self) -> None:
        self._samples.clear()


def open_board(stream: Path | None) -> BalanceBoard:
    if stream:
        return RecordedBoard(stream)
    from edge_coach.balance.wii_board import WiiBoard

    return WiiBoard()


class Scales:
    """Turns a board's four loads into a weight and a centre of pressure."""

    def __init__(self, board: BalanceBoard) -> None:
        self.board = board
        self.connected = False
        self.fresh: list[Sample] = []
        self.recent: deque[Sample] = deque(maxlen=RECENT_SAMPLES)
        self._tare_kg: Floats = np.zeros(len(SENSORS_CM))
        self._now_s = 0.0
        self._received_s = -inf
        self._gap_s = 0.0

    def update(self, now_s: float) -> None:
        samples = self.board.read(now_s)
        self.fresh = samples or []
        self._now_s = now_s
        times_s = [each.time_s for each in (*list(self.recent)[-1:], *self.fresh)]
        self._gap_s = np.diff(times_s).max(initial=0)
        self.recent.extend(self.fresh)
        self.connected = samples is not None and bool(self.recent)
        self._received_s = now_s if samples else self._received_s

    @property
    def silent(self) -> bool:
        """Whether the board has stopped sending, now or between the fresh samples."""
        return max(self._now_s - self._received_s, self._gap_s) > SILENT_S

    @property
    def empty(self) -> bool:
        return sum(self.recent[-1].loads_kg) < EMPTY_KG

    @property
    def stood_on(self) -> bool:
        return bool(self.weights_kg([self.recent[-1]])[0] > PERSON_KG)

    def tare(self, samples: list[Sample]) -> None:
        self._tare_kg = np.median([sample.loads_kg for sample in samples], axis=0)

    def weights_kg(self, samples: list[Sample]) -> Floats:
        return np.asarray(self._loads_kg(samples).sum(axis=1))

    def centres_cm(self, samples: list[Sample]) -> Floats:
        """Each centre of pressure, right and forwards from the board's middle. NaN without a person."""
        weights_kg = self.weights_kg(samples)
        return (
            self._loads_kg(samples)
            @ SENSORS_CM
            / np.where(weights_kg > EMPTY_KG, weights_kg, np.nan)[:, None]
        )

    def _loads_kg(self, samples: list[Sample]) -> Floats:
        loads_kg: Floats = np.reshape([sample.loads_kg for sample in samples], (-1, len(SENSORS_CM)))
        return loads_kg - self._tare_kg
